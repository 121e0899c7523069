"""Matches the answer key at the end of a list to its questions."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from notebooks_app.formats.lists import labels
from notebooks_app.formats.lists.outline import Line, Outline
from notebooks_app.formats.reading import Reading, excerpt

_NEXT_NUMBER = re.compile(r"(?:[,;|]\s*|\s)((?:Q ?)?\(?(\d{1,5})(?:[.):]\s|\t|\) ?|(?=\(?a\))))")
_DASHED = re.compile(r"(\d{1,5}) ?(?:[-=]>|[-–—=→]) +(.+)")
_SECTION = re.compile(r"(?:section|part|exercise|page|set|level) \w{1,3}\b", re.IGNORECASE)


@dataclass
class _Answer:
    where: str
    number: str
    lines: list[str]
    warnings: list[str] = field(default_factory=list)


def apply_key(lines: Sequence[Line], questions: Sequence[Outline], reading: Reading) -> None:
    """Where numbers start again, the second answer 1 goes to the second question 1."""
    answers = list(_answers(lines, {question.number for question in questions}, reading))
    by_number = defaultdict(list)
    for question in questions:
        by_number[question.number].append(question)
    answers_to = defaultdict(list)
    for answer in answers:
        answers_to[answer.number].append(answer)
    if len(answers) == len(questions) and not by_number.keys() & answers_to.keys():
        # Word often numbers a key on from the last question.
        reading.notes.append(_("The key is not numbered as the questions are, so it was matched in order."))
        for question, answer in zip(questions, answers, strict=True):
            _give(answer, question)
        return
    for number, found in answers_to.items():
        if len(found) == len(by_number[number]) or len(by_number[number]) == 1:
            for index, answer in enumerate(found):
                _give(answer, by_number[number][min(index, len(by_number[number]) - 1)])
            continue
        reason = (
            _("Several questions have the number %(number)s, so the answer “%(answer)s” was left out.")
            if by_number[number]
            else _("There is no question %(number)s for the answer “%(answer)s”.")
        )
        for answer in found:
            reading.skip(answer.where, reason % {"number": number, "answer": excerpt(" ".join(answer.lines))})


def _give(answer: _Answer, question: Outline) -> None:
    question.passages[0].warnings += answer.warnings
    parts = {passage.part for passage in question.passages}
    given: dict[str, list[str]] = defaultdict(list)
    part = ""
    for line in answer.lines:
        text = labels.split_answer(line)[1] or line
        while len(parts) > 1 and (label := labels.lettered(text)):
            nested = f"{part.partition('.')[0]}.{label[0]}"
            found = nested if nested in parts else label[0]
            if found not in parts:
                break
            part, text = found, label[1]
        (_label, first), *others = labels.split_parts(text, part) if part else [("", text)]
        given[part].append(first)
        for part, piece in others:
            given[part].append(piece)
    if len(given) == 1 and not any(given[part]):
        given = {"": answer.lines}  # A bare "(b)" is a choice, and no part's label.
    for part, lines in given.items():
        question.answer_with([line.rstrip(";,") for line in lines], part)


def _answers(lines: Sequence[Line], numbers: set[str], reading: Reading) -> Iterator[_Answer]:
    texts = _without_dashes([_plainly_labelled(line.text) for line in lines])
    loosely = not any(map(labels.numbered, texts))
    found = [label.number for text in texts if (label := labels.numbered(text, loosely=True))]
    in_order = loosely and 2 * sum(number in numbers for number in found) < sum(map(bool, texts))
    answer = None
    for line, text in zip(lines, texts, strict=True):
        label = None if line.is_literal or in_order else labels.numbered(text, loosely=loosely)
        if line.is_empty:
            continue
        if (line.is_heading or _SECTION.match(text)) and not label:
            reading.pass_over(line.where, text)
        elif in_order:
            answer = _Answer(line.where, _("with no number"), [text])
            yield answer
        elif label:
            for number, piece in _side_by_side(label, numbers):
                is_later_part = labels.lettered(piece) and not re.match(r"\(?a\W(?! ?\(?(?:i[iv]|v))", piece)
                if answer and answer.number == number and is_later_part:
                    answer.lines.append(piece)
                else:
                    answer = _Answer(line.where, number, [piece])
                    yield answer
        elif answer:
            answer.lines.append(text)
        else:
            reading.pass_over(line.where, text)
        if answer:
            answer.warnings += line.warnings
            if line.figures:
                answer.warnings.append(_("An image in its answer was left out."))


def _plainly_labelled(text: str) -> str:
    """A key may also say "A3." for "3.", and "3a 12" for "3(a) 12"."""
    text = re.sub(r"^(?:A|Ans\.?|Answer) ?(?=\d+[.):])", "", labels.undecorated(text))
    return re.sub(r"^(\d{1,3}) ?([a-h])\s+(?=[^\s+×/=-]|-\d)", r"\1(\2) ", text)


def _without_dashes(texts: list[str]) -> list[str]:
    """Alone, "1 - 4" is a sum. Above "2 - 6", it is the answer to question 1."""
    found = {index: match for index, text in enumerate(texts) if (match := _DASHED.fullmatch(text))}
    numbers = [int(match[1]) for match in found.values()]
    if len(numbers) < 2 or numbers != sorted(set(numbers)) or any(map(labels.numbered, texts)):
        return texts
    return [found[index].expand(r"\1. \2") if index in found else text for index, text in enumerate(texts)]


def _side_by_side(label: labels.Numbered, numbers: set[str]) -> Iterator[tuple[str, str]]:
    """Cut "1. 42   2. 17" at each number that comes next, or that stands well apart, as in columns."""
    number, start = label.number, 0
    for match in _NEXT_NUMBER.finditer(label.rest):
        before = label.rest[start : match.start(1)]
        is_next = number.isdecimal() and int(match[2]) == int(number) + 1
        is_apart = before.endswith(("\t", "  ")) and match[2] in numbers
        in_brackets = before.count("(") > before.count(")") and not match[1].startswith("(")
        if (is_next or is_apart) and not in_brackets and not re.search(r"(?:^|[-+×=/*])\s*$", before):
            yield number, before.strip().rstrip(",;|").strip()
            number, start = match[2], match.end()
    yield number, label.rest[start:].strip()
