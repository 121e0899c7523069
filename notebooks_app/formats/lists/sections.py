"""Cuts a list into its runs of questions, and the keys that follow them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from notebooks_app.formats.lists import labels
from notebooks_app.formats.lists.outline import Line

_BARE_VALUE = re.compile(r"(?:[a-z] ?= ?)?[-−$£€]?\d[\d.,/]* ?[a-z%°²³/]{0,8}")


def cut(lines: Sequence[Line]) -> list[tuple[bool, list[Line]]]:
    """Each run of lines, with whether it is a key."""
    sections: list[tuple[bool, list[Line]]] = [(False, [])]
    asked = answered = 0
    last_key, previous = 0, Line("", "")
    for index, line in enumerate(lines):
        is_key, section = sections[-1]
        text = labels.undecorated(line.text)
        label = None if line.is_literal else labels.numbered(text)
        rest = labels.key_heading(text) if (asked or not is_key) and not line.is_literal else None
        if rest is not None and _starts_key(lines, index, rest, asked, has_text=bool(previous.where)):
            sections.append((True, [replace(line, text=rest, is_heading=False)]))
            answered = last_key = 0
        elif is_key and label and _starts_questions(label, previous, last_key, is_complete=answered >= asked):
            heading = (
                section.index(previous) if _is_heading(previous) and previous in section else len(section)
            )
            sections.append((False, [*section[heading:], line]))
            del section[heading:]
            asked = 1
        else:
            section.append(line)
            if label and is_key:
                answered, last_key = answered + 1, label.value
            elif label:
                asked += 1
        previous = previous if line.is_empty else line
    return sections if len(sections) > 1 else _with_unheaded_key(sections[0][1])


def _starts_key(lines: Sequence[Line], index: int, rest: str, asked: int, *, has_text: bool) -> bool:
    """Not a title such as "Fractions: answer key", nor "Answers:" above one question's (a) and (b)."""
    following = next((line.text.strip() for line in lines[index + 1 : index + 20] if not line.is_empty), "")
    label = labels.numbered(labels.undecorated(rest or following))
    if not asked and label:
        return has_text and not labels.LOOKS_ASKED.search(label.rest)
    return (
        has_text
        and (bool(label) or not labels.lettered(following))
        and (bool(asked) or not labels.LOOKS_ASKED.search(following))
    )


def _starts_questions(label: labels.Numbered, previous: Line, last_key: int, *, is_complete: bool) -> bool:
    """Whether, after a key, another exercise begins."""
    if labels.key_heading(previous.text) == "":
        return False
    after_heading = _is_heading(previous)
    is_asked = label.rest.endswith("?") or bool(labels.INSTRUCTION.match(label.rest))
    return (is_complete and after_heading) or (
        is_asked and (is_complete or after_heading or label.value <= last_key)
    )


def _is_heading(line: Line) -> bool:
    text = labels.undecorated(line.text)
    return bool(labels.HEADING.fullmatch(text) or (line.is_heading and not labels.numbered(text)))


def _with_unheaded_key(lines: list[Line]) -> list[tuple[bool, list[Line]]]:
    """A second list with the first one's numbers, and nothing but values in it, is its key."""
    found = [
        (index, label) for index, line in enumerate(lines) if (label := labels.numbered(line.text.strip()))
    ]
    first, second = found[: len(found) // 2], found[len(found) // 2 :]
    if (
        len(first) > 1
        and [label.number for _index, label in first] == [label.number for _index, label in second]
        and all(_BARE_VALUE.fullmatch(label.rest) for _index, label in second)
        and not any(_BARE_VALUE.fullmatch(label.rest) for _index, label in first)
    ):
        return [(False, lines[: second[0][0]]), (True, lines[second[0][0] :])]
    return [(False, lines)]
