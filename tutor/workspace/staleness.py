"""Whether a program was written for numbers that its question no longer has."""

from dataclasses import replace

from django.utils.translation import gettext as _

from notebooks_app.models import WorkedSolution
from notebooks_app.solutions.selectors import solution_of
from progressive.loop import Executed
from progressive.program.execution import Finding, FindingKind
from progressive.solutions.new_givens import Edit, outgrown_numbers
from tutor.workspace.models import Round, Run


def approved_round(solution: WorkedSolution) -> Round | None:
    """A copy of a notebook has none."""
    rounds = Round.objects.filter(pk=solution.round_id or 0, run__question=solution.question_id)
    return rounds.select_related("run__version").first()


def edit_since(solution: WorkedSolution, asked: str) -> Edit:
    """From what the model read for the approved program, to what it would read now."""
    round = approved_round(solution)
    was = round.run.problem.text if round else solution.question_version.text
    return Edit(was, asked, solution.marking_settings.decimal_comma)


def with_staleness(run: Run, executed: Executed) -> Executed:
    """Adds the findings that only the question's history can give."""
    if run.version.number == 1 or run.version.is_spreadsheet or executed.answer is None:
        return executed
    program, problem, solution = run.state.rounds[-1].program, run.problem, solution_of(run.question)
    earlier = set(run.question.versions.filter(number__lt=run.version.number).values_list("text", flat=True))
    edit = edit_since(solution, problem.text) if solution else None
    earlier |= {edit.old} if edit else set()
    found = outgrown_numbers(program, problem.text, earlier, decimal_comma=problem.marking.decimal_comma)
    if not found and edit and solution and solution.program == program and edit.changes_numbers:
        message = _("The question's numbers have changed since this program was written.")
        found = (Finding(FindingKind.OLD_NUMBERS, message),)
    execution = executed.execution
    return replace(executed, execution=replace(execution, findings=(*found, *execution.findings)))
