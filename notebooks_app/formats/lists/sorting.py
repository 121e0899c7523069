"""Sorts the lines of a list into questions, answer keys and headings."""

import re
from collections.abc import Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from notebooks_app.formats.lists import labels
from notebooks_app.formats.lists.answer_key import apply_key
from notebooks_app.formats.lists.outline import Line, Outline
from notebooks_app.formats.lists.starts import question_starts
from notebooks_app.formats.reading import Reading, check_count, excerpt

_FOR_SEVERAL = re.compile(r":$|\b(?:the following|each of|these|questions \d)", re.IGNORECASE)
_BARE_VALUE = re.compile(r"(?:[a-z] ?= ?)?[-−$£€]?\d[\d.,/]* ?[a-z%°²³/]{0,8}")


def read_lines(lines: Sequence[Line], reading: Reading) -> None:
    questions: list[Outline] = []
    keyed = 0
    for is_key, section in _sections(lines):
        if not is_key:
            questions += _Sorter(section, reading).questions()
        elif keyed < len(questions):
            apply_key(section, questions[keyed:], reading)
            keyed = len(questions)
        elif first := next((line for line in section if not line.is_empty), None):
            reading.skip(
                first.where,
                _("The worked solutions or further answers from here on were not imported: “%s”")
                % excerpt(" ".join(line.text for line in section[:20])),
            )
    for question in questions:
        for entry in question.entries():
            entry.add_to(reading)


def _sections(lines: Sequence[Line]) -> list[tuple[bool, list[Line]]]:
    """Runs of questions, and the keys that follow them."""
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
            heading = section.index(previous) if not labels.numbered(previous.text.strip()) else len(section)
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
    after_heading = previous.is_heading or bool(labels.HEADING.fullmatch(labels.undecorated(previous.text)))
    is_asked = label.rest.endswith("?") or bool(labels.INSTRUCTION.match(label.rest))
    return (is_complete and after_heading) or (
        is_asked and (is_complete or after_heading or label.value <= last_key)
    )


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


class _Sorter:
    def __init__(self, lines: list[Line], reading: Reading) -> None:
        self._lines, self._reading = lines, reading
        self._labels = question_starts(lines)
        self._questions: list[Outline] = []
        self._open: Outline | None = None
        self._in_answer = False
        self._instruction = ""
        self._above: list[Line] = []

    def questions(self) -> list[Outline]:
        starts = set(self._labels)
        before_question, upcoming = set(), False
        for index in reversed(range(len(self._lines))):
            if upcoming:
                before_question.add(index)
            upcoming = index in starts or (upcoming and self._lines[index].is_empty)
        for index, line in enumerate(self._lines):
            if label := self._labels.get(index):
                self._start(line, label)
            elif line.is_empty:
                if self._open and not self._in_answer:
                    self._open.last.lines.append("")
            elif self._open and not self._ends_question(self._open, line, index in before_question):
                self._continue(self._open, line)
            else:
                self._pass_over(line)
        self._leave_out_above()
        return self._questions

    def _start(self, line: Line, label: labels.Numbered) -> None:
        where = _("%(place)s, question %(number)s") % {"place": line.where, "number": label.number}
        self._open = question = Outline(where if label.number else line.where, label.number)
        self._questions.append(question)
        check_count(len(self._questions))
        opening = question.last
        if (
            self._instruction
            and label.rest
            and not re.search(r"(?<!\\)\b[a-zA-Z]{4}", labels.split_answer(label.rest)[0])
        ):
            opening.lines.append(self._instruction)
        for above in self._above:
            opening.take_extras(above)
            opening.lines += [above.text, ""] if above.is_literal else []
        self._above = []
        self._in_answer = question.add_text(label.rest)
        (opening if len(question.passages) > 2 else question.last).take_extras(line)

    def _continue(self, question: Outline, line: Line) -> None:
        if line.is_literal and not self._in_answer:
            question.last.lines.append(line.text)
        elif line.text.strip():
            text = labels.undecorated(line.text)
            is_label = labels.lettered(text) or labels.split_answer(text)[1] is not None
            awaits_parts = self._in_answer and question.last.part and not any(question.last.answer)
            if awaits_parts or (self._in_answer and _lists_parts(question.last.answer)):
                question.last.answer.append(text)
            else:
                self._in_answer = question.add_text(
                    text if is_label else line.text, in_answer=self._in_answer
                )
        question.last.take_extras(line)

    def _ends_question(self, question: Outline, line: Line, is_before_question: bool) -> bool:
        text = labels.undecorated(line.text)
        if line.is_literal or labels.lettered(text) or labels.split_answer(text)[1] is not None:
            return False
        if line.is_heading or labels.HEADING.fullmatch(text):
            return True
        has_text = any(any(passage.lines) for passage in question.passages)
        is_for_several = bool(labels.INSTRUCTION.match(text) and _FOR_SEVERAL.search(text))
        is_for_several &= (
            text.endswith(":") or self._in_answer or bool(re.search(r"following|questions \d", text))
        )
        return has_text and is_before_question and is_for_several

    def _pass_over(self, line: Line) -> None:
        """An image or a table that stands right above a question belongs to it."""
        text = labels.undecorated(line.text)
        self._open = None
        if text and not line.is_literal:
            self._instruction = (
                text
                if labels.INSTRUCTION.match(text)
                and len(text) < 200
                and not re.search(r"(?i)\b(?:name|working|pen|calculator|answers)\b", text)
                else ""
            )
            if (
                not self._questions
                and not self._reading.title
                and not self._instruction
                and ":" not in text[:6]
            ):
                self._reading.title = excerpt(text)
            if text.endswith("?"):
                self._reading.skip(
                    line.where, _("“%s” has no number, so it was left out. Number it.") % excerpt(text)
                )
            elif re.search(r"\w", text):
                self._reading.pass_over(line.where, text)
        self._above.append(line)
        if not self._questions and not re.search(
            r"(?i)\b(?:diagram|figure|table|graph|chart|picture|below|shown)",
            " ".join(above.text for above in self._above[-2:]) + self._first_words(),
        ):
            self._leave_out_above()

    def _first_words(self) -> str:
        return next(iter(self._labels.values())).rest if self._labels else ""

    def _leave_out_above(self) -> None:
        for line in self._above:
            if line.figures or line.is_literal or line.warnings:
                self._reading.notes.append(
                    _("%s has a picture or a table that is in no question.") % line.where
                )
        self._above = []


def _lists_parts(answer: list[str]) -> bool:
    """Whether these lines are the answers to (a), (b) and so on, set out below the last part."""
    return bool(re.match(r"\(?a[.)] ?\S", next(filter(None, answer), "")))
