"""Drafts a worked solution from an approved program's trace, with no model."""

from progressive.solutions.script import ANSWER, Basis, Script, ScriptStep


def draft(basis: Basis) -> Script:
    assert basis.execution is not None
    found = [(source, step) for source, step in enumerate(basis.execution.steps, 1) if step.value]
    hints = [f"Work this out: {step.words}" for _, step in found if step.working]
    return Script(
        tuple(ScriptStep(step.words, source) for source, step in found),
        f"The answer is {ANSWER}.",
        ("What does the question tell you, and what does it ask for?", *hints[:3]),
    )
