from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from notebooks_app.refusal import Refusal
from tutor.accounts.selectors import SignedInRequest
from tutor.jobs.selectors import jobs_by_subject
from tutor.pages.forms import number_in
from tutor.pages.responses import done
from tutor.scores import labels, topics
from tutor.scores.comparisons import actions, selectors
from tutor.scores.comparisons.forms import CompareForm
from tutor.scores.comparisons.results import CHARTS, Results, verdict_on
from tutor.scores.keys import key_changed
from tutor.scores.models import Comparison
from tutor.scores.views import csv_file

_A_PAGE = 25


def start(request: SignedInRequest) -> HttpResponse:
    posted = request.POST if request.method == "POST" else None
    form = CompareForm(request.user, posted, initial={"notebook": number_in(request.GET, "notebook")})
    if form.is_valid():
        data = form.cleaned_data
        try:
            return redirect(
                "comparison", actions.start(request.user, data["notebook"], form.methods, data["most"]).pk
            )
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    listed = Paginator(selectors.comparisons(request.user), 10).get_page(request.GET.get("page"))
    earlier = [
        (each, [labels.method_name(method) for method in each.methods], labels.judging_name(each.judging))
        for each in listed
    ]
    return render(request, "scores/compare.html", {"form": form, "page": listed, "earlier": earlier})


def page(request: SignedInRequest, comparison_id: int) -> HttpResponse:
    return render(request, "scores/comparison.html", _context(request, _found(request, comparison_id)))


def live_part(request: SignedInRequest, comparison_id: int) -> HttpResponse:
    return render(request, "scores/comparison_live.html", _context(request, _found(request, comparison_id)))


def download(request: SignedInRequest, comparison_id: int, table: str) -> HttpResponse:
    comparison = _found(request, comparison_id)
    results = Results(comparison, number_in(request.GET, "against"))
    if table == "questions":
        rows, title = results.questions(), _("Question by question")
    elif table in CHARTS:
        chart = CHARTS[table](results)
        rows, title = chart.sheet.rows(), chart.title
    else:
        raise Http404
    return csv_file(rows, comparison.judging, f"{comparison.notebook.name} - {title}")


@require_POST
def pause(request: SignedInRequest, comparison_id: int) -> HttpResponse:
    actions.pause(_found(request, comparison_id).pk)
    return done()


@require_POST
def resume(request: SignedInRequest, comparison_id: int) -> HttpResponse:
    actions.resume(_found(request, comparison_id).pk)
    return done()


@require_POST
def cancel(request: SignedInRequest, comparison_id: int) -> HttpResponse:
    actions.cancel(_found(request, comparison_id).pk)
    return done()


@require_POST
def delete(request: SignedInRequest, comparison_id: int) -> HttpResponse:
    actions.delete(_found(request, comparison_id).pk)
    messages.success(request, _("The comparison is deleted."))
    return redirect("comparisons")


def _found(request: SignedInRequest, comparison_id: int) -> Comparison:
    return get_object_or_404(selectors.comparisons(request.user), pk=comparison_id)


def _context(request: SignedInRequest, comparison: Comparison) -> dict[str, Any]:
    results, finished = Results(comparison, number_in(request.GET, "against")), selectors.finished(comparison)
    differing = request.GET.get("show") == "differing"
    questions = selectors.differing(comparison) if differing else finished
    listed = Paginator(selectors.with_trials(questions), _A_PAGE).get_page(request.GET.get("page"))
    return {
        "comparison": comparison,
        "judge": labels.judging_name(comparison.judging),
        "progress": selectors.progress(comparison) if comparison.is_open else None,
        "job": jobs_by_subject(topics.COMPARISON_TASK, [comparison.pk]).get(comparison.pk),
        "results": results,
        "charts": {name: chart(results) for name, chart in CHARTS.items()},
        "left_out": finished.filter(key_changed("version")).count(),
        "differing": differing,
        "file_query": f"?against={results.baseline}",
        "page": listed,
        "questions": [
            (each, [(results.names[trial.setup], trial, verdict_on(trial)) for trial in each.trials.all()])
            for each in listed
        ],
    }
