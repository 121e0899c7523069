"""What a teacher does with an answer: approve, undo, reject, rewrite a step or correct the key."""

from collections.abc import Iterable
from dataclasses import replace

from django.db import transaction
from django.utils.translation import gettext as _

from notebooks_app.actions import solutions
from notebooks_app.actions.questions import add_version, edit_question
from notebooks_app.drafts import Draft
from notebooks_app.models import Question
from notebooks_app.parts import text_for_model
from notebooks_app.refusal import Refusal
from notebooks_app.solutions.selectors import solution_of
from progressive import loop
from progressive.loop import Judge, Judgment, State
from progressive.program import editing
from progressive.records import to_json
from progressive.sheet_questions import fault_in_key
from progressive.solutions.numerals import values_in_words
from progressive.solutions.variants.givens import constants_for
from tutor.accounts.models import User
from tutor.finetuning.actions.failures import queue_failure
from tutor.workspace.actions import runs
from tutor.workspace.keys import key_of_round, key_on_approval, marking_with, wording_before_key
from tutor.workspace.models import Round, Run
from tutor.workspace.staleness import approved_round, edit_since


@transaction.atomic
def approve_round(user: User, round: Round) -> None:
    """Sign the round's program, which drafts the question's worked solution, and settles an old key."""
    question, round = _as_they_stand(round)
    _refuse_if_blocked(round)
    if _is_approved(question, round):
        raise Refusal(_("This answer has already been approved."))
    if not round.approvable:
        raise Refusal(_("This answer is no longer waiting for you. The page now shows where the run stands."))
    if not round.record.accepted:
        _judge(user, round, Judgment(True, Judge.TEACHER))
    record = round.record
    if question.old_key:
        return _approve_with_key(user, question, round, key_on_approval(record, round.run.problem, question))
    assert record.execution is not None
    assert record.answer is not None
    solutions.approve(
        user,
        question,
        program=record.program,
        execution=record.execution,
        answer=record.answer,
        model=round.run.model,
        round_id=round.pk,
    )
    return None


@transaction.atomic
def undo_approval(round: Round) -> None:
    """Where the approval changed the key, the key is again what it was."""
    question, round = _as_they_stand(round)
    if not _is_approved(question, round):
        raise Refusal(_("This answer is not approved. The page now shows where the question stands."))
    before = wording_before_key(question, round.program)
    question = runs.take_back(question, round.program)
    if before:
        keys = replace(Draft.of(question), key=before.key, old_key=before.old_key)
        add_version(question, replace(keys, marking=before.marking_settings))
        question = runs.locked(question)
        runs.recheck(None, question, loop.given_program(round.program, runs.judge_of(question)), round)


def approve_rounds(user: User, rounds: Iterable[Round]) -> int:
    """Returns how many were approved. One that has moved on meanwhile stays in the queue."""
    approved = 0
    for round in rounds:
        try:
            approve_round(user, round)
        except Refusal:
            continue
        approved += 1
    return approved


@transaction.atomic
def reject_round(user: User, round: Round, reason: str) -> None:
    question, round = _as_they_stand(round)
    if _is_approved(question, round):
        raise Refusal(_("This answer has been approved. Undo that first, or edit one of its steps."))
    _judge(user, round, Judgment(False, Judge.TEACHER, reason))


@transaction.atomic
def edit_step(user: User, round: Round, place: int, words: str) -> Run:
    """Write the program again from the row at `place` of its outline. Returns the run that does so.

    That is the round's own run while it has a rejection to spend, and otherwise a new, unscored one.
    A program that is corrected is no longer approved.
    """
    question, round = _as_they_stand(round)
    rows = round.outline
    if not 0 <= place < len(rows):
        raise Refusal(_("This program has no such step."))
    comma = question.marking_in_force.decimal_comma
    constants = constants_for(question.text) | values_in_words(question.text)
    edit = editing.edit_step(round.program, rows, place, words, decimal_comma=comma, constants=constants)
    if edit.words == edit.was:
        raise Refusal(_("Change the step's words first. Say what it should work out."))
    if question.runs.filter(status__in=loop.EFFECTS).exists():
        raise Refusal(_("The model is still working on this question. Wait for it, or press Stop."))
    question = runs.take_back(question, round.program)
    round = Round.objects.select_related("run__version").get(pk=round.pk)
    state = round.run.state
    if state.awaits_teacher == round.record and round.run.version.number == question.version:
        _judge(user, round, Judgment(False, Judge.TEACHER, edit=edit))
        if state.rejections_left:
            return round.run
    queue_failure(round)
    start = State(replace(runs.rules_of(user), judge=runs.judge_of(question)), edit=edit)
    origin = {"origin": Run.Origin.STEP_EDIT, "edited_from": round, "edit": to_json(edit)}
    return runs.create_run(user, question, start, **origin)


@transaction.atomic
def correct_key(user: User, round: Round) -> None:
    """Make the round's answer the question's key, and approve its program."""
    question, round = _as_they_stand(round)
    _refuse_if_blocked(round)
    if round.record.answer is None:
        raise Refusal(_("This round has no answer."))
    _approve_with_key(user, question, round, key_of_round(round.record, question))


def recheck_approval(question: Question) -> None:
    """After an edit, run the approved program again, on the new givens where only those changed."""
    solution = solution_of(question)
    if solution is None or solution.question_version.is_spreadsheet != question.is_spreadsheet:
        return
    if solution.program and not (solution.held or question.by_hand):
        edit = edit_since(solution, text_for_model(question))
        carried = None if question.is_spreadsheet else edit.carried(solution.program)
        state = loop.given_program(carried or solution.program, runs.judge_of(question))
        runs.recheck(None, question, state, approved_round(solution), model=solution.model)


def _approve_with_key(user: User, question: Question, round: Round, key: str) -> None:
    """A new key makes a new version of the question, so the program is approved in a run of that."""
    execution, answer = round.record.execution, round.record.answer
    assert execution is not None
    assert answer is not None
    if problem := fault_in_key(key, question.marking_in_force, question.table):
        raise Refusal(_("This answer cannot be a key. %s") % problem)
    draft = Draft.of(question)
    marking = draft.marking
    if key != question.old_key:
        # The other accepted answers were other ways to write the old key.
        marking = replace(marking, other_answers=(), tolerance=marking_with(answer, question).tolerance)
    edit_question(question, replace(draft, key=key, marking=marking), question.notebook, key_holds=True)
    for run in question.runs.filter(status__in=loop.EFFECTS):
        runs.stop_run(run)
        if run.version.number > question.version:
            run.delete()
    start = loop.given_program(round.program, Judge.TEACHER)
    executed = loop.advance(start, loop.Executed(execution, answer))
    approve_round(user, runs.recheck(user, runs.locked(question), executed, round).rounds.get())


def _as_they_stand(round: Round) -> tuple[Question, Round]:
    question = runs.locked(round.run.question)
    if round.run.version.number != question.version:
        raise Refusal(_("The question has changed since this run. Press Solve to solve it as it is now."))
    return question, Round.objects.select_related("run__version").get(pk=round.pk)


def _is_approved(question: Question, round: Round) -> bool:
    solution = solution_of(question)
    return solution is not None and solution.round_id == round.pk and not solution.held


def _refuse_if_blocked(round: Round) -> None:
    if round.record.blocked:
        raise Refusal(
            _("A second calculation of this program disagrees with the first, so it cannot be approved.")
        )


def _judge(user: User, round: Round, judgment: Judgment) -> None:
    stale = _("This answer is no longer waiting for a judgment. The page now shows where the run stands.")
    runs.record_or_refuse(round.run, loop.Judged(round.number, judgment), stale, user)
