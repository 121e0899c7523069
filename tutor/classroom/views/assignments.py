from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, QuerySet
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from notebooks_app import selectors as library
from notebooks_app.models import Notebook, Question
from tutor.accounts.selectors import SignedInRequest
from tutor.classroom.actions import assignments as actions
from tutor.classroom.forms.assignments import MOST_QUESTIONS, AssignmentForm, ids_in, in_order
from tutor.classroom.models import Assignment
from tutor.classroom.selectors import assignments as selectors
from tutor.classroom.selectors.classes import classes
from tutor.classroom.views.frame import PAGE_SIZE, class_page
from tutor.pages.responses import done


def add(request: SignedInRequest) -> HttpResponse:
    questions, current = selectors.assignable(request.user), classes(request.user).filter(archived=None)
    class_ids = list(current.values_list("pk", flat=True))
    initial: dict[str, Any] = {"classes": class_ids if len(class_ids) == 1 else ids_in(request.GET, "class")}
    left_out = 0
    if notebook := library.notebooks(request.user).filter(pk__in=ids_in(request.GET, "notebook")).first():
        inside = questions.filter(notebook=notebook).values_list("pk", flat=True)
        initial |= {"title": notebook.name, "questions": list(inside[:MOST_QUESTIONS])}
        left_out = notebook.questions.filter(deleted=None).count() - inside.count()
    form = AssignmentForm(request.POST or None, questions, current, initial)
    if not form.is_valid():
        context = {"form": form, "has_classes": bool(class_ids), "left_out": left_out}
        picker = _picker(request.POST or request.GET, questions, form.chosen)
        return render(request, "classroom/assign.html", context | picker)
    made = actions.assign(form.cleaned_data["classes"], form.plan)
    messages.success(request, _("Assigned to %s.") % ", ".join(str(each.classroom) for each in made))
    return redirect("assignment", made[0].pk)


def edit(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = _own(request, assignment_id)
    questions = selectors.assignable(request.user, assignment)
    initial = AssignmentForm.initial_from(assignment)
    initial["questions"] = [item.question_id for item in selectors.items_in(assignment)]
    form = AssignmentForm(request.POST or None, questions, classes(request.user), initial, assignment)
    if not form.is_valid():
        picker = _picker(request.POST, questions, form.chosen)
        return class_page(
            request, assignment.classroom, "edit_assignment", form=form, assignment=assignment, **picker
        )
    if worked_on := actions.edit_assignment(assignment, form.plan):
        note = ngettext(
            "Students had worked on %s question that you took out. Put it back to see those results.",
            "Students had worked on %s questions that you took out. Put them back to see those results.",
            worked_on,
        )
        messages.warning(request, note % worked_on)
    return redirect("assignment", assignment.pk)


@require_POST
def pick(request: SignedInRequest) -> HttpResponse:
    """The picker again, for another notebook, search or page, with what is ticked kept."""
    assignment = selectors.assignments(request.user).filter(pk__in=ids_in(request.POST, "assignment")).first()
    questions = selectors.assignable(request.user, assignment)
    chosen = in_order(questions, ids_in(request.POST, "question"))
    return render(request, "classroom/picker.html", _picker(request.POST, questions, chosen))


@require_POST
def open_solutions(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    actions.open_solutions(_own(request, assignment_id))
    return done()


@require_POST
def close_solutions(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    actions.close_solutions(_own(request, assignment_id))
    return done()


@require_POST
def delete(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = _own(request, assignment_id)
    actions.delete_assignment(assignment)
    note = _("Deleted “%s”. Its results are kept under Deleted assignments.") % assignment
    messages.info(request, note, extra_tags=reverse("restore-assignment", args=[assignment.pk]))
    return redirect("class", assignment.classroom_id)


@require_POST
def restore(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    actions.restore_assignment(_own(request, assignment_id))
    return redirect("assignment", assignment_id)


def _own(request: SignedInRequest, assignment_id: int) -> Assignment:
    return get_object_or_404(selectors.assignments(request.user), pk=assignment_id)


def _picker(data: QueryDict, questions: QuerySet[Question], chosen: list[Question]) -> dict[str, Any]:
    offered = questions.exclude(pk__in=[question.pk for question in chosen])
    notebook_ids = ids_in(data, "notebook")
    if notebook_ids:
        offered = offered.filter(notebook__in=notebook_ids)
    search = data.get("search", "")[:500]
    notebooks = Notebook.objects.filter(questions__in=questions.values("pk")).annotate(
        size=Count("questions")
    )
    return {
        "chosen": chosen,
        "offered": Paginator(library.search(offered, search), PAGE_SIZE).get_page(data.get("page")),
        "notebooks": notebooks.order_by("pk"),
        "notebook_ids": notebook_ids,
        "search": search,
    }
