"""The workspace page, and the parts of it that are fetched again when they change."""

from typing import Any
from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from notebooks_app import selectors as notebooks
from notebooks_app.models import Notebook, Question
from tutor.accounts.selectors import SignedInRequest
from tutor.pages.forms import number_in
from tutor.workspace import chat, selectors
from tutor.workspace.forms import FilterForm
from tutor.workspace.statuses import Standing

_QUESTIONS_A_PAGE = 50
_LONGEST_CHAT = 1000


def home(request: SignedInRequest) -> HttpResponse:
    own = notebooks.notebooks(request.user)
    notebook = (
        own.filter(pk=request.session.get("notebook", 0)).first()
        or own.exclude(owner=None).first()
        or own.first()
    )
    return redirect("notebook", notebook.pk) if notebook else render(request, "workspace/no_notebooks.html")


def notebook_page(request: SignedInRequest, notebook_id: int) -> HttpResponse:
    notebook = get_object_or_404(notebooks.notebooks(request.user), pk=notebook_id)
    return _workspace(request, notebook, None, {})


# Going Back must not show an old copy of the notes.
@never_cache
def question_page(request: SignedInRequest, question_id: int) -> HttpResponse:
    question = get_object_or_404(notebooks.questions(request.user), pk=question_id)
    context = {"chat": chat.chat(request.user, question), "note": notebooks.note_text(request.user, question)}
    return _workspace(request, question.notebook, question, context)


def question_list(request: SignedInRequest, notebook_id: int) -> HttpResponse:
    notebook = get_object_or_404(notebooks.notebooks(request.user), pk=notebook_id)
    selected = notebooks.questions(request.user).filter(pk=number_in(request.GET, "selected")).first()
    return render(request, "workspace/question_list.html", _list_context(request, notebook, selected))


def chat_feed(request: SignedInRequest, question_id: int) -> HttpResponse:
    question = get_object_or_404(notebooks.questions(request.user), pk=question_id)
    size = min(max(number_in(request.GET, "size"), chat.PAGE), _LONGEST_CHAT)
    return render(
        request,
        "workspace/chat.html",
        {"question": question, "chat": chat.chat(request.user, question, size)},
    )


def _workspace(
    request: SignedInRequest, notebook: Notebook, question: Question | None, context: dict[str, Any]
) -> HttpResponse:
    if request.session.get("notebook") != notebook.pk:
        request.session["notebook"] = notebook.pk
    context |= _list_context(request, notebook, question) | {
        "notebooks": notebooks.notebooks(request.user),
        "owned": notebooks.own_notebooks(request.user).filter(pk=notebook.pk).exists(),
        "tags": notebooks.tag_names(request.user, notebook),
        "standings": Standing,
    }
    return render(request, "workspace/workspace.html", context)


def _list_context(request: SignedInRequest, notebook: Notebook, selected: Question | None) -> dict[str, Any]:
    form = FilterForm(request.GET)
    form.is_valid()
    filters = {name: value for name, value in form.cleaned_data.items() if value}
    found = selectors.listed_questions(request.user, notebook, **filters)
    page = number_in(request.GET, "page")
    if not page and selected and not filters:
        page = found.filter(position__lt=selected.position).count() // _QUESTIONS_A_PAGE + 1
    questions = Paginator(found.prefetch_related("tags"), _QUESTIONS_A_PAGE).get_page(page or 1)
    query = urlencode({**filters, "page": questions.number}) if filters else ""
    return {"notebook": notebook, "question": selected, "page": questions, "filters": filters, "query": query}
