"""Sorts the lines of a list into questions, answer keys and headings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from notebooks_app.formats.lists import labels, sections
from notebooks_app.formats.lists.answer_key import apply_key
from notebooks_app.formats.lists.outline import Line, Outline
from notebooks_app.formats.lists.starts import question_starts
from notebooks_app.formats.reading import Reading, check_count, excerpt
from progressive.limits import QUESTION_CHARS

_MOST_LINES_A_QUESTION = 10
_FOR_SEVERAL = re.compile(r":$|^\w+(?: out)? (?:\w+ of )?(?:the following|these)\b", re.IGNORECASE)
_FOR_RANGE = re.compile(
    r"\bquestions (\d{1,5}) ?(?:[-–&]|to|and|through|, ?\d+,? and) ?(\d{1,5})\b", re.IGNORECASE
)
_ABOUT_THE_PAPER = re.compile(
    r"\b(?:name|working|pen|calculator|answers|marks?|attempt|only)\b", re.IGNORECASE
)
_TOPIC = re.compile(r"[A-Z][a-zA-Z]+(?:[ ,&-]+[a-zA-Z]+){0,4}:?")
_POINTS_AT_PICTURE = re.compile(
    r"\b(?:diagram|figure|table|graph|chart|picture|below|above|shown)", re.IGNORECASE
)
_NEXT_COLUMN = re.compile(r"(?:\t| {3})(?=\(?\d{1,3}[.)]\s+\S)|(?<=\?) (?=\d{1,3}[.)] [A-Z])")


def check_length(lines: int) -> None:
    check_count(lines // _MOST_LINES_A_QUESTION)


def read_lines(lines: Sequence[Line], reading: Reading) -> None:
    check_length(len(lines))
    questions: list[Outline] = []
    keyed = 0
    for is_key, section in sections.cut(_with_choices([*_in_columns(lines)])):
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


def _in_columns(lines: Sequence[Line]) -> Iterator[Line]:
    """Short questions are often set side by side, with tabs between them, or run on in one line."""
    for line in lines:
        if len(line.text) > 200:
            # Cut, it is still too long to import, and no pattern takes long over it.
            line = replace(line, text=re.sub(r"[ \t]{40,}", "\t", line.text)[: 2 * QUESTION_CHARS])
        text = line.text.strip()
        first, *others = _NEXT_COLUMN.split(text) if labels.numbered(text) and not line.is_literal else [text]
        if others and (label := labels.numbered(first)) and label.rest:
            yield from [replace(line, text=first), *(Line(line.where, other) for other in others)]
        else:
            yield line


def _with_choices(lines: list[Line]) -> list[Line]:
    """Spell "A: 4" above "B: 5" as "A) 4", so that it is not taken for the answer."""
    run: list[int] = []
    for index, line in enumerate(lines):
        letter = labels.choice_letter(line.text)
        if letter == "A" or (letter and ord(letter) - ord("A") == len(run)):
            run = [index] if letter == "A" else [*run, index]
            for each in run if letter == "B" else run[2:][-1:]:
                lines[each] = replace(lines[each], text=lines[each].text.replace(":", ")", 1))
        elif not line.is_empty:
            run = []
    return lines


class _Sorter:
    def __init__(self, lines: list[Line], reading: Reading) -> None:
        self._lines, self._reading = lines, reading
        self._labels = question_starts(lines)
        self._questions: list[Outline] = []
        self._open: Outline | None = None
        self._in_answer = False
        self._instruction = ""
        self._above: list[Line] = []
        self._shared: list[Line] = []
        self._sharing, self._has_shared = range(0), False

    def questions(self) -> list[Outline]:
        starts = set(self._labels)
        before_question, upcoming = set(), False
        for index in reversed(range(len(self._lines))):
            if upcoming:
                before_question.add(index)
            upcoming = index in starts or (upcoming and self._lines[index].is_empty)
        for index, line in enumerate(self._lines):
            label = self._labels.get(index)
            if label and self._open and _is_next_part(label, self._open):
                self._in_answer = self._open.add_text(label.rest)
                self._open.last.take_extras(line)
            elif label:
                self._start(line, label)
            elif sharing := _shared_by(line, self._questions):
                self._leave_out_shared()
                self._open, self._shared, self._sharing = None, [line], sharing
            elif self._shared and not self._open and _shared_by(self._shared[0], self._questions):
                self._shared.append(line)
            elif line.is_empty:
                if self._open and not self._in_answer:
                    self._open.last.lines.append("")
            elif self._open and not self._ends_question(self._open, line, index in before_question):
                self._continue(self._open, line)
            else:
                self._pass_over(line)
        self._leave_out_above()
        self._leave_out_shared()
        return self._questions

    def _start(self, line: Line, label: labels.Numbered) -> None:
        where = _("%(place)s, question %(number)s") % {"place": line.where, "number": label.number}
        self._open = question = Outline(where if label.number else line.where, label.number)
        self._questions.append(question)
        check_count(len(self._questions))
        opening = question.last
        is_bare = label.rest and not re.search(r"(?<!\\)\b[a-zA-Z]{4}", labels.split_answer(label.rest)[0])
        if label.value not in self._sharing:
            self._leave_out_shared()
            opening.lines += [self._instruction] if self._instruction and is_bare else []
        for above in [*self._shared, *self._above]:
            opening.take_extras(above)
            opening.lines += [above.text, ""] if above.is_literal or above in self._shared else []
        self._has_shared = bool(self._shared)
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
        if not (is_before_question and any(any(passage.lines) for passage in question.passages)):
            return False
        if labels.INSTRUCTION.match(text):
            has_asked = self._in_answer or self._instruction or labels.LOOKS_ASKED.search(question.last.text)
            return bool(has_asked and _FOR_SEVERAL.search(text))
        is_finished = (
            any(question.last.answer) if self._in_answer else re.search(r"[\d.?\])$]$", question.last.text)
        )
        return bool(
            is_finished
            and _TOPIC.fullmatch(text)
            and not re.match(r"(?:Give|Use|Explain|What|How|Why|Is|True)\b", text)
        )

    def _pass_over(self, line: Line) -> None:
        """An image or a table that stands right above a question belongs to it, unless it is a letterhead."""
        text = "" if line.is_literal else labels.undecorated(line.text)
        self._open = None
        self._above.append(line)
        if text:
            is_instruction = labels.INSTRUCTION.match(text) and not _ABOUT_THE_PAPER.search(text)
            self._instruction = text if is_instruction else ""
        if text.endswith("?"):
            self._reading.skip(
                line.where, _("“%s” has no number, so it was left out. Number it.") % excerpt(text)
            )
        elif re.search(r"[^\W_]", text):
            self._reading.pass_over(line.where, text)
            if not (self._questions or self._reading.title or self._instruction or ":" in text[:6]):
                self._reading.title = excerpt(text)
        if not self._questions:
            first = next(iter(self._labels.values())).rest if self._labels else ""
            if not _POINTS_AT_PICTURE.search(" ".join([first, *(above.text for above in self._above[-2:])])):
                self._leave_out_above()

    def _leave_out_shared(self) -> None:
        for line in () if self._has_shared else self._shared:
            if not line.is_empty:
                self._reading.pass_over(line.where, line.text)
        self._shared, self._sharing, self._has_shared = [], range(0), False

    def _leave_out_above(self) -> None:
        for line in self._above:
            if line.figures or line.is_literal or line.warnings:
                self._reading.notes.append(
                    _("%s has a picture or a table that is in no question.") % line.where
                )
        self._above = []


def _is_next_part(label: labels.Numbered, question: Outline) -> bool:
    """As "3(b)" is, after "3(a)"."""
    part, _rest = labels.lettered(label.rest) or ("", "")
    return label.number == question.number and bool(labels.next_part(question.last.part, part))


def _shared_by(line: Line, earlier: list[Outline]) -> range:
    """The questions still to come that a line such as "Use this table for questions 3 to 5" opens."""
    match = _FOR_RANGE.search(line.text)
    last = labels.Numbered(earlier[-1].number, "").value if earlier else 0
    is_shared = match and int(match[1]) == last + 1 and not _ABOUT_THE_PAPER.search(line.text)
    return range(int(match[1]), int(match[2]) + 1) if match and is_shared else range(0)


def _lists_parts(answer: list[str]) -> bool:
    """Whether these lines are the answers to (a), (b) and so on, set out below the last part."""
    return bool(re.match(r"\(?a[.)] ?\S", next(filter(None, answer), "")))
