"""Has the model write a round: one program, the best of several, or its own review of the last one."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from progressive import loop
from progressive.backends.base import Backend, Listener, Message, Progress, Reply, Request
from progressive.cost import Cost
from progressive.feedback import next_edit, next_prompt, opening, review_prompt
from progressive.languages import Language, language_of
from progressive.loop import Rules, State
from progressive.problem import Problem
from progressive.program.editing import StepEdit, continued
from progressive.prompts import reply_opening
from progressive.ranking.candidates import Candidate, Ranking
from progressive.ranking.choosing import agree_without_doubt, choose, samples_wanted, with_programs
from progressive.ranking.contest import Contest, Prompt
from progressive.ranking.models import RankingModels
from progressive.ranking.rankers import RANKERS
from progressive.running import run_program

# Greedy decoding that has repeated a mistake once will repeat it again.
_TEMPERATURE_WHEN_STUCK = 0.7
_TEMPERATURE_OF_SAMPLES = 0.8


def generate(state: State, problem: Problem, backend: Backend, listener: Listener) -> loop.Generated:
    stuck = len({round.program for round in state.rounds}) < len(state.rounds)
    edit = next_edit(state)
    request = Request(
        next_prompt(state, problem),
        temperature=_TEMPERATURE_WHEN_STUCK if stuck else 0.0,
        prefix=reply_opening(edit.opening) if edit else "",
        # An explanation may quote a block of the old program before it gives the new one.
        wants_program=not (state.rounds and state.rules.feedback.explains and edit is None),
    )
    first = _one_program(request, language_of(problem), edit, backend, listener)
    if state.rules.samples == 1:
        return first
    request = replace(request, messages=first.prompt, temperature=_TEMPERATURE_OF_SAMPLES)
    return _best_of_several(first, request, state.rules, problem, backend, listener)


def choose_among(
    programs: Sequence[str], rules: Rules, problem: Problem, backend: Backend | None, listener: Listener
) -> loop.Generated:
    """The round for recorded programs. Only a ranker that needs scores needs the back end."""
    reply = Cost().charged_to(Reply(""))
    if len(programs) == 1:
        return loop.Generated((), reply, programs[0])
    candidates = with_programs((), programs, partial(run_program, problem=problem, recompute=False))
    ranking, spent = _rank(candidates, opening(problem), rules, problem, backend, listener)
    return loop.Generated((), Cost.of(spent).charged_to(reply), ranking.winner.program, ranking=ranking)


def review(state: State, problem: Problem, backend: Backend, listener: Listener) -> loop.Reviewed:
    prompt = review_prompt(state, problem)
    reply = backend.generate(Request(prompt), listener)
    revision = language_of(problem).revision_in(reply.text, reply.cut_off, state.rounds[-1].program)
    return loop.Reviewed(prompt, reply, revision)


def _one_program(
    request: Request, language: Language, edit: StepEdit | None, backend: Backend, listener: Listener
) -> loop.Generated:
    prompt = request.messages
    reply = backend.generate(request, listener)
    if reply.cut_off and not language.program_in(reply.text, True):
        # Running out of room is not a wrong program: ask once more, with more room, in the same round.
        prompt = (*prompt[:-1], Message("user", f"{prompt[-1].content}\n{language.say('shorter')}"))
        retry = backend.generate(
            replace(request, messages=prompt, max_tokens=2 * backend.reply_tokens), listener
        )
        reply = Cost.of([reply, retry]).charged_to(retry)
    return loop.Generated(prompt, reply, _program_in(reply, language, edit), edit)


def _program_in(reply: Reply, language: Language, edit: StepEdit | None) -> str:
    program = language.program_in(reply.text, reply.cut_off)
    return continued(edit, program) if edit and program else program


def _best_of_several(
    first: loop.Generated,
    request: Request,
    rules: Rules,
    problem: Problem,
    backend: Backend,
    listener: Listener,
) -> loop.Generated:
    replies, written = [first.reply], {first.program: first.reply}

    def run(program: str) -> Candidate:
        return run_program(program, problem, reply=written[program], recompute=False)

    def with_more(request: Request, count: int) -> tuple[Candidate, ...]:
        message = f"Writing more programs to compare: {len(replies)} of at most {rules.samples} so far."
        listener.on_progress(Progress(message, len(replies) / rules.samples))
        batch = backend.sample(request, count, listener)
        programs = [_program_in(reply, language, first.edit) for reply in batch]
        replies.extend(batch)
        for program, reply in zip(programs, batch, strict=True):
            written.setdefault(program, reply)
        return with_programs(candidates, programs, run)

    ranker, language = RANKERS[rules.ranker], language_of(problem)
    candidates, is_settled = with_programs((), [first.program], run), False
    if ranker.cross_checks and language.answer_in_words(first.reply.text):
        # A second route: the same question, with the reply begun inside its program.
        candidates = with_more(replace(request, temperature=0.0, prefix=reply_opening("")), 1)
        is_settled = agree_without_doubt(ranker, problem.text, candidates)
    while not is_settled and (count := samples_wanted(ranker, problem.text, candidates, rules.samples)):
        candidates = with_more(request, count)
    ranking, spent = _rank(candidates, first.prompt, rules, problem, backend, listener)
    program = ranking.winner.program
    reply = Cost.of([*replies, *spent]).charged_to(written[program])
    return replace(first, reply=reply, program=program, ranking=ranking)


def _rank(
    candidates: tuple[Candidate, ...],
    prompt: Prompt,
    rules: Rules,
    problem: Problem,
    backend: Backend | None,
    listener: Listener,
) -> tuple[Ranking, list[Reply]]:
    models = RankingModels(backend, rules.verifier, listener)
    target = language_of(problem).target(problem)
    ranking = choose(RANKERS[rules.ranker], Contest(problem.text, prompt, candidates, target, models))
    return replace(ranking, notice=models.notice), models.spent
