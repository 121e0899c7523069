"""Runs an archive's programs again, since its numbers are only what a file says.

A result can also differ because a later release reads the program otherwise. So nothing is left out: the old
numbers stay as history, under a finding that keeps them from being approved, published or learnt from.
"""

import time
from dataclasses import dataclass, field, replace

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from notebooks_app.refusal import Refusal
from progressive import loop
from progressive.problem import Problem
from progressive.program.execution import Execution, Finding, FindingKind, Value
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
    held: list[str] = field(default_factory=list)
    misworded: list[str] = field(default_factory=list)
    changed_runs: list[str] = field(default_factory=list)
    _results: dict[tuple[str, Problem], Candidate] = field(default_factory=dict)
    _started: float = field(default_factory=time.monotonic)

    def check(self, question: QuestionRecord, label: str) -> bool:
        """Returns whether its draft has been held just now, so that it needs a run to review."""
        if not all([self._run_holds(run, question) for run in question.runs]):  # noqa: C419 (checks each)
            self.changed_runs.append(label)
        if (solution := question.solution) is None:
            return False
        draft_holds = self._approval_holds(solution, question)
        differing = {each.number for each in solution.versions if not self._approval_holds(each, question)}
        is_current = solution.question_version == len(question.versions)
        to_hold = is_current and not (draft_holds or solution.held)
        if to_hold or solution.published in differing:
            self.held.append(label)
        solution.held |= to_hold
        if solution.published in differing:
            solution.published = None
        elif solution.published and not self.sealed and _has_errors(solution, question):
            solution.published = None
            self.misworded.append(label)
        return to_hold

    def _run_holds(self, run: RunRecord, question: QuestionRecord) -> bool:
        asked = question.versions[run.version - 1]
        problem = problem_from(run.asked or asked.text, "", run.marking, asked.sheet)
        holds = True
        for round in run.rounds:
            claimed = round.record
            if claimed.execution and claimed.answer:
                execution, answer = self._again(claimed.program, problem, claimed.execution, claimed.answer)
                round.record = replace(claimed, execution=execution, answer=answer)
                holds &= round.record.blocked == claimed.blocked
        _settle(run)
        return holds

    def _approval_holds(self, approval: ApprovalRecord, question: QuestionRecord) -> bool:
        if approval.execution is None or approval.answer is None:
            return True
        asked = question.versions[approval.question_version - 1]
        problem = problem_from(asked.text, "", approval.marking, asked.sheet)
        approval.execution, approval.answer = self._again(
            approval.program, problem, approval.execution, approval.answer
        )
        return not any(finding.blocks_approval for finding in approval.execution.findings)

    def _again(
        self, program: str, problem: Problem, claimed: Execution, answer: Value
    ) -> tuple[Execution, Value]:
        """The warnings stay, since the run took its course from them. One that blocks cannot be hidden."""
        if (program, problem) not in self._results:
            if time.monotonic() - self._started > _SECONDS + _SECONDS_EACH * len(self._results):
                raise Refusal(
                    _("This archive's programs take too long to check. Export it again in several parts.")
                )
            self._results[program, problem] = run_program(program, problem)
        fresh = self._results[program, problem]
        if fresh.answer is None or _numbers(fresh.execution, fresh.answer) != _numbers(claimed, answer):
            findings = tuple(dict.fromkeys([*claimed.findings, _difference(fresh, answer)]))
            return replace(claimed, findings=findings), answer
        blocking = (finding for finding in fresh.execution.findings if finding.blocks_approval)
        findings = tuple(dict.fromkeys([*claimed.findings, *blocking]))
        return replace(fresh.execution, findings=findings), fresh.answer


def _difference(fresh: Candidate, claimed: Value) -> Finding:
    if fresh.answer is None:
        outcome = _("it stops with an error: %s") % fresh.execution.error
    elif fresh.answer.text == claimed.text:
        outcome = _("its steps have other values.")
    else:
        outcome = _("it gives %s.") % Truncator(fresh.answer.text).chars(60)
    message = _("These numbers come from an archive. When the program is run here, %s") % outcome
    return Finding(FindingKind.RECOMPUTED_DIFFERENTLY, message)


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
