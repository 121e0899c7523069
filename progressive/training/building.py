"""The examples that one run gives, once a right program for its question is known."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from progressive.backends.base import Message
from progressive.feedback import opening
from progressive.languages import language_of
from progressive.loop import Judge, Round, State
from progressive.problem import Problem
from progressive.prompts import fenced, reply_opening
from progressive.reasoning import without_reasoning
from progressive.training.examples import Example, Kind


@dataclass(frozen=True)
class Right:
    """A program that has run, and has agreed with the key or been approved."""

    program: str
    answer: str


def examples_of(
    state: State,
    problem: Problem,
    rights: Sequence[Right],
    question: str,
    *,
    key_stands: bool,
    dismissed: Container[int] = (),
) -> Iterator[Example]:
    """One for each prompt of the run. `rights` has the best program first, and `question` is an identity.

    Each conversation gets the opening that `problem` has now. So the examples follow the shipped prompt from
    release to release, and the caller decides which approved solutions may stand in it.
    `key_stands` says that the key which judged the run has not been changed since, nor its settings.
    `dismissed` has the numbers of the rounds whose failures are not to be learnt from.
    """
    start, best = opening(problem), rights[0]
    best_reply = language_of(problem).as_reply(best.program)
    is_wrong = partial(_is_wrong, rights=rights, key_stands=key_stands)
    if not (state.rounds and state.rounds[0].prompt and state.rounds[0].edit is None):
        yield Example(start, best_reply, Kind.SOLVE, question)
    for round, earlier, tail in _conversations(state):
        # Feedback that called a right answer wrong, as a faulty key does, is nothing to learn from.
        if not all(each.reply.cut_off or is_wrong(each) for each in earlier):
            continue
        # A prompt that led to no failure of its own is there for the one before it.
        if (earlier[-1] if earlier and not is_wrong(round) else round).number in dismissed:
            continue
        prompt = (*start, *tail)
        said = without_reasoning(round.reply.text)
        rejected = said if is_wrong(round) else ""
        if round.edit:
            kept = round.edit.opening
            # Where the edit ends the program, all that is left to write is the closing fence.
            going_on = (each for each in rights if each.program.strip() != kept.strip())
            if right := next((each for each in going_on if each.program.startswith(kept)), None):
                reply, given = fenced(right.program), reply_opening(kept.lstrip())
                if reply.startswith(given):
                    yield Example(prompt, reply, Kind.CONTINUE, question, given, rejected)
        elif not (tail and state.rules.feedback.explains):
            kind = Kind.REPAIR if tail else Kind.SOLVE
            yield Example(prompt, best_reply, kind, question, rejected=rejected)
        elif round.program == best.program:
            # This prompt asks for an explanation first, and only the reply that was written to it has one.
            yield Example(prompt, said, Kind.REPAIR, question)


def prompts_of(state: State, problem: Problem) -> dict[int, tuple[Message, ...]]:
    """By each round's number, with the opening that `problem` has now."""
    start = opening(problem)
    return {round.number: (*start, *tail) for round, _earlier, tail in _conversations(state)}


def _conversations(state: State) -> Iterator[tuple[Round, list[Round], tuple[Message, ...]]]:
    """Each round that a model wrote, the rounds that its prompt quotes, and what follows its opening."""
    earlier: list[Round] = []
    for round in state.rounds:
        if not round.prompt:
            continue
        before = earlier[-1].prompt if earlier else ()
        if len(round.prompt) <= len(before) or round.prompt[: len(before)] != before:
            earlier = []
        yield round, earlier, round.prompt[len(earlier[0].prompt) :] if earlier else ()
        earlier = [*earlier, round]


def _is_wrong(round: Round, rights: Sequence[Right], key_stands: bool) -> bool:
    if round.execution is None or round.reply.cut_off or round.accepted:
        return False
    if any(round.program == right.program for right in rights):
        return False
    if round.answer is None or round.failed_checks:
        return True
    # A formula can have the right result on its own table, and still be rejected.
    refused = round.judgment is not None and (key_stands or round.judgment.judge is Judge.TEACHER)
    return refused or all(round.answer.text != right.answer for right in rights)
