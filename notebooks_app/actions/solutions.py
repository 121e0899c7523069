"""Approving, wording and publishing worked solutions. `docs/solutions.md` gives the states."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Protocol

from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from notebooks_app.models import Notebook, Question, SolutionVersion, WorkedSolution
from notebooks_app.refusal import Refusal
from notebooks_app.solutions.selectors import unpublished
from notebooks_app.solutions.signals import publication_changed, solution_changed
from progressive.program.execution import Execution, Value
from progressive.records import to_json
from progressive.solutions.drafting import draft
from progressive.solutions.script import Basis


class Signer(Protocol):
    @property
    def pk(self) -> int: ...

    @property
    def name(self) -> str: ...


@dataclass(frozen=True)
class Publication:
    """`refused` pairs each question that stays a draft with the reason."""

    published: list[Question]
    refused: list[tuple[Question, str]]


@transaction.atomic
def approve(
    user: Signer,
    question: Question,
    *,
    program: str,
    execution: Execution,
    answer: Value,
    model: str = "",
    round_id: int | None = None,
) -> WorkedSolution:
    """Draft the solution of a program that the teacher has checked. What is published stays in force."""
    solution = _lock(question)
    basis = Basis(question.text, question.key, question.marking_in_force, program, execution, answer)
    approval = {
        **_signature(user, question),
        "program": program,
        "execution": to_json(execution),
        "answer": to_json(answer),
        "model": model,
        "round_id": round_id,
    }
    wording = to_json(draft(basis))
    if solution and solution.program == program and solution.wording != to_json(draft(solution.basis)):
        return _store(question, solution, approval)
    _set_aside(user, solution)
    return _store(question, solution, {**approval, "wording": wording, "edited": False})


def publish(user: Signer, question: Question, *, seen_revision: int | None = None) -> SolutionVersion:
    """Sign the draft as a new version, unless it is the one in force already."""
    with transaction.atomic():
        solution = _existing(question)
        if solution.question_version.number != question.version:
            raise Refusal(_("The question has been edited since this was approved. Approve it again first."))
        if seen_revision not in {None, solution.revision}:
            raise Refusal(_("This solution has just been changed elsewhere. Read it again, then publish."))
        if solution.published and solution.published.contents == solution.contents:
            return solution.published
        version = _add_version(user, solution, was_published=True)
        solution.published, solution.edited = version, False
        _save_publication(question, solution)
        return version


def publish_each(user: Signer, questions: Iterable[Question]) -> Publication:
    outcome = Publication([], [])
    for question in questions:
        try:
            publish(user, question)
            outcome.published.append(question)
        except Refusal as refusal:
            outcome.refused.append((question, str(refusal)))
    return outcome


def publish_all(user: Signer, notebook: Notebook) -> Publication:
    """Publish the draft of each question in the notebook that is approved and not yet verified."""
    return publish_each(user, unpublished(notebook.questions.filter(deleted=None)))


@transaction.atomic
def withdraw(question: Question) -> None:
    """Students no longer get the solution. Its draft and its history stay."""
    solution = _lock(question)
    if solution and solution.published_id:
        solution.published = None
        _save_publication(question, solution)


def _lock(question: Question) -> WorkedSolution | None:
    """The question's row is the lock, since its solution may have none yet."""
    if Question.objects.select_for_update().get(pk=question.pk).version != question.version:
        raise Refusal(_("The question has just been edited. Reload the page, and check it again."))
    return WorkedSolution.objects.filter(question=question).first()


def _existing(question: Question) -> WorkedSolution:
    solution = _lock(question)
    if solution is None:
        raise Refusal(_("This question has no worked solution yet. Approve a run, or write one by hand."))
    return solution


def _signature(user: Signer, question: Question) -> dict[str, Any]:
    return {
        "question_version": question.versions.get(number=question.version),
        "marking": to_json(question.marking_in_force),
        "approver_id": user.pk,
        "approver_name": user.name,
        "approved": timezone.now(),
    }


def _store(question: Question, solution: WorkedSolution | None, fields: dict[str, Any]) -> WorkedSolution:
    solution = solution or WorkedSolution(question=question, revision=0)
    for name, value in fields.items():
        setattr(solution, name, value)
    solution.revision += 1
    solution.save()
    question.solution = solution
    solution_changed.send(WorkedSolution, question=question)
    return solution


def _save_publication(question: Question, solution: WorkedSolution) -> None:
    solution.save()
    question.solution = solution
    solution_changed.send(WorkedSolution, question=question)
    publication_changed.send(WorkedSolution, question=question)


def _set_aside(user: Signer, solution: WorkedSolution | None) -> None:
    """Keep a teacher's wording in the history before it is replaced."""
    if solution and solution.edited:
        _add_version(user, solution, was_published=False)


def _add_version(user: Signer, solution: WorkedSolution, *, was_published: bool) -> SolutionVersion:
    return solution.versions.create(
        number=solution.versions.aggregate(last=Max("number", default=0))["last"] + 1,
        created=timezone.now(),
        was_published=was_published,
        author_name=user.name,
        **solution.contents,
    )
