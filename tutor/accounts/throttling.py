"""Limits on guessing. The counts are in the database, so all processes share them and a restart keeps them.

A whole school may share one address, and a student may guess at a teacher's account just to lock it. So
the narrow limits fall on one browser, and a browser that has signed in to an account has a count of its own
for that account, which no one else can use up.
"""

import ipaddress
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import ngettext

from notebooks_app.refusal import Refusal
from tutor.accounts import known_browsers
from tutor.accounts.models import GuessCount, User

WINDOW = timedelta(minutes=5)
PASSWORDS_FROM_ONE_PLACE = 10
PASSWORDS_FROM_ANYWHERE = 30
PASSWORDS_BY_ONE_BROWSER = 30
CODES_BY_ONE_BROWSER = 10
# A class that scans an old QR code arrives all at once, with no cookies yet.
CODES_WITH_NO_COOKIE = 60
GUESSES_FROM_ONE_ADDRESS = 500


@dataclass(frozen=True)
class Limit:
    """At most `most` wrong guesses in one `WINDOW`, among all that share `scope`."""

    most: int
    scope: tuple[object, ...]

    @property
    def key(self) -> str:
        # Hashed, since people type their passwords into the box for the username.
        return salted_hmac(__name__, repr(self.scope), algorithm="sha256").hexdigest()


class TooManyGuesses(Refusal):
    def __init__(self, until: datetime) -> None:
        self.seconds = max(1, math.ceil((until - timezone.now()).total_seconds()))
        minutes = math.ceil(self.seconds / 60)
        message = ngettext(
            "There have been too many wrong tries. Wait %s minute, then try again.",
            "There have been too many wrong tries. Wait %s minutes, then try again.",
            minutes,
        )
        super().__init__(message % minutes)


def password_limits(request: HttpRequest, accounts: Iterable[User | str]) -> list[Limit]:
    """A string is a username that no one has. It is limited alike, so a limit tells nothing of who exists."""
    address, limits = _address(request), []
    for account in accounts:
        # A new password starts new counts, so a student whose teacher has reset theirs gets in at once.
        who = account.lower() if isinstance(account, str) else (account.pk, account.password)
        if isinstance(account, User) and (mark := known_browsers.mark_for(request, account)):
            limits.append(Limit(PASSWORDS_FROM_ONE_PLACE, ("known", mark)))
        else:
            limits += [
                Limit(PASSWORDS_BY_ONE_BROWSER, ("browser", address, _browser(request))),
                Limit(PASSWORDS_FROM_ONE_PLACE, ("account", who, address)),
                Limit(PASSWORDS_FROM_ANYWHERE, ("account", who)),
                Limit(GUESSES_FROM_ONE_ADDRESS, ("address", address)),
            ]
    return list(dict.fromkeys(limits))


def code_limits(request: HttpRequest) -> list[Limit]:
    address, browser = _address(request), _browser(request)
    return [
        Limit(CODES_BY_ONE_BROWSER if browser else CODES_WITH_NO_COOKIE, ("code", address, browser)),
        Limit(GUESSES_FROM_ONE_ADDRESS, ("code", address)),
    ]


def check(limits: Sequence[Limit]) -> None:
    """Raises `TooManyGuesses` if any is used up."""
    most = {limit.key: limit.most for limit in limits}
    counts = GuessCount.objects.filter(key__in=most, ends__gt=timezone.now())
    if ends := [each.ends for each in counts if each.wrong >= most[each.key]]:
        raise TooManyGuesses(max(ends))


def count_guess(limits: Sequence[Limit]) -> None:
    """Count it as wrong before it is tried, so that guesses sent at once cannot all pass. Or else raise."""
    check(limits)
    now = timezone.now()
    GuessCount.objects.filter(ends__lte=now).delete()
    for done, limit in enumerate(limits):
        GuessCount.objects.bulk_create([GuessCount(limit.key, 0, now + WINDOW)], ignore_conflicts=True)
        count = GuessCount.objects.filter(key=limit.key)
        if not count.filter(wrong__lt=limit.most).update(wrong=F("wrong") + 1) and (full := count.first()):
            forgive(limits[:done])
            raise TooManyGuesses(full.ends)


def forgive(limits: Sequence[Limit]) -> None:
    """The guess was right."""
    for limit in limits:
        GuessCount.objects.filter(key=limit.key, wrong__gt=0).update(wrong=F("wrong") - 1)


def _address(request: HttpRequest) -> str:
    """Behind a proxy that it trusts, the server has already put the client's address here."""
    try:
        address = ipaddress.ip_address(request.META.get("REMOTE_ADDR", ""))
    except ValueError:
        return ""
    if isinstance(address, ipaddress.IPv6Address):
        # One subscriber has a whole /64 to choose from.
        return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
    return str(address)


def _browser(request: HttpRequest) -> str:
    return str(request.META.get("CSRF_COOKIE", ""))
