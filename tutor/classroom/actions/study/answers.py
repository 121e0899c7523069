from django.db import transaction
from django.utils.translation import gettext as _

from notebooks_app.refusal import Refusal
from progressive.marking import Mark, Verdict
from tutor.classroom.actions.study.works import locked, record_activity
from tutor.classroom.actions.tallies import recount
from tutor.classroom.marking import scheme_of
from tutor.classroom.models import Attempt, Work
from tutor.classroom.selectors.study.sheet import stamp_of
from tutor.classroom.study.sightings import has_seen_answer


def give_answer(work: Work, text: str, seen: str) -> Attempt | Mark | None:
    """Mark an answer to the wording stamped `seen`, and count it as a try.

    It is no try if it is unreadable, which gives the mark, or was given before, which gives None.
    """
    changed = _("Your teacher has just changed this question. Read it again, then check your answer.")
    if seen != stamp_of(work):
        raise Refusal(changed)
    scheme = scheme_of(work)
    mark = scheme.mark(text)
    if not (scheme.key or work.item.question.by_hand):
        mark = scheme.unreadable(text) or mark
    if mark.verdict is Verdict.UNREADABLE:
        return mark
    value, has_seen = scheme.value_of(text), has_seen_answer(work)
    with transaction.atomic():
        work = locked(work.pk)
        if scheme_of(work) != scheme:
            raise Refusal(changed)
        question = work.item.question
        variant_text = scheme.question if work.variant else ""
        earlier = work.attempts.filter(
            version__number=question.version, variant_text=variant_text, verdict=mark.verdict
        )
        if any(other.split() == text.split() for other in earlier.values_list("text", flat=True)):
            return None
        if work.solved:
            raise Refusal(_("You have already got this one right."))
        attempt = work.attempts.create(
            version=question.versions.get(number=question.version),
            variant_text=variant_text,
            text=text,
            value=value,
            verdict=mark.verdict,
            reason=mark.reason,
            after_solution=has_seen or work.attempts.filter(after_solution=True).exists(),
        )
        recount(work)
        record_activity(work)
    return attempt
