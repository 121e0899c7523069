"""The key that "The key is wrong" puts in the old one's place."""

import re

from notebooks_app.models import Question, QuestionVersion
from notebooks_app.solutions.selectors import solution_of
from progressive.loop import Round
from progressive.marking import MarkingSettings, Verdict, mark_result
from progressive.program.execution import Value
from progressive.solutions.approximations import as_key, is_closed_form, marking_for

_AMOUNT = re.compile(r"(?P<before>[$£€¥₹] ?|[a-z] ?= ?)?[-−]?\d[\d.,/ ]*?(?P<after> ?[^\d\s.,/][^\d]*[23]?)?")


def key_of_round(round: Round, question: Question) -> str:
    if question.is_spreadsheet:
        return round.program
    return key_from(round.answer, question) if round.answer else ""


def key_from(answer: Value, question: Question) -> str:
    """The answer, written as the question's keys are: with the old key's unit, and its decimal mark."""
    plain = as_key(answer)
    if question.notebook.decimal_comma:
        plain = plain.replace(", ", "; ").replace(".", ",")
    old = _AMOUNT.fullmatch(question.key)
    # A program may give 30% as 0.3.
    if not old or (question.key.endswith("%") and re.match(r"-?0\.|\d+/", answer.text)):
        return plain
    dressed = f"{old['before'] or ''}{plain}{old['after'] or ''}"
    mark = mark_result(dressed, answer, marking_with(answer, question), question=question.text)
    return dressed if mark.verdict is Verdict.CORRECT else plain


def marking_with(answer: Value, question: Question) -> MarkingSettings:
    """The settings to be in force once the answer is the key. After a key such as 36π, 49π stays exact."""
    if question.is_spreadsheet or (answer.exact and is_closed_form(question.key)):
        return question.marking_in_force
    return marking_for(answer, question.text, "", question.marking_in_force)


def approved_key(question: Question, version: QuestionVersion) -> str:
    """The answer that a teacher approved for this wording, if any. It marks the programs they passed over."""
    solution = solution_of(question)
    solved = solution.question_version if solution else None
    is_same = solved is not None and (solved.text, solved.sheet) == (version.text, version.sheet)
    return solution.key if solution and is_same else ""
