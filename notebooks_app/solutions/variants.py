"""Variants of stored questions."""

from contextlib import suppress

from notebooks_app.models import Question
from notebooks_app.models.solution import Approval
from notebooks_app.parts import parts_of, refers_back
from notebooks_app.solutions.selectors import solution_of, verified_version
from progressive.solutions.variants import CannotVary, Part, Source, Variant, make_variant


def offers_variants(question: Question) -> bool:
    return verified_version(question) is not None and question.solution.variants_on


def variant_of(question: Question, seed: str) -> Variant | None:
    """None where variants are off, or no numbers are found. Call it outside any transaction."""
    version = verified_version(question)
    if version and question.solution.variants_on:
        with suppress(CannotVary):
            return make_variant(source_of(question, version), question.solution.variant_settings, seed)
    return None


def same_variant(question: Question, seed: str, text: str) -> Variant | None:
    """One that was given out as `text`, worked out by the solution in force, if its seed still leads there.

    It needs no switch: correcting a program turns variants off, and this brings in no new numbers.
    """
    if version := verified_version(question):
        with suppress(CannotVary):
            variant = make_variant(source_of(question, version), question.solution.variant_settings, seed)
            return variant if variant.text == text else None
    return None


def source_of(question: Question, approval: Approval) -> Source:
    later: tuple[Part, ...] = ()
    if question.group:
        parts = parts_of(question).filter(deleted=None, position__gt=question.position)
        later = tuple(
            Part(
                part.text,
                solution.program if (solution := solution_of(part)) else "",
                refers_back(part),
            )
            for part in parts.select_related("solution")
        )
    return Source(approval.basis, approval.script, bool(question.figures), question.stem, later)
