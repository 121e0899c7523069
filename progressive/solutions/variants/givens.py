"""Decides which of a question's numbers can vary. A number that is in any doubt stays as it is."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from importlib.resources import files
from itertools import combinations

from progressive.marking.words import ORDINALS
from progressive.program.syntax import normalise, parse
from progressive.solutions.numerals import Numeral, counts_in, decimal_text, numerals_in, values_in_words
from progressive.solutions.variants.copies import (
    Form,
    Literal,
    forms_of,
    list_lengths,
    literals_in,
    without_dead,
)
from progressive.solutions.variants.records import CannotVary, Fixed, Source

_MOST_NUMBERS = 40
_UNIT = (
    r"(?:second|minute|hour|day|week|month|year|inch|foot|feet|yard|mile|ounce|pound|ton|cup|pint|quart|gallon"
    r"|cent|dollar|(?:kilo|centi|milli)?(?:met(?:re|er)|gram|lit(?:re|er))|[kcm]?m|[km]?g|ml)(?:e?s)?\b"
)
# What stands before and after a number that is part of a larger piece of notation.
_NOTATION_BEFORE = re.compile(
    r"(?:\d[:.,–-]|[\d)] ?[/⁄] ?|\d ?: ?|[\^_][{(]?-?|\*\* ?|[^\W\d_]"
    r"|\\[dt]?frac\{(?:[^{}]*\}\{)?|\\sqrt\[|\d |\bbase |\bnearest [$£€]?)$"
)
_NOTATION_AFTER = re.compile(
    r"[.,–-]\d|\.\.|…| ?: ?\d| ?[/⁄] ?\d| \d| ?[¼-¾⅐-⅞]| ?\\[dt]?frac|[eE][-+]?\d|\u0307"
    r"| ?[ap]\.?m\b| o.clock| and (?:a|one|two|three)[ -](?:half|quarter|third)"
    r"|[ -]?(?:d\.? ?p\b|s\.? ?f\b|decimal|sig\w* ?fig|digit|sided)"
    r"| ?(?:[x×]|\\times) ?10 ?\^| recurring",
    re.IGNORECASE,
)
_MONTH = "(?:January|February|March|April|May|June|July|August|September|October|November|December)"
_FACT_AFTER = re.compile(
    rf" ?{_UNIT} (?:in|to|is|equals?|make|=) (?:an?|one|1|each|every|the) {_UNIT}| days in"
    rf"| (?:legs|sides|wheels|faces|corners|fingers|toes|eyes|wings|seasons)\b"
    rf"|[ -](?:dollar|euro|pound|cent) (?:bill|note|coin)| (?:bill|note|coin)\b| {_MONTH}\b"
)
_FACT_BEFORE = re.compile(
    rf"\b(?:an?|one|1|each|every) {_UNIT} (?:is equal to|is|has|equals|=)(?: about)? $|{_MONTH} (?:has )?$"
    r"|\b(?:1|one) \w+ (?:is equal to|is|has|equals|contains|=) $|(?:π|\bpi|\bg) ?(?:=|≈|as|is|to be) ?$",
    re.IGNORECASE,
)
_PATTERN = re.compile(r"\d, ?(?:…|\.\.\.|\\[lc]?dots)|\b(?:sequence|series|pattern|progression)\b")
_SHAPE = re.compile(r"triang|trapez|parallelogram|rhombus|\bcone\b|pyramid", re.IGNORECASE)


@dataclass(frozen=True)
class Given:
    """A number in the question. It is `fixed` for a reason, or else it has a `copy` in the program."""

    numeral: Numeral
    fixed: Fixed | None = None
    copy: Literal | None = None
    form: Form = field(default_factory=Form)


@cache
def _constants() -> dict[Fraction, re.Pattern[str]]:
    table = tomllib.loads(files(__package__).joinpath("constants.toml").read_text(encoding="utf-8"))
    return {Fraction(value): re.compile(words, re.IGNORECASE | re.DOTALL) for value, words in table.items()}


def constants_for(question: str) -> set[Fraction]:
    return {value for value, words in _constants().items() if words.search(question)}


def typed_numbers(question: str, program: str, *, decimal_comma: bool = False) -> list[Fraction]:
    """The program's numbers that are neither givens nor known constants."""
    numerals = numerals_in(question, decimal_comma=decimal_comma)
    return _unexplained(question, numerals, literals_in(parse(normalise(program))))


def read_givens(source: Source) -> tuple[list[Given], set[Fraction]]:
    """The givens, and the values that the question states and the program may never read.

    Raises `CannotVary` where the program may hold a number that was worked out from the givens.
    """
    question = source.basis.question
    numerals = numerals_in(question, decimal_comma=source.basis.marking.decimal_comma)
    if len(numerals) > _MOST_NUMBERS:
        raise CannotVary(f"The question has more than {_MOST_NUMBERS} numbers, which is too many to follow.")
    root = parse(normalise(source.basis.program))
    literals = literals_in(root)
    in_words, constants = values_in_words(question), constants_for(question)
    if unexplained := _unexplained(question, numerals, literals):
        raise CannotVary(
            f"The program uses {decimal_text(unexplained[0])}, which is not in the question. "
            "It may have been worked out from the question's numbers, and would not change with them."
        )
    copies = {
        numeral: [
            (lit, form)
            for lit in literals
            for form in forms_of(numeral)
            if form.of(numeral.value) == lit.value
        ]
        for numeral in numerals
    }
    live = set(without_dead(literals, root))
    unread = _unread(question, numerals, {n: live & {lit for lit, _ in copies[n]} for n in numerals}, live)
    copied = {literal for found in copies.values() for literal, _ in found}
    loose = [lit for lit in literals if not (lit in copied or lit.is_technical or lit.value in in_words)]
    tied = set(_tied(question, numerals, unread, loose, constants))
    elsewhere = _in_other_parts(source)
    lengths = list_lengths(root) | _counts_listed(question)

    def reason(numeral: Numeral) -> Fixed | None:
        twins = [other for other in numerals if other.value == numeral.value]
        own = {literal for literal, _ in copies[numeral]}
        rivals = [
            other for other in numerals if other not in twins and own & {lit for lit, _ in copies[other]}
        ]
        is_count = numeral.value in lengths and not (numeral.is_money or numeral.is_percentage)
        tests = {
            Fixed.STEM: any(twin.start < len(source.stem) for twin in twins),
            Fixed.NOTATION: any(_is_notation(twin, question) for twin in twins),
            Fixed.FACT: any(_FACT_AFTER.match(t.after) or _FACT_BEFORE.search(t.before) for t in twins),
            Fixed.ONE: numeral.value in {0, 1},
            Fixed.UNUSED: all(literal.is_technical for literal in own & live),
            Fixed.CONSTANT: any(lit.value in constants | {1} for lit in own) or numeral.value in constants,
            Fixed.REPEATED: len(own) > 1
            or bool(rivals)
            or _is_half_of_a_whole(numeral)
            or any(lit.value in in_words for lit in own)
            or numeral.value in in_words
            or len({(twin.unit, twin.after[:6]) for twin in twins}) > 1,
            Fixed.COUNT: is_count,
            Fixed.TIED: numeral.value in tied,
            Fixed.OTHER_PART: numeral.value in elsewhere,
        }
        return next((fixed for fixed, applies in tests.items() if applies), None)

    givens = [Given(n, fixed) if (fixed := reason(n)) else Given(n, None, *copies[n][0]) for n in numerals]
    return givens, {numeral.value for numeral in unread}


def _unread(
    question: str, numerals: list[Numeral], own: dict[Numeral, set[Literal]], live: set[Literal]
) -> list[Numeral]:
    """Those with more roles in the question than copies in the program, as in "3 are red and the other 3"."""
    stated = [n for n in numerals if not n.is_label and n.value > 1] + [
        n for n in counts_in(question) if n.value > 2
    ]
    unread = []
    for numeral in stated:
        roles = {(twin.unit, twin.after[:6]) for twin in stated if twin.value == numeral.value}
        if len(own.get(numeral, [lit for lit in live if lit.value == numeral.value])) < len(roles):
            unread.append(numeral)
    return unread


def _is_half_of_a_whole(numeral: Numeral) -> bool:
    """It equals the rest, so a program can use it for either: "50% off" and `price * 0.5`."""
    return numeral.value in {"%": {50}, "°": {45}, "degree": {45}}.get(numeral.unit, set())


def _is_notation(numeral: Numeral, question: str) -> bool:
    is_year = 1800 <= numeral.value <= 2100 and re.search(
        r"\b(?:in|of|year|since|by|from|to|until) $", numeral.before, re.I
    )
    is_spaced = numeral.gap == "," and re.match(r"[)\]]", numeral.after)
    before = re.sub(r"\\(?:times|cdot|div|le|ge|pm)$", " ", numeral.before)
    return bool(
        numeral.is_label
        or is_year
        or is_spaced
        or re.match(r"0\d", numeral.text)
        or _NOTATION_BEFORE.search(before)
        or _NOTATION_AFTER.match(numeral.after)
        or (_PATTERN.search(question) and (numeral.after.startswith(",") or re.search(r", [-−]?$", before)))
    )


def _unexplained(question: str, numerals: list[Numeral], literals: list[Literal]) -> list[Fraction]:
    known = {form.of(numeral.value) for numeral in numerals for form in forms_of(numeral)}
    known |= values_in_words(question) | constants_for(question) | {Fraction(0), Fraction(1)}
    known |= _fractions_in(question)
    if re.search(r"\^|²|³|\bsolve\b|distance|hypotenuse|area", question, re.IGNORECASE):
        known.add(Fraction(2))
    return [literal.value for literal in literals if literal.value not in known and not literal.is_technical]


def _fractions_in(question: str) -> set[Fraction]:
    return {Fraction(fraction) for fraction in re.findall(r"\d{1,9}/[1-9]\d{0,8}", question)}


def _tied(
    question: str,
    numerals: list[Numeral],
    unused: list[Numeral],
    loose: list[Literal],
    constants: set[Fraction],
) -> Iterator[Fraction]:
    """The values that another number may depend on, where the program would not keep the two in step."""
    values = {numeral.value for numeral in numerals if not numeral.is_label}
    derived = {n.value for n in unused} | {
        lit.value for lit in loose if lit.is_named or lit.value not in {1, 100}
    }
    for value in values:
        for other in (values | constants | values_in_words(question) | {Fraction(1)}) - {value, 0}:
            results = {value + other, abs(value - other), value * other, value / other}
            if value and ((results | {other / value}) - {value, other}) & derived:
                yield value
    shares = {share for fraction in _fractions_in(question) for share in (fraction, 1 - fraction)}
    yield from (n.value for n in numerals if n.value / (100 if n.is_percentage else 1) in shares)
    kinds: dict[str, list[Fraction]] = defaultdict(list)
    for numeral in numerals:
        kinds[numeral.unit].append(numeral.value)
    for numeral in unused:
        yield from kinds[numeral.unit] if numeral.unit != "$" else ()
    for unit, alike in kinds.items():
        if len(alike) > 2 and _SHAPE.search(question):
            yield from alike
        wholes = {"%": {100}, "°": {90, 180, 360}, "degree": {90, 180, 360}}.get(unit, set())
        yield from _parts_of_a_whole(alike, {*alike, *map(Fraction, wholes)})
    counts = [n.value for n in numerals if n.unit not in {"$", "%"} and not n.is_label]
    yield from _parts_of_a_whole(
        counts, {n.value for n in unused} | {max(counts, default=Fraction(0)), Fraction(1)}
    )


def _parts_of_a_whole(parts: list[Fraction], wholes: set[Fraction]) -> Iterator[Fraction]:
    for size in range(2, 5 if len(parts) <= 12 else 3):
        for chosen in combinations(parts, size):
            if all(chosen) and (total := sum(chosen, Fraction(0))) in wholes:
                yield from (*chosen, total)
    if len(parts) > 1 and (total := sum(parts, Fraction(0))) in wholes:
        yield from (*parts, total)


def _counts_listed(question: str) -> set[int]:
    """How many things the question may be going through one by one."""
    lists = re.findall(r"(?:[^,.?:]{1,40}, )+[^,.?:]{0,40}\b(?:and|or)\b", question)
    counts = {found.count(",") + (1 if re.search(r", (?:and|or)$", found) else 2) for found in lists}
    reached = [count for count, word in enumerate(ORDINALS, 1) if re.search(rf"\b{word}\b", question, re.I)]
    reached += [int(digits) for digits in re.findall(r"\b(\d)(?:st|nd|rd|th)\b", question)]
    return counts | {count + more for count in reached for more in (0, 1)}


def _in_other_parts(source: Source) -> set[Fraction]:
    """The numbers that a later part needs. Raises `CannotVary` where one builds on this part."""
    comma = source.basis.marking.decimal_comma
    needed = set()
    for part in source.later_parts:
        numerals, literals = (
            numerals_in(part.text, decimal_comma=comma),
            literals_in(parse(normalise(part.program))),
        )
        if part.refers_back or _unexplained(part.text, numerals, literals):
            raise CannotVary("A later part builds on this one, so its numbers must stay as they are.")
        needed |= {numeral.value for numeral in numerals} | {literal.value for literal in literals}
    return needed
