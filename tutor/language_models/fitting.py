"""How the measured models suit this computer, for the pages that offer them."""

import math
from dataclasses import dataclass

from django.conf import settings

from progressive.backends.local import machine
from progressive.backends.local.machine import GB
from progressive.backends.local.packages import why_no_local_model
from progressive.backends.measured import MEASURED, MeasuredModel

MEGABITS = 50  # A second: the connection for which a download's time is given.
_FOR_THE_SYSTEM = GB


@dataclass(frozen=True)
class Room:
    """In bytes."""

    memory: int
    free_memory: int
    free_disk: int


@dataclass(frozen=True)
class Fit:
    """`room` is None on a school's server, whose models run on its workers. The properties are in GB."""

    model: MeasuredModel
    room: Room | None
    downloaded: bool

    @property
    def memory_needed(self) -> float:
        return machine.memory_to_prepare(self.model.parameters) / GB

    @property
    def memory(self) -> float:
        return self.room.memory / GB if self.room else math.inf

    @property
    def free_memory(self) -> float:
        return self.room.free_memory / GB if self.room else math.inf

    @property
    def free_disk(self) -> float:
        return self.room.free_disk / GB if self.room else math.inf

    @property
    def is_too_large(self) -> bool:
        return not has_memory_for(self.model, self.room.memory) if self.room else False

    @property
    def lacks_free_memory(self) -> bool:
        return not self.downloaded and self.memory_needed > self.free_memory

    @property
    def lacks_disk(self) -> bool:
        return not self.downloaded and self.model.disk > self.free_disk

    @property
    def download_minutes(self) -> int:
        return math.ceil(self.model.download * 8000 / MEGABITS / 60)

    @property
    def prepare_minutes(self) -> int | None:
        return math.ceil(self.model.prepare_seconds / 60) if self.model.prepare_seconds else None


def runs_here() -> bool:
    """Whether the process that serves pages is on the computer that runs the models."""
    return not settings.REDIS_URL


def obstacle() -> str:
    """Why no local model can run, if so."""
    return why_no_local_model() if runs_here() else ""


def has_memory_for(model: MeasuredModel, memory: int) -> bool:
    return machine.memory_to_prepare(model.parameters) + _FOR_THE_SYSTEM <= memory


def could_run(model: MeasuredModel) -> bool:
    return not runs_here() or (has_memory_for(model, machine.total_memory()) and not why_no_local_model())


def fits() -> list[Fit]:
    """Best first."""
    if not runs_here():
        return [Fit(model, None, downloaded=False) for model in MEASURED.values()]
    # Imported here because the hub's client takes a while to load, and few pages need it.
    from progressive.backends.local import hub

    room = Room(machine.total_memory(), machine.free_memory(), hub.free_disk())
    return [Fit(model, room, hub.is_downloaded(model.name)) for model in MEASURED.values()]
