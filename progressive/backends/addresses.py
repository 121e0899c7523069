"""A model server's address, however it was typed. An empty one is OpenAI's."""

from urllib.parse import urlsplit

OPENAI_URL = "https://api.openai.com/v1"
_PORTS = {"http": 80, "https": 443}
_THIS_COMPUTER = ("localhost", "127.0.0.1", "::1")


def is_web_address(address: str) -> bool:
    """Unlike Django's validator, this takes a school's own short host names, such as http://gpu-box:8000."""
    import httpx2  # Slow to load, and most commands need no server.

    try:
        parts = urlsplit(address)
        httpx2.URL(address)
        return parts.scheme in _PORTS and bool(parts.hostname) and parts.port != 0
    except (ValueError, httpx2.InvalidURL):
        return False


def base_url(address: str) -> str:
    """What the paths of requests are added to."""
    return OPENAI_URL if is_openai(address) else _trimmed(address)


def is_openai(address: str) -> bool:
    return same_server(address, OPENAI_URL)


def same_server(first: str, second: str) -> bool:
    """Another path is another server, since a gateway passes each one on to a different service."""
    return _identity(first) == _identity(second)


def host_of(address: str) -> str:
    """The only part that is safe to show. Empty if there is none."""
    try:
        return urlsplit(_trimmed(address)).hostname or ""
    except ValueError:
        return ""


def is_on_this_computer(address: str) -> bool:
    return host_of(address) in _THIS_COMPUTER


def _trimmed(address: str) -> str:
    return address.strip().rstrip("/").removesuffix("/chat/completions") or OPENAI_URL


def _identity(address: str) -> tuple[object, ...]:
    try:
        parts = urlsplit(_trimmed(address))
        port = parts.port or _PORTS.get(parts.scheme)
    except ValueError:
        return (address,)
    host = "localhost" if is_on_this_computer(address) else host_of(address).removesuffix(".")
    path = "/".join(filter(None, parts.path.split("/")))
    return parts.scheme, host, port, f"/{path}".removesuffix("/v1").rstrip("/"), parts.query
