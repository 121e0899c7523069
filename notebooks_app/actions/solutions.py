"""Approving, wording and publishing worked solutions. `docs/solutions.md` gives the states."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Protocol

from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from notebooks_app.actions.questions import keep_old_key
from notebooks_app.models import Question, SolutionVersion, WorkedSolution
from notebooks_app.refusal import Refusal
from notebooks_app.solutions.merging import merge_scripts
from notebooks_app.solutions.signals import publication_changed, solution_changed
from progressive.limits import SOLUTION_HINTS, SOLUTION_STEPS, SOLUTION_TEXT_CHARS
from progressive.program.execution import Execution, Value
from progressive.records import to_json
from progressive.solutions.checks import errors_in, warnings_in
from progressive.solutions.drafting import draft
from progressive.solutions.redrafting import has_same_method, with_teachers_words
from progressive.solutions.script import Basis, Script, ScriptStep
from progressive.solutions.variants import VariantSettings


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
    basis = Basis(
        question.text, question.key, question.marking_in_force, program, execution, answer, question.table
    )
    approval = {
        **_signature(user, question),
        "program": program,
        "execution": to_json(execution),
        "answer": to_json(answer),
        "model": model,
        "round_id": round_id,
    }
    script = draft(basis)
    if solution and solution.computed and has_same_method(solution.basis, basis):
        kept, is_whole = with_teachers_words(script, basis, solution.script, solution.basis)
        if not is_whole:
            _set_aside(user, solution)
        return _store(question, solution, {**approval, "wording": to_json(kept)})
    _set_aside(user, solution)
    return _store(question, solution, {**approval, "wording": to_json(script), "edited": False})


@transaction.atomic
def write_by_hand(user: Signer, question: Question) -> WorkedSolution:
    """Start a solution that no program computes, or approve such a one again, with the key that it had."""
    solution = _lock(question)
    if solution and not solution.computed:
        if question.old_key:
            keep_old_key(question)
            question.refresh_from_db()
        return _store(question, solution, _signature(user, question))
    signature = _signature(user, question)
    _set_aside(user, solution, with_approval=True)
    empty = {"program": "", "execution": None, "answer": None, "model": "", "round_id": None, "edited": False}
    return _store(question, solution, {**signature, **empty, "wording": to_json(Script((ScriptStep(""),)))})


@transaction.atomic
def save_wording(question: Question, *, footing: str, base: Script, script: Script) -> WorkedSolution:
    """Apply the edit from `base` to `script` to the draft, which a colleague may have changed meanwhile."""
    solution = _existing(question)
    stored = solution.script
    if footing != solution.footing or (
        solution.computed and not len(base.steps) == len(script.steps) == len(stored.steps)
    ):
        raise Refusal(
            _(
                "Another solution has taken this draft's place, and what was saved of it is in the history. "
                "Copy what you have typed since, then reload the page."
            )
        )
    merged = merge_scripts(base, stored, script)
    if merged == stored:
        return solution
    _check_size(merged, computed=solution.computed)
    return _store(question, solution, {"wording": to_json(merged), "edited": True})


@transaction.atomic
def restore(user: Signer, question: Question, version: SolutionVersion) -> WorkedSolution:
    """Make an earlier version the draft. Under the same program, the present approval or hold stands."""
    solution = _existing(question)
    same_footing = version.footing == solution.footing
    _set_aside(user, solution, with_approval=not same_footing)
    contents = {"wording": version.wording} if same_footing else {**version.contents, "held": False}
    return _store(question, solution, {**contents, "edited": False})


def publish(user: Signer, question: Question, *, seen_revision: int | None = None) -> SolutionVersion:
    """Sign the draft as a new version, unless it is the one in force already.

    One that the editor warns about is published only by a teacher who has seen it there.
    """
    # The checks may wait for a worker, so they come before the lock, and the revision ties the two together.
    checked = WorkedSolution.objects.filter(question=question).select_related("question_version").first()
    errors = errors_in(checked.script, checked.basis) if checked else []
    if checked and seen_revision is None:
        errors += warnings_in(checked.script, checked.basis)
    with transaction.atomic():
        solution = _existing(question)
        if solution.question_version.number != question.version:
            raise Refusal(_("The question has been edited since this was approved. Approve it again first."))
        if solution.held:
            raise Refusal(_("Its approval has been taken back. Approve an answer first."))
        if (
            not checked
            or checked.revision != solution.revision
            or seen_revision not in {None, checked.revision}
        ):
            raise Refusal(_("This solution has just been changed elsewhere. Read it again, then publish."))
        if errors:
            raise Refusal(" ".join(map(str, errors[:3])))
        if solution.published and solution.is_as_published:
            return solution.published
        if not solution.computed:
            _update(solution, _signature(user, question))
        solution.wording = to_json(solution.script.without_blanks())
        last = solution.versions.filter(was_published=True).last()
        if last and (last.program, last.question_version.text) != (solution.program, question.text):
            solution.variants_on = False
        solution.published = version = _add_version(user, solution, was_published=True)
        solution.edited = False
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


@transaction.atomic
def withdraw(question: Question) -> None:
    """Students no longer get the solution. Its draft and its history stay."""
    solution = _lock(question)
    if solution and solution.published_id:
        solution.published = None
        _save_publication(question, solution)


@transaction.atomic
def take_back(question: Question, program: str) -> None:
    """The program is no longer approved: a draft of it is held, and students no longer get it."""
    solution = _lock(question)
    if solution is None:
        return
    if solution.published and solution.published.program == program:
        withdraw(question)
        solution.published = None
    if solution.program == program and not solution.held:
        _store(question, solution, {"held": True})


@transaction.atomic
def set_variants(question: Question, settings: VariantSettings, *, on: bool) -> None:
    solution = _existing(question)
    solution.variants, solution.variants_on = to_json(settings), on
    _save_publication(question, solution)


def _check_size(script: Script, *, computed: bool) -> None:
    if any(len(text) > SOLUTION_TEXT_CHARS for text in script.texts):
        raise Refusal(
            _("A step, a hint or the final sentence holds up to %s characters. Shorten the longest.")
            % f"{SOLUTION_TEXT_CHARS:,}"
        )
    if len(script.hints) > SOLUTION_HINTS or (not computed and len(script.steps) > SOLUTION_STEPS):
        raise Refusal(
            _("A solution holds up to %(steps)s steps and %(hints)s hints. Remove some.")
            % {"steps": SOLUTION_STEPS, "hints": SOLUTION_HINTS}
        )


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
        "held": False,
    }


def _update(solution: WorkedSolution, fields: dict[str, Any]) -> None:
    for name, value in fields.items():
        setattr(solution, name, value)


def _store(question: Question, solution: WorkedSolution | None, fields: dict[str, Any]) -> WorkedSolution:
    solution = solution or WorkedSolution(question=question, revision=0)
    _update(solution, {**fields, "revision": solution.revision + 1})
    solution.save()
    question.solution = solution
    solution_changed.send(WorkedSolution, question=question)
    return solution


def _save_publication(question: Question, solution: WorkedSolution) -> None:
    solution.save()
    question.solution = solution
    solution_changed.send(WorkedSolution, question=question)
    publication_changed.send(WorkedSolution, question=question)


def _set_aside(user: Signer, solution: WorkedSolution | None, *, with_approval: bool = False) -> None:
    """Keep a teacher's wording in the history before it is replaced, or an approval that no version has."""
    if solution is None:
        return
    is_unrecorded = solution.computed and not solution.versions.filter(program=solution.program).exists()
    if solution.edited or (with_approval and is_unrecorded):
        _add_version(user, solution, was_published=False)


def _add_version(user: Signer, solution: WorkedSolution, *, was_published: bool) -> SolutionVersion:
    return solution.versions.create(
        number=solution.versions.aggregate(last=Max("number", default=0))["last"] + 1,
        created=timezone.now(),
        was_published=was_published,
        author_name=user.name,
        **solution.contents,
    )
