"""Reads for the review queue and for Solve all. Each takes the user."""

from collections.abc import Collection
from dataclasses import dataclass
from statistics import median

from django.db.models import Case, Count, F, IntegerField, Max, OuterRef, Q, QuerySet, Subquery, Value, When

from notebooks_app import selectors as notebooks
from notebooks_app.models import Notebook, Question
from notebooks_app.solutions.selectors import (
    SolutionState,
    awaits_publishing,
    unpublished,
    with_solution_state,
)
from progressive import loop
from tutor.accounts.models import User
from tutor.jobs import estimates
from tutor.workspace import selectors
from tutor.workspace.doubts import Doubt, round_to_review
from tutor.workspace.models import Batch, Round, Run

_UNAPPROVED = Q(solution_state__in=[SolutionState.NONE, SolutionState.OUTDATED]) | Q(solution__held=True)
# Only a key that was typed anew says anything about an approved program on an edited question.
_UNCONFIRMED = Q(solution_state=SolutionState.OUTDATED, run_origin=Run.Origin.RECHECK) & (
    Q(key="") | Q(key=F("solution__question_version__key"))
)
_UNTRIED = Q(by_hand=False) & (
    Q(run_status=None) | Q(run_status__in=[loop.Status.STOPPED, loop.Status.PAUSED])
)
_TIMED_RUNS = 21


@dataclass(frozen=True)
class Entry:
    """A question in the queue, with its latest run and the round of it to look at."""

    question: Question
    doubt: Doubt
    outdated: bool
    run: Run | None
    round: Round | None

    @property
    def approvable(self) -> bool:
        return self.round is not None and self.round.approvable

    @property
    def tickable(self) -> bool:
        return self.approvable and not self.doubt.must_be_opened


@dataclass(frozen=True)
class Progress:
    """`stalled` is the run that made the batch pause."""

    batch: Batch
    done: int
    seconds_left: float | None
    stalled: Run | None

    @property
    def time_left(self) -> str:
        return estimates.time_left(self.seconds_left)


def _standing(user: User, notebook: Notebook) -> QuerySet[Question]:
    latest = Run.objects.filter(question=OuterRef("pk"), version__number=OuterRef("version")).order_by("-pk")
    found = with_solution_state(notebooks.questions(user).filter(notebook=notebook))
    return found.annotate(
        latest_run=Subquery(latest.values("pk")[:1]),
        run_status=Subquery(latest.values("status")[:1]),
        run_origin=Subquery(latest.values("origin")[:1]),
        run_doubt=Subquery(latest.values("doubt")[:1]),
        doubt=Case(
            When(by_hand=True, then=Value(Doubt.BY_HAND)),
            When(Q(run_doubt__gt=Doubt.OLD_KEY) | Q(run_doubt=Doubt.WORKING), then=F("run_doubt")),
            When(~Q(old_key=""), run_doubt__isnull=False, then=Value(Doubt.OLD_KEY)),
            When(Q(solution__held=True) | _UNCONFIRMED, run_doubt__lt=Doubt.AGAIN, then=Value(Doubt.AGAIN)),
            default=F("run_doubt"),
            output_field=IntegerField(),
        ),
    )


def unsolved(user: User, notebook: Notebook) -> QuerySet[Question]:
    """What Solve all would take: those with no approval, and no run that got anywhere."""
    return _standing(user, notebook).filter(_UNAPPROVED & _UNTRIED)


def queue(user: User, notebook: Notebook) -> QuerySet[Question]:
    """What waits for a teacher's approval, the most doubtful first."""
    return (
        _standing(user, notebook)
        .filter(_UNAPPROVED & Q(doubt__isnull=False))
        .order_by(F("doubt").desc(), "position")
    )


def entries(user: User, questions: list[Question]) -> list[Entry]:
    """For questions that came from `queue`."""
    facts = [vars(question) for question in questions]
    runs = selectors.runs(user).select_related("version").prefetch_related("rounds")
    by_id = runs.in_bulk([fact["latest_run"] for fact in facts if fact["latest_run"]])
    found = []
    for question, fact in zip(questions, facts, strict=True):
        run = None if question.by_hand else by_id.get(fact["latest_run"])
        record = round_to_review(run.state) if run else None
        round = run.rounds.all()[record.number - 1] if run and record else None
        outdated = fact["solution_state"] == SolutionState.OUTDATED
        found.append(Entry(question, Doubt(fact["doubt"]), outdated, run, round))
    return found


def tickable_rounds(user: User, notebook: Notebook, chosen: Collection[int]) -> list[Round]:
    """Those of the chosen that the queue shows now, and that may be approved unopened."""
    ticked = selectors.rounds(user).filter(pk__in=chosen).values("run__question")
    found = entries(user, list(queue(user, notebook).filter(pk__in=ticked)))
    return [entry.round for entry in found if entry.round and entry.round.pk in chosen and entry.tickable]


def last_approved(user: User, notebook: Notebook) -> Question | None:
    """The user's latest approval here that is not published yet, so that a slip can be undone on the spot."""
    drafts = unpublished(notebooks.questions(user).filter(notebook=notebook)).select_related("solution")
    own = drafts.filter(solution__approver=user, solution__round_id__isnull=False)
    return own.order_by("solution__approved").last()


def counts(user: User, notebook: Notebook) -> dict[str, int]:
    return _standing(user, notebook).aggregate(
        total=Count("pk"),
        unsolved=Count("pk", filter=_UNAPPROVED & _UNTRIED),
        to_review=Count("pk", filter=_UNAPPROVED & Q(doubt__gt=Doubt.WORKING)),
        drafts=Count("pk", filter=awaits_publishing()),
        published=Count("pk", filter=Q(solution_state=SolutionState.PUBLISHED)),
    )


def batches(user: User) -> QuerySet[Batch]:
    return Batch.objects.filter(notebook__in=notebooks.notebooks(user))


def progress(user: User, notebook: Notebook) -> Progress | None:
    """Of the notebook's open batch. The time left goes by the latest runs."""
    batch = batches(user).filter(notebook=notebook, status__in=Batch.OPEN).first()
    if batch is None:
        return None
    unfinished = [*loop.EFFECTS, loop.Status.PAUSED]
    working = batch.runs.filter(status__in=unfinished).count()
    left = batch.waiting.count() + working
    latest = batch.runs.exclude(status__in=unfinished).order_by("-pk")[:_TIMED_RUNS]
    times = latest.annotate(ended=Max("rounds__created")).values_list("created", "ended")
    seconds = [(ended - started).total_seconds() for started, ended in times if ended]
    # The median passes over a run that waited for a download or a pause.
    estimate = median(seconds) * left / max(1, working) if len(seconds) > 1 else None
    paused = batch.runs.filter(status=loop.Status.PAUSED, reason=batch.reason).select_related("question")
    return Progress(batch, batch.total - left, estimate, paused.first() if batch.reason else None)
