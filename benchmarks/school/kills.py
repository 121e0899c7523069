"""Runs under random kills. Each must end solved, with exactly the rounds that its question takes."""

import random
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import chain, count

import psutil
from django.db import connection

from benchmarks.school import content
from benchmarks.school.options import Options
from benchmarks.school.provider import programs
from notebooks_app.models import Notebook
from tests.services.deployment import Deployment, Visitor
from tutor.finetuning.models import Failure
from tutor.jobs.models import Job
from tutor.workspace.models import Round

_SECONDS_BETWEEN = (0.2, 2.5)


def measure(options: Options) -> bool:
    size, teacher, chance = options.size or 200, content.new_teacher(), random.Random(10)
    notebook = content.new_notebook(teacher, size)
    options.provider.words_a_second = 25
    done: Counter[str] = Counter()
    pauses: Counter[str] = Counter()
    site = Deployment(options.folder, processes=options.processes, workers=2, PROGTUTOR_LEASE_SECONDS="2")
    with site:
        visitor, faults = Visitor(site.up(), teacher), _faults(site, options, chance)
        turns = chain.from_iterable(chance.sample(list(faults), len(faults)) for _ in count())
        visitor.post(f"/notebooks/{notebook.pk}/solve-all/")
        last_kill = time.monotonic() + options.seconds
        while Job.objects.exists() or notebook.batches.get().status == "paused":
            if time.monotonic() > last_kill + options.seconds:
                break
            if (batch := notebook.batches.get()).status == "paused":
                pauses[batch.reason] += 1
                visitor.post(f"/batches/{batch.pk}/resume/")
            time.sleep(chance.uniform(*_SECONDS_BETWEEN))
            if time.monotonic() < last_kill and Job.objects.filter(task="run").exists():
                connection.close()
                faults[name := next(turns)]()
                done[name] += 1
                site.up()
    right, slips = _accounted_for(notebook)
    print(f"{done.total()} faults: {dict(done)}.")
    print(f"Pauses, each then resumed: {dict(pauses) or 'none'}.")
    print(
        f"{right} of {size} runs are solved with exactly their rounds. {Round.objects.count()} rounds from "
        f"{len(options.provider.spent)} whole replies; {Failure.objects.count()} of {slips} failures queued."
    )
    return (
        (right, Failure.objects.count()) == (size, slips)
        and "" not in pauses
        and done.keys() == faults.keys()
    )


def _faults(site: Deployment, options: Options, chance: random.Random) -> dict[str, Callable[[], None]]:
    def kill_one(processes: Sequence[psutil.Process]) -> None:
        with suppress(psutil.NoSuchProcess, IndexError):
            chance.choice(processes).kill()

    def kill_worker() -> None:
        worker = chance.choice(site.workers)
        worker.kill()
        worker.wait()

    faults = {"server": site.kill, "sandbox process": lambda: kill_one(site.sandbox_processes())}
    if options.servers:
        faults |= {
            "worker": kill_worker,
            "web process": lambda: kill_one(site.web_processes()),
            "PostgreSQL": options.servers[0].restart,
            "Redis": options.servers[1].restart,
        }
    return faults


def _accounted_for(notebook: Notebook) -> tuple[int, int]:
    """The questions whose one run is as it should be, and the failures that there should be."""
    right = slips = 0
    questions = notebook.questions.prefetch_related("runs__rounds")
    for crates, question in enumerate(questions, content.FIRST_CRATES):
        found = [(run.status, [round.program for round in run.rounds.all()]) for run in question.runs.all()]
        right += found == [("solved", programs(crates))]
        slips += len(programs(crates)) - 1
    return right, slips
