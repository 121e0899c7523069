"""Reads what teachers have taken back, anywhere in the school. It never tells who did, or where."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import datetime
from functools import cached_property

from django.db.models import F, Q

from notebooks_app.models import SolutionVersion, WorkedSolution
from notebooks_app.models.solution import Approval
from progressive.loop import State
from tutor.workspace.doubts import Doubt, doubt_of, round_to_review
from tutor.workspace.models import Revocation, Run, Withdrawal
from tutor.workspace.models.withdrawal import ASKED, subject_from, subject_of


class Withdrawn:
    """The programs that no model may learn from. It reads them once, for many questions."""

    def __contains__(self, subject: str) -> bool:
        """Whether agreeing with the key is no longer enough for this one."""
        return subject in self._turned_down or subject in self._unpublished

    def is_turned_down(self, subject: str) -> bool:
        return subject in self._turned_down

    def overrules(self, subject: str, approved: datetime, approver_id: int | None) -> bool:
        """Whether that approval no longer counts. One that no account here signed may give any time."""
        if approved in self._unpublished.get(subject, ()):
            return True
        latest = self._turned_down.get(subject)
        return latest is not None and (approver_id is None or approved < latest)

    @cached_property
    def _turned_down(self) -> dict[str, datetime]:
        return dict(Withdrawal.objects.values_list("subject", "latest"))

    @cached_property
    def _unpublished(self) -> dict[str, set[datetime]]:
        """The approvals whose publication was withdrawn in a notebook that their signer works in."""
        home = "solution__question__notebook"
        own = Q(approver=F(f"{home}__owner")) | Q(approver=F(f"{home}__colleagues"))
        own |= Q(**{f"{home}__owner": None}, approver__is_administrator=True)
        versions = SolutionVersion.objects.filter(own, solution__published=None, was_published=True)
        asked = (f"question_version__{name}" for name in ASKED)
        found = defaultdict(set)
        for approved, *facts in versions.values_list("approved", *asked, "program"):
            found[subject_from(*facts)].add(approved)
        return found


def _is_stored(subject: str) -> bool:
    return Withdrawal.objects.filter(subject=subject).exists()


def doubt_in(run: Run, state: State, is_turned_down: Callable[[str], bool] = _is_stored) -> Doubt:
    """The run's own doubt, or the greater one that a teacher has turned its program down before."""
    doubt, round = doubt_of(state, has_figures=bool(run.version.figures)), round_to_review(state)
    if round and doubt < Doubt.TURNED_DOWN and is_turned_down(subject_of(run.version, round.program)):
        return Doubt.TURNED_DOWN
    return doubt


def is_disputed(solution: WorkedSolution) -> bool:
    """Whether a teacher turned its program down after another had approved it."""
    found = Withdrawal.objects.filter(subject=subject_of(solution.question_version, solution.program))
    return (found.filter(latest__gt=solution.approved) if solution.approver_id else found).exists()


def revoked_among(solutions: Iterable[WorkedSolution]) -> list[tuple[WorkedSolution, str]]:
    """Each draft or published version that stands on a revoked approval, as its solution and its program."""
    revocations = defaultdict(list)
    for revocation in Revocation.objects.all():
        revocations[revocation.subject].append(revocation)
    return [
        (solution, approval.program)
        for solution in solutions
        for approval in _in_force(solution)
        if any(
            _voids(each, approval)
            for each in revocations.get(subject_of(approval.question_version, approval.program), ())
        )
    ]


def _in_force(solution: WorkedSolution) -> list[Approval]:
    """A draft's approval speaks for the published version too, where the two have one program."""
    draft: list[Approval] = [] if solution.held else [solution]
    published = solution.published
    return (
        draft
        if published is None or (draft and published.program == solution.program)
        else [*draft, published]
    )


def _voids(revocation: Revocation, approval: Approval) -> bool:
    """A copy that came through another installation has lost its signer, but not its time."""
    same_signer = approval.approver_id is not None and approval.approver_id == revocation.approver_id
    return approval.approved == revocation.approved or (
        same_signer and approval.approved < revocation.approved
    )
