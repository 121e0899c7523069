"""What a teacher does about marks, keys and reports."""

from dataclasses import replace

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from notebooks_app import selectors as library
from notebooks_app.actions.questions import edit_question
from notebooks_app.drafts import Draft
from notebooks_app.refusal import Refusal
from progressive.marking import Verdict
from progressive.sheet_questions import fault_in_key, stored_key
from tutor.accounts.models import User
from tutor.classroom import remarking, topics
from tutor.classroom.actions.tallies import recount
from tutor.classroom.marking import scheme_of_question
from tutor.classroom.models import AssignedQuestion, Attempt, MistakeReport, Work
from tutor.classroom.selectors import answers
from tutor.workspace.topics import announce_question


def override_mark(attempt: Attempt, override: str, comment: str = "") -> None:
    """An empty `override` gives the mark back to the marker."""
    _override(Attempt.objects.filter(pk=attempt.pk), override=override, comment=comment if override else "")


def accept_value(item: AssignedQuestion, value: str) -> None:
    """Mark right the wrong answers of this value that have been given so far."""
    _override(answers.wrong_attempts([item]).filter(value=value), override=Verdict.CORRECT)


@transaction.atomic
def _override(attempts: QuerySet[Attempt], **changes: str) -> None:
    works = list(Work.objects.select_for_update().filter(pk__in=attempts.values("work")))
    attempts.update(**changes)
    for work in works:
        recount(work)
        topics.announce_work(work)


def correct_key(teacher: User, item: AssignedQuestion, key: str, seen_version: int) -> None:
    """The question's new version starts the marking again, in every class that has it."""
    question = library.questions(teacher).filter(pk=item.question_id).first()
    if question is None:
        raise Refusal(
            _("You can no longer edit this question. Ask its notebook's owner, or change the marks.")
        )
    key = stored_key(key, question.table)
    if key == scheme_of_question(question).key:
        raise Refusal(_("That is the key already. Type the corrected one."))
    if problem := fault_in_key(key, question.marking_in_force, question.table):
        raise Refusal(_("This key cannot be read. %s") % problem)
    draft = replace(Draft.of(question), key=key)
    was = question.key or question.old_key
    if was and replace(scheme_of_question(question), key=was).mark(key).verdict is not Verdict.CORRECT:
        # They were other ways to write the wrong key.
        draft = replace(draft, marking=replace(draft.marking, other_answers=()))
    edit_question(question, draft, question.notebook, seen_version=seen_version, key_holds=True)
    announce_question(question)


def mark_again(item: AssignedQuestion, *, earlier_wordings: bool) -> None:
    if not scheme_of_question(item.question).key:
        raise Refusal(_("This question has no key to mark against. Give it one first."))
    attempts = Attempt.objects.filter(work__item=item)
    remarking.request(
        item.question, attempts.filter(variant_text="") if earlier_wordings else attempts.filter(stale=True)
    )


def resolve_report(report: MistakeReport) -> None:
    MistakeReport.objects.filter(pk=report.pk, resolved=None).update(resolved=timezone.now())
    topics.announce_work(report.work)
