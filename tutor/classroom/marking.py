"""Which key a student's answer is marked against. A first mark and a later one both come from here."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from notebooks_app.models import Question
from notebooks_app.solutions.selectors import solution_of, verified_version
from progressive.calculations import states_answer
from progressive.marking import Mark, MarkingSettings, Verdict, read_answer
from progressive.marking.canonical import canonical_value
from progressive.program.execution import Value
from progressive.records import from_json
from progressive.sheet_questions import is_formula, mark_typed, problem_from
from progressive.solutions.approximations import marking_for
from progressive.spreadsheets import Table, evaluate_formula, tidy
from progressive.stated_formulas import states_formula
from tutor.classroom.models import Work


@dataclass(frozen=True)
class Scheme:
    """With no `key`, the teacher marks. With a `table`, an answer is a formula."""

    question: str
    key: str
    settings: MarkingSettings
    table: Table | None = None

    def mark(self, text: str) -> Mark:
        if self.key:
            result = mark_typed(text, problem_from(self.question, self.key, self.settings, self.table))
            key_is_unreadable = result.verdict is Verdict.UNREADABLE and result.position is None
            if not key_is_unreadable:
                return result
        return Mark(Verdict.UNDECIDED, _("Your teacher will mark this."))

    def unreadable(self, text: str) -> Mark | None:
        """Goes by the text alone, for where there is no key."""
        if self.table is None:
            read = read_answer(text, self.settings)
            return Mark(Verdict.UNREADABLE, read.problem, read.position) if read.problem else None
        evaluation = evaluate_formula(text, self.table)
        error, position = evaluation.execution.error, evaluation.position
        return Mark(Verdict.UNREADABLE, error.message, position) if error and position is not None else None

    def value_of(self, text: str) -> str:
        """Two formulas with one result can be a right one and a wrong one, so they are not put together."""
        if self.table is not None:
            return tidy(text)
        return canonical_value(text, self.key, self.settings)

    def is_stated_in(self, reply: str, written: Sequence[str]) -> bool:
        """Whether a tutor's reply gives the answer. `written` is what the student has typed."""
        if self.table is not None and is_formula(self.key):
            return states_formula(reply, self.key, self.table, written)
        return bool(self.key) and states_answer(
            reply, self.key, question=self.question, written=written, settings=self.settings
        )


def scheme_of_question(question: Question) -> Scheme:
    version = verified_version(question)
    key = version.key if version and takes_key_from_solution(question) else question.key
    settings = question.marking_in_force
    if not question.is_spreadsheet and (approval := version or solution_of(question)):
        settings = marking_for(_value(approval.answer), question.text, question.key, settings)
    return Scheme(question.text, "" if question.by_hand else key, settings, question.table)


def takes_key_from_solution(question: Question) -> bool:
    return not (is_formula(question.key) if question.is_spreadsheet else question.key)


def scheme_of(work: Work) -> Scheme:
    question = work.item.question
    if not work.variant:
        return scheme_of_question(question)
    # Its key came from the solution, so it is in doubt for as long as that is.
    key = work.variant["key"] if verified_version(question) else ""
    text, settings = work.variant["text"], from_json(MarkingSettings, work.variant["marking"])
    if not question.key and (worked := work.variant["worked"]):
        settings = marking_for(_value(worked["answer"]), text, "", settings)
    return Scheme(text, key, settings)


def _value(stored: object) -> Value | None:
    return from_json(Value, stored) if stored else None
