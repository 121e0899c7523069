"""Every change to a run is an event of `progressive.loop`, applied by `record`."""

from dataclasses import replace

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from notebooks_app import old_keys
from notebooks_app.actions import solutions
from notebooks_app.actions.questions import add_question, add_version
from notebooks_app.drafts import Draft
from notebooks_app.models import Notebook, Question, WorkedSolution
from notebooks_app.parts import text_for_model
from notebooks_app.refusal import Refusal
from notebooks_app.solutions.selectors import solution_of
from progressive import loop, score
from progressive.loop import Judge, Rules, State
from progressive.ranking.verifier.folder import BadVerifier
from progressive.records import to_json
from progressive.setups import with_verifier
from progressive.sheet_questions import as_formula
from tutor import data_folder
from tutor.accounts.models import User
from tutor.finetuning.actions.failures import queue_failures
from tutor.jobs import actions as jobs
from tutor.jobs.models import Job
from tutor.workspace import topics
from tutor.workspace.actions import withdrawals
from tutor.workspace.keys import wording_before_key
from tutor.workspace.models import Batch, Round, Run
from tutor.workspace.staleness import approved_round
from tutor.workspace.withdrawals import doubt_in


def rules_of(user: User) -> Rules:
    rules = Rules(max_r=user.max_r, max_h=user.max_h, wait_for_execute=user.wait_for_execute)
    try:
        return with_verifier(user.setup.applied_to(rules), data_folder.verifier())
    except BadVerifier:
        raise Refusal(_("No verifier has been trained. Choose another ranker under Settings.")) from None


@transaction.atomic
def start_run(user: User | None, question: Question, rules: Rules, batch: Batch | None = None) -> Run:
    """While the model is at work on this wording, a second request gets the same run."""
    question = locked(question)
    working = question.runs.filter(
        origin=Run.Origin.MODEL, version__number=question.version, status__in=loop.EFFECTS
    )
    state = State(replace(rules, judge=judge_of(question)))
    return working.first() or create_run(user, question, state, batch=batch)


@transaction.atomic
def solve_typed_question(user: User | None, notebook: Notebook, draft: Draft, rules: Rules) -> Run:
    """While the model is at work on it, a second request from the same teacher gets the same run."""
    working = Run.objects.filter(started_by=user, status__in=loop.EFFECTS, batch=None)
    doubled = working.filter(question__notebook=notebook, question__deleted=None, version__text=draft.text)
    run = doubled.first() if user else None
    return run or start_run(user, add_question(notebook, draft), rules)


def run_edited_program(user: User, original: Round, program: str) -> Run:
    return run_own_program(user, original.run.question, program, original)


@transaction.atomic
def run_own_program(user: User, question: Question, program: str, original: Round | None = None) -> Run:
    """A program or a formula that the teacher typed."""
    question = locked(question)
    program, solution = as_formula(program) if question.is_spreadsheet else program, solution_of(question)
    replaced = original.program if original else solution.program if solution else ""
    if replaced and program.split() != replaced.split():
        question = take_back(question, replaced)
    state = loop.given_program(program, judge_of(question))
    return create_run(user, question, state, origin=Run.Origin.PROGRAM_EDIT, edited_from=original)


@transaction.atomic
def take_candidate(user: User, original: Round, place: int) -> Run:
    """Run one of the round's programs that the ranker passed over."""
    others = original.record.ranking.others if original.record.ranking else ()
    if place >= len(others):
        raise Refusal(_("This round has no such program."))
    question = take_back(locked(original.run.question), original.program)
    state = loop.given_program(others[place].program, judge_of(question))
    origin = {"origin": Run.Origin.CANDIDATE, "edited_from": original, "model": original.run.model}
    return create_run(user, question, state, adapter=original.run.adapter, **origin)


@transaction.atomic
def take_back(question: Question, program: str) -> Question:
    """Hold the program here, and in each copy that stands on the same approval.

    A key that was made from its answer is set aside. Returns the question as it then stands.
    """
    gave_key = wording_before_key(question, program) is not None
    for each in {question, *withdrawals.revoke(question, program)}:
        hold(each, program)
    if gave_key:
        add_version(question, old_keys.set_aside(Draft.of(question)))
    return locked(question)


@transaction.atomic
def hold(question: Question, program: str) -> None:
    """If the program is approved or published, it no longer is, and its run waits for a judgment again."""
    solution = WorkedSolution.objects.filter(question=question, program=program, held=False).first()
    round = approved_round(solution) if solution and solution.is_approved_for(question) else None
    solutions.take_back(question, program)
    if round and round.run.status == loop.Status.SOLVED and not round.run.state.awaits_teacher:
        record(round.run_id, loop.Retracted(round.number))


def recheck(
    user: User | None, question: Question, state: State, original: Round | None, model: str = ""
) -> Run:
    """A run of an earlier program on the question's present wording."""
    writer = {"model": original.run.model, "adapter": original.run.adapter} if original else {"model": model}
    return create_run(user, question, state, origin=Run.Origin.RECHECK, edited_from=original, **writer)


def execute_round(round: Round) -> None:
    record_or_refuse(round.run, loop.Released(round.number), _("This program has already been run."))


def stop_run(run: Run) -> None:
    record_or_refuse(run, loop.Stopped(), _("This run has already ended."))


def resume_run(run: Run) -> None:
    record_or_refuse(run, loop.Resumed(), _("This run has already gone on."))


@transaction.atomic
def record(run_id: int, event: loop.Event, user: User | None = None) -> State:
    """Apply the event to the run as it is stored now. Raises `loop.IllegalStep` if it does not fit."""
    run = Run.objects.select_for_update().get(pk=run_id)
    before = run.state
    after = loop.advance(before, event)
    _store(run, before.rounds, after, user)
    return after


def record_or_refuse(run: Run, event: loop.Event, refusal: str, user: User | None = None) -> None:
    with transaction.atomic():
        # Whatever a worker is doing for this run, the person's event supersedes it.
        jobs.cancel(topics.RUN_TASK, run.pk)
        try:
            record(run.pk, event, user)
        except loop.IllegalStep:
            raise Refusal(refusal) from None


def locked(question: Question) -> Question:
    return Question.objects.select_for_update().get(pk=question.pk)


def judge_of(question: Question) -> Judge:
    return Judge.KEY if question.key else Judge.TEACHER


def create_run(user: User | None, question: Question, state: State, **origin: object) -> Run:
    asked = text_for_model(question)
    run = Run.objects.create(
        asked="" if asked == question.text else asked,
        question=question,
        version=question.versions.get(number=question.version),
        started_by=user,
        rules=to_json(state.rules),
        checks=question.checks,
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
    run.doubt = doubt_in(run, state)
    if run.scored:
        run.prog, run.vprog = score.prog(state), score.vprog(state)
    if run.uses_model:
        queue_failures(run, state)
    run.save()
    if state.effect:
        # Once a teacher has stepped in, they are waiting for it.
        judges = {round.judgment.judge for round in state.rounds if round.judgment}
        unwatched = run.batch_id and Judge.TEACHER not in judges
        jobs.enqueue(topics.RUN_TASK, run.pk, Job.Priority.BATCH if unwatched else Job.Priority.CHAT)
    elif run.batch_id and Batch.objects.filter(pk=run.batch_id, status=Batch.Status.RUNNING).exists():
        jobs.enqueue(topics.BATCH_TASK, run.batch_id, Job.Priority.BATCH)
    topics.announce_question(run.question)


def _store_round(run: Run, round: loop.Round, user: User | None) -> None:
    fields = to_json(round)
    if round.judgment:
        fields |= {"judged_by": user, "judged": timezone.now()}
    else:
        fields |= {"judged_by": None, "judged": None}
    if round.rejected and round.judgment and round.judgment.judge is Judge.TEACHER:
        withdrawals.turn_down(run.version, round.program)
    run.rounds.update_or_create(number=round.number, defaults=fields)
