"""Whose page a request came from. `static/pages/owner.js` is the other end.

A browser's tabs share its cookies, so a page can outlive its owner's sign-in and send under someone else's.
Each page therefore carries a mark of its owner, and sends it back: a form in a field that
`{% csrf_token %}` adds, a script in a header, and the socket in its address. The mark lets no one in.
"""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from tutor.accounts.models import User

FIELD, HEADER = "page_owner", "X-Page-Owner"


def mark_of(user: User | AnonymousUser) -> str:
    return _derived("mark", user.pk, user.joined.timestamp())[:24] if isinstance(user, User) else ""


def draft_key(user: User) -> str:
    """Encrypts the edits that a browser keeps. A new password keeps it, since they are still that user's."""
    return _derived("drafts", user.pk, user.joined.timestamp())


def ticket_key(user_number: str, ticket: str) -> str:
    """With it, another's page can lock a draft away for this user, and open no other."""
    return _derived("ticket", user_number, ticket)


def _derived(*parts: object) -> str:
    return salted_hmac("page owners", repr(parts), algorithm="sha256").hexdigest()


def page_owner(request: HttpRequest) -> dict[str, dict[str, str]]:
    """A context processor. A page that is made before the user is known says nothing of who is there."""
    if (user := getattr(request, "user", None)) is None:
        return {}
    return {"page_owner": {"mark": mark_of(user), "key": draft_key(user) if user.is_authenticated else ""}}


class RefuseOthersPages(MiddlewareMixin):
    """It stands before the CSRF check, whose message would not say what has happened."""

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        if not request.user.is_authenticated:
            return None
        claimed = request.headers.get(HEADER) or request.POST.get(FIELD)
        is_script = "HX-Request" in request.headers or HEADER in request.headers
        # A browser gives the origin of every write. A form with no mark is left to its CSRF token, which
        # each sign-in replaces, but a script can read the new token from the cookie.
        if not claimed and is_script and request.method == "POST" and "Origin" in request.headers:
            return _text(_("This page is out of date, so nothing was saved. Reload it."), 409)
        if not claimed or claimed == mark_of(request.user):
            return None
        text = _("Someone else has signed in since that page was opened, so nothing was saved.")
        if is_script:
            return _text(text, 401)
        context = {"heading": _("That was another person’s page"), "text": text}
        return render(request, "pages/message.html", context, status=403)


def _text(message: str, status: int) -> HttpResponse:
    return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8")
