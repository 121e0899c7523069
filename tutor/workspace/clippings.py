"""Parts of the chat as Markdown, for the notes."""

from django.utils.translation import gettext as _

from notebooks_app.formats.prose import code, literal
from notebooks_app.refusal import Refusal
from progressive.loop import Round
from progressive.program.execution import Value
from progressive.prompts import fenced
from progressive.sheet_questions import is_formula
from progressive.signs import is_statement, sign_before


def program_clipping(round: Round) -> str:
    if not round.program:
        raise Refusal(_("This round has no program to save."))
    return code(round.program) if is_formula(round.program) else fenced(round.program)


def answer_clipping(round: Round) -> str:
    """The answer, with the steps that lead to it."""
    if round.execution is None or round.answer is None:
        raise Refusal(_("This round has no answer to save."))
    label = _("Rejected answer") if round.rejected else _("Answer")
    if is_formula(round.program):
        return f"**{label}:** {code(round.program)} → {literal(round.answer.text)}"
    steps = [
        f"{number}. " + ": ".join(filter(None, [step.words, _maths(step.value, step.working)]))
        for number, step in enumerate(round.execution.steps, 1)
    ]
    return "\n".join([*steps, "", f"**{label}:** {_maths(round.answer)}"])


def _maths(value: Value | None, working: str = "") -> str:
    if value is None:
        return f"${working}$" if working else ""
    if not working and value.exact and value.latex in {"", value.text}:
        return value.text
    decimal = value.decimal and (
        f"\\ ({value.decimal})" if is_statement(value.decimal) else f"≈ {value.decimal}"
    )
    parts = [working, sign_before(value, working), value.latex or value.text, decimal]
    return f"${' '.join(filter(None, parts))}$"
