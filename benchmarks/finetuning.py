"""Whether training on corrected failures improves a local model, by the product's own path.

    python -m benchmarks.finetuning gsm8k-train.jsonl gsm8k-test.jsonl --keep DIR [--stages before,solve]

DIR is the data folder of an installation of its own. The stages, in order:

    before   the plain model answers the test questions, with the shipped prompt and no judge
    solve    it gets one round at each training question, and its failures reach the queue
    correct  a script in the teacher's place runs its own program for each, and the key judges that
    train    `progtutor train`, with its comparison; the adapter is then activated whatever that found
    after    as `before`, with the adapter

The same command goes on after an interruption, and always ends with the figures that it has.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections import Counter
from itertools import islice
from pathlib import Path

from benchmarks.stand_in_teacher import Exercise, from_gsm8k, large_numbers
from progressive.backends.base import Listener
from progressive.backends.local.machine import GB
from progressive.evaluation.journal import Journal
from progressive.evaluation.measure import Method, measure
from progressive.evaluation.outcome import Outcome
from progressive.evaluation.report import difference, summarise
from progressive.evaluation.rows import Row, read_rows
from progressive.loop import DEFAULT_R, Rules, Status
from progressive.problem import Problem
from progressive.training.split import Split, identity
from tutor.cli.site import open_site

_STAGES = ("before", "solve", "correct", "train", "after")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("train_file", type=Path)
    parser.add_argument("test_file", type=Path)
    parser.add_argument("--keep", type=Path, required=True, metavar="DIR")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-360M-Instruct")
    parser.add_argument("--stages", default=",".join(_STAGES))
    parser.add_argument("--gsm-train", type=int, default=175, help="a fifth of these are held out")
    parser.add_argument("--large-train", type=int, default=60, help="and of these")
    parser.add_argument("--gsm-test", type=int, default=200)
    parser.add_argument("--large-test", type=int, default=40)
    parser.add_argument("-R", dest="max_r", type=int, default=DEFAULT_R, help="on the test questions")
    parser.add_argument("--training", default="--epochs 1 --batch 8 --held-out 10 --solved 4")
    arguments = parser.parse_args()
    stages = list(filter(None, arguments.stages.split(",")))
    if not set(stages) <= set(_STAGES):
        parser.error(f"the stages are {', '.join(_STAGES)}")
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "DATABASE_URL", "REDIS_URL"):
        os.environ.pop(name, None)
    os.environ.update(PROGTUTOR_DATA=str(arguments.keep.resolve()), PROGTUTOR_MODEL=arguments.model)
    open_site()

    from tutor.language_models import backends

    experiment = Experiment(arguments)
    for stage in stages:
        started = time.monotonic()
        try:
            getattr(experiment, stage)()
        finally:
            backends.close_all()
        print(f"{stage}: {time.monotonic() - started:.0f} s", file=sys.stderr)
    experiment.report()


class Experiment:
    """Django is ready before one is made, which is why its methods import what they need."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        self._folder: Path = arguments.keep
        self._model: str = arguments.model
        self._training: list[str] = arguments.training.split()
        self._trained = self._folder / "trained.json"
        self._method = Method("quick", Rules(max_r=arguments.max_r))
        self._exercises: list[Exercise] = [
            *large_numbers("train", arguments.large_train),
            *islice(from_gsm8k(arguments.train_file), arguments.gsm_train),
        ]
        large = large_numbers("test", arguments.large_test)
        self._tests = {
            "Large numbers, new wordings": [Row(Problem.from_text(one.text, one.key)) for one in large],
            "GSM8K test": read_rows(arguments.test_file, arguments.gsm_test),
        }
        tested = {identity(row.problem.text) for rows in self._tests.values() for row in rows}
        if any(identity(exercise.text) in tested for exercise in self._exercises):
            sys.exit("A wording is among both the training questions and the test questions.")

    def before(self) -> None:
        self._test("")

    def solve(self) -> None:
        from notebooks_app.actions.notebooks import notebook_for_commands
        from notebooks_app.actions.questions import add_question
        from notebooks_app.drafts import Draft
        from tutor.workspace.actions import runs

        notebook = notebook_for_commands()
        for done, exercise in enumerate(self._exercises, 1):
            question = notebook.questions.filter(text=exercise.text).first()
            question = question or add_question(notebook, Draft(exercise.text, exercise.key))
            # A held-out question needs only its key, for the comparison.
            if Split.TRAIN.holds(identity(exercise.text)):
                run = question.runs.first() or runs.start_run(None, question, Rules(max_r=1, max_h=0))
                if run.status == Status.PAUSED:
                    runs.resume_run(run)
                _finish(run.pk)
            _progress("Solved", done, len(self._exercises))

    def correct(self) -> None:
        from tutor.accounts.models import User
        from tutor.finetuning.models import Failure
        from tutor.finetuning.selectors.failures import Standing, entries
        from tutor.workspace.actions import runs

        teacher = User.objects.get_or_create(username="stand-in", is_administrator=True)[0]
        programs = {exercise.text: exercise.program for exercise in self._exercises}
        for entry in entries(teacher):
            if entry.standing is Standing.OPEN and entry.text in programs:
                round = Failure.objects.get(pk=entry.id).round
                _finish(
                    (round.edits.first() or runs.run_edited_program(teacher, round, programs[entry.text])).pk
                )

    def train(self) -> None:
        from tutor.finetuning.models import Training

        if not self._trained.exists():
            unfinished = Training.objects.exclude(status=Training.Status.DONE).exists()
            options = ["--resume"] if unfinished else self._training
            self._trained.write_bytes(_progtutor("train", "--json", *options))

    def after(self) -> None:
        from tutor.language_models.selectors import activated_adapters

        if not (adapter := self._adapter()):
            sys.exit("There is no adapter yet. Run the train stage first.")
        if [each.name for each in activated_adapters()[:1]] != [adapter]:
            _progtutor("adapters", "--activate", adapter)
        self._test(adapter)

    def report(self) -> None:
        from tutor.finetuning.selectors.failures import entries
        from tutor.workspace.models import Run

        print(f"{self._model}, R = {self._method.rules.max_r}, with a script in the teacher's place\n")
        print("| Right answers | Before | After | Gain in points (95%) |\n| --- | --- | --- | --- |")
        for title, rows in self._tests.items():
            before = self._outcomes(rows, "")
            after = self._outcomes(rows, self._adapter()) if self._adapter() else []
            gain = _gain(after, before) if len(before) == len(after) == len(rows) else ""
            print(f"| {title} | {_right(before)} | {_right(after)} | {gain} |")
        standings = Counter(entry.standing.value for entry in entries(None))
        print(f"\nTraining questions tried: {Run.objects.filter(origin=Run.Origin.MODEL).count()}.")
        print(f"Their failures: {dict(standings)}.")
        if self._trained.exists():
            trained = json.loads(self._trained.read_bytes())
            print(
                f"Trained on {trained['examples']} examples in {trained['seconds']:.0f} s:", trained["recipe"]
            )
            speed, memory = trained["tokens_per_second"], trained["peak_memory"] / GB
            print(f"{speed:.0f} tokens a second, and {memory:.1f} GB at most ({trained['device']}).")
            print(f"The loss went from {trained['losses'][0]:.2f} to {trained['losses'][-1]:.2f}.")
            print(f"Its own comparison found it {trained['finding']}:", trained["comparison"])

    def _adapter(self) -> str:
        return str(json.loads(self._trained.read_bytes())["adapter"]) if self._trained.exists() else ""

    def _test(self, adapter: str) -> None:
        from tutor.language_models import backends
        from tutor.language_models.models import Purpose
        from tutor.language_models.selectors import config_for, plain_config

        for title, rows in self._tests.items():
            for done, row in enumerate(rows, 1):
                journal = self._journal(row, adapter)
                if not journal.read():
                    config = (config_for if adapter else plain_config)(Purpose.SOLVING)
                    backend, info = backends.prepare(config, Listener())
                    if info.adapter != adapter:
                        sys.exit(f'The model has the adapter "{info.adapter}", and not "{adapter}".')
                    journal.add(0, measure(row, self._method, backend, Listener()))
                _progress(title, done, len(rows))

    def _journal(self, row: Row, adapter: str) -> Journal:
        """One for each question, so that a larger test goes on from a smaller."""
        return Journal(self._folder / "outcomes", [row], self._method, [self._model, adapter])

    def _outcomes(self, rows: list[Row], adapter: str) -> list[Outcome]:
        return [outcome for row in rows for outcome in self._journal(row, adapter).read().values()]


def _finish(run_id: int) -> None:
    """After a kill, a job's lease takes a few seconds to run out."""
    from tutor.jobs.actions import claim
    from tutor.jobs.worker import work
    from tutor.workspace.models import Run
    from tutor.workspace.topics import RUN_TASK

    while (state := Run.objects.get(pk=run_id).state).effect:
        if job := claim(task=RUN_TASK, subject_id=run_id):
            work(job, Listener())
        else:
            time.sleep(1)
    if state.status is Status.PAUSED:
        sys.exit(state.reason)


def _progtutor(*arguments: str) -> bytes:
    result = subprocess.run(
        [sys.executable, "-m", "tutor.cli", *arguments], stdout=subprocess.PIPE, check=False
    )
    if result.returncode:
        sys.exit(result.returncode)
    return result.stdout


def _progress(title: str, done: int, total: int) -> None:
    if done % 10 == 0 or done == total:
        print(f"{time.strftime('%H:%M:%S')} {title}: {done} of {total}", file=sys.stderr)


def _right(outcomes: list[Outcome]) -> str:
    return f"{summarise(outcomes).correct} of {len(outcomes)}" if outcomes else ""


def _gain(after: list[Outcome], before: list[Outcome]) -> str:
    found = difference(after, before)
    low, high = (100 * end for end in found.interval)
    return f"{100 * found.accuracy:+.1f} ({low:+.1f} to {high:+.1f}): {found.gained} won, {found.lost} lost"


if __name__ == "__main__":
    main()
