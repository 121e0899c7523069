from collections.abc import Callable
from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from notebooks_app import old_keys, parts, selectors
from notebooks_app.actions import notebooks
from notebooks_app.actions import questions as actions
from notebooks_app.drafts import Draft
from notebooks_app.models import Notebook, Question
from notebooks_app.refusal import Refusal
from progressive.marking import read_answer
from progressive.sheet_questions import mark_typed, problem_from, stored_key
from tutor.accounts.selectors import SignedInRequest
from tutor.pages.forms import cleaned, number_in
from tutor.pages.images import image_response
from tutor.pages.responses import done
from tutor.workspace import topics
from tutor.workspace.figure_forms import FigureFields
from tutor.workspace.forms import MoveForm, QuestionForm
from tutor.workspace.table_forms import TableFields


def add(request: SignedInRequest, notebook_id: int) -> HttpResponse:
    notebook = get_object_or_404(selectors.notebooks(request.user), pk=notebook_id)

    def save(draft: Draft, data: dict[str, Any]) -> Question:
        return actions.add_question(data["notebook"], draft)

    return _form_page(request, Question(notebook=notebook), save, {"notebook": notebook})


def add_part(request: SignedInRequest, question_id: int) -> HttpResponse:
    source = get_object_or_404(selectors.questions(request.user), pk=question_id)
    blank = Question(
        notebook=source.notebook,
        stem=source.stem,
        figures=source.figures,
        sheet=source.sheet,
        part=parts.next_label(source),
    )

    def save(draft: Draft, data: dict[str, Any]) -> Question:
        return actions.add_part(source, draft, data["notebook"])

    return _form_page(request, blank, save, {"source": source})


def edit(request: SignedInRequest, question_id: int) -> HttpResponse:
    question = get_object_or_404(selectors.questions(request.user), pk=question_id)

    def save(draft: Draft, data: dict[str, Any]) -> Question:
        actions.edit_question(
            question, draft, data["notebook"], seen_version=data["version"], key_holds=data["key_holds"]
        )
        return question

    return _form_page(request, question, save, {"question": question, "source": question})


def image(request: SignedInRequest, question_id: int, digest: str) -> HttpResponse:
    return image_response(get_object_or_404(selectors.questions(request.user), pk=question_id), digest)


@require_POST
def preview(request: SignedInRequest) -> HttpResponse:
    """How the form's text and answers are read, as they are typed."""
    form = QuestionForm(request.POST, selectors.notebooks(request.user), {})
    form.is_valid()
    question = Question(notebook=form.cleaned_data.get("notebook", Notebook()), **form.draft.wording)
    settings = question.marking_in_force
    typed = {name: request.POST.get(name, "").strip() for name in ("key", "try_answer", "other_answers")}
    others = [line for line in typed["other_answers"].splitlines() if line.strip()][:20]
    context = {
        "text": question.text,
        "proposed": not question.marking_settings.rounds,
        "nearest": 10 ** min(15, max(0, -(settings.decimal_places or 0))),
        "in_force": settings,
        "key": typed["key"] and (typed["key"], read_answer(typed["key"], settings)),
        "reference": question.is_spreadsheet and stored_key(typed["key"], question.table),
        "others": [(other, read_answer(other, settings)) for other in others],
        "tried": typed["try_answer"] and (typed["try_answer"], read_answer(typed["try_answer"], settings)),
        "form": form,
        "question": question,
    }
    if edited := selectors.questions(request.user).filter(pk=number_in(request.POST, "edited") or 0).first():
        draft = old_keys.after_edit(edited, replace(form.draft, figures=edited.shown_figures))
        context["key_is_in_doubt"] = bool(draft.old_key)
    if question.key and typed["try_answer"]:
        problem = problem_from(question.text, question.key, settings, question.table)
        context["mark"] = mark_typed(typed["try_answer"], problem)
    return render(request, "workspace/question_preview.html", context)


@require_POST
def upload_table(request: SignedInRequest) -> HttpResponse:
    """The form's table fields again, with the file's cells in the box."""
    form = TableFields(request.POST, request.FILES)
    form.is_valid()
    return render(request, "workspace/table_fields.html", {"form": form})


@require_POST
def move(request: SignedInRequest, question_id: int) -> HttpResponse:
    own = selectors.questions(request.user)
    question = get_object_or_404(own, pk=question_id)
    siblings = own.filter(notebook=question.notebook).exclude(pk__in=parts.parts_of(question))
    match request.POST.get("direction"):
        case "up":
            target = siblings.filter(position__lt=question.position).last()
        case "down":
            target = siblings.filter(position__gt=question.position).first()
        case _:
            target = get_object_or_404(own, pk=cleaned(MoveForm(request.POST))["target"])
    if target:
        actions.move_question(question, target)
        topics.announce_question(question)
    return done()


@require_POST
def delete(request: SignedInRequest, question_id: int) -> HttpResponse:
    question = get_object_or_404(selectors.questions(request.user), pk=question_id)
    notebooks.delete(question)
    topics.announce_question(question)
    messages.info(
        request, _("Deleted “%s”.") % question, extra_tags=reverse("restore-question", args=[question.pk])
    )
    return redirect("notebook", question.notebook_id)


@require_POST
def restore(request: SignedInRequest, question_id: int) -> HttpResponse:
    question = get_object_or_404(selectors.deleted_questions(request.user), pk=question_id)
    notebooks.restore(question)
    topics.announce_question(question)
    return redirect("question", question.pk)


def _form_page(
    request: SignedInRequest,
    shown: Question,
    save: Callable[[Draft, dict[str, Any]], Question],
    context: dict[str, Any],
) -> HttpResponse:
    initial = QuestionForm.initial_from(shown)
    form = QuestionForm(
        request.POST or None, selectors.notebooks(request.user), initial, request.FILES or None
    )
    figures = FigureFields(request, shown.shown_figures)
    if form.is_valid() and not figures.errors:
        try:
            question = save(replace(form.draft, figures=figures.figures), form.cleaned_data)
        except Refusal as conflict:
            form.add_error(None, str(conflict))
            form.data = dict(form.data.items()) | {"version": shown.version}
        else:
            topics.announce_question(question)
            return _after_saving(request, question)
    return render(request, "workspace/question_form.html", {**context, "form": form, "figures": figures})


def _after_saving(request: SignedInRequest, question: Question) -> HttpResponse:
    if "another" in request.POST:
        messages.success(request, _("Added “%s”.") % question)
        return redirect("add-question", question.notebook_id)
    if "add_part" in request.POST:
        return redirect("add-part", question.pk)
    if request.GET.get("then") == "review":
        return redirect(reverse("review", args=[question.notebook_id], query={"question": question.pk}))
    return redirect("question", question.pk)
