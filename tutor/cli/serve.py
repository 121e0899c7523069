import errno
import ipaddress
import socket
import sys
import threading
import time
import webbrowser
from typing import Annotated

import typer

from tutor.cli.site import open_site, reach_redis

# The web processes of a server that was killed hold its port until they notice.
_ORPHAN_SECONDS = 30


def serve(
    host: Annotated[
        str, typer.Option(help="The address to listen on. 0.0.0.0 lets other computers in.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free port.")] = 8000,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")] = False,
    processes: Annotated[
        int, typer.Option(min=1, max=64, help="Web processes, about one for each core. It needs REDIS_URL.")
    ] = 1,
) -> None:
    """Start the app."""
    # Before anything else, so that a second start cannot replace the first one's setup link.
    listener = _listen(host, port, patience=_ORPHAN_SECONDS if processes > 1 else 0)
    open_site()

    from django.conf import settings
    from django.db import connection

    from tutor import serving
    from tutor.accounts.actions import invite_first_administrator

    if settings.REDIS_URL:
        reach_redis()
    elif processes > 1:
        raise typer.TyperException("Several web processes need REDIS_URL. Set it, or leave out --processes.")
    address, port = listener.getsockname()[:2]
    bound = ipaddress.ip_address(address)
    name = "localhost" if bound.is_unspecified else f"[{host}]" if ":" in host else host
    # On a network people reach this computer by names that it cannot know.
    by_any_name = not (bound.is_loopback or settings.PUBLIC_URL)
    settings.ALLOWED_HOSTS = ["*"] if by_any_name else [*settings.ALLOWED_HOSTS, name]
    local_url = f"http://{name}:{port}"
    url = settings.PUBLIC_URL or local_url
    setup_path = invite_first_administrator()

    print(f"ProgTutor is running at {local_url}/ (press Ctrl+C to stop)")
    if settings.PUBLIC_URL:
        print(f"People open it at {url}/")
    print(f"Your data is in {settings.DATA_DIR if connection.vendor == 'sqlite' else 'PostgreSQL'}")
    if settings.REDIS_URL:
        print("Jobs wait for `progtutor worker`.")
    if not (bound.is_loopback or url.startswith("https:")):
        print("Other computers can reach it, over plain HTTP. Use it only on a network that you trust.")
    if setup_path:
        print(f"Open this one-time link to create the administrator's account:\n  {url}{setup_path}")
    sys.stdout.flush()
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=(url + (setup_path or "/"),), daemon=True).start()

    if settings.REDIS_URL:
        serving.serve_for_workers(listener, processes)
    else:
        serving.serve_alone(listener)


def _listen(host: str, port: int, patience: float) -> socket.socket:
    try:
        listener = _bind(host, port, patience)
    except OSError as error:
        raise typer.TyperException(
            f"Cannot listen on {host}, port {port}: {error.strerror}. "
            "ProgTutor may be running already. Otherwise choose another --port or --host."
        ) from error
    # asyncio sets this only on sockets that it made itself. Without it each small response waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _bind(host: str, port: int, patience: float) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    waited = 0
    while True:
        try:
            return socket.create_server((host, port), family=family)
        except OSError as error:
            if error.errno != errno.EADDRINUSE or waited >= patience:
                raise
        if not waited:
            print(f"Port {port} is in use. Waiting for it for up to {patience:g} seconds.", flush=True)
        time.sleep(1)
        waited += 1
