"""A key holds for the question that it was typed for. After an edit it is `old_key`, and marks no one."""

from collections.abc import Iterable
from dataclasses import replace

from notebooks_app.drafts import Draft
from notebooks_app.models import Figure, Question
from notebooks_app.models.question import Wording
from progressive.spreadsheets import Table


def after_edit(question: Question, draft: Draft) -> Draft:
    """The draft, with its key set aside if the question has changed and the answers to it have not."""
    others = draft.marking.other_answers
    is_left = draft.key == (question.key or question.old_key) or (
        others and others == question.marking_settings.other_answers
    )
    if not (draft.key and is_left):
        return draft
    if asks_otherwise(question, draft):
        is_undone = any(not asks_otherwise(each, draft) for each in question.versions.filter(key=draft.key))
        return draft if is_undone else set_aside(draft)
    return set_aside(draft) if question.old_key else draft


def set_aside(draft: Draft) -> Draft:
    return replace(draft, key="", old_key=draft.key or draft.old_key)


def asks_otherwise(wording: Wording, draft: Draft) -> bool:
    """One word can change the answer, so only spacing, capitals and the last full stop are passed over."""
    return _asked(wording.text, wording.shown_figures, wording.table) != _asked(
        draft.whole_text, draft.figures, draft.table
    )


def _asked(text: str, figures: Iterable[Figure], table: Table | None) -> tuple[object, ...]:
    return text.casefold().rstrip(".? \n").split(), {figure.digest for figure in figures}, table
