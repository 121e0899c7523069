"""A list as it is laid out: lines, and the questions and parts that they are sorted into."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from django.utils.translation import gettext as _

from notebooks_app.formats.entries import Entry
from notebooks_app.formats.lists import labels
from notebooks_app.formats.reading import excerpt
from notebooks_app.models import Figure


@dataclass(frozen=True)
class Line:
    """A line of text, or a paragraph. One that `is_literal`, such as a table, holds no labels."""

    where: str
    text: str
    figures: tuple[Figure, ...] = ()
    warnings: tuple[str, ...] = ()
    is_heading: bool = False
    is_literal: bool = False

    @property
    def is_empty(self) -> bool:
        return not (self.text.strip() or self.figures or self.warnings)


@dataclass
class Passage:
    """A question's opening, or one of its parts, with the lines of its answer."""

    part: str = ""
    lines: list[str] = field(default_factory=list)
    answer: list[str] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return re.sub(r"\n{3,}", "\n\n", "\n".join(self.lines)).strip()

    def take_extras(self, line: Line) -> None:
        self.figures += line.figures
        self.warnings += line.warnings


@dataclass
class Outline:
    """One question. Its first passage is its opening, and any others are its parts."""

    where: str
    number: str = ""
    passages: list[Passage] = field(default_factory=lambda: [Passage()])

    @property
    def last(self) -> Passage:
        return self.passages[-1]

    def add_text(self, text: str, *, in_answer: bool = False) -> bool:
        """Add a line, which may start parts and hold an answer. Returns whether it ends in an answer."""
        label = labels.lettered(text.strip())
        if label and (part := labels.next_part(self.last.part, label[0])):
            self.passages.append(Passage(part))
            return self.add_text(label[1])
        words, answer = labels.split_answer(text.strip())
        if answer is None and in_answer:
            self.last.answer.append(words)
            return True
        if words or answer is None:
            self._add_words(words, is_answered=answer is not None)
        if answer is None or labels.is_blank(answer):
            return False
        (_label, own), *later = labels.split_parts(answer, self.last.part)
        if later and labels.split_answer(later[0][1])[1] is not None:
            self.last.answer.append(own)
            for part, piece in later:
                self.passages.append(Passage(part))
                self.add_text(piece)
        else:
            # Below "Solution:" and its working, "Answer:" gives the key.
            is_final = re.search(r"\bans(?:wer)?\b", text.removeprefix(words)[:20], re.IGNORECASE)
            self.last.answer.insert(0 if is_final and answer else len(self.last.answer), answer)
        return True

    def _add_words(self, words: str, *, is_answered: bool) -> None:
        """A lone (a) inside a line is more likely a mention, or algebra, than a part."""
        (_label, first), *parts = labels.split_parts(words, self.last.part)
        is_sure = self.last.part or len(parts) > 1 or (is_answered and re.search(r"[.:]$", first))
        if not (parts and parts[-1][1] and is_sure):
            first, parts = words, []
        if not re.fullmatch(r"[_.…\s-]{3,}", first):
            self.last.lines.append(first)
        self.passages += [Passage(part, [text]) for part, text in parts]

    def answer_with(self, lines: list[str], part: str = "") -> None:
        """Give an answer from a key. One for the whole question is shared out later."""
        passage = next((passage for passage in self.passages if passage.part == part), None)
        if passage is None:
            self.passages[0].answer += [f"({part}) {' '.join(lines)}"]
        elif not any(passage.answer):
            passage.answer = lines
        elif _first(passage.answer) != _first(lines) and _first(lines):
            passage.warnings.append(
                _("It has a second answer, which was left out: “%s”") % excerpt(" ".join(lines), 300)
            )

    def entries(self) -> Iterator[Entry]:
        self._share_answers()
        opening, *parts = self.passages
        if not parts or self._is_multiple_choice():
            choices = [f"({part.part}) {part.text}" for part in parts]
            whole = replace(opening, lines=[opening.text, *choices])
            for part in parts:
                whole.answer += part.answer
                whole.figures += part.figures
                whole.warnings += part.warnings
            entry = _entry(self.where, whole)
            # Of "B) 5", the choice's value is the key.
            if (chosen := re.fullmatch(r"\(?([a-fA-F])[.)] +(.+)", entry.key)) and re.search(
                rf"\b{chosen[1]}[.)] +{re.escape(chosen[2])}(?!\S)", entry.text, re.IGNORECASE
            ):
                entry.key = chosen[2]
            yield entry
            return
        parts[0].warnings += _unplaced(opening)
        parents = {part.part.partition(".")[0] for part in parts if "." in part.part}
        above = Passage()
        for part in parts:
            if part.part in parents:
                above = part
                continue
            shared = [opening, above] if "." in part.part else [opening]
            entry = _entry(f"{self.where} ({part.part})", part)
            entry.stem, entry.part = opening.text, part.part
            entry.text = "\n\n".join(filter(None, [*(passage.text for passage in shared[1:]), part.text]))
            entry.figures = [figure for passage in [*shared, part] for figure in passage.figures]
            entry.warnings[:0] = [warning for passage in shared for warning in passage.warnings]
            entry.warnings += _unplaced(above) if "." in part.part else []
            yield entry

    def _share_answers(self) -> None:
        """Hand "(a) 3 (b) 4" out to the parts, wherever it was written."""
        by_part = {passage.part: passage for passage in self.passages[1:]}
        for passage in self.passages if by_part else ():
            text = "\n".join(
                re.sub(r"(?:^|(?<=[;,] )|(?<=  ))([a-h])[.:] ", r"(\1) ", line) for line in passage.answer
            )
            is_nested = text.strip().startswith(("(i)", "i)"))
            (_label, before), *pieces = labels.split_parts(text, passage.part if is_nested else "")
            if not before and any(piece for _part, piece in pieces) and dict(pieces).keys() <= by_part.keys():
                passage.answer = []
                for part, piece in pieces:
                    self.answer_with(piece.split("\n"), part)
        leaves = [passage for passage in self.passages[1:] if f"{passage.part}.i" not in by_part]
        if len(leaves) == 1 and not any(leaves[0].answer):
            leaves[0].answer, self.passages[0].answer = self.passages[0].answer, []

    def _is_multiple_choice(self) -> bool:
        answers = [answer for passage in self.passages if (answer := _first(passage.answer))]
        opening, *parts = self.passages
        if len(answers) > 1:
            return False
        if answers and (chosen := re.fullmatch(r"\(?([a-fA-F])\)?\.?", answers[0])):
            return len(parts) > 1 and chosen[1].lower() in {part.part for part in parts}
        if re.search(r"\bwhich (?:one )?of (?:the following|these)\b", opening.text, re.I):
            return True
        # A whole question, above nothing but values.
        return (
            len(parts) > 2
            and bool(re.search(r"\d.*\?$", opening.text, re.DOTALL))
            and not re.search(r"\b(?:each|these|following)\b", opening.text, re.I)
            and all(labels.BARE_VALUE.fullmatch(part.text) for part in parts)
        )


def _unplaced(parent: Passage) -> list[str]:
    warning = _("The answer “%s” does not say which part it is for, so it was left out.")
    return [warning % excerpt(" ".join(parent.answer), 300)] if any(parent.answer) else []


def _first(lines: list[str]) -> str:
    return next(filter(None, map(labels.clean_key, lines)), "")


def _entry(where: str, passage: Passage) -> Entry:
    entry = Entry(where, passage.text, figures=list(passage.figures), warnings=list(passage.warnings))
    entry.key, *entry.working = list(filter(None, map(labels.clean_key, passage.answer))) or [""]
    # The marker would take the remark of "6 (add them)" for a unit.
    if (
        remark := re.fullmatch(r"(.+) (\((?:[A-Za-z]+ )+[a-z]{2,}\.?\))", entry.key)
    ) and labels.BARE_VALUE.fullmatch(remark[1]):
        entry.key, entry.working = remark[1], [remark[2], *entry.working]
    return entry
