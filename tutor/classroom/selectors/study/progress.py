from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import models
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils.translation import gettext_lazy as _

from tutor.accounts.models import User
from tutor.classroom.models import AssignedQuestion, Assignment, Work
from tutor.classroom.numbering import numbers
from tutor.classroom.selectors.enrolment import assignments_of, standing_items


class Standing(models.TextChoices):
    NEW = "new", _("not started")
    TRIED = "tried", _("started")
    WAITING = "waiting", _("waiting for your teacher")
    RIGHT = "right", _("right")
    HELPED = "helped", _("right after seeing the solution")


@dataclass(frozen=True)
class Tile:
    item_id: int
    label: str
    standing: Standing

    @property
    def done(self) -> bool:
        return self.standing in {Standing.RIGHT, Standing.HELPED, Standing.WAITING}


@dataclass(frozen=True)
class Progress:
    assignment: Assignment
    tiles: Sequence[Tile]

    @property
    def done(self) -> int:
        return sum(tile.done for tile in self.tiles)

    @property
    def helped(self) -> int:
        return sum(tile.standing is Standing.HELPED for tile in self.tiles)

    @property
    def begun(self) -> bool:
        return any(tile.standing is not Standing.NEW for tile in self.tiles)

    @property
    def next(self) -> Tile | None:
        return next((tile for tile in self.tiles if not tile.done), None)

    @property
    def finished(self) -> bool:
        return self.next is None

    def tile_of(self, item_id: int) -> Tile:
        return next(tile for tile in self.tiles if tile.item_id == item_id)

    def after(self, item_id: int) -> Tile | None:
        """The next that is still to do, going round to those that were skipped."""
        index = self.tiles.index(self.tile_of(item_id))
        return next((tile for tile in (*self.tiles[index + 1 :], *self.tiles[:index]) if not tile.done), None)


def assignments(student: User) -> QuerySet[Assignment]:
    """Those with something left to do come first, and of those the soonest due."""
    its_items = standing_items().filter(assignment=OuterRef("pk"))
    done = Work.objects.filter(student=student, practice=0).exclude(solved=False, waiting=False)
    to_do = Exists(its_items.exclude(pk__in=done.values("item")))
    due = models.Case(models.When(to_do, then=F("due")))
    found = assignments_of(student).filter(Exists(its_items))
    return found.order_by(to_do.desc(), due.asc(nulls_last=True), "-pk")


def progress_on(student: User, wanted: Sequence[Assignment]) -> list[Progress]:
    items: dict[int, list[AssignedQuestion]] = defaultdict(list)
    for item in standing_items().filter(assignment__in=wanted).select_related("question"):
        items[item.assignment_id].append(item)
    works = Work.objects.filter(student=student, practice=0, item__assignment__in=wanted).defer("variant")
    standings = defaultdict(lambda: Standing.NEW, {work.item_id: _standing(work) for work in works})
    return [
        Progress(each, [Tile(pk, label, standings[pk]) for pk, label in numbers(items[each.pk]).items()])
        for each in wanted
    ]


def _standing(work: Work) -> Standing:
    if work.solved:
        return Standing.HELPED if work.after_solution else Standing.RIGHT
    if work.waiting:
        return Standing.WAITING
    return Standing.TRIED if work.last_activity else Standing.NEW
