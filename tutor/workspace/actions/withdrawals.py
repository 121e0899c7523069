"""Records a teacher's change of mind, for every copy of a question. `docs/exporting.md` gives the rules."""

from django.db.models import Q
from django.utils import timezone

from notebooks_app.models import Question, WorkedSolution
from notebooks_app.models.question import Wording
from notebooks_app.models.solution import Approval
from tutor.accounts.models import User
from tutor.workspace import topics
from tutor.workspace.models import Revocation, Run, Withdrawal
from tutor.workspace.models.withdrawal import subject_of
from tutor.workspace.withdrawals import doubt_in, revoked_among


def turn_down(wording: Wording, program: str) -> None:
    """No model learns from the program, and no run that gave it is approved in a ticked lot."""
    Withdrawal.objects.update_or_create(
        subject=subject_of(wording, program), defaults={"latest": timezone.now()}
    )
    runs = Run.objects.filter(version__text=wording.text, rounds__program=program).distinct()
    for run in runs.select_related("version", "question").prefetch_related("rounds"):
        if (doubt := doubt_in(run, run.state)) != run.doubt:
            Run.objects.filter(pk=run.pk).update(doubt=doubt)
            topics.announce_question(run.question)


def revoke(question: Question, program: str, user: User | None = None) -> list[Question]:
    """Void the program's approvals that are this question's to void, and any that the user has signed.

    Returns the questions, in any notebook, whose solutions still stand on one of those.
    """
    void = {(subject_of(question, program), user.pk, timezone.now())} if user else set()
    if solution := WorkedSolution.objects.filter(question=question).first():
        void |= {
            (subject_of(each.question_version, program), each.approver_id, each.approved)
            for each in (solution, *solution.versions.filter(program=program))
            if each.program == program and each.approver_id and _may_void(solution, each)
        }
    if not void:
        return []
    for subject, approver_id, approved in void:
        Revocation.objects.get_or_create(subject=subject, approver_id=approver_id, approved=approved)
    holders = WorkedSolution.objects.filter(Q(program=program) | Q(published__program=program))
    holders = holders.select_related("question", "question_version", "published__question_version")
    return [holder.question for holder, revoked in revoked_among(holders) if revoked == program]


def _may_void(solution: WorkedSolution, approval: Approval) -> bool:
    """Holding a copy of a colleague's approval gives no say over the original, or over other copies."""
    if solution.question.notebook.owner_id == approval.approver_id:
        return True
    same = Q(approved=approval.approved) | Q(versions__approved=approval.approved)
    return not WorkedSolution.objects.filter(same, pk__lt=solution.pk).exists()
