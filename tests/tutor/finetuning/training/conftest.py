"""A local model whose skill depends on its adapter, and a trainer that makes adapters at once."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from progressive.backends.base import ModelInfo, ModelUnavailable, Reply
from progressive.backends.local.adapters import require_whole
from progressive.backends.local.backend import LocalBackend
from progressive.problem import Problem
from progressive.training import process
from progressive.training.reports import Course, Trained
from tests.server import fence
from tests.trainings import sums, write_adapter
from tutor.finetuning import datasets
from tutor.finetuning.models import Training
from tutor.language_models import backends

HELD_OUT, SOLVED = range(1, 6), (10, 11)


@dataclass
class Workshop:
    """`skills` has the numbers that the model can double, by its adapter. `taught` is the next adapter's."""

    examples: list = field(default_factory=lambda: sums(6))
    skills: dict = field(default_factory=lambda: {"": {1, 2, *SOLVED}})
    taught: set = field(default_factory=lambda: {1, 2, 3, 4, *SOLVED})
    asked: list = field(default_factory=list)
    loaded: set = field(default_factory=set)
    orders: list = field(default_factory=list)
    meanwhile: object = lambda: None

    def train(self, model, examples, recipe, folder, listener, on_course):
        self.orders.append((model, examples, recipe))
        on_course(Course((2.0, 1.5), 4, 600.0))
        self.meanwhile()
        write_adapter(folder)
        self.skills[folder.name] = self.taught
        losses, recipe = (2.0, 1.5, 0.5, 0.25), recipe.suited_to(len(examples))
        return Trained(model, "CPU", recipe, len(examples), 0, losses, 10.0, 700, 2000, 10**9, recipe.batch)


class Pupil(LocalBackend):
    def __init__(self, workshop, config):
        super().__init__(config.name)
        self.workshop, self.name, self.adapter = workshop, config.name, Path(config.adapter).name
        self.folder = Path(config.adapter)

    def prepare(self, listener):
        if self.adapter:
            require_whole(self.folder)
        if self.adapter not in self.workshop.skills:
            raise ModelUnavailable("The adapter is damaged.")
        self.workshop.loaded.add(self.adapter)
        return ModelInfo(self.name, "scripted", adapter=self.adapter)

    def generate(self, request, listener):
        self.workshop.asked.append(self.adapter)
        found = re.search(r"Double (\d+)", "".join(message.content for message in request.messages))
        number = int(found[1]) if found else 0
        factor = 2 if number in self.workshop.skills[self.adapter] else 3
        return Reply(fence(f"const answer = {number} * {factor};"))

    def close(self):
        self.workshop.loaded.discard(self.adapter)


def doublings(numbers):
    return lambda most: [Problem.from_text(f"Double {n}.", str(2 * n)) for n in numbers][:most]


@pytest.fixture
def local(monkeypatch, do_jobs):
    """With the school's real datasets."""
    workshop = Workshop()
    monkeypatch.setenv("PROGTUTOR_MODEL", "small-model")
    monkeypatch.setattr(process, "train", workshop.train)
    monkeypatch.setattr(backends, "open_backend", lambda config: Pupil(workshop, config))
    return workshop


@pytest.fixture
def workshop(local, monkeypatch):
    monkeypatch.setattr(datasets, "examples", lambda split: iter(local.examples))
    monkeypatch.setattr(
        datasets, "count_new_examples", lambda since, known: 0 if since else len(local.examples)
    )
    monkeypatch.setattr(datasets, "held_out_problems", doublings(HELD_OUT))
    monkeypatch.setattr(datasets, "solved_problems", doublings(SOLVED))
    return local


@pytest.fixture
def train(workshop, press):
    def train(**fields):
        press("/training/", 302, form="start", **fields)
        return Training.objects.first()

    return train
