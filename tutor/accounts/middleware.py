from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.sessions.middleware import SessionMiddleware
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from tutor.accounts import known_browsers
from tutor.accounts.roles import Role, roles_of
from tutor.accounts.throttling import TooManyGuesses


class Sessions(SessionMiddleware):
    """Django deletes the cookie of a session that has ended. When that answer reaches an old tab, the cookie
    may already be the next person's. So only signing out deletes it: one that is left lets no one in.
    """

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        response = super().process_response(request, response)
        if request.session.is_empty() and request.path != reverse("sign-out"):
            response.cookies.pop(settings.SESSION_COOKIE_NAME, None)
        return response


class SignInRequired(LoginRequiredMiddleware):
    """Every view needs a user unless it is marked `login_not_required`, and a teacher unless `roles` says."""

    def process_view(
        self,
        request: HttpRequest,
        view_func: Callable[..., HttpResponseBase],
        view_args: tuple[Any, ...],
        view_kwargs: dict[Any, Any],
    ) -> HttpResponseBase | None:
        user = request.user
        if not user.is_authenticated or not getattr(view_func, "login_required", True):
            return super().process_view(request, view_func, view_args, view_kwargs)
        if (Role.STUDENT if user.is_student else Role.TEACHER) in roles_of(view_func):
            return None
        # A bookmark, or the page at which someone else signed out, leads to the other role's home.
        if request.method == "GET" and request.path in {reverse("workspace"), reverse("study")}:
            return redirect(user.home)
        heading = _("This page is for teachers") if user.is_student else _("This page is for students")
        text = _("You are signed in as %(name)s.") % {"name": user.name}
        return render(request, "pages/message.html", {"heading": heading, "text": text}, status=403)

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., HttpResponseBase]) -> Any:
        # A script would follow the redirect and take the sign-in page for its answer.
        if request.headers.get("HX-Request"):
            message = _("You are signed out, so nothing was saved. Sign in again.")
            return HttpResponse(message, status=401, content_type="text/plain; charset=utf-8")
        return super().handle_no_permission(request, view_func)


class GuardGuesses(MiddlewareMixin):
    """The two ends of `throttling`: the answer at a limit, and the mark of a browser that got in."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, TooManyGuesses):
            return None
        response = render(request, "accounts/too_many.html", {"reason": str(exception)}, status=429)
        response["Retry-After"] = exception.seconds
        return response

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        # Every way of signing in or of setting a password is a post that redirects.
        if request.method == "POST" and response.status_code == 302 and request.user.is_authenticated:
            known_browsers.remember(request, response, request.user)
        return response
