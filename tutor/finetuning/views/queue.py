"""The list of failures, and what a teacher does with those that they tick."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from notebooks_app.refusal import Refusal
from tutor.accounts.selectors import SignedInRequest
from tutor.finetuning.actions import referrals
from tutor.finetuning.actions.failures import set_dismissed
from tutor.finetuning.queue import Filters, queue_of
from tutor.finetuning.selectors.failures import Entry, Standing, each_once, entries
from tutor.finetuning.selectors.referrals import has_stronger_model, waiting
from tutor.pages.responses import done

_A_PAGE = 25


def page(request: SignedInRequest) -> HttpResponse:
    return render(request, "finetuning/queue.html", _context(request))


def live_part(request: SignedInRequest) -> HttpResponse:
    return render(request, "finetuning/queue_live.html", _context(request))


@require_POST
def dismiss(request: SignedInRequest) -> HttpResponse:
    ids = [entry.id for entry in _ticked(request)]
    set_dismissed(ids, dismissed=True)
    words = ngettext(
        "Dismissed %s failure. It is kept under Dismissed.",
        "Dismissed %s failures. They are kept under Dismissed.",
        len(ids),
    )
    return done(words % len(ids))


@require_POST
def restore(request: SignedInRequest) -> HttpResponse:
    ids = [entry.id for entry in _ticked(request)]
    set_dismissed(ids, dismissed=False)
    return done(ngettext("Restored %s failure.", "Restored %s failures.", len(ids)) % len(ids))


@require_POST
def refer(request: SignedInRequest) -> HttpResponse:
    return _referred(request, _ticked(request))


@require_POST
def refer_all(request: SignedInRequest) -> HttpResponse:
    """All that the filters in the address admit, on every page."""
    return _referred(request, each_once(filter(Filters.read(request.GET).admits, entries(request.user))))


@require_POST
def resume_referrals(request: SignedInRequest) -> HttpResponse:
    referrals.resume(request.user)
    return done()


@require_POST
def cancel_referrals(request: SignedInRequest) -> HttpResponse:
    referrals.cancel(request.user)
    return done()


def _referred(request: SignedInRequest, chosen: list[Entry]) -> HttpResponse:
    count = referrals.refer(request.user, chosen)
    words = ngettext(
        "The stronger model will solve %s question.", "The stronger model will solve %s questions.", count
    )
    return done(words % count)


def _ticked(request: SignedInRequest) -> list[Entry]:
    """A line of merged repeats sends all their numbers in one value."""
    numbers = set(" ".join(request.POST.getlist("failures")).split())
    if found := [entry for entry in entries(request.user) if str(entry.id) in numbers]:
        return found
    raise Refusal(_("Tick at least one failure first."))


def _context(request: SignedInRequest) -> dict[str, Any]:
    filters = Filters.read(request.GET)
    queue = queue_of(request.user, filters)
    return {
        "filters": filters,
        "queue": queue,
        "page": Paginator(queue.lines, _A_PAGE).get_page(request.GET.get("page")),
        "any_open": any(line.newest.standing is Standing.OPEN for line in queue.lines),
        "has_stronger_model": has_stronger_model(),
        "waiting": waiting(request.user),
    }
