"""Results as rows for a spreadsheet. Times are in the class's zone."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from django.utils.translation import gettext as _

from notebooks_app.formats.tables import Cell as Entry
from progressive.marking import Verdict
from tutor.classroom.models import Assignment, Attempt, Classroom, Membership
from tutor.classroom.selectors import grid as grids
from tutor.classroom.selectors.assignments import progress
from tutor.classroom.selectors.classes import register

Sheet = list[Sequence[Entry]]


def assignment_sheets(assignment: Assignment) -> dict[str, Sheet]:
    """The first is also the CSV file."""
    grid = grids.grid(assignment)
    return {
        _("Results"): list(_results(grid)),
        _("By question"): list(_details(assignment.classroom, grid)),
        _("Attempts"): list(_attempts(assignment.classroom, grid)),
    }


def class_sheets(classroom: Classroom) -> dict[str, Sheet]:
    columns = progress(classroom, classroom.assignments.filter(deleted=None).order_by("pk"))
    patterns = (_("%(title)s (out of %(count)s)"), _("%(title)s (right after seeing the solution)"))
    titles = [p % {"title": c.assignment, "count": c.questions} for c in columns for p in patterns]
    rows: Sheet = [[*_who_header(), *titles]]
    rows += [
        [*_who(place), *(counts[place.student_id] for c in columns for counts in (c.right, c.helped))]
        for _label, place in register(classroom)
    ]
    return {_("Results"): rows}


def _who_header() -> list[str]:
    return [_("Name"), _("Username"), _("Student ID")]


def _who(place: Membership) -> list[str]:
    return [place.student.name, place.student.username, place.school_id]


def _results(grid: grids.Grid) -> Iterator[Sequence[Entry]]:
    patterns = (_("Q%s mark"), _("Q%s tries"), _("Q%s hints"), _("Q%s right after solution"))
    totals = (_("Right"), _("Out of"), _("Right after seeing the solution"))
    yield [*_who_header(), *totals, *(p % c.number for c in grid.columns for p in patterns)]
    for row in grid.rows:
        figures = (figure for cell in row.cells for figure in _figures(cell))
        yield [*_who(row.place), row.total.right, len(grid.columns), row.total.helped, *figures]


def _figures(cell: grids.Cell) -> tuple[int | None, int, int, int]:
    """The mark is empty until an answer has been marked."""
    mark = {grids.State.RIGHT: 1, grids.State.HELPED: 0, grids.State.WRONG: 0}.get(cell.state)
    tries, hints = (cell.work.tries, cell.work.hints_opened) if cell.work else (0, 0)
    return mark, tries, hints, int(cell.state is grids.State.HELPED)


def _details(classroom: Classroom, grid: grids.Grid) -> Iterator[Sequence[Entry]]:
    yield [
        *_who_header(),
        *(_("Number"), _("Question"), _("State"), _("Mark"), _("Tries"), _("Hints")),
        *(_("Right after seeing the solution"), _("Steps opened"), _("Right at"), _("Late")),
    ]
    for row in grid.rows:
        for column, cell in zip(grid.columns, row.cells, strict=True):
            yield [
                *_who(row.place),
                *(column.number, str(column.item.question), str(cell.state.label), *_figures(cell)),
                cell.work.steps_opened if cell.work else 0,
                _local(classroom, cell.solved_at),
                _("yes") if cell.late else "",
            ]


def _attempts(classroom: Classroom, grid: grids.Grid) -> Iterator[Sequence[Entry]]:
    yield [
        *_who_header(),
        *(_("Number"), _("Time"), _("Answer"), _("Mark"), _("Marked by"), _("Comment")),
        _("After seeing the solution"),
    ]
    verdicts = {Verdict.CORRECT: _("right"), Verdict.INCORRECT: _("wrong")}
    by_work: dict[int, list[Attempt]] = {}
    for attempt in Attempt.objects.filter(work__item__in=[c.item for c in grid.columns], work__practice=0):
        by_work.setdefault(attempt.work_id, []).append(attempt)
    for row in grid.rows:
        for column, cell in zip(grid.columns, row.cells, strict=True):
            for attempt in by_work.get(cell.work.pk, []) if cell.work else []:
                yield [
                    *_who(row.place),
                    *(column.number, _local(classroom, attempt.created), attempt.text),
                    verdicts.get(attempt.final_verdict, _("not marked yet")),
                    _("teacher") if attempt.override else "ProgTutor",
                    attempt.comment,
                    _("yes") if attempt.after_solution else "",
                ]


def _local(classroom: Classroom, moment: datetime | None) -> str:
    return f"{moment.astimezone(classroom.zone):%Y-%m-%d %H:%M}" if moment else ""
