"""The approved solutions that serve a model as examples."""

from django.db.models import F

from notebooks_app import selectors as notebooks
from notebooks_app.models import Question, WorkedSolution
from progressive.examples import Solved, most_similar
from tutor.accounts.models import User

_NEWEST = 3000


def examples_for(user: User | None, question: Question) -> tuple[Solved, ...]:
    """The closest that the user may see. Never the question's own, nor that of another of its parts."""
    if user is None or not user.learns_from_approvals:
        return ()
    others = notebooks.questions(user).exclude(pk=question.pk)
    if question.group:
        others = others.exclude(group=question.group)
    approved = WorkedSolution.objects.filter(
        question__in=others, question_version__number=F("question__version")
    ).exclude(program="")
    rows = approved.order_by("-approved").values_list("question__text", "program")[:_NEWEST]
    return most_similar(question.text, (Solved(*row) for row in rows))
