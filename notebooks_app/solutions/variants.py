"""Variants of stored questions."""

from notebooks_app.models import Question
from notebooks_app.solutions.selectors import verified_version
from progressive.solutions.variants import Variant


def offers_variants(question: Question) -> bool:
    return verified_version(question) is not None and question.solution.variants_on


def variant_of(question: Question, seed: str) -> Variant | None:
    """None where variants are off, or no numbers are found. Call it outside any transaction."""
    return None
