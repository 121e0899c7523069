import re

from django import template

from notebooks_app.models import Question
from progressive.failures import failure_kind
from progressive.loop import Round
from progressive.program.execution import Value
from progressive.sheet_questions import is_formula
from progressive.signs import is_statement, sign_before
from tutor.pages.maths import digit_groups
from tutor.workspace import keys
from tutor.workspace.doubts import Doubt, is_low
from tutor.workspace.models import Round as StoredRound
from tutor.workspace.models import Run
from tutor.workspace.statuses import FAULTS, FORMULA_FAULTS, STANDINGS, Standing

register = template.Library()


@register.filter
def standing(status: str) -> Standing:
    return STANDINGS[status]


@register.filter
def fault(round: Round) -> str:
    names = FAULTS | FORMULA_FAULTS if is_formula(round.program) else FAULTS
    return str(names[failure_kind(round)])


@register.filter
def tone(doubt: Doubt) -> str:
    """The class of its pill."""
    if doubt >= Doubt.FAILED:
        return "failed"
    return "waiting" if doubt > Doubt.NO_KEY else "solved" if doubt is Doubt.NONE else ""


@register.filter
def is_of(run: Run, question: Question) -> bool:
    """Whether the run solves the question as it is now worded."""
    return run.version.number == question.version


@register.filter
def key_on_approval(round: StoredRound, question: Question) -> str:
    return keys.key_on_approval(round.record, round.run.problem, question)


register.filter("is_low", is_low)
register.filter("as_key", keys.key_of_round)


@register.inclusion_tag("workspace/value.html")
def show_value(value: Value, working: str = "") -> dict[str, object]:
    """MathML cannot break a line, so a long number is text, in groups of digits between which it can."""
    wraps = re.fullmatch(r"-?[\d.]+|-?[\d/]{40,}", value.text)
    return {
        "value": value,
        "sign": sign_before(value, working),
        "groups": digit_groups(value.text.replace("-", "−")) if wraps else None,
        "decimal_is_statement": is_statement(value.decimal),
    }
