import re

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from progressive.program.execution import Value
from progressive.signs import is_statement, sign_before
from tutor.pages import markdown
from tutor.pages.maths import digit_groups

register = template.Library()

_CITATION = re.compile(r'<a href="#step-(\d+)">(.*?)</a>', re.DOTALL)


@register.filter
def with_badges(text: str, anchor: str = "") -> SafeString:
    """A `cited` text, with a badge after each filled-in number. With an anchor, it links to the step."""

    def badge(match: re.Match[str]) -> str:
        label = _("step %s") % match[1]
        if anchor:
            sign = format_html('<a class="step-badge" href="#{}-step-{}">{}</a>', anchor, match[1], label)
        else:
            sign = format_html('<span class="step-badge">{}</span>', label)
        return f'<span class="cited">{match[2]}</span>{sign}'

    return mark_safe(_CITATION.sub(badge, markdown.render(text)))


@register.inclusion_tag("solutions/value.html")
def worked_value(value: Value, working: str = "") -> dict[str, object]:
    """MathML cannot break a line, so a number is text, in groups of digits between which it can."""
    groups = None
    if re.fullmatch(r"-?[\d.,]+|-?[\d/]{40,}", value.text):
        mark = "," if "," in value.text else "."
        written = value.text.replace("-", "−").replace(mark, ".")
        groups = [group.replace(".", mark) for group in digit_groups(written)]
    return {
        "value": value,
        "sign": sign_before(value, working),
        "groups": groups,
        "decimal_is_statement": is_statement(value.decimal),
    }
