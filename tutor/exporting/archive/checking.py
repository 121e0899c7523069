"""Runs an archive's programs again, since its numbers are only what a file says."""

import time
from dataclasses import dataclass, field, replace

from django.utils.translation import gettext as _

from notebooks_app.refusal import Refusal
from progressive import loop
from progressive.problem import Problem
from progressive.program.execution import Execution, Value
from progressive.ranking.candidates import Candidate
from progressive.running import run_program
from progressive.sheet_questions import problem_from
from progressive.solutions.checks import errors_in
from progressive.solutions.script import Basis
from tutor.exporting.archive.records import ApprovalRecord, QuestionRecord, RunRecord, SolutionRecord

# A school's program takes milliseconds. This stops an archive of thousands that each take their 2 seconds.
_SECONDS, _SECONDS_EACH = 120.0, 0.25


@dataclass
class Checker:
    """Corrects records in place. Its lists hold the labels of the questions that it had to change."""

    sealed: bool
    unpublished: list[str] = field(default_factory=list)
    misworded: list[str] = field(default_factory=list)
    lost_solutions: list[str] = field(default_factory=list)
    lost_runs: list[str] = field(default_factory=list)
    _results: dict[tuple[str, Problem], Candidate] = field(default_factory=dict)
    _started: float = field(default_factory=time.monotonic)

    def check(self, question: QuestionRecord, label: str) -> None:
        runs = tuple(run for run in question.runs if self._run_holds(run, question))
        if len(runs) < len(question.runs):
            self.lost_runs.append(label)
        question.runs = runs
        if solution := question.solution:
            agreed = [self._approval_holds(approval, question) for approval in solution.approvals]
            if any(each.execution and each.answer is None for each in solution.approvals):
                question.solution = None
                self.lost_solutions.append(label)
            elif not all(agreed):
                solution.published = None
                self.unpublished.append(label)
            elif solution.published and not self.sealed and _has_errors(solution, question):
                solution.published = None
                self.misworded.append(label)

    def _run_holds(self, run: RunRecord, question: QuestionRecord) -> bool:
        asked = question.versions[run.version - 1]
        problem = problem_from(run.asked or asked.text, "", run.marking, asked.sheet)
        for round in run.rounds:
            claimed = round.record
            if claimed.execution and claimed.ran:
                execution, answer = self._again(claimed.program, problem, claimed.execution)
                if _numbers(execution, answer) != _numbers(claimed.execution, claimed.answer):
                    return False
                round.record = replace(claimed, execution=execution, answer=answer)
        _settle(run)
        return True

    def _approval_holds(self, approval: ApprovalRecord, question: QuestionRecord) -> bool:
        if approval.execution is None:
            return True
        asked = question.versions[approval.question_version - 1]
        problem = problem_from(asked.text, "", approval.marking, asked.sheet)
        claimed = _numbers(approval.execution, approval.answer)
        approval.execution, approval.answer = self._again(approval.program, problem, approval.execution)
        blocked = any(finding.blocks_approval for finding in approval.execution.findings)
        return _numbers(approval.execution, approval.answer) == claimed and not blocked

    def _again(self, program: str, problem: Problem, claimed: Execution) -> tuple[Execution, Value | None]:
        """The warnings stay, since the run took its course from them. One that blocks cannot be hidden."""
        if (program, problem) not in self._results:
            if time.monotonic() - self._started > _SECONDS + _SECONDS_EACH * len(self._results):
                raise Refusal(
                    _("This archive's programs take too long to check. Export it again in several parts.")
                )
            self._results[program, problem] = run_program(program, problem)
        fresh = self._results[program, problem]
        blocking = (finding for finding in fresh.execution.findings if finding.blocks_approval)
        findings = tuple(dict.fromkeys([*claimed.findings, *blocking]))
        return replace(fresh.execution, findings=findings), fresh.answer


def _has_errors(solution: SolutionRecord, question: QuestionRecord) -> bool:
    """Whether the checks before publishing would refuse the version that the archive says is published."""
    version = next(each for each in solution.versions if each.number == solution.published)
    asked = question.versions[version.question_version - 1]
    basis = Basis(
        asked.text,
        asked.key,
        version.marking,
        version.program,
        version.execution,
        version.answer,
        asked.sheet,
    )
    return bool(errors_in(version.wording, basis))


def _numbers(execution: Execution, answer: Value | None) -> list[str | None]:
    return [value.text if value else None for value in (answer, *(step.value for step in execution.steps))]


def _settle(run: RunRecord) -> None:
    """A run that was at work, or whose status does not follow from its rounds, comes back stopped."""
    stopped = replace(run.state, status=loop.Status.STOPPED)
    follows = loop.advance(stopped, loop.Resumed()).status
    allowed = {
        follows,
        loop.Status.PAUSED,
        *([loop.Status.UNJUDGED] if follows is loop.Status.MARKING else []),
    }
    if run.state.effect or run.status not in allowed:
        run.status, run.reason = loop.Status.STOPPED, ""
