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
    question = work.item.question
    if not work.variant:
        return scheme_of_question(question)
    # Its key came from the solution, so it is in doubt for as long as that is.
    key = work.variant["key"] if verified_version(question) else ""
    return Scheme(work.variant["text"], key, from_json(MarkingSettings, work.variant["marking"]))
