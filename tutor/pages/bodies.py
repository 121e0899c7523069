"""Refuses a request that is too large before it is stored. Django alone would spool any body to disk."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from channels.db import database_sync_to_async
from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, parse_cookie
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from progressive.limits import QUESTION_IMAGES, UPLOAD_BYTES

Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[dict[str, Any], Receive, Send], Awaitable[None]]
View = Callable[[HttpRequest], HttpResponse]

_TOO_LARGE = "progtutor.too_large"


def limit_bodies(application: Callable[..., Awaitable[None]]) -> Application:
    """Past the limit the body ends early, and the request is marked for `refuse_too_large`."""

    async def limited(scope: dict[str, Any], receive: Receive, send: Send) -> None:
        headers = dict(scope["headers"])
        limit, declared, received = await _limit(headers), headers.get(b"content-length", b""), 0

        async def receive_within_limit() -> Message:
            nonlocal received
            if scope.get(_TOO_LARGE):
                # Django now waits only to hear of a disconnection.
                while (message := await receive())["type"] == "http.request":
                    pass
                return message
            if not declared.isdigit() or float(declared) <= limit:
                message = await receive()
                received += len(message.get("body", b""))
                if received <= limit:
                    return message
            scope[_TOO_LARGE] = True
            return {"type": "http.request"}

        await application(scope, receive_within_limit, send)

    return limited


def refuse_too_large(get_response: View) -> View:
    def refuse(request: HttpRequest) -> HttpResponse:
        if getattr(request, "scope", {}).get(_TOO_LARGE):
            return bad_request(request, RequestDataTooBig())
        return get_response(request)

    return refuse


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """The site's `handler400`. It may come before there is a user, so its page has no one's top bar."""
    if isinstance(exception, RequestDataTooBig):
        status = 413
        reason = _(
            "This is too large to send. The limits are %(file)s MB for a file and %(text)s MB for text. "
            "Make it smaller, and try again."
        ) % {"file": UPLOAD_BYTES // 2**20, "text": settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20}
    elif isinstance(exception, TooManyFieldsSent | TooManyFilesSent):
        status = 413
        reason = _("The limits are %(fields)s items and %(files)s files at once. Choose fewer.") % {
            "fields": f"{settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,}",
            "files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
        }
    else:
        status, reason = 400, _("ProgTutor does not answer at this address, or could not read the request.")
    if request.headers.get("HX-Request"):
        return HttpResponse(reason, status=status, content_type="text/plain; charset=utf-8")
    return HttpResponse(render_to_string("pages/refused.html", {"reason": reason}), status=status)


async def _limit(headers: Mapping[bytes, bytes]) -> int:
    """The most that any form can need. The forms' own limits are narrower, and keep what was typed."""
    text, declared = int(settings.DATA_UPLOAD_MAX_MEMORY_SIZE), headers.get(b"content-length", b"")
    is_small = declared.isdigit() and float(declared) <= text
    if is_small or not headers.get(b"content-type", b"").startswith(b"multipart/"):
        return text
    key = parse_cookie(headers.get(b"cookie", b"").decode("latin-1")).get(settings.SESSION_COOKIE_NAME)
    is_signed_in = await database_sync_to_async(SessionStore(key).has_key)(SESSION_KEY)
    return text + QUESTION_IMAGES * UPLOAD_BYTES if is_signed_in else text
