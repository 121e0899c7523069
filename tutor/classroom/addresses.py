"""The address at which students' devices can reach this server."""

import ipaddress
import socket
from dataclasses import dataclass

import psutil
import segno
from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe


@dataclass(frozen=True)
class Address:
    """`hosts` are all that it might have been, on a computer that is on several networks."""

    scheme: str
    host: str
    hosts: tuple[str, ...]

    @property
    def reachable(self) -> bool:
        return not _is_this_computer(split_domain_port(self.host)[0])

    @property
    def site(self) -> str:
        return f"{self.scheme}://{self.host}"

    @property
    def join_page(self) -> str:
        return f"{self.site}{reverse('join-class')}"

    def qr_code(self, join_code: str) -> SafeString:
        code = segno.make(f"{self.join_page}?code={join_code}", error="m", micro=False)
        return mark_safe(code.svg_inline(omitsize=True, light="#fff"))


def students_address(request: HttpRequest) -> Address:
    """The teacher's own, unless that is localhost on a server that also listens to the network."""
    hosts = [request.get_host()]
    name, port = split_domain_port(hosts[0])
    if _is_this_computer(name) and "*" in settings.ALLOWED_HOSTS:
        hosts = [f"{address}:{port}" if port else address for address in _network_addresses()] or hosts
    if request.GET.get("address") in hosts:
        request.session["students_address"] = request.GET["address"]
    chosen = request.session.get("students_address")
    return Address(request.scheme or "http", chosen if chosen in hosts else hosts[0], tuple(hosts))


def _is_this_computer(name: str) -> bool:
    try:
        address = ipaddress.ip_address(name.strip("[]"))
    except ValueError:
        return name == "localhost" or name.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def _network_addresses() -> list[str]:
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        ipaddress.IPv4Address(each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in up and each.family == socket.AF_INET
    ]
    usable = [str(address) for address in found if not (address.is_loopback or address.is_link_local)]
    # Docker and virtual machines mostly take theirs from 172.16.0.0/12.
    return sorted(usable, key=lambda address: address.startswith("172."))
