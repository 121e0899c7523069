"""Find where a text holds a given number, in any of its forms."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from progressive.calculations.chains import Chain, find_chains
from progressive.calculations.expressions import (
    Expression,
    Number,
    Reading,
    Undecided,
    close,
    parse,
    value_of,
)
from progressive.calculations.languages import language_of, languages, spellings
from progressive.calculations.measures import PERCENT, Measure
from progressive.calculations.tokens import Token
from progressive.marking.rounding import magnitude, places_asked, round_to
from progressive.marking.settings import UNROUNDED_FIGURES, MarkingSettings, read_tolerance

_COUNTS_PLACES = re.compile(
    r"\b(?:step|line|hint|part|question|year|grade|paso|línea|étape|ligne|schritt|zeile) ?#?$", re.I
)
_COUNTS_DIGITS = re.compile(r" (?:decimal places?|significant fig|d\.?p\b|s\.?f\b)")
_UNSPACED = ("zh", "ja", "ko")
_SHORT_WORD = 4  # "once" is Spanish for 11, and "due" is Italian for 2


@dataclass(frozen=True)
class Target:
    """The number looked for. `measure` is its unit, where that is known."""

    value: Number
    measure: Measure | None
    settings: MarkingSettings
    is_time: bool = False


@dataclass(frozen=True)
class Mention:
    """`is_result` where a calculation comes to it. `is_weak` for "one", or working that would give it.

    `form` holds the numbers as written, so that 3/4 and 0.75 are told apart. Working has none.
    """

    start: int
    end: int
    is_result: bool = False
    is_weak: bool = False
    form: tuple[Fraction, ...] = ()


def find_mentions(text: str, target: Target) -> list[Mention]:
    comma = target.settings.decimal_comma
    language = language_of(text)
    # A reply in another language may follow that language's way with commas, whatever the notebook's.
    ways = {comma, language.code != "en"} if language else {comma}
    found = [
        mention
        for way in ways
        for chain in find_chains(text, decimal_comma=way)
        for mention in _in_chain(chain, target)
        if not _COUNTS_PLACES.search(text[max(mention.start - 12, 0) : mention.start])
        and not _COUNTS_DIGITS.match(text, mention.end)
    ]
    found += _digit_by_digit(text, target)
    return found + list(_in_other_languages(text, target, language.code if language else ""))


def _in_chain(chain: Chain, target: Target) -> Iterator[Mention]:
    for index, side in enumerate(chain.sides):
        whole = side.expression
        if whole and _is_number(whole):
            if _matches(whole, target):
                token = whole.lone
                is_weak = bool(token and token.spelt and token.value in (1, Fraction(1, 2)))
                yield Mention(side.start, side.end, _is_result(chain, index), is_weak, _form(whole))
            continue
        if whole and not whole.letters and _matches(whole, target):
            # 2√3 is how a surd is written, but 6 × 7 leaves the student something to do.
            is_form = _is_closed_form(whole, target)
            is_riddle = any(token.text in ("above", "below") for token in side.tokens)  # one less than 320
            yield Mention(
                side.start, side.end, is_weak=not (is_form or is_riddle), form=_form(whole) if is_form else ()
            )
        for part in _parts(whole, side.tokens):
            if _is_number(part) and _matches(part, target):
                yield Mention(part.numbers[0].start, part.numbers[-1].end, form=_form(part))


def _is_result(chain: Chain, index: int) -> bool:
    """As in 3 × 4 = 12 and x = 12, but not 2x = 12."""
    before = chain.sides[index - 1].expression if index else None
    if not before or before.lone or chain.signs[index - 1].text not in ("=", "≈", "is"):
        return False
    return not (before.letters and before.operators)


def _is_number(expression: Expression) -> bool:
    """3/4 is a number, while 48/2 is a sum to do."""
    if not expression.is_fraction:
        return bool(expression.lone)
    top, bottom = (number.value for number in expression.numbers)
    return top.denominator == bottom.denominator == 1 and bool(bottom) and bool(top % bottom)


def _is_closed_form(expression: Expression, target: Target) -> bool:
    if len(expression.numbers) > 3:
        return False
    is_standard = expression.operator == "*" and expression.parts[1].operator == "^"
    if is_standard and expression.parts[1].numbers[0].value == 10:
        return True
    return isinstance(target.value, float) and not expression.operators & {"^", "sin", "cos", "tan"}


def _form(expression: Expression) -> tuple[Fraction, ...]:
    token = expression.lone
    if token and token.places is None and token.value.denominator > 1 and token.value < 1:
        return Fraction(token.value.numerator), Fraction(token.value.denominator)
    return tuple(number.value for number in expression.numbers)


def _parts(whole: Expression | None, tokens: tuple[Token, ...]) -> list[Expression]:
    if whole:
        powers = {id(part.parts[1]) for part in whole.walk() if part.operator == "^"}
        return [part for part in whole.walk() if (part.lone or part.is_fraction) and id(part) not in powers]
    pieces = [parse(tokens[index : index + length]) for index in range(len(tokens)) for length in (1, 2, 3)]
    return [piece for piece in pieces if piece and (piece.lone or piece.is_fraction)]


def _matches(expression: Expression, target: Target) -> bool:
    token = expression.lone
    try:
        bare, full = value_of(expression, Reading(percent=False)), value_of(expression, Reading(units=True))
    except Undecided:
        return False
    if target.is_time or (token and token.as_ratio is not None):
        is_time = bool(token and token.as_ratio is not None)
        return is_time and target.is_time and not (bare - target.value) % (12 * 3600)
    places = token.places if token else None
    if _is_near(bare, places, target.value, target.settings):
        return True
    unit = target.measure
    measures = token.measures if token else ()
    if unit == PERCENT:
        is_share = not measures and bare != int(bare)
        return is_share and _is_near(bare * 100, places and places - 2, target.value, target.settings)
    if not measures:
        return False
    if not measures[0].family:
        shift = magnitude(measures[0].size)
        return _is_near(full, None if places is None else places - shift, target.value, target.settings)
    is_alike = unit and (unit.family, unit.power) == (measures[-1].family, measures[-1].power)
    return bool(unit and is_alike and close(full, target.value * unit.size))


def _is_near(value: Number, places: int | None, answer: Number, settings: MarkingSettings) -> bool:
    """Equal, or the answer rounded: as the question asks, or to two figures or more after the point."""
    if close(value, answer):
        return True
    exact, gap = Fraction(answer), abs(Fraction(value) - Fraction(answer))
    if (asked := places_asked(exact, settings)) is not None and round_to(Fraction(value), asked) == round_to(
        exact, asked
    ):
        return value == round_to(exact, asked) or (places or 0) > asked
    if tolerance := read_tolerance(settings.tolerance):
        return gap <= tolerance.amount * (abs(exact) if tolerance.relative else 1)
    if places is None or not value:
        return False
    figures = magnitude(Fraction(value)) + 1 + places
    if places > 0 and figures > UNROUNDED_FIGURES and gap * 10**UNROUNDED_FIGURES < abs(exact):
        return True  # It may have more digits than the key kept.
    if places > 0:
        is_cut = figures > 1 and gap < Fraction(10) ** -places and abs(Fraction(value)) < abs(exact)
        return figures > 1 and (is_cut or round_to(exact, places) == value)
    return figures > 1 and round_to(exact, places) == value


def _digit_by_digit(text: str, target: Target) -> Iterator[Mention]:
    if target.value < 100 or target.value != int(target.value):
        return
    digits = (f"(?:{digit}|{min(spellings(Fraction(digit), 'en'))})" for digit in str(int(target.value)))
    for match in re.finditer(r"\b" + r"(?:-|,? |,? and )".join(digits) + r"\b", text, re.IGNORECASE):
        yield Mention(*match.span(), form=(Fraction(target.value),))


def _in_other_languages(text: str, target: Target, code: str) -> Iterator[Mention]:
    if not isinstance(target.value, Fraction) or target.is_time:
        return
    number = abs(target.value)
    for language in languages()[1:]:
        if 0 <= (place := number.denominator - 2) < len(language.parts):
            tops = "|".join(map(re.escape, spellings(Fraction(number.numerator), language.code)))
            form = (Fraction(number.numerator), Fraction(number.denominator))
            for match in re.finditer(rf"(?i)\b(?:{tops}|{number.numerator}) ?{language.parts[place]}", text):
                yield Mention(*match.span(), form=form)
        for words in spellings(number, language.code):
            edge = "" if language.code in _UNSPACED else r"\b"
            pattern = edge + r"[\s-]?".join(map(re.escape, re.split(r"[\s-]", words))) + edge
            is_doubtful = len(words) <= _SHORT_WORD and words.isascii() and language.code != code
            for match in re.finditer(pattern, text, re.IGNORECASE):
                if words not in spellings(number, "en"):
                    yield Mention(*match.span(), is_weak=number == 1 or is_doubtful, form=(number,))
