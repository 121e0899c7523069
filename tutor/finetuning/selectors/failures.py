"""The failure queue. With no user these cover the whole school, for commands and for training."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.db import models
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery, TextField, Value
from django.db.models.functions import Coalesce
from django.utils.translation import gettext_lazy as _

from notebooks_app import selectors as notebooks
from notebooks_app.models import Question
from progressive.failures import REJECTED
from progressive.loop import Judge
from tutor.accounts.models import User
from tutor.finetuning.models import Failure
from tutor.finetuning.targets import Target, Targets
from tutor.workspace.models import Run
from tutor.workspace.statuses import FAULTS


class Standing(models.TextChoices):
    OPEN = "open", _("Needs correcting")
    CORRECTED = "corrected", _("Corrected")
    OUTDATED = "outdated", _("Question changed")
    DISMISSED = "dismissed", _("Dismissed")


@dataclass(frozen=True)
class Entry:
    """A failure without its conversation. `repeats` is the same for one wording of one question.

    `identity` is the same for a failure and its copies from archives.
    """

    id: int
    identity: tuple[int, datetime]
    kind: str
    created: datetime
    model: str
    text: str
    notebook_id: int
    question_id: int
    run_id: int
    repeats: tuple[int, str]
    standing: Standing
    targets: list[Target]
    lost_target: bool

    @property
    def target(self) -> Target | None:
        return self.targets[0] if self.targets else None

    @property
    def fault(self) -> str:
        return str(FAULTS.get(self.kind, self.kind))


def questions(user: User | None) -> QuerySet[Question]:
    return (
        notebooks.questions(user) if user else Question.objects.filter(deleted=None, notebook__deleted=None)
    )


def failures(user: User | None) -> QuerySet[Failure]:
    # A rejection by a key that has since been changed says nothing about the model.
    by_key = Failure.objects.filter(kind=REJECTED, round__judgment__judge=Judge.KEY)
    outdated = by_key.exclude(round__run__version__key=F("round__run__question__key"))
    return Failure.objects.filter(round__run__question__in=questions(user)).exclude(pk__in=outdated)


def failed_questions(user: User | None) -> QuerySet[Question]:
    return questions(user).filter(pk__in=Failure.objects.values("round__run__question"))


def entries(user: User | None, among: Q | None = None) -> list[Entry]:
    """Oldest first, in the same few queries however many there are."""
    found = failures(user).filter(among or Q())
    targets = Targets(questions(user).filter(text__in=found.values("round__run__question__text")))
    rows = found.annotate(current=Exists(_as_now_asked().filter(pk=OuterRef("round__run")))).values(
        *("pk", "kind", "created", "dismissed", "current"),
        program=F("round__program"),
        run=F("round__run"),
        first_copy=F("round__run__first_copy"),
        written=F("round__created"),
        model=F("round__run__model"),
        text=F("round__run__version__text"),
        question=F("round__run__question"),
        notebook=F("round__run__question__notebook"),
    )
    listed = []
    for row in rows:
        known = targets.of(row["question"], row["run"]) if row["current"] else []
        right = [target for target in known if target.program != row["program"]]
        standing = Standing.CORRECTED if right else Standing.OPEN if row["current"] else Standing.OUTDATED
        listed.append(
            Entry(
                id=row["pk"],
                identity=(row["first_copy"] or -row["pk"], row["written"]),
                kind=row["kind"],
                created=row["created"],
                model=row["model"],
                text=row["text"],
                notebook_id=row["notebook"],
                question_id=row["question"],
                run_id=row["run"],
                repeats=(targets.first_of(row["question"]), row["text"]),
                standing=Standing.DISMISSED if row["dismissed"] else standing,
                targets=right,
                lost_target=targets.had_one(row["question"]),
            )
        )
    return listed


def each_once(found: Iterable[Entry]) -> list[Entry]:
    """Oldest first. Of a failure's copies it keeps the first that is corrected, or else the first."""
    best: dict[object, Entry] = {}
    for entry in sorted(found, key=lambda each: (each.standing is not Standing.CORRECTED, each.id)):
        best.setdefault(entry.identity, entry)
    return sorted(best.values(), key=lambda each: each.id)


def _as_now_asked() -> QuerySet[Run]:
    """The runs whose model read what it would read today. A change of the key alone does not alter that."""
    latest = Run.objects.filter(question=OuterRef("question"), version__number=OuterRef("question__version"))
    asked = Coalesce(
        Subquery(latest.order_by("-pk").values("asked")[:1]), Value(""), output_field=TextField()
    )
    comma = Q(marking__decimal_comma=True, question__notebook__decimal_comma=True)
    point = Q(marking__decimal_comma=False, question__notebook__decimal_comma=False)
    no_table = Q(version__sheet__isnull=True, question__sheet__isnull=True)
    same_table = no_table | Q(version__sheet=F("question__sheet"))
    same_words = Q(version__text=F("question__text"), asked=asked) & (comma | point) & same_table
    return Run.objects.filter(Q(version__number=F("question__version")) | same_words)
