from urllib.parse import urlsplit

import httpx2


def is_web_address(address: str) -> bool:
    """Unlike Django's validator, this takes a school's own short host names, such as http://gpu-box:8000."""
    try:
        parts = urlsplit(address)
        httpx2.URL(address)
        return parts.scheme in {"http", "https"} and bool(parts.hostname) and parts.port != 0
    except (ValueError, httpx2.InvalidURL):
        return False
