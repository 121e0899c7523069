"""The numbers in a sentence, in digits and in words, with their places and the way that they are written."""

import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from progressive.marking.numerals import COUNTS, LARGE_NUMBERS
from progressive.marking.words import ORDINALS
from progressive.program.execution import Value
from progressive.solutions.script import REFERENCE

_MOST_DIGITS = 400
_SPACES = r"\\,|['’\u00a0\u2009\u202f]| (?=000)"
_WITH_POINT = re.compile(
    rf"(?<!\d)(?P<whole>\d{{1,3}}(?P<gap>,|\{{,\}}|{_SPACES})\d{{3}}(?:(?P=gap)\d{{3}})*(?!\d)|\d+"
    r"|(?<![\w.])(?=\.\d))(?:(?P<mark>\.)(?P<places>\d+))?",
    re.ASCII,
)
_WITH_COMMA = re.compile(
    rf"(?<!\d)(?P<whole>[1-9]\d{{0,2}}(?P<gap>\.|{_SPACES})\d{{3}}(?:(?P=gap)\d{{3}})*(?!\d)|\d+)"
    r"(?:(?P<mark>,|\{,\}|\.)(?P<places>\d+))?",
    re.ASCII,
)
_TENS = "|".join(word for word, count in COUNTS.items() if count >= 20)
_UNITS = "|".join(word for word, count in COUNTS.items() if 0 < count < 10)
_COUNT = re.compile(
    rf"\b(?:(?P<tens>{_TENS})[ -](?P<units>{_UNITS})|(?P<count>{'|'.join(COUNTS)}))"
    r"(?: (?P<scale>hundred|thousand|million|billion))?\b",
    re.IGNORECASE,
)
_IMPLIED = {
    r"half|halves|halved?|twice|doubl\w+|pairs?|couples?|both|twins?|squared|²": 2,
    r"thirds?|thrice|tripl\w+|cubed|³": 3,
    r"quarters?|quadrupl\w+": 4,
    "dozens?": 12,
    **{f"{word}s?": count for count, word in enumerate(ORDINALS, 1) if count > 3},
    **LARGE_NUMBERS,
}
_LABEL = re.compile(
    r"(?:\b(?:step|day|week|month|year|part|question|figure|table|grade|level|round|stage|box|bag|team|class"
    r"|room|page|option|plan|lap|game|test|term|chapter|store|shop|person|player|car|tank|no\.)|#) ?$",
    re.IGNORECASE,
)
_NOT_A_UNIT = re.compile(r"\W*$|[^\w%]{2}| (?:and|or|is|was|has|had|to|in|on|of|s?he|they|it|the)\b")
_PLAIN = re.compile(r"(?:\w+ = )?(-?\d+(?:\.\d+|/[1-9]\d*)?)")


@dataclass(frozen=True)
class Numeral:
    """Has no sign. `before` and `after` are the text beside it."""

    start: int
    text: str
    value: Fraction
    before: str
    after: str
    places: int = 0
    gap: str = ""
    mark: str = ""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_label(self) -> bool:
        """As in "day 3" and "the 2nd", which name a thing and measure nothing."""
        if re.match(r"(?:st|nd|rd|th)\b", self.after):
            return True
        return not self.places and bool(_LABEL.search(self.before) and _NOT_A_UNIT.match(self.after))

    @property
    def is_negative(self) -> bool:
        return bool(re.search(r"(?:^|[\s(=])[-−]\\?[$£€]?$", self.before))

    @property
    def is_rounding(self) -> bool:
        says_how = re.match(r" ?(?:decimal place|significant figure|d\.?p\b|s\.?f\b)", self.after)
        return bool(says_how) or self.before.endswith("nearest ")

    @property
    def is_percentage(self) -> bool:
        return bool(re.match(r" ?(?:\\?%|per ?cent)", self.after))

    @property
    def is_money(self) -> bool:
        return bool(re.search(r"[$£€₹¥] ?$", self.before) or re.match(r" ?(?:€|dollar|euro)", self.after))

    @property
    def unit(self) -> str:
        """What it counts, as far as the next word tells."""
        if self.is_percentage or self.is_money:
            return "%" if self.is_percentage else "$"
        word = re.match(r"[ -]?(?:(?:more|less|fewer|extra) )?(°|[^\W\d_]+)", self.after)
        return word[1].lower().removesuffix("s") if word else ""

    def rewritten(self, value: Fraction, *, decimal_comma: bool = False) -> str:
        """Another terminating value, written in the same style."""
        places = max(self.places, places_of(value) or 0)
        whole, _, decimals = decimal_text(value, max(places, 2 * bool(places and self.is_money))).partition(
            "."
        )
        if self.gap:
            whole = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", lambda _: self.gap, whole)
        return f"{whole}{self.mark or (',' if decimal_comma else '.')}{decimals}" if decimals else whole


def numerals_in(text: str, *, decimal_comma: bool = False) -> list[Numeral]:
    """Those in digits, but not the step numbers of references."""
    masked = REFERENCE.sub(lambda reference: "_" * len(reference[0]), text)
    found = []
    for match in (_WITH_COMMA if decimal_comma else _WITH_POINT).finditer(masked):
        if len(match[0]) <= _MOST_DIGITS:
            whole, places = re.sub(r"\D", "", match["whole"]) or "0", match["places"] or ""
            value = Fraction(int(whole + places), 10 ** len(places))
            before, after = _beside(match)
            gap, mark = match["gap"] or "", match["mark"] or ""
            found.append(Numeral(match.start(), match[0], value, before, after, len(places), gap, mark))
    return found


def counts_in(text: str) -> list[Numeral]:
    """Those in words, such as "twenty-five"."""
    found = []
    for match in _COUNT.finditer(text):
        count = sum(COUNTS.get((match[part] or "").lower(), 0) for part in ("tens", "units", "count"))
        value = Fraction(count * LARGE_NUMBERS.get((match["scale"] or "").lower(), 1))
        found.append(Numeral(match.start(), match[0], value, *_beside(match)))
    return found


def values_in_words(text: str) -> set[Fraction]:
    """The numbers that a text spells out or implies, as "twice" implies 2."""
    values = {numeral.value for numeral in counts_in(text)}
    for words, count in _IMPLIED.items():
        if re.search(rf"(?<![a-z])(?:{words})(?![a-z])|(?=[²³])(?:{words})", text, re.IGNORECASE):
            values.add(Fraction(count))
    return values


def values_in(text: str, *, decimal_comma: bool = False) -> set[Fraction]:
    return {numeral.value for numeral in numerals_in(text, decimal_comma=decimal_comma)} | values_in_words(
        text
    )


def number_of(value: Value | None) -> Fraction | None:
    """A value that is one rational number, or the one solution of an equation."""
    match = value and len(value.text) <= _MOST_DIGITS and _PLAIN.fullmatch(value.text)
    return Fraction(match[1]) if match else None


def places_of(value: Fraction) -> int | None:
    """How many decimal places it has, or None if they never end."""
    denominator, twos, fives = value.denominator, 0, 0
    while denominator % 2 == 0:
        denominator, twos = denominator // 2, twos + 1
    while denominator % 5 == 0:
        denominator, fives = denominator // 5, fives + 1
    return max(twos, fives) if denominator == 1 else None


def decimal_text(value: Fraction, places: int | None = None) -> str:
    places = places_of(value) or 0 if places is None else places
    sign, digits, _ = Decimal(round(value * 10**places)).as_tuple()
    return f"{Decimal((sign, digits, -places)):f}"


def replaced(text: str, replacements: dict[Numeral, str]) -> str:
    for numeral in sorted(replacements, key=lambda numeral: -numeral.start):
        text = text[: numeral.start] + replacements[numeral] + text[numeral.end :]
    return text


def _beside(match: re.Match[str]) -> tuple[str, str]:
    return match.string[max(0, match.start() - 40) : match.start()], match.string[match.end() :][:40]
