"""Keeps a teacher's words when a solution is drafted again."""

from dataclasses import replace
from fractions import Fraction

from progressive.solutions.drafting import draft
from progressive.solutions.new_givens import differ_only_in_numbers
from progressive.solutions.numerals import number_of, values_in
from progressive.solutions.script import Basis, Script


def has_same_method(old: Basis, new: Basis) -> bool:
    if old.table is not None or new.table is not None:
        return old.program == new.program
    return differ_only_in_numbers(old.program, new.program)


def with_teachers_words(new: Script, basis: Basis, edited: Script, was: Basis) -> tuple[Script, bool]:
    """A new draft with each text that the teacher changed in the old one, and whether all could be kept.

    Where the numbers have changed, a text with any other number typed into it is no longer true.
    """
    old, known = draft(was), _numbers(basis)
    is_unchanged = known == _numbers(was)
    dropped = []

    def holds(*texts: str) -> bool:
        typed = values_in("\n".join(texts), decimal_comma=basis.marking.decimal_comma)
        if not (is_unchanged or typed <= known | {Fraction(1)}):
            dropped.append(texts)
            return False
        return True

    drafted = {step.source: step.words for step in old.steps}
    changed = {s.source: s.words for s in edited.steps if s.words != drafted.get(s.source) and holds(s.words)}
    kept = Script(
        tuple(replace(step, words=changed.get(step.source, step.words)) for step in new.steps),
        edited.conclusion
        if edited.conclusion != old.conclusion and holds(edited.conclusion)
        else new.conclusion,
        edited.hints if edited.hints != old.hints and holds(*edited.hints) else new.hints,
    )
    return kept, not dropped


def _numbers(basis: Basis) -> set[Fraction]:
    values = [basis.answer, *(step.value for step in basis.execution.steps)] if basis.execution else []
    results = {abs(number) for value in values if (number := number_of(value)) is not None}
    return results | values_in(basis.question, decimal_comma=basis.marking.decimal_comma)
