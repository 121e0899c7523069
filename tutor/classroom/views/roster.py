from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from tutor.accounts.selectors import SignedInRequest
from tutor.classroom.actions.roster import import_roster
from tutor.classroom.forms.roster import RosterForm, packed, unpacked
from tutor.classroom.roster.matching import Outcome, match
from tutor.classroom.views.frame import class_page, own_class


def preview(request: SignedInRequest, class_id: int) -> HttpResponse:
    classroom = own_class(request, class_id)
    form = RosterForm(request.POST, request.FILES) if request.method == "POST" else RosterForm()
    if not form.is_valid():
        return class_page(request, classroom, "roster", form=form)
    matches = match(classroom, form.roster.entries)
    return class_page(
        request,
        classroom,
        "roster_preview",
        roster=form.roster,
        matches=matches,
        joining=sum(each.joins for each in matches),
        new_ids=sum(each.gets_id for each in matches),
        entries=packed(form.roster.entries),
    )


@require_POST
def confirm(request: SignedInRequest, class_id: int) -> HttpResponse:
    matches = import_roster(own_class(request, class_id), unpacked(request.POST.get("entries", "")))
    joined, ids = sum(each.joins for each in matches), sum(each.gets_id for each in matches)
    if joined or not ids:
        messages.success(request, ngettext("Added %s student.", "Added %s students.", joined) % joined)
    if ids:
        messages.success(request, ngettext("Saved %s ID.", "Saved %s IDs.", ids) % ids)
    return redirect(
        "slips" if any(each.outcome is Outcome.NEW for each in matches) else "class-students", class_id
    )
