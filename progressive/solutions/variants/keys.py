"""A variant's key, written as the teacher wrote the original's."""

import re
from dataclasses import replace

from progressive.marking import Verdict, mark, mark_result
from progressive.solutions.drafting.units import number_key
from progressive.solutions.filling import key_of, marking_of
from progressive.solutions.numerals import decimal_text, number_of, places_of
from progressive.solutions.script import Basis
from progressive.solutions.variants.records import CannotVary


def check_key(basis: Basis) -> None:
    """Raises `CannotVary` unless the way from the program's result to the key is plain."""
    assert basis.execution is not None
    assert basis.execution.answer is not None
    marking, result = marking_of(basis), basis.execution.answer
    if marking.other_answers:
        raise CannotVary("The question accepts other answers, which would not change with its numbers.")
    if not (result.exact or marking.rounds or marking.tolerance):
        raise CannotVary("The answer is not exact. Edit the question to set how it is rounded.")
    if not basis.key.strip():
        return
    verdict = mark_result(basis.key, result, marking, question=basis.question).verdict
    is_in_own_unit = _scale(basis) is not None or number_key(basis) is None
    plain = mark(key_of(replace(basis, key="")), basis.key, replace(marking, required_form=None)).verdict
    if (
        verdict is not Verdict.CORRECT
        or not is_in_own_unit
        or (not _scale(basis) and plain is not Verdict.CORRECT)
    ):
        raise CannotVary(
            f"The key, {basis.key}, is not simply the program's answer, so a new key cannot be written."
        )


def new_key(original: Basis, variant: Basis) -> str:
    """Empty where no key can be written that accepts both the result and itself."""
    assert variant.execution is not None
    assert variant.execution.answer is not None
    key = key_of(replace(variant, key=""))
    key = re.sub(r"(?<=[\d)])\*(?=[a-zπ(])", "", re.sub(r"\bpi\b", "π", key))
    old, answer, scale = number_key(original), number_of(variant.answer), _scale(original)
    if old and answer is not None and scale:
        number, scaled = key.rpartition("= ")[2], answer * scale
        if "/" in old.text or places_of(scaled) is None:
            whole, part = divmod(scaled, 1)
            number = f"{whole} {part}" if " " in old.text and whole > 0 and part else str(scaled)
        elif scale != 1 or (old.unit.is_money and places_of(scaled) == 1):
            number = decimal_text(scaled, 2 if old.unit.is_money else None)
            number = number.replace(".", ",") if variant.marking.decimal_comma else number
        key = old.unit.around(number)
    marks = (
        mark_result(key, variant.execution.answer, variant.marking, question=variant.question),
        mark(key, key, variant.marking, question=variant.question),
    )
    return key if all(found.verdict is Verdict.CORRECT for found in marks) else ""


def _scale(basis: Basis) -> int | None:
    """What the answer is multiplied by to give the key's number: 100 for a share given as a percentage."""
    key, answer = number_key(basis), number_of(basis.answer)
    if key is None or answer is None:
        return None
    scales = (1, 100) if "%" in key.unit.after else (1,)
    return next((scale for scale in scales if abs(key.value - answer * scale) <= abs(key.value) / 20), None)
