"""Tags and filters that every template has."""

from django import template
from django.template.defaulttags import CsrfTokenNode
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString

from tutor.pages import markdown, owners
from tutor.pages.maths import typeset

register = template.Library()
register.filter("markdown", markdown.render)
register.filter("markdown_line", markdown.render_line)
register.filter("highlight", markdown.highlight_program)
register.filter("maths", typeset)


@register.simple_tag(takes_context=True)
def csrf_token(context: template.Context) -> SafeString:
    """In place of Django's tag, so that no form can work without saying whose page it is on."""
    user = getattr(getattr(context, "request", None), "user", None)
    mark = owners.mark_of(user) if user else ""
    field = format_html('<input type="hidden" name="{}" value="{}">', owners.FIELD, mark) if mark else ""
    return format_html("{}{}", CsrfTokenNode().render(context), field)


@register.simple_tag
def icon(name: str) -> SafeString:
    sprite = static("pages/icons.svg")
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"></use></svg>', sprite, name)


@register.filter
def score(value: float) -> str:
    """Two decimal places, but a score above zero never looks like a failure's."""
    return "< 0.01" if 0 < value < 0.005 else f"{value:.2f}"


@register.filter
def split_at(text: str, position: int) -> tuple[str, str, str]:
    """The character at `position`, with a little of the text on each side."""
    return text[max(0, position - 20) : position], text[position : position + 1], text[position + 1 :][:20]
