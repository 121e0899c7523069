"""Variants of stored questions."""

from contextlib import suppress

from notebooks_app.models import Question
from notebooks_app.models.solution import Approval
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


def source_of(question: Question, approval: Approval) -> Source:
    later: tuple[Part, ...] = ()
    if question.group:
        parts = Question.objects.filter(group=question.group, notebook=question.notebook_id, deleted=None)
        later = tuple(
            Part(part.text, solution.program if (solution := solution_of(part)) else "")
            for part in parts.filter(part__gt=question.part).select_related("solution")
        )
    has_figures, is_part = bool(question.figures), bool(question.part)
    return Source(approval.basis, approval.script, has_figures, is_part, question.stem, later)
