"""Looks for new givens that suit. It counts tries and never time, so a seed always gives the same variant."""

import random
import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from progressive.marking import round_result
from progressive.program.execution import ErrorKind
from progressive.sandbox import shared_sandbox
from progressive.solutions.answer_forms import AnswerForm, form_of
from progressive.solutions.drafting.hints import gives_away
from progressive.solutions.filling import fill, marking_of
from progressive.solutions.numerals import number_of
from progressive.solutions.script import Basis
from progressive.solutions.variants.copies import rewritten
from progressive.solutions.variants.keys import new_key
from progressive.solutions.variants.plan import Draw, Plan
from progressive.solutions.variants.records import CannotVary, NewGiven, Source, Variant, VariantSettings
from progressive.solutions.variants.wording import with_values

_DRAWS = 400
_MOVES = 150
_WALKS = 6
_MOST_RUNS = 60


def make_variant(source: Source, settings: VariantSettings, seed: str) -> Variant:
    """Raises `CannotVary`."""
    plan = Plan(source, settings)
    if not plan.choices:
        raise CannotVary("None of the question's numbers can change safely.")
    if not all(choices.count for choices in plan.choices.values()):
        raise CannotVary("One of the ranges holds no number like the original. Make it wider.")
    generator = random.Random(f"{seed}\n{source.basis.question}")
    tried = {tuple(plan.choices)}
    for draw in _draws(plan, generator):
        if tuple(draw.values()) not in tried:
            tried.add(tuple(draw.values()))
            if variant := _variant(plan, draw):
                return variant
        if len(tried) > _MOST_RUNS:
            break
    raise CannotVary("No new numbers were found that keep the steps whole and positive. Try wider ranges.")


def _draws(plan: Plan, generator: random.Random) -> Iterator[Draw]:
    """Wholly new givens first. Where those rarely suit, walks that change a few givens at a time."""
    has_start = all(old in choices for old, choices in plan.choices.items())
    for _ in range(_WALKS):
        found = 0
        for _ in range(_DRAWS if has_start else 4 * _DRAWS):
            draw = {old: choices.draw(generator) for old, choices in plan.choices.items()}
            if plan.may_suit(draw):
                yield draw
                if (found := found + 1) == (3 if plan.is_plain else 6):
                    break
        if has_start:
            for _ in range(1 if plan.is_plain else 4):
                yield _walk(plan, generator)


def _walk(plan: Plan, generator: random.Random) -> Draw:
    draw = {old: old for old in plan.choices}
    for _ in range(_MOVES):
        moved = generator.sample(list(draw), min(len(draw), generator.choice((1, 1, 2, 3))))
        step = {old: plan.choices[old].draw(generator) for old in moved}
        if generator.random() < 0.3:
            # Scaling several alike keeps what divides them.
            factor = step[moved[0]] / draw[moved[0]]
            step = {old: draw[old] * factor for old in moved}
        fits = all(
            new in plan.choices[old] and new % plan.choices[old].step == 0 for old, new in step.items()
        )
        if fits and step != {old: draw[old] for old in moved} and plan.may_suit(draw | step):
            draw |= step
            if not plan.is_plain:
                break
    return draw


def _variant(plan: Plan, draw: Draw) -> Variant | None:
    original = plan.basis
    program = rewritten(plan.program, plan.literals(draw))
    execution = shared_sandbox().execute(program)
    if execution.error and execution.error.kind in (ErrorKind.TIME, ErrorKind.MEMORY):
        raise CannotVary("The program takes too long with other numbers. Try narrower ranges.")
    if execution.answer is None or not plan.suits(execution):
        return None
    comma = original.marking.decimal_comma
    numerals = [given.numeral for given in plan.givens]
    text = with_values(original.question, numerals, draw, decimal_comma=comma)
    answer = round_result(execution.answer, original.marking)
    basis = Basis(text, "", original.marking, program, execution, answer)
    if not _is_new_answer(original, basis):
        return None
    # An exact key of the teacher's, such as 49π, asks for exact answers to new numbers too.
    basis = replace(basis, marking=marking_of(original if original.key.strip() else basis))
    if not (key := new_key(original, basis)):
        return None
    keyed = replace(basis, key=key if original.key.strip() else "")
    if form_of(original) not in {None, AnswerForm.FRACTION, form_of(keyed)}:
        return None  # The wording may speak of the form.
    worked, before = fill(plan.wording.with_givens(draw), keyed), fill(plan.wording.script, original)
    # A hint's number that is a given, or a result on the way, may happen to equal the new answer.
    unaided = replace(basis, question="")
    for hint, old_hint in zip(worked.hints, before.hints, strict=True):
        if gives_away(hint, unaided) and not gives_away(old_hint, replace(original, question="")):
            return None
    givens = tuple(
        NewGiven(numeral.text, numeral.rewritten(draw.get(numeral.value, numeral.value), decimal_comma=comma))
        for numeral in numerals
        if draw.get(numeral.value, numeral.value) != numeral.value
    )
    return Variant(text, key, basis.marking, worked, givens)


def _is_new_answer(original: Basis, variant: Basis) -> bool:
    old, new = number_of(original.answer), number_of(variant.answer)
    if old is None or new is None:
        return original.answer != variant.answer or not (original.answer and original.answer.latex)
    is_percentage = re.search(
        r"what (?:is the )?per ?cent|percentage|(?s:^[^$£€]*%[^$£€]*what (?:is|was) the)",
        original.question,
        re.IGNORECASE,
    )
    return new not in {old, Fraction(1)} and not (is_percentage and old <= 100 < new)
