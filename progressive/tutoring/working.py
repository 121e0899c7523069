"""Find the first wrong line of a student's working by computing it. No model is needed."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction

from progressive.calculations.chains import Chain, Link, Side, find_chains
from progressive.calculations.claims import judged_links
from progressive.calculations.expressions import (
    Number,
    Reading,
    Undecided,
    parse,
    value_of,
)
from progressive.calculations.measures import PERCENT
from progressive.calculations.tokens import Sort, Token
from progressive.calculations.truth import identical, judge, written
from progressive.limits import MESSAGE_CHARS
from progressive.tutoring.equations import Problem, Statement, problem_of, statement_of
from progressive.tutoring.lesson import Lesson
from progressive.tutoring.method import COMMON, is_among, method_of, numbers_in, place_parts
from progressive.tutoring.wording import phrase

_MOST_CHAINS = 200
_SUM_THEN_NUMBER = re.compile(r"(?:^|=[^\n=]*\n)[\d.]+(?: ?[-+x×*÷] ?[\d.]+)+ *\r?\n(\d+(?:\.\d+)?)$")
_REWRITING = re.compile(r"expand|simplif|factori[sz]e|\bfactor\b|multiply out", re.IGNORECASE)


class MistakeKind(StrEnum):
    ARITHMETIC = "arithmetic"
    EQUATION = "equation"
    MISCOPIED = "miscopied"
    METHOD = "method"


@dataclass(frozen=True)
class Mistake:
    """`line` counts the lines that are not blank, from 1. `part` is the maths at fault within its `text`.

    `message` never holds the corrected value, which may be the answer.
    """

    line: int
    text: str
    kind: MistakeKind
    message: str
    part: str = ""


@dataclass(frozen=True)
class WorkingCheck:
    """`checked` counts the lines with maths that could be computed.

    `has_unread` says that a number stands outside them, so the working as a whole is not known to be right.
    """

    checked: int = 0
    mistake: Mistake | None = None
    has_unread: bool = False


@dataclass(frozen=True)
class _Result:
    """What a calculation comes to once the slips above it are put right."""

    span: tuple[int, int]
    value: Number
    uses: tuple[Number, ...]
    is_on_method: bool


def check_working(lesson: Lesson, text: str) -> WorkingCheck:
    typed = text[:MESSAGE_CHARS]
    text = _as_meant(typed, lesson)
    reader = _Reader(lesson, text)
    for chain in find_chains(text, decimal_comma=lesson.settings.decimal_comma)[:_MOST_CHAINS]:
        reader.read(chain)
    faults = reader.faults
    known = [*reader.method.reached, *(result.value for result in reader.results)]
    if stray := _first_stray(reader.results, known):
        faults.append((stray.span, MistakeKind.METHOD))
    checked = len({_line_at(text, place) for place in reader.checked})
    if not faults:
        return WorkingCheck(checked, has_unread=reader.has_unread)
    (start, end), kind = min(faults, key=lambda fault: _line_at(text, fault[0][1]))
    line = _line_at(text, end)
    whole = [each.strip() for each in typed.split("\n") if each.strip()][line - 1]
    part = " ".join(text[start:end].split())
    return WorkingCheck(checked, Mistake(line, whole, kind, phrase(f"mistake.{kind}", line=line), part))


def _as_meant(text: str, lesson: Lesson) -> str:
    """x2 is how a phone types x², and a last number below a sum is its result. The lines stay as they are."""
    for letter in set(re.findall(r"([a-z])(?:\^|[²³])", lesson.question + lesson.key)):
        power = rf"(?:(?<![\da-z])(?<!\d ){letter}|(?<![a-z]){letter}(?!\d ?= ?-?\d))([23])(?![\d.])"
        text = re.sub(power, rf"{letter}^\1", text)
    last = _SUM_THEN_NUMBER.search(text.rstrip())
    if last and last[1] not in re.findall(r"\d+(?:\.\d+)?", lesson.question):
        return f"{text[: last.start(1)]}= {last[1]}"
    return text


def _line_at(text: str, end: int) -> int:
    return sum(bool(line.strip()) for line in text[:end].split("\n"))


def _first_stray(results: list[_Result], known: list[Number]) -> _Result | None:
    """Methods differ, so a result that the verified steps lack is fine if it leads to one that they have.

    So is one that brings in a number of its own, as the 10 × 36 on the way to 14 × 36 does.
    """
    needed: list[Number] = []
    stray = None
    for result in reversed(results):
        if result.is_on_method or is_among(result.value, needed):
            needed += [*result.uses, *(100 * value for value in result.uses)]
        elif all(is_among(value, known) for value in result.uses):
            stray = result
    return stray


@dataclass
class _Reader:
    lesson: Lesson
    text: str
    faults: list[tuple[tuple[int, int], MistakeKind]] = field(default_factory=list)
    results: list[_Result] = field(default_factory=list)
    checked: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        comma = self.lesson.settings.decimal_comma
        self.method = method_of(self.lesson)
        self._problem = problem_of(self.lesson)
        self._has_steps = any(step.working for step in self.lesson.steps) and not self._problem.points
        self._typed = [token.value for token in numbers_in(self.text, decimal_comma=comma)]
        self._parts = place_parts(given.value for given in self.method.givens)
        self._read: set[Fraction] = set()
        self._unread: set[Fraction] = set()
        self._whole: Fraction | None = None
        self._stated: list[Number] = []
        self._corrections: dict[Fraction, Fraction] = {}
        self._own = Problem()
        chains = find_chains(self.lesson.key, decimal_comma=comma)
        is_rewriting = len(chains) == 1 and _REWRITING.search(self.lesson.question)
        key = chains[0].sides[-1].expression if is_rewriting else None
        self._expression = key if key and key.letters else None
        self._follows_expression = False

    @property
    def has_unread(self) -> bool:
        return bool(self._unread - self._read - {*COMMON, *(given.value for given in self.method.givens)})

    def read(self, chain: Chain) -> None:
        count = len(self.checked)
        judgments = {link.sign.start: judged for link, judged in judged_links(self.text, chain)}
        for link in chain.links:
            span = (link.left.start, link.right.end)
            if statement := statement_of(link):
                self._read_statement(statement, span)
            elif self._read_percentage(link, span):
                continue
            elif judged := judgments.get(link.sign.start):
                self.checked.append(span[1])
                self._read_copying(link.left, span)
                if not judged.holds and not _runs_on(link, chain):
                    self.faults.append((span, MistakeKind.ARITHMETIC))
                self._read_result(link, span, holds=judged.holds)
        self._read_expression(chain)
        numbers = {token.value for side in chain.sides for token in side.tokens if token.sort is Sort.NUMBER}
        (self._read if len(self.checked) > count else self._unread).update(numbers)

    def _read_percentage(self, link: Link, span: tuple[int, int]) -> bool:
        """After "10% = 8", of a whole that the question has, 5% is 4."""
        share, amount = (side.expression and side.expression.lone for side in (link.left, link.right))
        if (
            not (share and amount and share.value)
            or share.measures != (PERCENT,)
            or PERCENT in amount.measures
        ):
            return False
        wholes = [given.value for given in self.method.givens if PERCENT not in given.measures]
        for whole in (*filter(None, [self._whole]), *wholes, *self._stated):
            if is_among(amount.value, [whole * share.value / 100, whole * share.value], amount.places):
                self._whole = Fraction(whole)
                break
        else:
            if self._whole is None or len(wholes) > 1 or amount.value == share.value / 100:
                return False
            self.faults.append((span, MistakeKind.ARITHMETIC))
        self.checked.append(span[1])
        self._stated.append(amount.value)
        return True

    def _read_statement(self, statement: Statement, span: tuple[int, int]) -> None:
        if self._expression:
            allowed = False if statement.left.letters and statement.right.letters else None
        elif (allowed := self._problem.allows(statement)) is None:
            allowed = self._read_own_equation(statement, span)
        if allowed is not None:
            self.checked.append(span[1])
        if allowed is False:
            is_miscopied = len(self.checked) == 1 and any(
                map(self._meant, statement.left.numbers + statement.right.numbers)
            )
            kind = MistakeKind.ARITHMETIC if self._expression else MistakeKind.EQUATION
            self.faults.append((span, MistakeKind.MISCOPIED if is_miscopied else kind))

    def _read_own_equation(self, statement: Statement, span: tuple[int, int]) -> bool | None:
        """A student's first equation in a letter says what the letter is, and the later ones must agree."""
        if (allowed := self._own.allows(statement)) is not None:
            return allowed
        root = statement.root()
        if not root or not statement.left.operators or not statement.left.letters:
            return None
        self._own = Problem((statement,), (root,))
        (value,) = root.values()
        if self._has_steps:
            self.results.append(_Result(span, value, (), is_among(value, self.method.reached)))
        return True

    def _read_expression(self, chain: Chain) -> None:
        """Where the question rewrites an expression, a line that is only an expression must equal it."""
        first = chain.sides[0].expression
        if not self._expression or not first or not first.letters:
            return
        span = (chain.sides[0].start, chain.sides[0].end)
        stands_alone = (
            not chain.signs and chain.before.text in ("", "\n", "=") and chain.after.text in ("", "\n")
        )
        if identical(first, self._expression):
            self._follows_expression = True
            self.checked.append(span[1])
        elif stands_alone and (self._follows_expression or chain.before.text == "="):
            self.checked.append(span[1])
            self.faults.append((span, MistakeKind.ARITHMETIC))

    def _read_copying(self, side: Side, span: tuple[int, int]) -> None:
        for number in side.expression.numbers if side.expression else ():
            if (meant := self._meant(number)) is not None:
                self.faults.append((span, MistakeKind.MISCOPIED))
                self._corrections[number.value] = meant

    def _meant(self, number: Token) -> Fraction | None:
        """The given that a number from nowhere looks like, if the working never uses that given."""
        value, givens = number.value, [given.value for given in self.method.givens]
        known = [*givens, *self._stated[-10:], *self._read]
        if value in self._parts or is_among(
            value, [*self.method.reached, *COMMON, *self._stated], number.places
        ):
            return None
        # It may have been worked out in the head, or be a percentage as a multiplier.
        derived = [
            each for a in known[:30] for b in known[:30] for each in (a + b, a - b, a * b, b and a / b)
        ]
        derived += [each for a in givens for each in (a / 100, 1 + a / 100, 1 - a / 100, 100 - a, 100 + a)]
        if is_among(value, derived):
            return None
        unused = (given for given in givens if given not in self._typed)
        return next((given for given in unused if _looks_like(written(value), written(given))), None)

    def _read_result(self, link: Link, span: tuple[int, int], *, holds: bool) -> None:
        result = link.right.expression.lone if link.right.expression else None
        if not result:
            return
        self._stated.append(result.value)
        corrected = parse([self._corrected(token) for token in link.left.tokens])
        if not corrected or not self._has_steps:
            return
        with suppress(Undecided):
            is_unchanged = holds and corrected == link.left.expression
            value = result.value if is_unchanged else value_of(corrected)
            self._corrections[result.value] = Fraction(value)
            scales = (1, 100, Fraction(1, 100)) if result.measures or -2 < value < 2 else (1,)
            sizes = [value * scale for scale in scales]
            with suppress(Undecided):
                sizes.append(value_of(corrected, Reading(units=True)))
            is_on_method = any(is_among(size, self.method.reached, result.places) for size in sizes)
            self.results.append(_Result(span, value, tuple(n.value for n in corrected.numbers), is_on_method))

    def _corrected(self, token: Token) -> Token:
        is_given = any(token.value == given.value for given in self.method.givens)
        if token.sort is not Sort.NUMBER or is_given:
            return token
        return replace(token, value=self._corrections.get(token.value, token.value))


def _runs_on(link: Link, chain: Chain) -> bool:
    """In "3 + 4 = 7 × 2 = 14" the notation is loose, but the arithmetic is right."""
    first = parse(link.right.tokens[:1])
    if not (first and link.left.expression) or link.right is chain.sides[-1]:
        return False
    judged = judge(link.left.expression, link.sign.text, first)
    return bool(judged and judged.holds)


def _looks_like(typed: str, given: str) -> bool:
    """One digit changed, added or dropped, two swapped, or the point moved."""
    typed, given = (text.replace(".", "").lstrip("0") for text in (typed, given))
    if len(typed) == len(given):
        changed = sum(a != b for a, b in zip(typed, given, strict=True))
        return changed == 0 or (
            len(given) > 1 and (changed == 1 or (changed == 2 and sorted(typed) == sorted(given)))
        )
    short, long = sorted((typed, given), key=len)
    return len(short) > 1 and any(long[:index] + long[index + 1 :] == short for index in range(len(long)))
