"""Joins two edits of one text, line by line, so that nothing which either of them wrote is lost."""

from dataclasses import dataclass
from difflib import SequenceMatcher


@dataclass(frozen=True, order=True)
class _Change:
    """Lines `start` to `end` of the base become `lines`."""

    start: int
    end: int
    side: int
    lines: tuple[str, ...]


def merge(base: str, stored: str, edited: str) -> str:
    """Where both changed the same lines, both versions are kept, the stored one first."""
    if stored in (base, edited):
        return edited
    if edited == base:
        return stored
    lines = base.split("\n")
    changes = sorted([*_changes(lines, stored, side=0), *_changes(lines, edited, side=1)])
    merged: list[str] = []
    done = 0
    for group in _touching(changes):
        start, end = group[0].start, max(change.end for change in group)
        versions = [_apply(lines, start, end, own) for side in (0, 1) if (own := _of_side(group, side))]
        merged += lines[done:start] + (_keep_both(*versions) if len(versions) == 2 else versions[0])
        done = end
    return "\n".join(merged + lines[done:])


def _changes(base: list[str], text: str, side: int) -> list[_Change]:
    lines = text.split("\n")
    opcodes = SequenceMatcher(None, base, lines).get_opcodes()
    return [_Change(a, b, side, tuple(lines[c:d])) for tag, a, b, c, d in opcodes if tag != "equal"]


def _touching(changes: list[_Change]) -> list[list[_Change]]:
    groups: list[list[_Change]] = []
    end = -1
    for change in changes:
        if groups and (change.start < end or change.start == groups[-1][-1].start):
            groups[-1].append(change)
        else:
            groups.append([change])
        end = max(end, change.end)
    return groups


def _of_side(group: list[_Change], side: int) -> list[_Change]:
    return [change for change in group if change.side == side]


def _apply(base: list[str], start: int, end: int, changes: list[_Change]) -> list[str]:
    result: list[str] = []
    for change in changes:
        result += [*base[start : change.start], *change.lines]
        start = change.end
    return result + base[start:end]


def _keep_both(first: list[str], second: list[str]) -> list[str]:
    kept: list[str] = []
    for _tag, a, b, c, d in SequenceMatcher(None, first, second).get_opcodes():
        ours, theirs = first[a:b], second[c:d]
        # One side has only typed on from where the other stopped, as when a save is sent twice.
        if _continues(theirs, ours):
            kept += theirs
        elif _continues(ours, theirs):
            kept += ours
        else:
            kept += ours + theirs
    return kept


def _continues(longer: list[str], shorter: list[str]) -> bool:
    return len(longer) >= len(shorter) and "\n".join(longer).startswith("\n".join(shorter))
