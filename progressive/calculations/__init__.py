"""Check the maths in prose: is each calculation true, and is the answer stated? See `docs/tutoring.md`."""

from progressive.calculations.claims import FalseCalculation, false_calculations
from progressive.calculations.stating import states_answer

__all__ = ["FalseCalculation", "false_calculations", "states_answer"]
