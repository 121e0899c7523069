"""What a student is shown of the loop's work on their own question: words and maths, and no program."""

from dataclasses import replace

from progressive.calculations import false_calculations
from progressive.loop import State, Status
from progressive.masking import Disguise
from progressive.program.execution import Value
from progressive.program.wording import spelt_out
from progressive.solutions.worked import Worked, WorkedStep


def worked_from(state: State, disguise: Disguise) -> Worked | None:
    """None unless a program ran and passed every check that needs no key."""
    round = state.standing
    if state.status is not Status.UNJUDGED or round is None or round.faulty or round.blocked:
        return None
    assert round.execution is not None

    def named(value: Value | None) -> Value | None:
        return value and replace(
            value, text=disguise.restore(value.text), latex=disguise.restore(value.latex)
        )

    steps = [
        WorkedStep(
            number,
            disguise.restore(spelt_out(step.name) if false_calculations(step.words) else step.words),
            step.working,
            named(step.value),
        )
        for number, step in enumerate((step for step in round.execution.steps if step.value), 1)
    ]
    return Worked(tuple(steps), "", answer=named(round.answer))


def as_text(worked: Worked) -> str:
    """All that it shows, for the check against closed answers."""
    results = [*(step.value for step in worked.steps if step.working), worked.answer]
    lines = [f"{step.words}: {step.value.text}" for step in worked.steps if step.value]
    return "\n".join([*lines, *(f"The answer is {value.text}." for value in results if value)])
