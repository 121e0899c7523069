"""Which side of the split a stored question is on."""

from django.db.models import QuerySet

from notebooks_app.models import Question
from progressive.training.split import identity


def identities(questions: QuerySet[Question]) -> dict[int, str]:
    """Each one's `split.identity`. A part's prompt quotes the parts before it, so all take the first's."""
    rows = list(questions.values_list("pk", "group", "text"))
    parts = Question.objects.filter(group__in=questions.exclude(group=None).values("group"))
    firsts = dict(parts.order_by("-position").values_list("group", "text"))
    return {pk: identity(firsts.get(group, text)) for pk, group, text in rows}
