"""The review page, and its buttons for Solve all."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from notebooks_app import selectors as notebooks
from notebooks_app.models import Notebook
from notebooks_app.solutions.selectors import unpublished
from tutor.accounts.selectors import SignedInRequest
from tutor.jobs.selectors import jobs_by_subject
from tutor.pages.differences import marked
from tutor.pages.forms import number_in
from tutor.pages.responses import done
from tutor.workspace import review, topics
from tutor.workspace.actions import batches

_A_PAGE = 50


def page(request: SignedInRequest, notebook_id: int) -> HttpResponse:
    notebook = get_object_or_404(notebooks.notebooks(request.user), pk=notebook_id)
    return render(request, "workspace/review/page.html", _context(request, notebook))


def live_part(request: SignedInRequest, notebook_id: int) -> HttpResponse:
    notebook = get_object_or_404(notebooks.notebooks(request.user), pk=notebook_id)
    return render(request, "workspace/review/live.html", _context(request, notebook))


@require_POST
def solve_all(request: SignedInRequest, notebook_id: int) -> HttpResponse:
    batches.solve_all(request.user, get_object_or_404(notebooks.notebooks(request.user), pk=notebook_id))
    return done()


@require_POST
def pause(request: SignedInRequest, batch_id: int) -> HttpResponse:
    batches.pause(get_object_or_404(review.batches(request.user), pk=batch_id))
    return done()


@require_POST
def resume(request: SignedInRequest, batch_id: int) -> HttpResponse:
    batch = get_object_or_404(review.batches(request.user), pk=batch_id)
    batches.resume(batch, skip=number_in(request.POST, "skip"))
    return done()


@require_POST
def cancel(request: SignedInRequest, batch_id: int) -> HttpResponse:
    batches.cancel(get_object_or_404(review.batches(request.user), pk=batch_id))
    return done()


def _context(request: SignedInRequest, notebook: Notebook) -> dict[str, Any]:
    user, queue = request.user, review.queue(request.user, notebook)
    order = list(queue.values_list("pk", flat=True))
    index = _index_to_open(order, request.GET)
    listed = Paginator(order, _A_PAGE).get_page(index // _A_PAGE + 1)
    entries = review.entries(user, list(queue.filter(pk__in=listed.object_list)))
    current = next((entry for entry in entries if entry.question.pk == order[index]), None)
    run = current.run if current else None
    job = jobs_by_subject(topics.RUN_TASK, [run.pk]).get(run.pk) if run and run.state.effect else None
    return {
        "notebook": notebook,
        "page": listed,
        "entries": entries,
        "current": current,
        "job": job,
        "changed": _changed(current),
        "just_approved": review.last_approved(user, notebook),
        "previous": order[index - 1] if order[1:] else None,
        "next": order[(index + 1) % len(order)] if order[1:] else None,
        "counts": review.counts(user, notebook),
        "progress": review.progress(user, notebook),
        "first_draft": unpublished(notebooks.questions(user).filter(notebook=notebook)).first(),
    }


def _changed(entry: review.Entry | None) -> str:
    """The question, with what has been struck out and put in since it was approved."""
    was = entry.question.solution.question_version.text if entry and entry.outdated else ""
    return marked(was, entry.question.text) if entry and was and was != entry.question.text else ""


def _index_to_open(order: list[int], query: QueryDict) -> int:
    """The open question stays open while others arrive. After it comes the most doubtful one that has not
    been skipped, or else the one that was skipped longest ago."""
    if (current := number_in(query, "question")) in order:
        return order.index(current)
    if "page" in query:
        return max(0, Paginator(order, _A_PAGE).get_page(query.get("page")).start_index() - 1)
    turns = {pk: turn for turn, pk in enumerate((query.get("skipped") or "").split(), 1)}
    return min(range(len(order)), key=lambda index: turns.get(str(order[index]), 0), default=0)
