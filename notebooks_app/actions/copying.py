from typing import Any

from django.db import transaction

from notebooks_app.actions.notebooks import add_notebook
from notebooks_app.actions.questions import add_questions
from notebooks_app.drafts import Draft
from notebooks_app.models import Note, Notebook, Question, QuestionVersion, SolutionVersion, WorkedSolution
from notebooks_app.models.solution import Approval
from notebooks_app.selectors import Person
from notebooks_app.solutions.selectors import solution_of, verified_version, with_solutions


@transaction.atomic
def copy_notebook(user: Person, notebook: Notebook, name: str) -> Notebook:
    """The questions as they stand, with their solutions and the user's own notes, and with no history."""
    copy = add_notebook(user, name, decimal_comma=notebook.decimal_comma)
    found = with_solutions(notebook.questions.filter(deleted=None))
    originals = list(found.select_related("solution__question_version").prefetch_related("tags"))
    questions = add_questions(copy, [Draft.of(original) for original in originals])
    copies = {original.pk: question for original, question in zip(originals, questions, strict=True)}

    notes = Note.objects.filter(author=user.pk, question__notebook=notebook, question__deleted=None)
    Note.objects.bulk_create(
        Note(author_id=user.pk, question=copies[note.question_id], text=note.text) for note in notes
    )
    wordings = {each.question_id: each for each in QuestionVersion.objects.filter(question__notebook=copy)}
    _copy_solutions([(original, wordings[copies[original.pk].pk]) for original in originals])
    return copy


def _copy_solutions(pairs: list[tuple[Question, QuestionVersion]]) -> None:
    """Each question's draft and verified version, unless they are for words that it no longer has."""
    drafts, versions = [], []
    for original, wording in pairs:
        solution, signed = solution_of(original), verified_version(original)
        current = solution if solution and solution.is_approved_for(original) else signed
        if solution is None or current is None:
            continue
        draft = WorkedSolution(
            question_id=wording.question_id,
            edited=solution.edited,
            variants_on=solution.variants_on,
            variants=solution.variants,
            **_contents(current, wording),
        )
        drafts.append(draft)
        if signed:
            signature = {"created": signed.created, "author_name": signed.author_name}
            versions.append(
                SolutionVersion(solution=draft, number=1, **signature, **_contents(signed, wording))
            )
    WorkedSolution.objects.bulk_create(drafts)
    for version in SolutionVersion.objects.bulk_create(versions):
        version.solution.published = version
    WorkedSolution.objects.bulk_update([each.solution for each in versions], ["published"], batch_size=500)


def _contents(approval: Approval, wording: QuestionVersion) -> dict[str, Any]:
    return {**approval.contents, "question_version_id": wording.pk, "round_id": None}
