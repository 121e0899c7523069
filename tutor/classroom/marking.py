"""Which key a student's answer is marked against. A first mark and a later one both come from here."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from notebooks_app.models import Question
from notebooks_app.solutions.selectors import verified_version
from progressive.marking import Mark, MarkingSettings, Verdict, mark
from progressive.marking.canonical import canonical_value
from progressive.records import from_json
from tutor.classroom.models import Work


@dataclass(frozen=True)
class Scheme:
    """With no `key`, the teacher marks."""

    question: str
    key: str
    settings: MarkingSettings

    def mark(self, text: str) -> Mark:
        if self.key:
            result = mark(self.key, text, self.settings, question=self.question)
            key_is_unreadable = result.verdict is Verdict.UNREADABLE and result.position is None
            if not key_is_unreadable:
                return result
        return Mark(Verdict.UNDECIDED, _("Your teacher will mark this."))

    def value_of(self, text: str) -> str:
        return canonical_value(text, self.key, self.settings)


def scheme_of_question(question: Question) -> Scheme:
    version = verified_version(question)
    key = "" if question.by_hand else question.key or (version.key if version else "")
    return Scheme(question.text, key, question.marking_in_force)


def scheme_of(work: Work) -> Scheme:
    if work.variant:
        return Scheme(
            work.variant["text"], work.variant["key"], from_json(MarkingSettings, work.variant["marking"])
        )
    return scheme_of_question(work.item.question)


def mark_answer(work: Work, text: str) -> Mark:
    return scheme_of(work).mark(text)


def value_of(work: Work, text: str) -> str:
    return scheme_of(work).value_of(text)
