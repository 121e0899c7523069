from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header

from progressive.training.split import Split
from tutor.accounts.selectors import SignedInRequest
from tutor.finetuning import export
from tutor.finetuning.selectors import failures as selectors
from tutor.workspace.statuses import FAULTS


def queue(request: SignedInRequest) -> HttpResponse:
    failures = selectors.failures(request.user).select_related("round__run__version").order_by("-pk")
    kind = request.GET.get("kind", "")
    if kind in FAULTS:
        failures = failures.filter(kind=kind)
    page = Paginator(failures, 25).get_page(request.GET.get("page"))
    return render(request, "finetuning/queue.html", {"page": page, "kinds": FAULTS, "kind": kind})


def entry(request: SignedInRequest, failure_id: int) -> HttpResponse:
    failure = get_object_or_404(selectors.failures(request.user), pk=failure_id)
    return render(request, "finetuning/entry.html", {"failure": failure})


def download(request: SignedInRequest) -> HttpResponse:
    response = HttpResponse(
        export.lines(export.FAILURES, Split.ALL, request.user), content_type="application/jsonl"
    )
    response["Content-Disposition"] = str(content_disposition_header(True, "failures.jsonl"))
    return response
