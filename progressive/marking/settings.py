"""How a teacher wants one question marked."""

import re
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

MOST_DIGITS = 100
FEWEST_PLACES = -15
# A decimal of this many figures was copied from a calculator or a program, and not rounded by choice.
UNROUNDED_FIGURES = 8
# A key keeps this many of an approximation. An exact form that agrees with them all is what it stands for.
KEY_FIGURES = 12

_TOLERANCE = re.compile(r"(?:±|\+/?-)?\s*(\d{1,100}(?:[.,]\d{0,100})?|[.,]\d{1,100})([eE]-?\d\d?)?\s*(%?)")
_FIGURES = re.compile(r"([1-9]\d?) ?(?:s\.? ?f\.?|sig\w*\.? fig\w*\.?)", re.IGNORECASE)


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
    unit ("0.01"), is a share of the key ("2%"), or admits each correct rounding to so many figures or more
    ("3 s.f.").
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

    @property
    def fewest_figures(self) -> int | None:
        """What a tolerance such as "3 s.f." asks for. A rounding that is set goes before it."""
        match = _FIGURES.fullmatch(self.tolerance.strip())
        return int(match[1]) if match and not self.rounds else None


DEFAULTS = MarkingSettings()


@dataclass(frozen=True)
class Tolerance:
    amount: Fraction
    relative: bool


def read_tolerance(text: str) -> Tolerance | None:
    """The distance from the key that `text` allows, or None if it states none."""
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
    tolerance = settings.tolerance.strip()
    if tolerance and not (read_tolerance(tolerance) or _FIGURES.fullmatch(tolerance)):
        problems["tolerance"] = (
            "Write the tolerance as a number or a percentage, such as 0.01 or 2%, or as 3 s.f."
        )
    if settings.required_form == Form.EXACT and (settings.rounds or settings.tolerance.strip()):
        problems["required_form"] = "An exact answer cannot be rounded too. Clear the rounding and tolerance."
    return problems
