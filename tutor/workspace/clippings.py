"""Parts of the chat as Markdown, for the notes."""

from django.utils.translation import gettext as _

from notebooks_app.refusal import Refusal
from progressive.loop import Round
from progressive.program.execution import Step, Value
from progressive.prompts import fenced


def program_clipping(round: Round) -> str:
    if not round.program:
        raise Refusal(_("This round has no program to save."))
    return fenced(round.program)


def answer_clipping(round: Round) -> str:
    """The answer, with the steps that lead to it."""
    if round.execution is None or round.answer is None:
        raise Refusal(_("This round has no answer to save."))
    steps = [f"{number}. {_step(step)}" for number, step in enumerate(round.execution.steps, 1)]
    label = _("Rejected answer") if round.rejected else _("Answer")
    sign = "" if round.answer.exact else "\\approx "
    return "\n".join([*steps, "", f"**{label}:** \\({sign}{value_latex(round.answer)}\\)"])


def value_latex(value: Value) -> str:
    latex = value.latex or f"\\text{{{value.text}}}"
    return f"{latex} \\approx {value.decimal}" if value.decimal else latex


def _step(step: Step) -> str:
    maths = step.working
    if step.value:
        sign = "\\approx " if not step.value.exact else "= " if maths else ""
        maths = f"{maths} {sign}{value_latex(step.value)}".strip()
    return f"{step.words}: \\({maths}\\)" if maths else step.words
