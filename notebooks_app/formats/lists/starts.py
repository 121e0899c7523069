"""Finds the lines of a list at which a question starts."""

import re
from itertools import zip_longest

from notebooks_app.formats.lists import labels
from notebooks_app.formats.lists.outline import Line

_NEAR = 20
_AFTERTHOUGHT = re.compile(r"(?:give|leave|round|write|show) (?:all )?(?:your|the answer)", re.IGNORECASE)


def question_starts(lines: list[Line]) -> dict[int, labels.Numbered]:
    """The lines that start a question, by index."""
    texts = {index: labels.undecorated(line.text) for index, line in enumerate(lines) if not line.is_literal}
    found = {index: label for index, text in texts.items() if (label := labels.numbered(text))}
    # In "Exercise 2" above a list numbered from 1, the list holds the questions.
    if any(not label.is_worded for label in found.values()):
        found = {index: label for index, label in found.items() if not labels.HEADING.fullmatch(texts[index])}
    if found:
        return _in_sequence(found, lines)
    found = {index: label for index, text in texts.items() if (label := labels.numbered(text, loosely=True))}
    if counted := _counted(found):
        return counted
    letters = {index: part for index, text in texts.items() if (part := labels.lettered(text))}
    if letters and not any(labels.LOOKS_ASKED.search(texts.get(index, "")) for index in range(min(letters))):
        return {index: labels.Numbered("", rest) for index, (_letter, rest) in letters.items()}
    bullets = {
        index: text[mark.end() :] for index, text in texts.items() if (mark := labels.BULLET.match(text))
    }
    bullets = {index: text for index, text in bullets.items() if labels.split_answer(text)[0]}
    asking = {
        index for index, text in texts.items() if labels.LOOKS_ASKED.search(labels.split_answer(text)[0])
    }
    if len(bullets) > 1 and asking and asking <= bullets.keys():
        return {index: labels.Numbered("", text) for index, text in bullets.items()}
    return _unnumbered(lines, texts)


def _in_sequence(found: dict[int, labels.Numbered], lines: list[Line]) -> dict[int, labels.Numbered]:
    """Leave out a list inside a question, and a line that only happens to start with a number."""
    kept: dict[int, labels.Numbered] = {}
    last, last_indent, last_mark, inner = None, 0, "", 0
    marks = {index: _mark(lines[index].text) for index in found}
    for (index, label), following in zip_longest(found.items(), list(found.values())[1:]):
        text = lines[index].text.expandtabs(4)
        indent = len(text) - len(text.lstrip())
        if last and not label.is_worded:
            is_set_apart = last.is_worded or indent > last_indent + 1
            if label.value == inner + 1 and not is_set_apart and marks[index] != last_mark:
                # "1)" and "2)" between "3." and "4." are inside question 3.
                later = (each for each in range(index, index + _NEAR) if marks.get(each) == last_mark)
                is_set_apart = found.get(next(later, -1), last).value == last.value + 1
            if is_set_apart and label.value == inner + 1:
                inner += 1
                continue
            interrupts = following.value == last.value + 1 if following else label.value > 999
            if interrupts and label.value > last.value + 2 and re.search(r"[a-z,]$", lines[index - 1].text):
                continue
        kept[index], last, last_indent, last_mark, inner = label, label, indent, marks[index], 0
    return kept


def _mark(text: str) -> str:
    """The sign that follows a line's number."""
    return match[1] if (match := re.match(r"\W*\d+([.):])", text)) else ""


def _counted(found: dict[int, labels.Numbered]) -> dict[int, labels.Numbered]:
    kept: dict[int, labels.Numbered] = {}
    last = 0
    for index, label in found.items():
        if label.value == last + 1 or (last and label.value == 1 and "." in label.number):
            kept[index], last = label, label.value
    return kept if len(kept) > 1 else {}


def _unnumbered(lines: list[Line], texts: dict[int, str]) -> dict[int, labels.Numbered]:
    """With no numbers, a question runs up to the line that asks something, or that has an answer."""
    starts, first, is_open = list[int](), None, False
    for index, line in enumerate(lines):
        words, answer = labels.split_answer(texts.get(index, ""))
        if line.is_heading or (line.is_empty and first is not None and not texts[first].endswith(".")):
            first, is_open = None, False
        elif line.is_empty:
            is_open = False
        elif (
            words
            and first is None
            and not (labels.lettered(words) or (is_open and _AFTERTHOUGHT.match(words)))
        ):
            is_answered = answer or labels.split_answer(texts.get(index + 1, ""))[1]
            is_sentence = re.search(r"[.?:]$", words) or labels.LOOKS_ASKED.search(words)
            first = index if starts or is_answered or is_sentence else None
        if first is not None and (answer or labels.lettered(words) or labels.LOOKS_ASKED.search(words)):
            starts.append(first)
            first, is_open = None, True
    if first is not None and re.search(r"\d", texts[first]):
        starts.append(first)
    return {index: labels.Numbered("", texts[index]) for index in starts}
