from django.db.models import QuerySet

from notebooks_app import selectors
from notebooks_app.models import Question
from notebooks_app.solutions.selectors import unpublished, with_solution_state, with_solutions


def questions(user: selectors.Person) -> QuerySet[Question]:
    found = with_solution_state(with_solutions(selectors.questions(user)))
    return found.select_related("solution__question_version")


def other_drafts(user: selectors.Person, question: Question) -> QuerySet[Question]:
    return unpublished(selectors.questions(user).filter(notebook=question.notebook_id)).exclude(
        pk=question.pk
    )


def next_draft(user: selectors.Person, question: Question) -> Question | None:
    """The next unpublished draft in the notebook, going round to its start."""
    drafts = other_drafts(user, question)
    return drafts.filter(position__gt=question.position).first() or drafts.first()
