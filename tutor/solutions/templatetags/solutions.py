import re

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from progressive.program.execution import Value
from progressive.signs import is_statement, sign_before
from progressive.solutions.variants import Fixed
from progressive.solutions.variants.givens import Given
from tutor.pages import markdown
from tutor.pages.maths import digit_groups

register = template.Library()

_CITATION = re.compile(r'<a href="#step-(\d+)">(.*?)</a>', re.DOTALL)
_REASONS = {
    Fixed.STEM: gettext_lazy("All the parts share it."),
    Fixed.NOTATION: gettext_lazy("It belongs to a fraction, a power, a time, a name or the like."),
    Fixed.FACT: gettext_lazy("It states a fact."),
    Fixed.ONE: gettext_lazy("The words round a 0 or a 1 would not fit another number."),
    Fixed.UNUSED: gettext_lazy("The working does not use it as it stands."),
    Fixed.CONSTANT: gettext_lazy("It could be mistaken for a constant, such as the minutes in an hour."),
    Fixed.REPEATED: gettext_lazy("The same number also stands for something else."),
    Fixed.COUNT: gettext_lazy("It may count things that are listed one by one."),
    Fixed.TIED: gettext_lazy("Another number may depend on it."),
    Fixed.OTHER_PART: gettext_lazy("A later part uses it."),
    Fixed.WORDING: gettext_lazy("It is typed in the solution's wording."),
}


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


@register.filter
def why_fixed(given: Given) -> str:
    return str(_REASONS[given.fixed]) if given.fixed else ""


@register.filter
def in_context(given: Given) -> SafeString:
    """A number with the few words round it."""
    numeral = given.numeral
    before = re.search(
        r"(?:\S+\s+){0,3}\S*$",
        numeral.before[-30:].partition(" ")[2] if numeral.start > 30 else numeral.before,
    )
    after = re.match(r"\S*(?:\s+\S+){0,2}", numeral.after)
    return format_html(
        "{}<mark>{}</mark>{}", before[0] if before else "", numeral.text, after[0] if after else ""
    )
