"""Publishing and restoring drafts, with regard to what teachers have taken back."""

from django.db import transaction
from django.utils.translation import gettext as _

from notebooks_app.actions import solutions
from notebooks_app.models import Notebook, Question, SolutionVersion, WorkedSolution
from notebooks_app.solutions.selectors import unpublished
from tutor.accounts.models import User
from tutor.workspace.withdrawals import is_disputed, revoked_among


def publish_all(user: User, notebook: Notebook) -> solutions.Publication:
    """Publish each draft whose approval students do not yet get, unless there is a doubt about it."""
    drafts = unpublished(notebook.questions.filter(deleted=None)).select_related("solution__question_version")
    reasons = {question: _reason_to_leave(question.solution) for question in drafts}
    outcome = solutions.publish_each(user, [question for question, reason in reasons.items() if not reason])
    reasons |= outcome.refused
    return solutions.Publication(outcome.published, [each for each in reasons.items() if each[1]])


@transaction.atomic
def restore(user: User, question: Question, version: SolutionVersion) -> WorkedSolution:
    """Its words come back in any case. An approval that has been taken back does not."""
    solution = solutions.restore(user, question, version)
    if (solution, solution.program) in revoked_among([solution]):
        solutions.take_back(question, solution.program)
    return question.solution


def _reason_to_leave(solution: WorkedSolution) -> str:
    if is_disputed(solution):
        return _("Since this was approved, a teacher has turned down its method.")
    signed = solution.versions.filter(was_published=True, approved=solution.approved)
    if solution.published_id is None and signed.exists():
        return _("It was published, and has been withdrawn.")
    return ""
