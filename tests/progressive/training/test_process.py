"""Training through its real process."""

import subprocess
import sys
import threading
from contextlib import suppress

import psutil
import pytest

from progressive.backends.base import Cancelled, Listener, ModelUnavailable
from progressive.training import process
from progressive.training.recipe import Recipe
from progressive.training.reports import CHECKPOINT
from tests.server import wait_until
from tests.trainings import sums

pytestmark = pytest.mark.slow
PARENT = """
import sys
from pathlib import Path
from progressive.backends.base import Listener
from progressive.training import process, recipe
from tests.trainings import sums
process.NICENESS = 0
endless = recipe.Recipe(epochs=5000)
process.train(sys.argv[1], sums(8), endless, Path(sys.argv[2]), Listener())
"""


@pytest.fixture(autouse=True)
def equal_priority(monkeypatch):
    """Beside other tests, a process of low priority would hardly run."""
    monkeypatch.setattr(process, "NICENESS", 0)


@pytest.fixture
def hungry(monkeypatch, tmp_path):
    monkeypatch.setattr(process, "WORKER", "tests.hungry_worker")
    said = []

    def train(model):
        listener = Listener(on_progress=lambda progress: said.append(progress.message))
        return process.train(model, sums(8), Recipe(batch=8), tmp_path, listener), said

    return train


def trainers(parent):
    return [child for child in parent.children(recursive=True) if process.WORKER in words_of(child)]


def words_of(child):
    with suppress(psutil.Error):
        return child.cmdline()
    return []


@pytest.mark.parametrize("fault", ["refused", "killed"])
def test_lack_of_memory_halves_the_batch_and_then_explains(hungry, fault):
    trained, said = hungry(f"2 {fault}")
    assert trained.at_once == 2
    assert [words[-2] for words in said if "Memory ran out" in words] == ["4", "2"]
    with pytest.raises(ModelUnavailable, match="even with one example at a time"):
        hungry(f"0 {fault}")


def test_another_fault_is_reported_at_once(hungry):
    with pytest.raises(ModelUnavailable, match=r"could not be trained \('q_proj'\)"):
        hungry("0 broken")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals.")
def test_a_crash_is_not_taken_for_lack_of_memory(hungry):
    with pytest.raises(ModelUnavailable, match=r"crashed \(SIGFPE\)"):
        hungry("0 crashed")


@pytest.mark.model
@pytest.mark.timeout(900)
def test_it_dies_with_its_parent_goes_on_after_each_kill_and_can_be_cancelled(tiny, tmp_path):
    with subprocess.Popen([sys.executable, "-c", PARENT, tiny, tmp_path]) as parent:
        try:
            wait_until(lambda: (tmp_path / CHECKPOINT).exists() or parent.poll(), 400)
            orphans = trainers(psutil.Process(parent.pid))
        finally:
            parent.kill()
    assert orphans
    wait_until(lambda: not any(map(words_of, orphans)))

    seen, said, cancel = [], [], threading.Event()

    def follow(course):
        seen.append(len(course.losses))
        if any("smaller batch of 2" in words.message for words in said):
            cancel.set()
        elif len(seen) == 3:
            trainers(psutil.Process())[-1].kill()

    listener = Listener(on_progress=said.append, cancel=cancel)
    with pytest.raises(Cancelled):
        process.train(str(tiny), sums(8), Recipe(epochs=5000), tmp_path, listener, follow)
    assert 0 < seen[0] < seen[-1]
    assert not trainers(psutil.Process())
