"""The approved solutions that serve a model as examples."""

from django.db.models import F, Q, QuerySet

from notebooks_app import selectors as notebooks
from notebooks_app.models import Notebook, Question, WorkedSolution
from progressive.examples import Solved, most_similar
from tutor.accounts.models import User
from tutor.workspace.models.withdrawal import subject_from
from tutor.workspace.withdrawals import Withdrawn

_NEWEST = 3000


def examples_for(user: User | None, question: Question) -> tuple[Solved, ...]:
    """The closest that the user may see. Never the question's own, nor that of another of its parts.

    A run keeps its prompt, so everyone else who works in the notebook has to be allowed to see them too.
    """
    if user is None or not user.learns_from_approvals or question.is_spreadsheet:
        return ()
    others = notebooks.questions(user).filter(sheet__isnull=True).exclude(pk=question.pk)
    for reader in _readers(question.notebook).exclude(pk=user.pk):
        others = others.filter(notebook__in=notebooks.notebooks(reader))
    if question.group:
        others = others.exclude(group=question.group)
    approved = WorkedSolution.objects.filter(
        question__in=others, question_version__number=F("question__version"), held=False
    ).exclude(program="")
    rows = approved.order_by("-approved").values_list(
        "question__text", "question__figures", "program", "approved", "approver"
    )
    withdrawn = Withdrawn()
    standing = (
        Solved(text, program)
        for text, figures, program, signed, signer in rows[:_NEWEST]
        if not withdrawn.overrules(subject_from(text, figures, None, program), signed, signer)
    )
    return most_similar(question.text, standing)


def _readers(notebook: Notebook) -> QuerySet[User]:
    owners = Q(pk=notebook.owner_id) if notebook.owner_id else Q(is_administrator=True)
    return User.objects.filter(owners | Q(pk__in=notebook.colleagues.values("pk")))
