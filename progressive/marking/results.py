"""Round the numbers in a program's result. This runs in a worker."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from progressive.limits import PROGRAM_OUTPUT_BYTES
from progressive.marking.answers import Amount, as_fraction
from progressive.marking.meaning import interpret
from progressive.marking.parser import parse
from progressive.marking.rounding import places_asked, round_to, write_decimal
from progressive.marking.settings import MarkingSettings
from progressive.marking.syntax import NO_UNIT, Hints, Kind
from progressive.marking.typeset import typeset
from progressive.marking.verdicts import Unreadable
from progressive.program.execution import Value

_SEPARATOR = re.compile(r"(\s*(?:[\[\]{}]|, |[<>!]?=|[<>]| or | and )\s*)")


def round_value(value: Value, settings: MarkingSettings) -> Value:
    text, exact = "", value.exact
    for piece in _pieces(value.text):
        rounded, unchanged = _round_piece(piece, settings, is_exact=value.exact)
        text, exact = text + rounded, exact and unchanged
    if text == value.text:
        return value
    latex = ""
    with suppress(Unreadable):
        latex = typeset(parse(text, longest=PROGRAM_OUTPUT_BYTES))
    return replace(value, text=text, exact=exact, latex=latex, decimal="")


def _pieces(text: str) -> Iterator[str]:
    """The values of a list, a point or a solution, and what stands between them."""
    for piece in _SEPARATOR.split(text):
        unclosed = piece.count("(") - piece.count(")")
        if unclosed == 1 and piece.startswith("("):
            yield from ("(", piece[1:])
        elif unclosed == -1 and piece.endswith(")"):
            yield from (piece[:-1], ")")
        else:
            yield piece


def _round_piece(piece: str, settings: MarkingSettings, *, is_exact: bool) -> tuple[str, bool]:
    """The piece rounded, and whether its value is as it was."""
    if not re.search(r"\d|\b(?:pi|e)\b", piece):
        return piece, True
    try:
        amount = interpret(parse(piece, Hints(), PROGRAM_OUTPUT_BYTES))
    except Unreadable:
        return piece, True
    if not isinstance(amount, Amount) or not amount.value.is_number or amount.node.kind is Kind.COMPOUND:
        return piece, True
    real, imaginary = (as_fraction(part) for part in amount.value.as_real_imag())
    if real is None or imaginary is None or (places := places_asked(real, settings)) is None:
        return piece, True
    if not is_exact and amount.places is not None and max(amount.places, 1) < places and len(piece) > 12:
        return piece, True  # zeros would claim digits that an approximation does not have
    text = write_decimal(real, places)
    if imaginary:
        size = write_decimal(abs(imaginary), places_asked(imaginary, settings) or 0)
        return f"{text} {'+' if imaginary > 0 else '-'} {size}*i", False
    unchanged = round_to(real, places) == real
    if amount.unit != NO_UNIT:
        text = f"{amount.unit.sign}{text} {amount.unit.text}".strip()
    return text, unchanged
