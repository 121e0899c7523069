"""Rewrites for where the engine's result differs from a spreadsheet's.

Each takes a node and the engine's code for its children. The code may call `HELPERS`, which run in Python.
"""

import math
import re
import statistics
from collections.abc import Callable
from typing import Any

from progressive.spreadsheets import number_formats
from progressive.spreadsheets.functions import ROUNDING, takes_condition
from progressive.spreadsheets.syntax import COMPARISONS, Form, Node
from progressive.spreadsheets.table import meaning
from progressive.spreadsheets.values import DIGITS, number_text, snapped

_SEE_15_DIGITS = (*COMPARISONS, "&", *ROUNDING, "CONCAT", "CONCATENATE", "TEXTJOIN", "LEN", "LEFT", "RIGHT")
_ADD_NOISE = (*"+-*/^%", "SUM", "SUMIF", "SUMIFS", "SUMPRODUCT", "AVERAGE", "PRODUCT", "SQRT")
_TO_A_MULTIPLE = ("FLOOR", "CEILING", "FLOOR.MATH", "CEILING.MATH", "MROUND")
_MATCH_MODE_AT = {"XLOOKUP": 4, "XMATCH": 2}
# The code for a difference repeats its second operand, so it doubles at each level.
_DEEPEST_DIFFERENCE = 8
_CONDITION = re.compile(r"([<>=]*)\s*(.*)", re.DOTALL)
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")


def operand(child: Node, code: str, of: Node) -> str:
    """The engine keeps the noise beyond 15 digits, so that 0.1+0.2 would not be 0.3."""
    return f"OWN.SNAP({code})" if of.name in _SEE_15_DIGITS and child.name in _ADD_NOISE else code


def operation(node: Node, codes: list[str], code: str) -> str:
    """20-19.85 is 0.149999999999999, even to 15 digits."""
    is_difference = node.name == "-" and len(codes) == 2 and node.depth <= _DEEPEST_DIFFERENCE
    return f"OWN.DIFFERENCE({code},{codes[1]})" if is_difference else code


def is_beyond_repair(node: Node) -> bool:
    """TEXT ignores a format for standard form or for fractions, and only the usual ones are made up for."""
    formats = [child.text for child in node.children[1:] if child.form is Form.TEXT]
    return node.name == "TEXT" and any(map(number_formats.is_unknown, formats))


def call(node: Node, codes: list[str]) -> str:
    name = node.name
    codes = [f"OWN.CONDITION({code})" if takes_condition(name, at) else code for at, code in enumerate(codes)]
    if name in ("UPPER", "LOWER", "PROPER"):
        return f'OWN.CASE({_plain(name, codes)},"{name}")'
    if name in ("GCD", "LCM") and codes:
        return _plain(f"OWN.{name}", codes)
    if name in ("MODE", "MODE.SNGL", "MODE.MULT") and codes:
        return _plain("OWN.MODES" if name == "MODE.MULT" else "OWN.MODE", codes)
    if name == "TEXT" and len(codes) == 2:
        return _plain("OWN.TEXT", [_plain(name, codes), *codes])
    if name in _TO_A_MULTIPLE and codes[1:] and codes[1]:
        size = f"ABS({codes[1]})" if name.endswith(".MATH") else codes[1]
        whole = _plain(name, [f"OWN.SNAP({codes[0]}/{size})", "1", *codes[2:]])
        return f"OWN.SNAP({whole}*{size})"
    if name in ("IPMT", "PPMT") and len(codes) == 6 and codes[5]:
        return _part_of_payment(name, codes)
    return _lookup(node, codes)


def _plain(name: str, codes: list[str]) -> str:
    return f"{name}({','.join(codes)})"


def _part_of_payment(name: str, codes: list[str]) -> str:
    """The engine's interest is that of payments at the end of each period, whenever they are made."""
    rate, period, *loan, in_advance = codes
    interest = f"({_plain('IPMT', codes[:5])}*IF({in_advance}=0,1,({period}>1)/(1+{rate})))"
    return interest if name == "IPMT" else f"({_plain('PMT', [rate, *loan, in_advance])}-{interest})"


def _lookup(node: Node, codes: list[str]) -> str:
    """The engine finds the nearest value only in a rising list with no errors in it."""
    if node.name == "LOOKUP" and len(codes) == 3 and node.children[1].form is Form.OPERATION:
        return f"INDEX({codes[2]},OWN.LAST({codes[0]},{codes[1]}))"
    at = _MATCH_MODE_AT.get(node.name, len(codes))
    if at < len(codes) and codes[at] in ("1", "-1"):
        codes = [f"OWN.NEAREST({codes[0]},{codes[1]},{codes[at]})", *codes[1:at], "0", *codes[at + 1 :]]
    return _plain(node.name, codes)


def _each(change: Callable[..., Any]) -> Callable[..., Any]:
    def changed(value: Any, *details: Any) -> Any:
        return (
            [changed(one, *details) for one in value] if isinstance(value, list) else change(value, *details)
        )

    return changed


def _flat(values: Any) -> list[Any]:
    return [one for each in values for one in _flat(each)] if isinstance(values, list | tuple) else [values]


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _error(kind: str) -> dict[str, str]:
    return {"type": "Error", "kind": kind}


def _snap(value: Any) -> Any:
    return snapped(value) if isinstance(value, float) else value


def _difference(value: Any, taken: Any) -> Any:
    """Shortened where all that is lost lies beyond the operands' own 15 digits."""
    size = max((abs(one) for one in _flat(taken) if _is_number(one)), default=0)
    if not (isinstance(value, float) and 0 < size < 10**DIGITS):
        return value
    places = DIGITS - 1 - math.floor(math.log10(size))
    short = round(value, places - 3)
    return short if short and short == round(value, places) else value


def _condition(value: Any) -> Any:
    """The engine reads no percentage, money, thousands separator or date in a condition."""
    found = _CONDITION.fullmatch(value) if isinstance(value, str) else None
    if not found or not re.search(r"[^\d.]", found[2]):
        return value
    number = meaning(_THOUSANDS.sub("", found[2].strip()))[1]
    return found[1] + number_text(number) if isinstance(number, float) else value


def _case(value: Any, name: str) -> Any:
    """The engine changes only A to Z. A spreadsheet leaves ß as one letter."""
    if not isinstance(value, str):
        return value
    if name == "UPPER":
        return "".join(letter.upper() if len(letter.upper()) == 1 else letter for letter in value)
    return value.lower() if name == "LOWER" else value.title()


def _of_whole_numbers(combine: Callable[..., int]) -> Callable[..., Any]:
    def combined(*arguments: Any) -> Any:
        values = [one for one in _flat(arguments) if one is not None]
        if wrong := [one for one in values if not _is_number(one)]:
            return wrong[0] if isinstance(wrong[0], dict) else _error("Value")
        result = combine(*map(int, values))
        return float(result) if min(values, default=0) >= 0 and result < 2**53 else _error("Num")

    return combined


def _modes(*arguments: Any) -> Any:
    """In the order in which they first appear, as in Excel. The engine's are in order of size."""
    values = _flat(arguments)
    numbers = [snapped(float(one)) for one in values if _is_number(one)]
    errors = [one for one in values if isinstance(one, dict)]
    if errors or len(set(numbers)) == len(numbers):
        return errors[0] if errors else _error("Na")
    return [[mode] for mode in statistics.multimode(numbers)]


def _text(written: Any, value: Any, code: Any) -> Any:
    value, code = _flat(value)[0], _flat(code)[0]
    if not (_is_number(value) and isinstance(code, str)):
        return written
    return _error("Value") if number_formats.is_unknown(code) else number_formats.text(value, code) or written


def _like(sought: Any, values: Any) -> list[tuple[Any, int]]:
    """The values that can be put in order with it, each with its position. It comes first, at 0."""
    listed = enumerate([*_flat(sought)[:1], *_flat(values)])
    if isinstance(_flat(sought)[0], str):
        return [(one.casefold(), at) for at, one in listed if isinstance(one, str)]
    return [(one, at) for at, one in listed if _is_number(one)] if _is_number(_flat(sought)[0]) else []


def _nearest(sought: Any, values: Any, direction: float) -> Any:
    like = [value for value, _at in _like(sought, values)]
    if direction < 0:
        return max((one for one in like[1:] if one <= like[0]), default=sought)
    return min((one for one in like[1:] if one >= like[0]), default=sought)


def _last(sought: Any, values: Any) -> Any:
    like = _like(sought, values)
    return max((at for one, at in like[1:] if one <= like[0][0]), default=_error("Na"))


HELPERS: dict[str, Callable[..., Any]] = {
    "OWN.SNAP": _each(_snap),
    "OWN.DIFFERENCE": _difference,
    "OWN.CONDITION": _each(_condition),
    "OWN.CASE": _each(_case),
    "OWN.GCD": _of_whole_numbers(math.gcd),
    "OWN.LCM": _of_whole_numbers(math.lcm),
    "OWN.MODE": lambda *arguments: _flat(_modes(*arguments))[0],
    "OWN.MODES": _modes,
    "OWN.TEXT": _text,
    "OWN.NEAREST": _nearest,
    "OWN.LAST": _last,
}
