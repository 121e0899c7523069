from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from tutor.accounts.models import User
from tutor.accounts.selectors import SignedInRequest, teachers
from tutor.usage import actions, selectors
from tutor.usage.caps import school_caps
from tutor.usage.forms import CapsForm
from tutor.usage.queues import queues


def usage(request: SignedInRequest) -> HttpResponse:
    user = request.user
    present = teachers(user).filter(is_active=True)
    form = CapsForm(request.POST or None, school_caps(), present, selectors.teacher_caps(user))
    if form.is_valid():
        actions.set_caps(user, form.caps, form.teacher_caps)
        messages.success(request, _("Saved. The caps hold from now on."))
        return redirect("usage")
    return render(request, "usage/usage.html", {"form": form, **_figures(user)})


@require_safe
def figures(request: SignedInRequest) -> HttpResponse:
    return render(request, "usage/figures.html", _figures(request.user))


def _figures(user: User) -> dict[str, object]:
    found = queues(user)
    return {
        "queues": found,
        "is_stuck": any(queue.stuck for queue in found),
        "tokens": selectors.token_report(user),
        "days": selectors.DAYS,
    }
