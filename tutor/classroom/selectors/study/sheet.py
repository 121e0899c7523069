"""A question as its student may see it now. Templates get no more of a solution than is in here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from notebooks_app.solutions.variants import offers_variants
from progressive.solutions.worked import Worked
from tutor.classroom.models import Assignment, Attempt, Work
from tutor.classroom.selectors.study import solutions

_ATTEMPTS_SHOWN = 20
_NOTHING = Worked((), "")


@dataclass(frozen=True)
class Sheet:
    """`opened` holds the hints and steps that were opened, and the conclusion once that has been."""

    text: str
    stem: str
    own_text: str
    seen: str
    attempts: Sequence[Attempt]
    opened: Worked
    hint_count: int
    step_count: int
    next_step: int | None
    finished: bool
    why_closed: str
    can_practise: bool

    @property
    def next_hint(self) -> int | None:
        return len(self.opened.hints) + 1 if len(self.opened.hints) < self.hint_count else None


def text_of(work: Work) -> str:
    return work.variant["text"] if work.variant else work.item.question.text


def stamp_of(work: Work) -> str:
    """Tells the wording that a page showed from a later one."""
    question = work.item.question
    return sha256(repr((text_of(work), question.figures, question.sheet)).encode()).hexdigest()[:16]


def sheet_of(work: Work) -> Sheet:
    question, text = work.item.question, text_of(work)
    verified = solutions.worked_of(work)
    worked = verified or _NOTHING
    is_open = verified is not None and solutions.is_open(work)
    steps_opened = work.steps_opened if is_open else 0
    # The conclusion opens as one step more.
    finished = steps_opened > len(worked.steps)
    opened = replace(
        worked if finished else _NOTHING,
        steps=worked.steps[:steps_opened],
        hints=worked.hints[: work.hints_opened],
        cited_hints=(),
        computed=worked.computed,
    )
    stem = question.stem if text.startswith(f"{question.stem}\n\n") else ""
    return Sheet(
        text=text,
        stem=stem,
        own_text=text.removeprefix(stem).lstrip("\n"),
        seen=stamp_of(work),
        attempts=_latest_attempts(work),
        opened=opened,
        hint_count=len(worked.hints),
        step_count=len(worked.steps),
        next_step=steps_opened + 1 if is_open and not finished else None,
        finished=finished,
        why_closed="" if is_open else _why_closed(work, has_solution=verified is not None),
        can_practise=offers_variants(question) and bool(work.last_activity or not work.practice),
    )


def _latest_attempts(work: Work) -> list[Attempt]:
    return list(work.attempts.select_related("version").order_by("-pk")[:_ATTEMPTS_SHOWN])[::-1]


def _why_closed(work: Work, *, has_solution: bool) -> str:
    assignment = work.item.assignment
    if not has_solution:
        return _("There are no hints or worked solution just now. Your teacher has to check them first.")
    if assignment.opens == Assignment.Opens.AFTER_TRIES:
        left = assignment.tries_to_open - work.tries
        if not work.tries:
            return ngettext(
                "The worked solution opens after %s try.", "The worked solution opens after %s tries.", left
            ) % (left,)
        return ngettext(
            "The worked solution opens after %s more try.",
            "The worked solution opens after %s more tries.",
            left,
        ) % (left,)
    if assignment.opens == Assignment.Opens.AFTER_DUE and assignment.due:
        return _("The worked solution opens after the due date.")
    return _("The worked solution opens when your teacher says.")
