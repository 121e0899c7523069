"""Roundabout ways to say a value, such as "four pounds fifty", put into digits and signs."""

import re
from collections.abc import Iterator, Sequence

from progressive.calculations.tokens import tokenise

_PLACES = {"thousand": 1000, "hundred": 100, "ten": 10, "one": 1, "unit": 1}
_PLACE = rf"\b(\d) ({'|'.join(_PLACES)})s?\b"
_MINUTES = {"quarter": "15", "half": "30"}
_WHOLE = r"(?<![\d.,])(\d{1,15})"
_FORMS = (
    (rf"{_WHOLE} (?:pound|dollar|euro)s?,? (?:and )?(\d\d)\b", r"£\1.\2"),
    (r"(?<![\d.])(\d+(?:\.\d+)?) ?(?:°[CF]?|degrees?(?: [a-z]+)?)? below (?:0\b|zero|freezing)", r"-\1"),
    (r"(?<![\d.])([012]?\d)(?:\.| ?h ?| uhr )([0-5]\d)\b", r"\1:\2"),
    (r"(?:numerator|top)\D{1,15}(\d+)\D{1,30}(?:denominator|bottom)\D{1,15}(\d+)", r"\1/\2"),
    (r"(?:denominator|bottom)\D{1,15}(\d+)\D{1,30}(?:numerator|top)\D{1,15}(\d+)", r"\2/\1"),
    (r"fifty.fifty|\b50-50\b|\beven chance", "1/2"),
)
_SIGNS = {" squared": "^2", " cubed": "^3", " plus ": " + ", " minus ": " - ", " equals ": " = "}
_OFF_BY = re.compile(
    rf"{_WHOLE}(?: [a-z]+)? (?:too (?:many|much|high|big|large|few|little|low|small)\b"
    r"|(?:off|short|away)[.!,])"
)


def in_signs(text: str) -> str:
    """With whole numbers in digits, and "x squared plus two" as x^2 + 2."""
    for token in reversed(tokenise(text)):
        if token.spelt and token.value.denominator == 1:
            text = f"{text[: token.start]}{token.value}{text[token.end :]}"
    for words, sign in _SIGNS.items():
        text = text.replace(words, sign)
    return text


def values_meant(text: str, written: Sequence[str]) -> Iterator[str]:
    """Each value that the text may mean without writing it. `written` is what the student has typed."""
    for each in {text.lower(), in_signs(text).lower()}:
        for pattern, plain in _FORMS:
            yield from (match.expand(plain) for match in re.finditer(pattern, each, re.IGNORECASE))
        for match in re.finditer(r"\b(\d\d?|quarter|half)(?: minutes)? (past|to) (\d\d?)\b", each):
            minutes = int(_MINUTES.get(match[1], match[1])) * (1 if match[2] == "past" else -1)
            yield f"{(int(match[3]) + minutes // 60) % 24}:{minutes % 60:02}"
        if len(places := re.findall(_PLACE, each)) > 1:
            yield str(sum(int(digit) * _PLACES[name] for digit, name in places))
        for gap in _OFF_BY.findall(each)[:1]:  # "329 is 10 too many"
            for number in re.findall(_WHOLE, " ".join([*written[-3:], each]))[-20:]:
                yield from (str(int(number) + int(gap)), str(int(number) - int(gap)))
