from django import template

from progressive.failures import failure_kind
from progressive.loop import Round
from tutor.workspace.statuses import FAULTS, STANDINGS, Standing

register = template.Library()


@register.filter
def standing(status: str) -> Standing:
    return STANDINGS[status]


@register.filter
def fault(round: Round) -> str:
    return str(FAULTS[failure_kind(round)])
