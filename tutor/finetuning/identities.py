"""Which side of the split a stored question is on."""

from django.db.models import QuerySet

from notebooks_app.models import Question
from progressive.training.split import identity


def identities(questions: QuerySet[Question]) -> dict[int, str]:
    """Each one's `split.identity`. Parts quote each other, so all take their opening's, or the first's."""
    rows = list(questions.values_list("pk", "group", "text"))
    parts = Question.objects.filter(group__in=questions.exclude(group=None).values("group"))
    wordings = parts.order_by("-position").values_list("group", "stem", "text")
    firsts = {group: stem or text for group, stem, text in wordings}
    return {pk: identity(firsts.get(group, text)) for pk, group, text in rows}
