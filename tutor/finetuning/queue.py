"""The failure queue as its pages show it: filtered, and with repeats merged."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Q
from django.http import QueryDict

from notebooks_app import selectors as notebooks
from notebooks_app.solutions.selectors import solution_of
from progressive import loop
from progressive.backends.base import Message, Reply
from tutor.accounts.models import User
from tutor.finetuning.models import Failure
from tutor.finetuning.selectors.failures import Entry, Standing, each_once, entries
from tutor.finetuning.targets import Target
from tutor.pages.forms import number_in
from tutor.workspace.models import Round
from tutor.workspace.quoted_examples import QuotedExamples
from tutor.workspace.statuses import FAULTS


@dataclass(frozen=True)
class Filters:
    """With no `standing`, all but the dismissed are shown."""

    standing: str = ""
    kind: str = ""
    model: str = ""
    notebook: int = 0
    words: str = ""
    separate: bool = False

    @classmethod
    def read(cls, query: QueryDict) -> "Filters":
        standing, kind, model, words = (query.get(name) or "" for name in ("standing", "kind", "model", "q"))
        return cls(
            standing if standing in Standing.values else "",
            kind if kind in FAULTS else "",
            model,
            number_in(query, "notebook"),
            words.strip(),
            "separate" in query,
        )

    def admits(self, entry: Entry) -> bool:
        """Whatever its standing."""
        text = entry.text.casefold()
        return (
            self.kind in {"", entry.kind}
            and self.model in {"", entry.model}
            and self.notebook in {0, entry.notebook_id}
            and all(word in text for word in self.words.casefold().split())
        )


@dataclass(frozen=True)
class Line:
    """Failures that have one question and one standing, newest first."""

    entries: list[Entry]

    @property
    def newest(self) -> Entry:
        return self.entries[0]

    @property
    def kinds(self) -> list[str]:
        """The commonest first."""
        return [fault for fault, _count in Counter(entry.fault for entry in self.entries).most_common()]

    @property
    def models(self) -> list[str]:
        return list(dict.fromkeys(entry.model for entry in self.entries if entry.model))


@dataclass(frozen=True)
class Queue:
    """`counts` has the lines of each standing. `models`, `kinds` and `notebooks` are what can be chosen."""

    lines: list[Line]
    counts: dict[Standing, int]
    models: list[str]
    kinds: dict[str, str]
    notebooks: list[tuple[int, str]]


def queue_of(user: User, filters: Filters) -> Queue:
    found = entries(user)
    merged: dict[object, Line] = {}
    for entry in reversed(each_once(filter(filters.admits, found))):
        which = entry.id if filters.separate else (entry.repeats, entry.standing)
        merged.setdefault(which, Line([])).entries.append(entry)
    shown = {filters.standing} if filters.standing else set(Standing) - {Standing.DISMISSED}
    counts = Counter(line.newest.standing for line in merged.values())
    kinds, failed_in = {filters.kind, *(each.kind for each in found)}, {each.notebook_id for each in found}
    return Queue(
        lines=[line for line in merged.values() if line.newest.standing in shown],
        counts={standing: counts[standing] for standing in Standing},
        models=sorted({filters.model, *(entry.model for entry in found)} - {""}),
        kinds={kind: str(label) for kind, label in FAULTS.items() if kind in kinds},
        notebooks=[
            each for each in notebooks.notebooks(user).values_list("pk", "name") if each[0] in failed_in
        ],
    )


def with_repeats(user: User, failure: Failure) -> tuple[Entry, list[Entry]]:
    """Its own entry, and the others of its question."""
    found = entries(user, Q(round__run__version__text=failure.round.run.version.text))
    own = next(entry for entry in found if entry.id == failure.pk)
    return own, [entry for entry in reversed(found) if entry.repeats == own.repeats and entry is not own]


def next_to_correct(user: User, after: Entry) -> Entry | None:
    """Down the list, and round to its top."""
    waiting = [
        each
        for each in each_once(entries(user))
        if each.standing is Standing.OPEN and each.repeats != after.repeats
    ]
    newest = sorted({each.repeats: each for each in waiting}.values(), key=lambda each: each.id)
    return ([each for each in newest if each.id < after.id] or newest)[-1] if newest else None


def as_round(user: User, target: Target) -> loop.Round:
    """The target with its steps, to be shown as any round is."""
    if target.round_id:
        return Round.objects.get(pk=target.round_id).record
    solution = solution_of(notebooks.questions(user).get(pk=target.question_id))
    assert solution is not None
    return loop.Round(1, (), Reply(""), solution.program, solution.basis.execution, solution.basis.answer)


def conversation_of(user: User, round: Round) -> tuple[tuple[Message, ...], tuple[Message, ...]]:
    """The instructions and examples before the question, and all that followed, through the later rounds."""
    state = QuotedExamples(notebooks.questions(user)).state_of(round.run)
    last = state.rounds[round.number - 1]
    prompt, rounds = last.prompt, [each for each in state.rounds if each.prompt]
    if not prompt:
        return (), ()
    first = next(each for each in rounds if prompt[: len(each.prompt)] == each.prompt)
    for later in rounds[round.number :]:
        if len(later.prompt) > len(last.prompt) and later.prompt[: len(last.prompt)] == last.prompt:
            last = later
    start = len(first.prompt) - 1
    return prompt[:start], (*last.prompt[start:], Message("assistant", last.reply.text))
