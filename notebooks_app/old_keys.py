"""A key holds for the question that it was typed for. After an edit it is `old_key`, and marks no one."""

import re
from collections.abc import Iterable
from dataclasses import replace

from notebooks_app.drafts import Draft
from notebooks_app.models import Figure, Question
from notebooks_app.models.question import Wording
from progressive.marking import MarkingSettings
from progressive.spreadsheets import Table

# Angle A is not side a, a MW is not a mW, and 0.3... is not 0.3.
_CAPITALISED = re.compile(r"\b[A-Z][a-z]+\b|(?:^|(?<=[.?]\s))A(?= [a-z]{2})")
_LAST_STOP = re.compile(r"(?<!\.)[.?]$")


def after_edit(question: Question, draft: Draft) -> Draft:
    """The draft, with its key set aside if the question has changed and the answers to it have not."""
    others = draft.marking.other_answers
    is_left = draft.key == (question.key or question.old_key) or (
        others and others == question.marking_settings.other_answers
    )
    if not (draft.key and is_left):
        return draft
    if asks_otherwise(question, draft):
        keyed = question.versions.exclude(key="").order_by("-number")
        last_key = next((each.key for each in keyed if not asks_otherwise(each, draft)), "")
        return draft if draft.key == last_key else set_aside(draft)
    lacks_digits = draft.key == question.key and _rounds_finer(question.marking_settings, draft.marking)
    return set_aside(draft) if question.old_key or lacks_digits else draft


def set_aside(draft: Draft) -> Draft:
    return replace(draft, key="", old_key=draft.key or draft.old_key)


def asks_otherwise(wording: Wording, draft: Draft) -> bool:
    """One word can change the answer, so only spacing, a first capital and the last stop are passed over."""
    return _asked(wording.text, wording.shown_figures, wording.table) != _asked(
        draft.whole_text, draft.figures, draft.table
    )


def _rounds_finer(was: MarkingSettings, now: MarkingSettings) -> bool:
    """Whether a key that was rounded the old way may be too short for the new."""
    pairs = (was.decimal_places, now.decimal_places), (was.significant_figures, now.significant_figures)
    return was.rounds and any(new is not None and (old is None or new > old) for old, new in pairs)


def _asked(text: str, figures: Iterable[Figure], table: Table | None) -> tuple[object, ...]:
    words = _CAPITALISED.sub(lambda word: word[0].lower(), _LAST_STOP.sub("", text.rstrip())).split()
    return words, {figure.digest for figure in figures}, table
