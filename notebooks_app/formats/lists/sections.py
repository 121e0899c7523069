"""Cuts a list into its runs of questions, and the keys that follow them."""

from collections.abc import Sequence
from dataclasses import replace

from notebooks_app.formats.lists import labels
from notebooks_app.formats.lists.outline import Line


def cut(lines: Sequence[Line]) -> list[tuple[bool, list[Line]]]:
    """Each run of lines, with whether it is a key."""
    sections: list[tuple[bool, list[Line]]] = [(False, [])]
    asked = answered = last_asked = 0
    last_key, previous = 0, Line("", "")
    for index, line in enumerate(lines):
        is_key, section = sections[-1]
        text = labels.undecorated(line.text)
        label = None if line.is_literal else labels.numbered(text)
        rest = labels.key_heading(text) if (asked or not is_key) and not line.is_literal else None
        if (
            rest is not None
            and previous.where
            and _starts_key(line, lines[index + 1 : index + 30], rest, last_asked)
        ):
            sections.append((True, [replace(line, text=rest, is_heading=False)]))
            answered = last_key = 0
        elif (
            is_key
            and label
            and _starts_questions(label, previous, last_key, is_complete=answered >= asked > 0)
        ):
            heading = (
                section.index(previous) if _is_heading(previous) and previous in section else len(section)
            )
            sections.append((False, [*section[heading:], line]))
            del section[heading:]
            asked, last_asked = 1, label.value
        else:
            section.append(line)
            if label and is_key:
                answered, last_key = answered + 1, label.value
            elif label:
                asked, last_asked = asked + 1, label.value
        previous = previous if line.is_empty else line
    return sections if len(sections) > 1 else _with_unheaded_key(sections[0][1])


def _starts_key(heading: Line, below: Sequence[Line], rest: str, last_asked: int) -> bool:
    """Not a title such as "Fractions: answer key", nor a "Key" or "Answers:" inside one question."""
    texts = [labels.undecorated(text) for text in (rest, *(line.text for line in below)) if text.strip()]
    first = texts[0] if texts else ""
    label = next(filter(None, map(labels.numbered, texts)), None)
    # Word numbers a key on from the last question, and an answer such as 3/4 looks like a sum to do.
    is_plain = heading.is_heading or heading.text.strip().lower() not in {"answers:", "solutions:", "key:"}
    asks = labels.ASKED_IN_WORDS if last_asked and is_plain and labels.numbered(first) else labels.LOOKS_ASKED
    if label and label.value == last_asked + 1 and asks.search(label.rest):
        return False
    return not labels.lettered(first) and bool(last_asked or not labels.LOOKS_ASKED.search(first))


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
        and all(labels.BARE_VALUE.fullmatch(label.rest) for _index, label in second)
        and not any(labels.BARE_VALUE.fullmatch(label.rest) for _index, label in first)
    ):
        return [(False, lines[: second[0][0]]), (True, lines[second[0][0] :])]
    return [(False, lines)]
