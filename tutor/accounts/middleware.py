from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.translation import gettext as _


class SignInRequired(LoginRequiredMiddleware):
    """Every view needs a user unless it is marked `login_not_required`."""

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., HttpResponseBase]) -> Any:
        # A script would follow the redirect and take the sign-in page for its answer.
        if request.headers.get("HX-Request"):
            message = _("You are signed out. Sign in again in another tab, then go on here.")
            return HttpResponse(message, status=401, content_type="text/plain; charset=utf-8")
        return super().handle_no_permission(request, view_func)
