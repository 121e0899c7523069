"""A stored prompt can quote approved solutions from other notebooks. Not all its readers may see those."""

from collections import defaultdict
from collections.abc import Container
from dataclasses import replace
from functools import cached_property
from itertools import chain

from django.db.models import QuerySet

from notebooks_app.models import Question, QuestionVersion
from progressive.backends.base import Message
from progressive.feedback import opening
from progressive.loop import Round, State
from progressive.prompts import with_plain_numbers
from tutor.workspace.models import Run

Prompt = tuple[Message, ...]


class QuotedExamples:
    """For a reader who may see the solutions of these questions, and of no others."""

    def __init__(self, questions: QuerySet[Question]) -> None:
        self._questions = questions

    def state_of(self, run: Run) -> State:
        """The run's state, with the other examples taken out of its prompts."""
        hidden = self._hidden_in(run)
        return replace(run.state, rounds=tuple(_round_without(hidden, each) for each in run.state.rounds))

    def _hidden_in(self, run: Run) -> set[Prompt]:
        if run.version.is_spreadsheet:
            return set()
        problem = run.problem
        built_in, comma = set(opening(problem)), problem.marking.decimal_comma
        return {
            pair
            for prompt in _openings(run.state)
            for pair in _pairs(prompt)
            if built_in.isdisjoint(pair) and not self._is_open(pair[0].content, comma)
        }

    def _is_open(self, asked: str, comma: bool) -> bool:
        texts = self._by_first_line.get(asked.partition("\n")[0], ())
        return any(with_plain_numbers(text, decimal_comma=comma) == asked for text in texts)

    @cached_property
    def _by_first_line(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        wordings = QuestionVersion.objects.filter(question__in=self._questions)
        for text in wordings.values_list("text", flat=True):
            found[text.partition("\n")[0]].add(text)
        return found


def _openings(state: State) -> list[Prompt]:
    """The prompts that start a conversation. Each of the others goes on from one of them."""
    found: list[Prompt] = []
    for round in state.rounds:
        if round.prompt and not any(round.prompt[: len(each)] == each for each in found):
            found.append(round.prompt)
    return found


def _pairs(prompt: Prompt) -> list[Prompt]:
    """Each request with its reply: all that stands between the instructions and the last request."""
    return [prompt[start : start + 2] for start in range(1, len(prompt) - 2, 2)]


def _round_without(hidden: Container[Prompt], round: Round) -> Round:
    def shown(prompt: Prompt) -> Prompt:
        pairs = _pairs(prompt)
        kept = chain.from_iterable(pair for pair in pairs if pair not in hidden)
        return (*prompt[:1], *kept, *prompt[1 + 2 * len(pairs) :])

    review = round.review and replace(round.review, prompt=shown(round.review.prompt))
    return replace(round, prompt=shown(round.prompt), review=review)
