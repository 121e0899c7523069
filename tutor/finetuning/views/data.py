"""The page of training data, and its downloads."""

from django.http import Http404, HttpResponse
from django.shortcuts import render

from progressive.training.split import Split
from tutor.accounts.selectors import SignedInRequest
from tutor.finetuning import export
from tutor.finetuning.card import card_of
from tutor.pages import downloads


def page(request: SignedInRequest) -> HttpResponse:
    card = card_of(Split.ALL, request.user)
    sizes = {name: [*counts, sum(counts)] for name, counts in card.rows.items()}
    return render(request, "finetuning/data.html", {"card": card, "sizes": sizes})


def download(request: SignedInRequest) -> HttpResponse:
    format, split = request.GET.get("format", export.FAILURES), _split(request)
    if format not in export.FORMATS:
        raise Http404
    text = "".join(export.lines(format, split, request.user))
    return downloads.download(text.encode(), f"{format}-{split}", ".jsonl", "application/jsonl")


def download_card(request: SignedInRequest) -> HttpResponse:
    text = card_of(_split(request), request.user).as_markdown()
    return downloads.download(text.encode(), "data-card", ".md", "text/markdown; charset=utf-8")


def _split(request: SignedInRequest) -> Split:
    try:
        return Split(request.GET.get("split", Split.ALL))
    except ValueError:
        raise Http404 from None
