"""How a class is getting on: its assignments, the grid of one, and the answers to one question."""

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404

from notebooks_app import selectors as library
from notebooks_app.formats import tables
from notebooks_app.solutions.selectors import verified_version
from tutor.accounts.selectors import SignedInRequest
from tutor.classroom import results, topics
from tutor.classroom.marking import scheme_of_question
from tutor.classroom.models import Classroom, Work
from tutor.classroom.numbering import numbers
from tutor.classroom.selectors import answers, assignments, grid
from tutor.classroom.selectors.classes import student_labels
from tutor.classroom.views.frame import class_page, own_class, page_of
from tutor.jobs.models import Job
from tutor.pages.downloads import download
from tutor.pages.images import image_response

_WRONG_ANSWERS_IN_BRIEF = 3


def overview(request: SignedInRequest, class_id: int) -> HttpResponse:
    classroom, deleted = own_class(request, class_id), "deleted" in request.GET
    page = page_of(request, classroom.assignments.filter(deleted__isnull=not deleted), 20)
    return class_page(
        request,
        classroom,
        "overview",
        page=page,
        rows=assignments.progress(classroom, page),
        deleted=deleted,
        has_deleted=classroom.assignments.exclude(deleted=None).exists(),
        stuck=_stuck(classroom),
    )


def assignment(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    found = get_object_or_404(assignments.assignments(request.user), pk=assignment_id)
    table = grid.grid(found)
    wrong = answers.wrong_answers([column.item for column in table.columns])
    commonest = [(c, wrong[c.item.pk][:_WRONG_ANSWERS_IN_BRIEF]) for c in table.columns if wrong[c.item.pk]]
    return class_page(
        request,
        found.classroom,
        "assignment",
        assignment=found,
        columns=table.columns,
        page=page_of(request, table.rows),
        states=list(grid.State),
        stuck=[
            (label, work) for label, work in _stuck(found.classroom) if work.item.assignment_id == found.pk
        ],
        commonest=sorted(commonest, key=lambda pair: -pair[1][0].students),
        unverified=[column for column in table.columns if not column.verified],
        opening_elsewhere=assignments.opening_elsewhere(found),
        deleted_questions=found.items.filter(withdrawn=False).count() - len(table.columns),
    )


def item(request: SignedInRequest, item_id: int) -> HttpResponse:
    found = get_object_or_404(assignments.items(request.user), pk=item_id)
    question = found.question
    scheme = scheme_of_question(question)
    return class_page(
        request,
        found.assignment.classroom,
        "item",
        item=found,
        question=question,
        number=numbers(assignments.items_in(found.assignment)).get(found.pk, ""),
        key=scheme.key,
        figures=scheme.settings.fewest_figures,
        verified=verified_version(question) is not None,
        editable=library.questions(request.user).contains(question),
        page=page_of(request, answers.wrong_answers([found])[found.pk], 20),
        exceptions=answers.exceptions(found),
        replaced=answers.replaced_numbers(found),
        marking=Job.objects.filter(task=topics.REMARK_TASK, subject_id=question.pk).exists(),
    )


def image(request: SignedInRequest, question_id: int, digest: str) -> HttpResponse:
    return image_response(
        get_object_or_404(assignments.assigned_questions(request.user), pk=question_id), digest
    )


def download_assignment(request: SignedInRequest, assignment_id: int, kind: str) -> HttpResponse:
    found = get_object_or_404(assignments.assignments(request.user), pk=assignment_id)
    return _download(results.assignment_sheets(found), f"{found.classroom} - {found}", kind)


def download_class(request: SignedInRequest, class_id: int, kind: str) -> HttpResponse:
    classroom = own_class(request, class_id)
    return _download(results.class_sheets(classroom), classroom.name, kind)


def _download(sheets: dict[str, results.Sheet], title: str, kind: str) -> HttpResponse:
    match kind:
        case "csv":
            return download(tables.csv_bytes(next(iter(sheets.values()))), title, ".csv", tables.CSV_TYPE)
        case "xlsx":
            return download(tables.xlsx_bytes(sheets), title, ".xlsx", tables.XLSX_TYPE)
    raise Http404


def _stuck(classroom: Classroom) -> list[tuple[str, Work]]:
    labels = student_labels(classroom)
    return [(labels[work.student_id], work) for work in grid.stuck(classroom)]
