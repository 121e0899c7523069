"""A cookie that shows which accounts a browser has signed in to. It names no one, and lets no one in.

It holds a mark for each: a random part, and that part signed together with the account and its password.
"""

import secrets

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.utils.crypto import constant_time_compare, salted_hmac

from tutor.accounts.models import User

COOKIE = "progtutor_known"
_MOST_MARKS = 30
_SECONDS = 365 * 24 * 3600


def mark_for(request: HttpRequest, user: User) -> str:
    """Empty if this browser has not signed in with the user's present password."""
    marks = _marks(request)
    return next((m for m in marks if constant_time_compare(m, _signed(m.partition("-")[0], user))), "")


def remember(request: HttpRequest, response: HttpResponseBase, user: User) -> None:
    if not mark_for(request, user):
        marks = [_signed(secrets.token_hex(4), user), *_marks(request)][:_MOST_MARKS]
        secure = settings.SESSION_COOKIE_SECURE
        response.set_cookie(COOKIE, ".".join(marks), _SECONDS, secure=secure, httponly=True, samesite="Lax")


def _marks(request: HttpRequest) -> list[str]:
    return [mark for mark in request.COOKIES.get(COOKIE, "").split(".") if mark][:_MOST_MARKS]


def _signed(nonce: str, user: User) -> str:
    signature = salted_hmac(__name__, repr((nonce, user.pk, user.password)), algorithm="sha256")
    return f"{nonce}-{signature.hexdigest()[:24]}"
