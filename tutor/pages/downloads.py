import re

from django.http import HttpResponse
from django.utils.http import content_disposition_header

_FORBIDDEN = re.compile(r'[<>:"/\\|?*]')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)\s*(\.|$)", re.IGNORECASE)
_NAME_BYTES = 150


def file_name(title: str, suffix: str) -> str:
    """A name that Windows, macOS and Linux all accept. `suffix` starts with its dot."""
    shown = "".join(letter if letter.isprintable() else " " for letter in _FORBIDDEN.sub(" ", title))
    name = " ".join(shown.split()).encode()[:_NAME_BYTES].decode(errors="ignore").strip(". ") or "ProgTutor"
    return f"{'_' if _WINDOWS_DEVICE.match(name) else ''}{name}{suffix}"


def download(data: bytes, title: str, suffix: str, content_type: str) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=file_name(title, suffix))
    headers = {"Content-Disposition": disposition, "Cache-Control": "private, no-store"}
    return HttpResponse(data, content_type=content_type, headers=headers)
