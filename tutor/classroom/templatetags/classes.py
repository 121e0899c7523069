from typing import Any

from django import template
from django.utils.safestring import SafeString
from django.utils.text import Truncator

from notebooks_app.models import Question
from notebooks_app.solutions.selectors import verified_version
from notebooks_app.solutions.variants import offers_variants
from tutor.accounts.models import User
from tutor.classroom.models import Classroom
from tutor.classroom.selectors import inbox
from tutor.pages import markdown

_BRIEF_CHARS = 140
register = template.Library()
register.filter("verified_version", verified_version)
register.filter("offers_variants", offers_variants)


@register.filter
def brief(question: Question) -> SafeString:
    """Enough to tell it from the others in a list, where a question's parts all start alike."""
    text = Truncator(question.own_text).chars(_BRIEF_CHARS)
    if question.part:
        text = f"{Truncator(question.stem).chars(_BRIEF_CHARS // 3)} ({question.part}) {text}"
    return markdown.render_line(text)


@register.simple_tag
def waiting_for(teacher: User) -> int:
    return inbox.counts(teacher).total()


@register.inclusion_tag("classroom/assigned_notice.html")
def assigned_notice(question: Question) -> dict[str, Any]:
    """For the page that edits a question: what an edit does to the classes that have it."""
    classes = Classroom.objects.filter(
        archived=None,
        assignments__deleted=None,
        assignments__items__question=question,
        assignments__items__withdrawn=False,
    )
    return {"classes": classes.distinct().count()}
