"""The key that "The key is wrong" puts in the old one's place."""

import re

from notebooks_app.models import Question, QuestionVersion, WorkedSolution
from notebooks_app.solutions.selectors import solution_of
from progressive.loop import Judge, Round
from progressive.marking import MarkingSettings, Verdict, mark_result
from progressive.program.execution import Value
from progressive.sheet_questions import with_key
from progressive.solutions.approximations import as_key, is_closed_form, marking_for
from progressive.solver import Problem, mark_round
from tutor.workspace.models import Run
from tutor.workspace.staleness import approved_round

_AMOUNT = re.compile(r"(?P<before>[$£€¥₹] ?|[a-z] ?= ?)?[-−]?\d[\d.,/ ]*?(?P<after> ?[^\d\s.,/][^\d]*[23]?)?")


def key_of_round(round: Round, question: Question) -> str:
    if question.is_spreadsheet:
        return round.program
    return key_from(round.answer, question) if round.answer else ""


def key_on_approval(round: Round, problem: Problem, question: Question) -> str:
    """Of a question with an old key: that, if the answer agrees with it, and otherwise the answer."""
    agrees = mark_round(round, with_key(problem, question.old_key)).verdict is Verdict.CORRECT
    return question.old_key if agrees else key_of_round(round, question)


def key_from(answer: Value, question: Question) -> str:
    """The answer, written as the question's keys are: with the old key's unit, and its decimal mark."""
    plain = as_key(answer)
    if question.notebook.decimal_comma:
        plain = plain.replace(", ", "; ").replace(".", ",")
    was = question.key or question.old_key
    old = _AMOUNT.fullmatch(was)
    # A program may give 30% as 0.3.
    if not old or (was.endswith("%") and re.match(r"-?0\.|\d+/", answer.text)):
        return plain
    if (old["before"] or "").strip() in set("$£€₹") and re.fullmatch(r"-?\d+[.,]\d", plain):
        plain += "0"
    dressed = f"{old['before'] or ''}{plain}{old['after'] or ''}"
    mark = mark_result(dressed, answer, marking_with(answer, question), question=question.text)
    return dressed if mark.verdict is Verdict.CORRECT else plain


def marking_with(answer: Value, question: Question) -> MarkingSettings:
    """The settings to be in force once the answer is the key. After a key such as 36π, 49π stays exact."""
    if question.is_spreadsheet or (answer.exact and is_closed_form(question.key)):
        return question.marking_in_force
    return marking_for(answer, question.text, "", question.marking_in_force)


def wording_before_key(question: Question, program: str) -> QuestionVersion | None:
    """If the key is there only as the answer of this approved program, the wording that had another."""
    solution = WorkedSolution.objects.filter(question=question, program=program).first()
    round = approved_round(solution) if solution and solution.is_approved_for(question) else None
    if round is None or round.run.origin != Run.Origin.RECHECK or round.run.edited_from is None:
        return None
    # Of the runs on a question with a key, only the one that gave it that key is left to the teacher.
    gave_key = question.key and round.run.state.rules.judge is Judge.TEACHER
    before = round.run.edited_from.run.version
    return before if gave_key and question.key != (before.key or before.old_key) else None


def approved_key(question: Question, version: QuestionVersion) -> str:
    """The answer that a teacher approved for this wording, if any. It marks the programs they passed over."""
    solution = solution_of(question)
    solved = solution.question_version if solution and not solution.held else None
    is_same = solved is not None and (solved.text, solved.sheet) == (version.text, version.sheet)
    return solution.key if solution and is_same else ""
