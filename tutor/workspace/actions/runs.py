"""Every change to a run is an event of `progressive.loop`, applied by `record`."""

from dataclasses import replace

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from notebooks_app.actions.questions import add_question, edit_question
from notebooks_app.drafts import Draft
from notebooks_app.models import Notebook, Question
from notebooks_app.refusal import Refusal
from progressive import loop, score
from progressive.loop import Judge, Judgment, Rules, State
from progressive.marking import read_answer
from progressive.records import to_json
from tutor.accounts.models import User
from tutor.finetuning.actions import queue_failures
from tutor.jobs import actions as jobs
from tutor.workspace import topics
from tutor.workspace.models import Round, Run


def rules_of(user: User) -> Rules:
    return Rules(max_r=user.max_r, max_h=user.max_h, wait_for_execute=user.wait_for_execute)


@transaction.atomic
def start_run(user: User | None, question: Question, rules: Rules) -> Run:
    """While the model is at work on this wording, a second request gets the same run."""
    question = _locked(question)
    working = question.runs.filter(
        origin=Run.Origin.MODEL, version__number=question.version, status__in=loop.EFFECTS
    )
    return working.first() or _create(user, question, State(replace(rules, judge=_judge_of(question))))


@transaction.atomic
def solve_typed_question(user: User | None, notebook: Notebook, draft: Draft, rules: Rules) -> Run:
    return start_run(user, add_question(notebook, draft), rules)


@transaction.atomic
def run_edited_program(user: User, original: Round, program: str) -> Run:
    question = _locked(original.run.question)
    state = loop.given_program(program, _judge_of(question))
    return _create(user, question, state, origin=Run.Origin.PROGRAM_EDIT, edited_from=original)


def execute_round(round: Round) -> None:
    _record_or_refuse(round.run, loop.Released(round.number), _("This program has already been run."))


def accept_round(user: User, round: Round) -> None:
    if round.record.blocked:
        raise Refusal(
            _("A second calculation of this program disagrees with the first, so it cannot be accepted.")
        )
    _judge(user, round, Judgment(True, Judge.TEACHER))


def reject_round(user: User, round: Round, reason: str) -> None:
    _judge(user, round, Judgment(False, Judge.TEACHER, reason))


@transaction.atomic
def correct_key(user: User, round: Round) -> Run:
    """Make the round's answer the question's key, and solve the question again."""
    question, answer = _locked(round.run.question), round.record.answer
    if answer is None or round.run.version.number != question.version:
        raise Refusal(_("The question has changed since this round. Edit the question to change its key."))
    key = answer.text
    if question.notebook.decimal_comma:
        key = key.replace(", ", "; ").replace(".", ",")
    if problem := read_answer(key, question.marking_in_force).problem:
        raise Refusal(_("This answer cannot be a key. %s") % problem)
    edit_question(question, replace(Draft.of(question), key=key), question.notebook)
    for run in question.runs.filter(status__in=loop.EFFECTS):
        stop_run(run)
    return start_run(user, question, rules_of(user))


def stop_run(run: Run) -> None:
    _record_or_refuse(run, loop.Stopped(), _("This run has already ended."))


def resume_run(run: Run) -> None:
    _record_or_refuse(run, loop.Resumed(), _("This run has already gone on."))


@transaction.atomic
def record(run_id: int, event: loop.Event, user: User | None = None) -> State:
    """Apply the event to the run as it is stored now. Raises `loop.IllegalStep` if it does not fit."""
    run = Run.objects.select_for_update().get(pk=run_id)
    before = run.state
    after = loop.advance(before, event)
    _store(run, before.rounds, after, user)
    return after


def _judge(user: User, round: Round, judgment: Judgment) -> None:
    stale = _("This answer is no longer waiting for a judgment. The chat now shows where the run stands.")
    _record_or_refuse(round.run, loop.Judged(round.number, judgment), stale, user)


def _record_or_refuse(run: Run, event: loop.Event, refusal: str, user: User | None = None) -> None:
    with transaction.atomic():
        # Whatever a worker is doing for this run, the person's event supersedes it.
        jobs.cancel(topics.RUN_TASK, run.pk)
        try:
            record(run.pk, event, user)
        except loop.IllegalStep:
            raise Refusal(refusal) from None


def _locked(question: Question) -> Question:
    return Question.objects.select_for_update().get(pk=question.pk)


def _judge_of(question: Question) -> Judge:
    return Judge.KEY if question.key else Judge.TEACHER


def _create(user: User | None, question: Question, state: State, **origin: object) -> Run:
    run = Run.objects.create(
        question=question,
        version=question.versions.get(number=question.version),
        started_by=user,
        rules=to_json(state.rules),
        marking=to_json(question.marking_in_force),
        **origin,
    )
    _store(run, (), state, user)
    return run


def _store(run: Run, stored: tuple[loop.Round, ...], state: State, user: User | None) -> None:
    for round in state.rounds:
        if round not in stored:
            _store_round(run, round, user)
    run.status, run.reason = state.status, state.reason
    if run.scored:
        run.prog, run.vprog = score.prog(state), score.vprog(state)
        queue_failures(run, state)
    run.save()
    if state.effect:
        jobs.enqueue(topics.RUN_TASK, run.pk)
    topics.announce_question(run.question)


def _store_round(run: Run, round: loop.Round, user: User | None) -> None:
    fields = to_json(round)
    if round.judgment:
        fields |= {"judged_by": user, "judged": timezone.now()}
    run.rounds.update_or_create(number=round.number, defaults=fields)
