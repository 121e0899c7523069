from typing import Any, cast

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm
from django.contrib.messages.views import SuccessMessageMixin
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse, reverse_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from tutor.accounts import actions, selectors, throttling
from tutor.accounts.forms import EffortForm, InviteForm, JoinForm, SolvingForm
from tutor.accounts.models import User
from tutor.accounts.selectors import SignedInRequest
from tutor.pages.forms import cleaned


class SignIn(auth_views.LoginView):
    template_name = "accounts/sign_in.html"

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        form: AuthenticationForm = self.get_form()
        try:
            username: str = form.fields["username"].clean(form["username"].data)
        except ValidationError:
            return self.form_invalid(form)
        limits = throttling.password_limits(request, [selectors.user_called(username) or username])
        throttling.count_guess(limits)
        if not form.is_valid():
            return self.form_invalid(form)
        throttling.forgive(limits)
        return self.form_valid(form)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(needs_setup=not selectors.has_administrator(), **kwargs)

    def get_default_redirect_url(self) -> str:
        return reverse(cast(User, self.request.user).home)


class ChangePassword(SuccessMessageMixin, auth_views.PasswordChangeView):  # type: ignore[type-arg]
    template_name = "accounts/change_password.html"
    success_message = gettext_lazy("Your password is changed.")

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        form: PasswordChangeForm = self.get_form()
        limits = throttling.password_limits(request, [cast(User, request.user)])
        throttling.count_guess(limits)
        if not form.has_error("old_password"):
            throttling.forgive(limits)
        return self.form_valid(form) if form.is_valid() else self.form_invalid(form)

    def get_success_url(self) -> str:
        return reverse("study" if cast(User, self.request.user).is_student else "settings")


class ResetPassword(auth_views.PasswordResetConfirmView):
    template_name = "accounts/reset_password.html"
    post_reset_login = True
    success_url = reverse_lazy("workspace")


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = selectors.invitation_for(token)
    if invitation is None:
        return render(request, "accounts/link_used.html", status=404)
    form = JoinForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        user = form.save(commit=False)
        actions.accept_invitation(invitation, user)
        login(request, user)
        return redirect("welcome" if invitation.makes_administrator else "workspace")
    return render(request, "accounts/join.html", {"form": form, "invitation": invitation})


def solving_settings(request: SignedInRequest) -> HttpResponse:
    current = {name: getattr(request.user, name) for name in SolvingForm.base_fields}
    form = SolvingForm(request.POST or None, initial=current)
    if form.is_valid():
        actions.set_solving_preferences(request.user, **form.cleaned_data)
        messages.success(request, _("Saved. New runs use these settings."))
        return redirect("settings")
    return render(request, "accounts/settings.html", {"form": form})


@require_POST
def set_wait_for_execute(request: SignedInRequest) -> HttpResponse:
    actions.set_solving_preferences(request.user, wait_for_execute="wait_for_execute" in request.POST)
    return HttpResponse(status=204)


@require_POST
def set_effort(request: SignedInRequest) -> HttpResponse:
    actions.set_solving_preferences(request.user, **cleaned(EffortForm(request.POST)))
    return HttpResponse(status=204)


def teachers(request: SignedInRequest) -> HttpResponse:
    everyone = selectors.teachers(request.user)
    form = InviteForm(request.POST or None)
    if form.is_valid():
        invitee = form.cleaned_data["invitee"]
        return _show_link(request, invitee, actions.invite_teacher(request.user, invitee))
    context = {
        "form": form,
        "teachers": everyone,
        "invitations": selectors.open_invitations(request.user),
        "link": request.session.pop("link", None),
    }
    return render(request, "accounts/teachers.html", context)


@require_POST
def withdraw_invitation(request: SignedInRequest, invitation_id: int) -> HttpResponse:
    actions.withdraw_invitation(get_object_or_404(selectors.open_invitations(request.user), pk=invitation_id))
    return redirect("teachers")


@require_POST
def make_reset_link(request: SignedInRequest, user_id: int) -> HttpResponse:
    teacher = get_object_or_404(selectors.teachers(request.user), pk=user_id)
    return _show_link(request, teacher.name, actions.password_reset_path(teacher))


@require_POST
def remove_teacher(request: SignedInRequest, user_id: int) -> HttpResponse:
    teacher = get_object_or_404(selectors.teachers(request.user), pk=user_id)
    actions.remove_teacher(request.user, teacher)
    message = _("%s is removed, and signed out everywhere. Their notebooks and classes are kept.") % teacher
    messages.info(request, message, extra_tags=reverse("restore-teacher", args=[teacher.pk]))
    return redirect("teachers")


@require_POST
def restore_teacher(request: SignedInRequest, user_id: int) -> HttpResponse:
    teacher = get_object_or_404(selectors.teachers(request.user), pk=user_id)
    actions.restore_teacher(request.user, teacher)
    messages.success(request, _("%s can sign in again.") % teacher)
    return redirect("teachers")


def _show_link(request: HttpRequest, name: str, path: str) -> HttpResponse:
    request.session["link"] = {"name": name, "url": request.build_absolute_uri(path)}
    return redirect("teachers")
