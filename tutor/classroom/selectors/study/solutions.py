"""What stands behind a student's question. None of it may go to a page as it is: `sheet` says what may."""

from dataclasses import dataclass, replace

from notebooks_app.models import Question
from notebooks_app.solutions.selectors import solution_of, verified_version
from progressive.records import from_json
from progressive.solutions.worked import Worked
from tutor.accounts.models import User
from tutor.classroom.marking import Scheme, scheme_of
from tutor.classroom.models import Work
from tutor.classroom.selectors.study import access
from tutor.classroom.study.resemblance import Gist


def worked_of(work: Work) -> Worked | None:
    """None unless it comes from the solution that is verified now."""
    version = verified_version(work.item.question)
    if version is None:
        return None
    if work.variant is None:
        return version.worked
    stored = work.variant["worked"]
    return from_json(Worked, stored) if stored and work.solution_id == version.pk else None


def is_open(work: Work) -> bool:
    """Practice has the assignment's rule, which the tries on the question itself also meet."""
    counted = [work]
    if work.practice:
        counted += work.item.works.filter(student=work.student_id, practice=0)
    rule = work.item.assignment.solution_is_open
    return any(rule(tries=each.tries, solved=each.solved) for each in counted)


def secret_of(work: Work) -> Scheme:
    """Its scheme, with even a key that is not trusted for marking: it may well be the answer."""
    scheme, draft = scheme_of(work), solution_of(work.item.question)
    if work.variant:
        return replace(scheme, key=work.variant["key"])
    return replace(scheme, key=scheme.key or work.item.question.old_key or (draft.key if draft else ""))


@dataclass(frozen=True)
class ClosedQuestion:
    question: Question
    scheme: Scheme

    @property
    def gist(self) -> Gist:
        return Gist.of(self.scheme.question, decimal_comma=self.scheme.settings.decimal_comma)


def closed_questions(student: User) -> list[ClosedQuestion]:
    """All that are set for the student, and whose answers they have neither found nor may see."""
    begun = {work.item_id: work for work in Work.objects.filter(student=student, practice=0)}
    closed = []
    for item in access.items(student):
        work = begun.get(item.pk) or Work()
        work.item = item
        if not (work.solved or is_open(work)):
            closed.append(ClosedQuestion(item.question, secret_of(work)))
    return closed
