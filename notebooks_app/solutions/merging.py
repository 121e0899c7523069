"""Joins two teachers' edits of one solution, so that nothing which either of them wrote is lost."""

import json
from collections.abc import Iterable

from notebooks_app.merge import merge
from progressive.solutions.script import Script, ScriptStep


def merge_scripts(base: Script, stored: Script, edited: Script) -> Script:
    """A program's steps are merged one by one. Steps by hand and hints may also have been added or moved."""
    if any(step.source is not None for step in stored.steps):
        steps = tuple(
            ScriptStep(merge(old.words, theirs.words, ours.words), theirs.source)
            for old, theirs, ours in zip(base.steps, stored.steps, edited.steps, strict=True)
        )
    else:
        words = _merge_lists(*([step.words for step in script.steps] for script in (base, stored, edited)))
        steps = tuple(map(ScriptStep, words))
    conclusion = merge(base.conclusion, stored.conclusion, edited.conclusion)
    return Script(steps, conclusion, _merge_lists(base.hints, stored.hints, edited.hints))


def _merge_lists(*lists: Iterable[str]) -> tuple[str, ...]:
    # One line for each item, with no closing quote, so that `merge` sees when one only goes on from another.
    merged = merge(*("\n".join(json.dumps(item)[:-1] for item in items) for items in lists))
    return tuple(json.loads(f'{line}"') for line in merged.split("\n") if line)
