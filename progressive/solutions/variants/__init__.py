"""The same question with new numbers: the approved program runs on new givens, and no model is called."""

from progressive.solutions.variants.records import CannotVary, Range, Variant, VariantSettings

__all__ = ["CannotVary", "Range", "Variant", "VariantSettings"]
