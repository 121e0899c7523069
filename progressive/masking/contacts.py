"""Finds e-mail addresses and phone numbers.

No list of dialling plans helps here: the school's country is unknown, and nearly any run of digits is
someone's number in one of them. So a phone number is told by what maths never has, such as a leading zero,
or by the words before it.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from progressive.masking.vocabulary import any_of, folded

Span = tuple[int, int]

_ADDRESS = re.compile(r"(?<![\w.+-])(?![\d.]+@[\d.]+\.)[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}\b")
_DIGITS = re.compile(
    r"(?<![\d+])(?:\(?\+ ?|\()?\d+(?:(?:[ \xa0]?[-–(][ \xa0]?|\)[ \xa0-]?|[ \xa0./])\(?\d+)*"
)
# As in "year 8 07700 900123".
_AMONG_OTHERS = re.compile(r"(?<![^ ])0[1-9]\d\d(?: ?\d){6,7}(?![^ ])")
_FEWEST, _MOST = 7, 15
_REACH = 80
_CALL = re.compile(
    r"(?:\b(?:my )?(?:call|text|txt|ring|phone|telephone|tel|mobile|mob|cell|whatsapp|sms|dial|landline|hmu"
    r"|telefono|telefon|handy|movil|celular|(?:message|msg|reach|contact|add|hit) (?:me|us|her|him)(?: up)?)"
    r"\b|电话|電話|手机|手機)"
    r"(?:\W|\b(?:me|us|her|him|my|mums?|moms?|dads?|s|on|at|is|its|number|num|no|back|maybe|pls|please|later|now|es|ist)\b|[号码號碼是])*\Z"
)
_CALL_AFTER = re.compile(r"\W*(?:is|thats) my (?:\w+ )?(?:phone|mobile|cell|whatsapp)\b")
_SOMEONES_NUMBER = re.compile(
    r"\b(?:my|his|her|our|\w+'s|mums|moms|dads) (?:new )?(?:number|num|no)\b(?:'s| is)?\W*\Z"
)
_MATHS_BEFORE = re.compile(
    r"(?:[=*/^×÷<>£$€¥₹]|[\d)] ?[-+−x]|\b(?:what is|what'?s|work out)) ?\(*\Z|(?:\d[.,:]|\w\()\Z"
)
_MATHS_AFTER = re.compile(r" ?(?:[=*^×÷%°]|[-+−/x] ?\d|(?:[kc]?m|k?g|pounds|dollars|euros|yen)\b)|[,:]\d")
_AMOUNT = re.compile(r"[1-9]\d*(?:[ \xa0.]\d{3})*")
_PERSONAL = re.compile(r"\b(?:me|us|my|her|him|number|num|no|tel|whatsapp)\b|[电電手]")
_ABOUT_NUMBERS = re.compile(any_of("numbers"))
_NORTH_AMERICAN = re.compile(r"(?:1[-. ])?(?:\([2-9]\d\d\) ?|[2-9]\d\d[-. ])\d{3}[-. ]\d{4}")
_ASIAN_MOBILE = re.compile(r"1[3-9]\d[- ]\d{4}[- ]\d{4}|[6-9]\d{4} \d{5}")


def addresses(text: str) -> Iterator[Span]:
    return (match.span() for match in _ADDRESS.finditer(text))


def phone_numbers(text: str) -> Iterator[Span]:
    for match in _DIGITS.finditer(text):
        start, end = match.span()
        if match[0].startswith("(") and ")" not in match[0]:
            start += 1
        if _is_phone_number(text, start, end):
            yield start, end
        else:
            among = (each.span() for each in _AMONG_OTHERS.finditer(text, start, end))
            yield from (span for span in among if _is_phone_number(text, *span))


def _is_phone_number(text: str, start: int, end: int) -> bool:
    typed = text[start:end]
    before, after = folded(text[max(0, start - _REACH) : start]), folded(text[end : end + _REACH])
    groups = re.findall(r"\d+", typed)
    digits = "".join(groups)
    if not _FEWEST <= len(digits.removeprefix("00")) <= _MOST or _MATHS_AFTER.match(after):
        return False
    if re.fullmatch(r"\d+\.\d+", typed) or _MATHS_BEFORE.search(before):
        return False
    if call := _CALL.search(before) or _CALL_AFTER.match(after):
        # "The phone is 1 299 000" gives its price.
        is_amount = len(digits) < 10 and _AMOUNT.fullmatch(typed) and not _PERSONAL.search(call[0])
        return not (is_amount or _is_round(groups))
    if "+" in typed:
        is_added = re.search(r"(?:\b[b-z]|[\d)]) ?\Z", before) or re.search(r"\d (?:[-–(] )|\d[-–] ", typed)
        return len(digits) > 9 and not (is_added or _is_round(groups) or _is_series(groups))
    is_about_numbers = bool(_ABOUT_NUMBERS.search(f"{before} {after}"))
    if _SOMEONES_NUMBER.search(before) and not (is_about_numbers or _is_round(groups)):
        return len(digits) > _FEWEST or len(groups) == 2
    if re.match(r"\(?0\d", typed):
        return _is_dialled(groups, is_about_numbers)
    if _NORTH_AMERICAN.fullmatch(typed) or _ASIAN_MOBILE.fullmatch(typed):
        is_padded = groups[-1].startswith("0") or "(" in typed or "." in typed
        return is_padded or not (is_about_numbers or all(int(group) % 10 == 0 for group in groups))
    return bool(re.fullmatch(r"[2-9]\d\d-0\d{3}", typed))


def _is_dialled(groups: list[str], is_about_numbers: bool) -> bool:
    """Times, dates, bearings and binary numerals have leading zeros too."""
    digits = "".join(groups)
    if len(digits) < 9 or set(digits) <= {"0", "1"} or _is_series(groups):
        return False
    lengths = {len(group) for group in groups}
    if len(lengths) > 1:
        return max(lengths) > 2
    are_times = lengths == {4} and all(int(group[:2]) < 24 and int(group[2:]) < 60 for group in groups)
    are_bearings = lengths == {3} and all(int(group) < 360 for group in groups)
    is_mobile = len(groups) == 1 and len(digits) == 11
    return not (are_times or are_bearings or (is_about_numbers and not is_mobile))


def _is_round(groups: list[str]) -> bool:
    return "".join(groups).endswith("00000")


def _is_series(groups: list[str]) -> bool:
    steps = {int(second) - int(first) for first, second in pairwise(groups)}
    return len(groups) > 2 and (len(steps) == 1 or all(len(group) == 1 for group in groups))
