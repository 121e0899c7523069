"""The examples of each run that has a corrected failure."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from itertools import pairwise

from notebooks_app.models import Question
from progressive.backends.base import Message
from progressive.examples import Solved
from progressive.feedback import opening
from progressive.loop import State
from progressive.training.building import examples_of
from progressive.training.examples import Example
from progressive.training.split import Split
from tutor.accounts.models import User
from tutor.finetuning.identities import identities
from tutor.finetuning.redaction import Redactor
from tutor.finetuning.selectors.failures import Entry, Standing, entries, failed_questions, questions
from tutor.finetuning.targets import Target, Targets
from tutor.workspace.models import Run

_CHUNK = 200


@dataclass(frozen=True)
class Lesson:
    """`since` is when it had both its failure and its target."""

    examples: list[Example]
    target: Target
    since: datetime


def lessons(split: Split, user: User | None = None) -> Iterator[Lesson]:
    """Oldest first. Two of them may have an example in common."""
    corrected = [entry for entry in entries(user) if entry.standing is Standing.CORRECTED]
    identity_of = identities(failed_questions(user))
    corrected = [
        entry
        for entry in corrected
        if entry.question_id in identity_of and split.holds(identity_of[entry.question_id])
    ]
    redactor, approved = Redactor(), ApprovedExamples(user)
    for run, entry in _runs(corrected):
        problem = replace(run.problem, examples=approved.still_fit(run))
        identity, key_stands = identity_of[entry.question_id], run.version.number == run.question.version
        failed = (round for round in run.rounds.all() if hasattr(round, "failure"))
        dismissed = {round.number for round in failed if round.failure.dismissed}
        built = examples_of(
            run.state, problem, entry.targets, identity, key_stands=key_stands, dismissed=dismissed
        )
        states = [each.state for each in run.question.runs.all()]
        fixed = len(opening(problem)) - 1
        examples = [_cleaned(example, fixed, redactor, problem.text, states) for example in built]
        target = entry.targets[0]
        yield Lesson(examples, target, max(entry.created, target.since))


class ApprovedExamples:
    """The approved solutions that may stay in an exported prompt.

    One that is held out may not, or training would see it. Nor may one that has been withdrawn since, or
    that the user cannot open.
    """

    def __init__(self, user: User | None) -> None:
        self._questions = questions(user).filter(solution__isnull=False)

    def still_fit(self, run: Run) -> tuple[Solved, ...]:
        """Of those that the run's model was shown."""
        prompt = run.state.rounds[0].prompt if run.state.rounds else ()
        return tuple(
            dict.fromkeys(
                solved
                for asked, reply in pairwise(prompt)
                for solved in self._by_first_line.get(asked.content.partition("\n")[0], ())
                if asked.content.startswith(solved.question) and solved.program.strip() in reply.content
            )
        )

    @cached_property
    def _by_first_line(self) -> dict[str, list[Solved]]:
        targets, identity_of = Targets(self._questions), identities(self._questions)
        found: dict[str, list[Solved]] = defaultdict(list)
        for pk, text in self._questions.values_list("pk", "text"):
            if pk in identity_of and Split.TRAIN.holds(identity_of[pk]):
                programs = (target.program for target in targets.of(pk) if target.approved)
                found[text.partition("\n")[0]] += [Solved(text, program) for program in programs]
        return found


def _runs(corrected: list[Entry]) -> Iterator[tuple[Run, Entry]]:
    """Each run with a failure among these, and each that went on from a step of one.

    A run's copies count as one, unless they have gone different ways since.
    """
    done: set[tuple[int, datetime | None]] = set()
    for start in range(0, len(corrected), _CHUNK):
        chunk = corrected[start : start + _CHUNK]
        asked = Question.objects.filter(pk__in={entry.question_id for entry in chunk})
        loaded = asked.prefetch_related("runs__version", "runs__rounds__failure").in_bulk()
        for entry in chunk:
            runs = list(loaded[entry.question_id].runs.all()) if entry.question_id in loaded else []
            rounds = (round for run in runs for round in run.rounds.all() if hasattr(round, "failure"))
            failed = next((round.pk for round in rounds if round.failure.pk == entry.id), 0)
            for run in runs:
                continues = run.origin == Run.Origin.STEP_EDIT and run.edited_from_id == failed
                last = max((round.created for round in run.rounds.all()), default=None)
                which = run.first_copy or run.pk, last
                if (run.pk == entry.run_id or continues) and which not in done:
                    done.add(which)
                    yield run, entry


def _cleaned(example: Example, fixed: int, redactor: Redactor, question: str, states: list[State]) -> Example:
    """The first `fixed` messages are about other questions, so names in remarks on this one leave them be."""
    said = [message.content for message in example.prompt]
    plain = redactor.for_texts(said[:fixed])
    own = [*said[fixed:], example.opening, example.reply, example.rejected]
    clean = redactor.for_texts(own, question, states)
    prompt = tuple(
        Message(message.role, (plain if index < fixed else clean)(message.content))
        for index, message in enumerate(example.prompt)
    )
    texts = {
        "reply": clean(example.reply),
        "opening": clean(example.opening),
        "rejected": clean(example.rejected),
    }
    return Example(prompt, kind=example.kind, question=example.question, **texts)
