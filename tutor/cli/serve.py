import contextlib
import ipaddress
import signal
import socket
import sys
import threading
import webbrowser
from typing import Annotated

import typer

from tutor.cli.site import open_site


def serve(
    host: Annotated[
        str, typer.Option(help="The address to listen on. 0.0.0.0 lets other computers in.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free port.")] = 8000,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")] = False,
) -> None:
    """Start the app."""
    # Before anything else, so that a second start cannot replace the first one's setup link.
    listener = _listen(host, port)
    open_site()

    import uvicorn
    from django.conf import settings

    from progressive.sandbox import shared_sandbox
    from tutor.accounts.actions import invite_first_administrator
    from tutor.asgi import application
    from tutor.jobs.threads import WorkerThreads
    from tutor.language_models import backends

    address, port = listener.getsockname()[:2]
    bound = ipaddress.ip_address(address)
    name = "localhost" if bound.is_unspecified else f"[{host}]" if ":" in host else host
    # On a network people reach this computer by names that it cannot know.
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, name] if bound.is_loopback else ["*"]
    url = f"http://{name}:{port}"
    setup_path = invite_first_administrator()

    print(f"ProgTutor is running at {url}/ (press Ctrl+C to stop)")
    print(f"Your data is in {settings.DATA_DIR}")
    if not bound.is_loopback:
        print("Other computers can reach it, over plain HTTP. Use it only on a network that you trust.")
    if setup_path:
        print(f"Open this one-time link to create the administrator's account:\n  {url}{setup_path}")
    sys.stdout.flush()
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=(url + (setup_path or "/"),), daemon=True).start()

    threading.Thread(target=backends.warm_up, daemon=True).start()
    shared_sandbox().warm("progressive.program.checks", "progressive.marking.tasks")
    config = uvicorn.Config(
        application, lifespan="off", log_config=None, ws_max_size=2**16, timeout_graceful_shutdown=2
    )
    # uvicorn raises the signal again once it has stopped. As an exception, it lets workers hand back jobs.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), WorkerThreads():
        uvicorn.Server(config).run([listener])
    backends.close_all()


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise typer.TyperException(
            f"Cannot listen on {host}, port {port}: {error.strerror}. "
            "ProgTutor may be running already. Otherwise choose another --port or --host."
        ) from error
    # asyncio sets this only on sockets that it made itself. Without it each small response waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
