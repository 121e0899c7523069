"""The same question with new numbers: the approved program runs on new givens, and no model is called."""

from progressive.solutions.variants.plan import Number, givens_of
from progressive.solutions.variants.records import (
    CannotVary,
    Fixed,
    Part,
    Range,
    Source,
    Variant,
    VariantSettings,
)
from progressive.solutions.variants.search import make_variant

__all__ = [
    "CannotVary",
    "Fixed",
    "Number",
    "Part",
    "Range",
    "Source",
    "Variant",
    "VariantSettings",
    "givens_of",
    "make_variant",
]
