"""Follows an edit of a question's numbers into the program that was written for the old ones."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from progressive.program.execution import Finding, FindingKind
from progressive.program.syntax import normalise, parse, text_of, walk
from progressive.solutions.numerals import (
    Numeral,
    counts_in,
    decimal_text,
    numerals_in,
    places_of,
    replaced,
    values_in_words,
)
from progressive.solutions.variants.copies import Literal, forms_of, literals_in, rewritten
from progressive.solutions.variants.givens import constants_for, typed_numbers

# A program has these for reasons of its own: a square, a half, one more.
_COMMON = {Fraction(0), Fraction(1), Fraction(2)}
# They agree with a number, so they change with it: "an 8 cm rod", "1 pen is".
_AGREEING = {"an": "a", "are": "is", "were": "was", "have": "has"}


@dataclass(frozen=True)
class Edit:
    """A question's text, before and after."""

    old: str
    new: str
    decimal_comma: bool = False

    @property
    def changes_numbers(self) -> bool:
        before, after = (
            [(n.value, n.is_negative) for n in self._numbers(text)] for text in (self.old, self.new)
        )
        return before != after or values_in_words(self.old) != values_in_words(self.new)

    def carried(self, program: str) -> str | None:
        """The program with the new givens. None if more has changed, or a number's role is in doubt."""
        if not self.changes_numbers:
            return program
        if _words(self.old, self._numbers(self.old)) != _words(self.new, self._numbers(self.new)):
            return None
        pairs = list(zip(self._numbers(self.old), self._numbers(self.new), strict=True))
        if len({(old.value, new.value) for old, new in pairs}) != len({old.value for old, _new in pairs}):
            return None
        changes = {old.value: (old, new) for old, new in pairs if old.value != new.value}
        program = normalise(program)
        literals = [literal for literal in literals_in(parse(program)) if not literal.is_technical]
        values: dict[Literal, Fraction] = {}
        for old, new in changes.values():
            copies = self._copies(old, new, literals)
            if not copies or any(value < 0 or places_of(value) is None for value in copies.values()):
                return None
            values |= copies
        return self._with_comments(rewritten(program, values), {v: new for v, (_old, new) in changes.items()})

    def _numbers(self, text: str) -> list[Numeral]:
        found = [*numerals_in(text, decimal_comma=self.decimal_comma), *counts_in(text)]
        return sorted(found, key=lambda numeral: numeral.start)

    def _copies(self, old: Numeral, new: Numeral, literals: list[Literal]) -> dict[Literal, Fraction]:
        """Where the program holds a given, and what each of those becomes."""
        numbers = self._numbers(self.old)
        others = {form.of(n.value) for n in numbers if n.value != old.value for form in forms_of(n)}
        known = _COMMON | constants_for(self.old) | values_in_words(" ".join(_words(self.old, numbers)))
        found = [
            (literal, form.of(new.value))
            for literal in literals
            for form in forms_of(old)
            if form.of(old.value) == literal.value
        ]
        if len(dict(found)) < len(found) or any(literal.value in others for literal, _value in found):
            return {}
        mentions = sum(n.value == old.value for n in numbers)
        # In `(4 + 5 + 7 + 9) / 4`, the second 4 counts the others.
        may_count = len(found) > mentions and old.value in range(len(numbers) + 1)
        if len(found) > 1 and (may_count or any(literal.value in known for literal, _value in found)):
            # In `const width = 2; const answer = 2 * (length + width)`, only the first 2 is the question's.
            named = {literal: value for literal, value in found if literal.is_named}
            return named if len(named) == 1 else {}
        return dict(found)

    def _with_comments(self, program: str, new: dict[Fraction, Numeral]) -> str:
        """Comments become the steps' words."""
        source = program.encode()
        for node in reversed([node for node in walk(parse(program)) if node.type == "comment"]):
            words = text_of(node)
            changed = {n: _said_like(n, new[n.value]) for n in self._numbers(words) if n.value in new}
            source = source[: node.start_byte] + replaced(words, changed).encode() + source[node.end_byte :]
        return source.decode()


def outgrown_numbers(
    program: str, question: str, earlier: Iterable[str], *, decimal_comma: bool = False
) -> tuple[Finding, ...]:
    """Numbers of earlier wordings that the program still has, and that the present one does not explain."""
    strays = typed_numbers(question, program, decimal_comma=decimal_comma)
    had = {
        form.of(numeral.value)
        for text in earlier
        for numeral in (*numerals_in(text, decimal_comma=decimal_comma), *counts_in(text))
        for form in forms_of(numeral)
    }
    had |= {value for text in earlier for value in values_in_words(text)}
    message = "The program uses %s, which the question no longer says."
    return tuple(
        Finding(FindingKind.OLD_NUMBERS, message % decimal_text(value))
        for value in dict.fromkeys(strays)
        if value in had
    )


def differ_only_in_numbers(one: str, other: str) -> bool:
    """Whether two programs take the same steps."""

    def tokens(program: str) -> list[str]:
        program = normalise(program)
        root = parse(rewritten(program, dict.fromkeys(literals_in(parse(program)), Fraction(0))))
        nodes = (node for parent in walk(root) for node in parent.children)
        return [text_of(node) for node in nodes if not node.child_count and node.type != "comment"]

    return tokens(one) == tokens(other)


def _words(text: str, numbers: list[Numeral]) -> list[str]:
    """With one sign for every number, and without what merely agrees with one."""
    masked = replaced(text, dict.fromkeys(numbers, "#")).casefold().rstrip(".? \n")
    return [_AGREEING.get(word, word.removesuffix("s")) for word in re.findall(r"\w+|\S", masked)]


def _said_like(old: Numeral, new: Numeral) -> str:
    if old.text.isalpha() and new.text.isalpha():
        return new.text.capitalize() if old.text.istitle() else new.text.lower()
    return new.text.lower()
