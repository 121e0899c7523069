from collections.abc import Iterable

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRefresh

from notebooks_app.formats.tables import CSV_TYPE, Cell, csv_bytes
from progressive.evaluation.outcome import Judging
from tutor.accounts.selectors import SignedInRequest
from tutor.pages import downloads
from tutor.pages.forms import cleaned
from tutor.scores import counting, labels, selectors
from tutor.scores.forms import FilterForm
from tutor.scores.overview import CHARTS, Overview

_MOST_BARS = 8


def page(request: SignedInRequest) -> HttpResponse:
    uncounted = _catch_up(request)
    form = FilterForm(request.user, request.GET)
    census = selectors.census(request.user, form.filters)
    judging = form.judging(census)
    overview = Overview(selectors.counted(request.user, form.filters, judging), _MOST_BARS)
    shown = census.counted[judging] and overview.whole.count
    kinds = [Judging.KEY, Judging.TEACHER, Judging.NONE]
    context = {
        "form": form,
        "filtered": form.filters != selectors.Filters(),
        "judging": judging,
        "tabs": [(kind.value, labels.judging_name(kind), census.counted[kind]) for kind in kinds],
        "any_runs": bool(census.counted or census.left_out),
        "left_out": census.left_out[judging],
        "uncounted": uncounted,
        "overview": overview if shown else None,
        "charts": [chart(overview) for chart in CHARTS.values()] if shown else [],
    }
    return render(request, "scores/page.html", context)


def still_counting(request: SignedInRequest) -> HttpResponse:
    if uncounted := _catch_up(request):
        return render(request, "scores/counting.html", {"uncounted": uncounted})
    return HttpResponseClientRefresh()


def download(request: SignedInRequest, chart: str) -> HttpResponse:
    if chart not in CHARTS:
        raise Http404
    form = FilterForm(request.user, request.GET)
    # A file cannot show that a filter was not applied.
    cleaned(form)
    judging = form.judging(selectors.census(request.user, form.filters))
    drawn = CHARTS[chart](Overview(selectors.counted(request.user, form.filters, judging)))
    return csv_file(drawn.sheet.rows(), judging, _("Scores - %s") % drawn.title)


def csv_file(rows: Iterable[list[Cell]], judging: Judging, title: str) -> HttpResponse:
    """Each row names its judge, so that rows pasted together can still be told apart."""
    header, *lines = rows
    judge = labels.judging_name(judging)
    data = csv_bytes([[*header, _("Judge")], *([*line, judge] for line in lines)])
    return downloads.download(data, f"{title} - {judge}", ".csv", CSV_TYPE)


def _catch_up(request: SignedInRequest) -> int:
    uncounted = selectors.uncounted(request.user)
    if uncounted:
        counting.count_later(uncounted)
    return sum(uncounted.values())
