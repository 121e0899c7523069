from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tutor.accounts.selectors import SignedInRequest
from tutor.classroom.actions import classes as actions
from tutor.classroom.addresses import students_address
from tutor.classroom.forms.classes import ClassForm
from tutor.classroom.models import Classroom
from tutor.classroom.selectors import classes as selectors
from tutor.classroom.selectors import inbox
from tutor.classroom.views.frame import class_page, own_class, page_of
from tutor.pages.responses import done


def index(request: SignedInRequest) -> HttpResponse:
    everything, archived = selectors.classes_with_sizes(request.user), "archived" in request.GET
    page = page_of(request, everything.filter(archived__isnull=not archived))
    waiting = inbox.counts(request.user)
    context = {
        "page": page,
        "rows": [(classroom, waiting[classroom.pk]) for classroom in page],
        "archived": archived,
        "has_archived": everything.exclude(archived=None).exists(),
    }
    return render(request, "classroom/classes.html", context)


def add(request: SignedInRequest) -> HttpResponse:
    form = ClassForm(request.POST or None, Classroom())
    if not form.is_valid():
        return render(request, "classroom/new_class.html", {"form": form})
    return redirect("class-students", actions.add_class(request.user, **form.cleaned_data).pk)


def edit(request: SignedInRequest, class_id: int) -> HttpResponse:
    classroom = own_class(request, class_id)
    form = ClassForm(request.POST or None, classroom)
    if not form.is_valid():
        return class_page(request, classroom, "settings", form=form)
    actions.edit_class(classroom, **form.cleaned_data)
    if "time_zone" in form.changed_data and classroom.assignments.exclude(due=None).exists():
        messages.success(request, _("Saved. Due dates keep their day and time, in the new time zone."))
    else:
        messages.success(request, _("Saved."))
    return redirect("class", classroom.pk)


@require_POST
def archive(request: SignedInRequest, class_id: int) -> HttpResponse:
    classroom = own_class(request, class_id)
    actions.archive_class(classroom)
    messages.info(
        request, _("Archived “%s”.") % classroom, extra_tags=reverse("restore-class", args=[class_id])
    )
    return redirect("classes")


@require_POST
def restore(request: SignedInRequest, class_id: int) -> HttpResponse:
    actions.restore_class(own_class(request, class_id))
    return redirect("class", class_id)


def show_code(request: SignedInRequest, class_id: int) -> HttpResponse:
    classroom, address = own_class(request, class_id), students_address(request)
    return class_page(
        request,
        classroom,
        "projector",
        address=address,
        qr_code=address.qr_code(classroom.join_code),
        register=selectors.register(classroom),
        waiting_to_join=classroom.join_requests.count(),
    )


@require_POST
def renew_code(request: SignedInRequest, class_id: int) -> HttpResponse:
    actions.renew_join_code(own_class(request, class_id))
    return done()


@require_POST
def set_joining(request: SignedInRequest, class_id: int) -> HttpResponse:
    actions.set_joining(own_class(request, class_id), is_open=request.POST.get("open") == "yes")
    return done()
