"""One failure's page. The buttons that correct it are the chat's own."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tutor.accounts.selectors import SignedInRequest
from tutor.finetuning import queue
from tutor.finetuning.actions.targets import withdraw_target
from tutor.finetuning.models import Failure
from tutor.finetuning.selectors.failures import failures
from tutor.finetuning.selectors.referrals import has_stronger_model, waiting
from tutor.jobs.selectors import jobs_by_subject
from tutor.pages.responses import done
from tutor.workspace import topics

_LATER_RUNS = 5


def page(request: SignedInRequest, failure_id: int) -> HttpResponse:
    return render(request, "finetuning/failure.html", _context(request, failure_id))


def live_part(request: SignedInRequest, failure_id: int) -> HttpResponse:
    return render(request, "finetuning/failure_live.html", _context(request, failure_id))


@require_POST
def withdraw(request: SignedInRequest, failure_id: int) -> HttpResponse:
    withdraw_target(request.user, _failure(request, failure_id), request.POST.get("target", ""))
    return done(_("The correction is withdrawn, and with it its training examples."))


def _failure(request: SignedInRequest, failure_id: int) -> Failure:
    found = failures(request.user).select_related("round__run__version", "round__run__question")
    return get_object_or_404(found, pk=failure_id)


def _context(request: SignedInRequest, failure_id: int) -> dict[str, Any]:
    user, failure = request.user, _failure(request, failure_id)
    run = failure.round.run
    entry, repeats = queue.with_repeats(user, failure)
    later = run.question.runs.filter(pk__gt=run.pk).select_related("version").prefetch_related("rounds")
    goes_on = len(run.state.rounds) > failure.round.number or not run.state.ended
    followed = [*([run] if goes_on else []), *reversed(later.order_by("-pk")[:_LATER_RUNS])]
    jobs = jobs_by_subject(topics.RUN_TASK, [each.pk for each in followed])
    instructions, conversation = queue.conversation_of(user, failure.round)
    referred = waiting(user)
    return {
        "failure": failure,
        "run": run,
        "question": run.question,
        "entry": entry,
        "repeats": repeats,
        "alike": [entry, *(each for each in repeats if each.standing is entry.standing)],
        "right": entry.target and queue.as_round(user, entry.target),
        "followed": [
            (each, jobs.get(each.pk), failure.round.number if each is run else 0) for each in followed
        ],
        "instructions": instructions,
        "conversation": conversation,
        "next": queue.next_to_correct(user, entry),
        "has_stronger_model": has_stronger_model(),
        "waiting": referred if referred and run.question_id in referred.question_ids else None,
    }
