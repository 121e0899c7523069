"""Our own share of a round, and in a school how batch throughput grows from one worker to two.

A round is timed from the press of Solve to the socket's news that the run is solved. Our share is all of that
but the time for which the model wrote: the job, the prompt, V8, the checks, marking and the database.
"""

import json
import time
from statistics import median

from benchmarks.school import content
from benchmarks.school.options import Options
from notebooks_app.models import Notebook
from tests.server import wait_until
from tests.services.deployment import Deployment, Visitor
from tutor.jobs.models import Job

_WARM_UP_ROUNDS = 3


def measure(options: Options) -> bool:
    size, teacher = options.size or 60, content.new_teacher()
    with Deployment(options.folder) as site:
        visitor = Visitor(site.up(), teacher)
        one_round_each = range(content.FIRST_CRATES, 10**4, 3)
        notebook = content.new_notebook(teacher, _WARM_UP_ROUNDS + max(1, size // 4), one_round_each)
        _own_share(visitor, notebook, options)
        if not options.servers:
            return True
        alone = _throughput(visitor, content.new_notebook(teacher, size), options)
        site.start_worker()
        _throughput(visitor, content.new_notebook(teacher, min(size, 8)), options)
        paired = _throughput(visitor, content.new_notebook(teacher, size), options)
    print(f"Questions a minute: {alone:.0f} with 1 worker, {paired:.0f} with 2: {paired / alone:.2f} times.")
    return paired > alone


def _own_share(visitor: Visitor, notebook: Notebook, options: Options) -> None:
    rounds = []
    with visitor.socket() as socket:
        for question in notebook.questions.all():
            options.provider.spent.clear()
            started = time.monotonic()
            visitor.post(f"/questions/{question.pk}/solve/")
            while True:
                news = "topics" in json.loads(socket.recv(options.seconds))
                whole = time.monotonic() - started
                if news and options.provider.spent and question.runs.filter(status="solved").exists():
                    break
            rounds.append((whole - sum(options.provider.spent), whole))
            wait_until(lambda: not Job.objects.exists(), options.seconds)
    own, whole = (median(times) for times in zip(*rounds[_WARM_UP_ROUNDS:], strict=True))
    print(
        f"Our share of a round: {own * 1000:.0f} ms of {whole * 1000:.0f} ms, or {own / whole:.1%}. "
        f"Medians of {len(rounds) - _WARM_UP_ROUNDS}, at {options.provider.words_a_second:g} words a second."
    )


def _throughput(visitor: Visitor, notebook: Notebook, options: Options) -> float:
    started = time.monotonic()
    visitor.post(f"/notebooks/{notebook.pk}/solve-all/")
    wait_until(notebook.batches.filter(status="done").exists, options.seconds)
    minutes = (time.monotonic() - started) / 60
    return notebook.batches.get().runs.filter(status="solved").count() / minutes
