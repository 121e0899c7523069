"""Read one number, in digits or in English words."""

import re
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from progressive.marking.syntax import Hints, Kind, Node, whole

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_PARTS = "third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
COUNTS = (
    {word: n for n, word in enumerate(_SMALL.split())}
    | {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
    | {"nought": 0, "fourty": 40}
)
LARGE_NUMBERS = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_DENOMINATORS = (
    {word: n for n, word in enumerate(_PARTS.split(), 3)}
    | {f"{word}th": n for word, n in LARGE_NUMBERS.items()}
    | {f"{word}th": n for word, n in COUNTS.items() if 12 < n < 20}
    | {f"{word[:-1]}ieth": n for word, n in COUNTS.items() if n >= 20}
    | {"half": 2, "halve": 2, "quarter": 4}
)
_MULTIPLES = LARGE_NUMBERS | {"dozen": 12, "lakh": 10**5, "crore": 10**7, "quadrillion": 10**15, "ten": 10}
SCALES = {
    word + plural: factor
    for word, factor in (
        {
            word: Fraction(n)
            for word, n in (
                _MULTIPLES | {"bn": 10**9, "mil": 10**6, "mill": 10**6, "thou": 1000, "grand": 1000}
            ).items()
        }
        | {word: Fraction(1, n) for word, n in _DENOMINATORS.items()}
    ).items()
    for plural in ("", "s")
}

_TAIL = (
    r"(?:{point}(?P<decimals>\d{{3}}(?: \d{{3}})*(?: \d{{1,3}})(?![\d/])|\d+|(?=[(\\])|(?![\d.,])(?<=\.)))?"
)
_SPACED = r"[1-9]\d{0,2}(?:[ '_]\d{3})+(?!\d)"
_POINT = re.compile(
    rf"(?P<whole>[1-9]\d{{0,2}}(?:,\d{{3}})+(?!,?\d)|[1-9]\d?(?:,\d\d)+,\d{{3}}(?!,?\d)|{_SPACED}|\d*)"
    + _TAIL.format(point="[.·]")
)
_UNGROUPED = re.compile(rf"(?P<whole>{_SPACED}|\d*)" + _TAIL.format(point="[.·]"))
_COMMA = re.compile(
    rf"(?P<whole>[1-9]\d{{0,2}}(?:\.\d{{3}})+(?!\.?\d)|{_SPACED}|\d*)" + _TAIL.format(point="[.,]")
)
_PERIOD = re.compile(
    r"\((\d+)\)|\\(?:overline|bar) ?\{?(\d+)\}?|((?:\d[\u0304\u0305])+|\d\u0307(?:\d*\u0307)?)"
    r"|(\\dot ?\{?\d\}?(?:\d*\\dot ?\{?\d\}?)?)"
)
_GOES_ON = re.compile(r" ?\.\.\.+| (?:recurring|repeating)\b|r\b(?! ?\d)")
_EXPONENT = re.compile(r"(?:e| ?E)([-+]?)(\d+)(?![\d.])")
_MIXED = re.compile(
    r"(\d+)(?:(?: | (?:wholes? )?and | & |_)(\d+) ?/ ?(\d+)(?![\d^!]|[.,]\d)"
    r"|(?: | and )?\\frac ?\{ ?(\d+) ?\} ?\{ ?(\d+) ?\}(?!\^))"
)
_WORD = re.compile(r"[ -]?([a-zA-Z]+)")


class Ambiguous(Exception):
    """Which digits of "0.36 recurring" recur is not known."""


def scan_digits(
    text: str, start: int, hints: Hints, *, commas_group: bool, may_mix: bool
) -> tuple[Node, int]:
    """The number whose first digit or point is at `start`, and where it ends."""
    if may_mix and (mixed := _MIXED.match(text, start)):
        parts = [_exact(digits).numerator for digits in mixed.groups() if digits]
        if parts[1] < parts[2] or (mixed[2] and len(mixed[2]) != 3):
            return Node(Kind.MIXED, tuple(whole(part) for part in parts)), mixed.end()
    pattern = _COMMA if hints.decimal_comma else _POINT if commas_group else _UNGROUPED
    # A raised dot is a decimal point in 0·3, and multiplies in 2·3·5 and 3·10^4.
    multiplies = text.count("·") > 1 or "^" in text or hints.decimal_comma
    match = pattern.match(text.replace("·", "×") if multiplies else text, start)
    assert match, "every part of the pattern is optional"
    digits, decimals = re.sub(r"\D", "", match["whole"]), (match["decimals"] or "").replace(" ", "")
    end = match.end()
    point = "{,}" if hints.decimal_comma else "."
    latex = re.sub(r"\D", r"\\,", match["whole"]) or "0"
    if match["decimals"] is not None:
        decimals, period, end = _period(text, decimals, end)
        if period:
            value = _exact(f"0{digits}.{decimals}") + _exact(period) / (10 ** len(period) - 1) / 10 ** len(
                decimals
            )
            return Node(Kind.NUMBER, (), rf"{latex}{point}{decimals}\overline{{{period}}}", value=value), end
    latex += point + decimals if decimals else ""
    number = Node(Kind.NUMBER, (), latex, value=_exact(f"0{digits}.{decimals}"), places=len(decimals))
    if exponent := _EXPONENT.match(text, end):
        index = replace(number, text=exponent[2], value=_exact(exponent[2]), places=0)
        if exponent[1] == "-":
            index = Node(Kind.SIGNED, (index,), "-")
        return Node(Kind.PRODUCT, (number, Node(Kind.POWER, (whole(10), index))), "×"), exponent.end()
    if number.is_whole and (part := _and_a_part(text, end)):
        return Node(Kind.MIXED, (number, *part[0])), part[1]
    return number, end


def _exact(decimal: str) -> Fraction:
    return Fraction(Decimal(decimal))  # int() refuses more than 4,300 digits


def _period(text: str, decimals: str, end: int) -> tuple[str, str, int]:
    """Split off the digits that recur, however that is marked."""
    if decimals and text[end : end + 1] in ("\u0304", "\u0305", "\u0307"):
        decimals, end = decimals[:-1], end - 1
    if marked := _PERIOD.match(text, end):
        return decimals, re.sub(r"\D", "", marked[0]), marked.end()
    if decimals and (goes_on := _GOES_ON.match(text, end)):
        is_dots = "." in goes_on[0]
        repeat = re.fullmatch(r"(\d*?)(\d+?)\2+", decimals[:100])
        # 0.166... recurs, but 3.14159... and 2.2360677... have only been cut short.
        if repeat and len(repeat[1]) <= len(decimals) - len(repeat[1]) and len(decimals) <= 100:
            return repeat[1], repeat[2], goes_on.end()
        if is_dots:
            return decimals, "", goes_on.end()
        if len(decimals) > 1:
            raise Ambiguous
        return "", decimals, goes_on.end()
    return decimals, "", end


def scan_words(text: str, start: int) -> tuple[Node, int] | None:
    """The number spelt out at `start`, such as "two hundred and six" or "one and a half"."""
    if part := _part(text, start):
        return Node(Kind.QUOTIENT, part[0], "/"), part[1]
    if not (count := _count(text, start)):
        return None
    number, end = count
    if part := _and_a_part(text, end):
        return Node(Kind.MIXED, (whole(number), *part[0])), part[1]
    if text[end : end + 7].lower() == " point ":
        decimals, index = "", end + 6
        while (word := _WORD.match(text, index)) and COUNTS.get(word[1].lower(), 10) < 10:
            decimals, index = decimals + str(COUNTS[word[1].lower()]), word.end()
        if decimals:
            written = f"{number}.{decimals}"
            return Node(Kind.NUMBER, (), written, value=Fraction(written), places=len(decimals)), index
    return whole(number), end


def _count(text: str, index: int) -> tuple[int, int] | None:
    total, group, end, last_scale = 0, 0, None, 10**15
    while word := _WORD.match(text, index):
        name, index = word[1].lower(), word.end()
        small, large = COUNTS.get(name), LARGE_NUMBERS.get(name)
        if name == "a" and end is None and not group:
            group = 1
            continue
        if name == "and" and end == word.start() and not group % 100 and not _part(text, index):
            continue
        if small is not None and (not group % 100 or (small < 10 and group % 100 >= 20 and not group % 10)):
            if end is not None and not (small and total + group):
                break
            group += small
        elif large == 100 and 0 < group < 100:
            group *= 100
        elif large and large > 100 and group and large < last_scale:
            total, group, last_scale = total + group * large, 0, large
        else:
            break
        end = index
    return None if end is None else (total + group, end)


def _part(text: str, start: int) -> tuple[tuple[Node, Node], int] | None:
    """A fraction in words: "half", "a third", "three quarters"."""
    if not (first := _WORD.match(text, start)):
        return None
    name = first[1].lower()
    if name in ("half", "quarter"):
        return (whole(1), whole(_DENOMINATORS[name])), first.end()
    count = 1 if name in ("a", "an") else COUNTS.get(name)
    second = _WORD.match(text, first.end())
    if count is None or not second or (count >= 20 and not second[1].endswith("s")):
        return None
    denominator = _DENOMINATORS.get(second[1].lower().removesuffix("s"))
    return ((whole(count), whole(denominator)), second.end()) if denominator else None


def _and_a_part(text: str, end: int) -> tuple[tuple[Node, Node], int] | None:
    return _part(text, end + 4) if text[end : end + 5].lower() == " and " else None
