"""The values that one given may take."""

import math
import random
import re
from dataclasses import dataclass
from fractions import Fraction

from progressive.solutions.numerals import Numeral
from progressive.solutions.variants.records import Range

_FEWEST_CHOICES = 5
# By unit: the words that make a limit matter, and the limits that a value does not cross.
_LIMITS = {
    "%": ("", (100,)),
    "°": ("", (90, 180, 360)),
    "degree": ("", (90, 180, 360)),
    "hour": ("da[yi]|night", (13, 24)),
    "day": ("week|month", (8, 29)),
    "night": ("week", (8,)),
    "week": ("year", (53,)),
    "month": ("year|annual", (12,)),
    "minute": ("hour", (60,)),
    "second": ("minute", (60,)),
    "inche": ("f[eo]{2}t", (12,)),
    "cent": ("", (100,)),
}
_AGES = (r"\b(?:old|older|younger|ages?|aged|born)\b", (18, 100))


@dataclass(frozen=True)
class Choices:
    """The multiples of `step` from `low` to `high`."""

    low: Fraction
    high: Fraction
    step: Fraction

    @property
    def count(self) -> int:
        return max(0, math.floor(self.high / self.step) - math.ceil(self.low / self.step) + 1)

    def __contains__(self, value: Fraction) -> bool:
        return self.low <= value <= self.high

    def draw(self, generator: random.Random) -> Fraction:
        return (math.ceil(self.low / self.step) + generator.randrange(self.count)) * self.step


def choices_for(numeral: Numeral, question: str, wanted: Range | None = None) -> Choices:
    """From half the value to half as much again, unless the teacher sets it. Round numbers stay round."""
    value, finest = numeral.value, Fraction(1, 10**numeral.places)
    nearest_end = 100 - value if numeral.is_percentage and 50 < value < 100 else value
    reach = max(nearest_end / 2, 3 * finest)
    low, high = max(value - reach, finest if value < 1 else 1 + finest), value + reach
    words, limits = _LIMITS.get(numeral.unit, _AGES if numeral.unit != "$" else ("", ()))
    limits = limits if re.search(words, question, re.IGNORECASE) else ()
    is_score = re.search(r"\b(?:tests?|exams?|quiz|grades?)\b", question, re.IGNORECASE)
    for limit in (1, *limits, *([100] if is_score else [])):
        if value < limit:
            high = min(high, limit - finest)
        elif value > limit:
            low = max(low, limit + finest)
        else:
            low, high = (low, value) if numeral.unit != "%" else (value, value)
    if wanted and wanted.low:
        low = Fraction(wanted.low)
        high = max(high, low * 3 / 2) if low > high else high
    if wanted and wanted.high:
        high = Fraction(wanted.high)
        low = high / 2 if low > high and not wanted.low else low
    steps = [
        step
        for power in range(len(str(value // finest)), -1, -1)
        for step in (5 * finest * 10**power, finest * 10**power)
        if value % step == 0
    ]
    fewest = 3 if numeral.is_percentage else _FEWEST_CHOICES
    step = next((step for step in steps if Choices(low, high, step).count >= fewest), finest)
    return Choices(math.ceil(low / step) * step, math.floor(high / step) * step, step)
