"""A student's own numbers, and practice with new ones. Programs run here, so nothing is locked meanwhile."""

from django.db import transaction
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _

from notebooks_app.refusal import Refusal
from notebooks_app.solutions.selectors import verified_version
from notebooks_app.solutions.variants import offers_variants, same_variant, variant_of
from progressive.records import to_json
from tutor.accounts.models import User
from tutor.classroom import topics
from tutor.classroom.actions.study.works import locked
from tutor.classroom.marking import scheme_of
from tutor.classroom.models import AssignedQuestion, Work

_DRAWS = 8
_SEED_LENGTH = 16


def begin(student: User, item: AssignedQuestion) -> Work:
    """The student's work on the question, with their own numbers where the assignment gives them."""
    seed = get_random_string(_SEED_LENGTH)
    work, _created = Work.objects.get_or_create(
        item=item, student=student, practice=0, defaults={"seed": seed}
    )
    work.item = item
    return up_to_date(work)


def up_to_date(work: Work) -> Work:
    """The work, with its numbers made from the solution that is verified now.

    Until the student has done something, it also follows the assignment's choice of own numbers.
    """
    question = work.item.question
    version = verified_version(question)
    if version is None:
        return work
    if work.practice or work.last_activity:
        wanted = work.variant is not None
    else:
        wanted = work.item.assignment.own_numbers and offers_variants(question)
    if work.solution_id == (version.pk if wanted else None) and (wanted or work.variant is None):
        return work
    variant = variant_of(question, work.seed) if wanted else None
    if wanted and work.variant and not offers_variants(question):
        variant = same_variant(question, work.seed, work.variant["text"])
    with transaction.atomic():
        work = locked(work.pk)
        old, new = work.variant, to_json(variant) if variant else None
        is_reworded = old is not None and (new is None or new["text"] != old["text"])
        if old and is_reworded and (work.solved or (work.practice and new is None)):
            # A right answer keeps its question, and practice never becomes the question that is set.
            new = {**old, "worked": None}
        work.variant, work.solution = new, version if wanted else None
        work.save(update_fields=["variant", "solution"])
        topics.announce_to_teacher(work.item.assignment.classroom)
    return work


def practise(student: User, item: AssignedQuestion) -> Work:
    """The same question with new numbers. One that the student has not yet touched is given again."""
    if not offers_variants(item.question):
        raise Refusal(_("Your teacher has not turned on new numbers for this question."))
    counted = begin(student, item)
    earlier = list(item.works.filter(student=student).exclude(practice=0).order_by("-practice")[:_DRAWS])
    if earlier and earlier[0].last_activity is None:
        return earlier[0]
    posed = scheme_of(counted)
    seen = {work.variant["text"] for work in earlier if work.variant}
    usable = None
    for _draw in range(_DRAWS):
        seed = get_random_string(_SEED_LENGTH)
        variant = variant_of(item.question, seed)
        # One with the same answer would give away the answer to the question that is set.
        if variant and variant.text != posed.question and (counted.solved or variant.key != posed.key):
            usable = {"seed": seed, "variant": to_json(variant), "solution": verified_version(item.question)}
            if variant.text not in seen:
                break
    if usable is None:
        raise Refusal(_("No new numbers could be found for this question. Try again, or pick another."))
    practice = earlier[0].practice + 1 if earlier else 1
    return Work.objects.get_or_create(item=item, student=student, practice=practice, defaults=usable)[0]
