"""How a teacher wants one question marked."""

import re
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

MOST_DIGITS = 100
FEWEST_PLACES = -15

_TOLERANCE = re.compile(r"(?:±|\+/?-)?\s*(\d{1,100}(?:[.,]\d{0,100})?|[.,]\d{1,100})([eE]-?\d\d?)?\s*(%?)")


class Form(StrEnum):
    LOWEST_TERMS = "lowest_terms"
    FACTORISED = "factorised"
    EXPANDED = "expanded"
    EXACT = "exact"
    STANDARD_FORM = "standard_form"


@dataclass(frozen=True)
class MarkingSettings:
    """The defaults ask for the key's exact value, in any form.

    A negative `decimal_places` rounds to tens (-1), hundreds (-2) and so on. `tolerance` is in the key's
    unit ("0.01") or is a share of the key ("2%").
    """

    decimal_places: int | None = None
    significant_figures: int | None = None
    tolerance: str = ""
    required_unit: str = ""
    required_form: Form | None = None
    other_answers: tuple[str, ...] = ()
    decimal_comma: bool = False

    @property
    def rounds(self) -> bool:
        return self.decimal_places is not None or self.significant_figures is not None


DEFAULTS = MarkingSettings()


@dataclass(frozen=True)
class Tolerance:
    amount: Fraction
    relative: bool


def read_tolerance(text: str) -> Tolerance | None:
    """The tolerance that `text` states, or None if it states none."""
    match = _TOLERANCE.fullmatch(text.strip())
    if not match:
        return None
    amount = Fraction(match[1].replace(",", ".") + (match[2] or ""))
    return Tolerance(amount / 100, True) if match[3] else Tolerance(amount, False)


def check_precision(settings: MarkingSettings) -> dict[str, str]:
    """The problems with the rounding and the tolerance, by field name."""
    problems = {}
    places, figures = settings.decimal_places, settings.significant_figures
    if places is not None and not FEWEST_PLACES <= places <= MOST_DIGITS:
        problems["decimal_places"] = (
            f"Give up to {MOST_DIGITS} decimal places. Use 0 for the nearest whole number, -1 for the "
            "nearest ten, -2 for the nearest hundred."
        )
    if figures is not None and not 1 <= figures <= MOST_DIGITS:
        problems["significant_figures"] = f"Give from 1 to {MOST_DIGITS} significant figures."
    elif figures is not None and places is not None:
        problems["significant_figures"] = "Set decimal places or significant figures, not both."
    if settings.tolerance.strip() and read_tolerance(settings.tolerance) is None:
        problems["tolerance"] = "Write the tolerance as a number or a percentage, such as 0.01 or 2%."
    if settings.required_form == Form.EXACT and (settings.rounds or settings.tolerance.strip()):
        problems["required_form"] = "An exact answer cannot be rounded too. Clear the rounding and tolerance."
    return problems
