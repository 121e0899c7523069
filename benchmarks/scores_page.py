"""The scores page on a large history, against reading the same runs' rows once.

    python -m benchmarks.scores_page [RUNS]

It fills an empty data folder with made-up outcomes: 3 models, 40 notebooks, 60 topics and a year of days.
"""

import math
import os
import random
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from statistics import median
from typing import TYPE_CHECKING

from progressive.cost import Cost
from progressive.evaluation.outcome import WRONG_ANSWER, Judging, Outcome
from progressive.loop import Rules
from progressive.records import to_json
from tutor.cli.site import open_site

if TYPE_CHECKING:
    from tutor.accounts.models import User

MODELS = {"small-model": 0.35, "medium-model": 0.6, "large-model": 0.85}
ERRORS = ("runtime", "syntax", "no_answer", "miscopied_number")
NOTEBOOKS, TOPICS, RUNS_A_QUESTION = 40, 60, 5


def made_up(dice: random.Random, skill: float) -> Outcome:
    failures: list[str] = []
    while (right := dice.random() < skill) is False and len(failures) < 3:
        failures.append(dice.choice(ERRORS) if dice.random() < 0.3 else WRONG_ANSWER)
    rounds, errors = len(failures) + 1, sum(kind in ERRORS for kind in failures)
    tries = 1 + next((index for index, kind in enumerate(failures) if kind == WRONG_ANSWER), len(failures))
    return Outcome(
        Judging.KEY,
        answer=None,
        correct=right,
        by_round=(*[False] * len(failures), right),
        any_right=right,
        failures=(*failures, *([] if right else [WRONG_ANSWER])),
        r=1 + errors,
        h=rounds - errors,
        tries_to_run=tries,
        prog=math.exp(1 - rounds) if right else 0.0,
        vprog=math.exp(1 - tries),
        cost=Cost(600 * rounds, dice.randint(40, 120) * rounds, dice.uniform(2, 12) * rounds * skill),
    )


def fill(teacher: "User", count: int) -> None:
    from notebooks_app.actions.notebooks import add_notebook
    from notebooks_app.actions.questions import add_questions
    from notebooks_app.drafts import Draft
    from notebooks_app.models import QuestionVersion
    from tutor.scores.models import ResultColumns, RunScore
    from tutor.workspace.models import Run

    dice, columns, rules = random.Random(0), ResultColumns(), to_json(Rules())
    for number in range(NOTEBOOKS):
        notebook = add_notebook(teacher, f"Notebook {number + 1}")
        drafts = [
            Draft("What is 6 times 7?", "42", tags=(f"topic {dice.randrange(TOPICS)}",))
            for _ in range(max(1, count // NOTEBOOKS // RUNS_A_QUESTION))
        ]
        add_questions(notebook, drafts)
        runs = Run.objects.bulk_create(
            Run(question_id=version.question_id, version=version, rules=rules, marking={}, status="solved")
            for version in QuestionVersion.objects.filter(question__notebook=notebook)
            for _ in range(RUNS_A_QUESTION)
        )
        RunScore.objects.bulk_create(
            RunScore(
                run=run,
                question_id=run.question_id,
                day=date.today() - timedelta(days=dice.randrange(365)),
                model=model,
                setup=dice.choice(["quick", "thorough"]),
                judging=Judging.KEY,
                key_changed=False,
                **columns.of(made_up(dice, MODELS[model])),
            )
            for run, model in zip(runs, dice.choices(list(MODELS), k=len(runs)), strict=True)
        )


def seconds(work: Callable[[], object]) -> float:
    """The processor's time, which other programs disturb less than the clock's."""
    times = []
    for _ in range(3):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return median(times)


def main(count: int) -> None:
    open_site()

    from django.db import connection, transaction
    from django.test import Client

    from tutor.accounts.models import User
    from tutor.workspace.models import Run

    teacher = User.objects.create(username="teacher", name="Teacher")
    with transaction.atomic():
        fill(teacher, count)
    client = Client(headers={"host": "localhost"})
    client.force_login(teacher)

    def open_page(query: str) -> None:
        if b"chart-topics" not in client.get(f"/scores/{query}").content:
            sys.exit("The page has no charts.")

    reading = seconds(lambda: list(Run.objects.all()))
    print(f"Reading {Run.objects.count():,} runs, without their rounds: {reading:.2f} s")
    for label, query in {"The page": "", "The page for one notebook": "?notebook=1"}.items():
        taken = seconds(partial(open_page, query))
        print(f"{label}: {taken:.2f} s, {taken / reading:.2f} of that")
    connection.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PROGTUTOR_DATA"] = folder
        main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
