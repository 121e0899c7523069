"""Results go to standard output; progress goes to standard error."""

import json
import math
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.progress import Progress as Bars

from progressive.backends.base import Listener, Progress
from progressive.program.execution import Step, Value

_NOTE_SECONDS = 30


def print_json(value: object) -> None:
    print(json.dumps(value), flush=True)


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@contextmanager
def progress_bars() -> Iterator[Bars]:
    """They show only on a terminal."""
    console = Console(stderr=True)
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
    )
    with Bars(
        *columns,
        console=console,
        transient=True,
        speed_estimate_period=600,
        disable=not console.is_terminal,
        redirect_stdout=sys.stdout.isatty(),
    ) as bars:
        yield bars


def model_listener(bars: Bars) -> Listener:
    """Shows a download, a conversion or a retry as a bar of its own, until the model starts to write."""
    task = bars.add_task("", total=None, visible=False)

    def on_progress(progress: Progress) -> None:
        total = None if progress.fraction is None else 1
        bars.update(
            task, description=progress.message, total=total, completed=progress.fraction, visible=True
        )

    return Listener(lambda text: bars.update(task, visible=False), on_progress)


def stage_listener(bars: Bars) -> Listener:
    """For hours of work: one bar, which starts again with each stage. A log gets a line now and then."""
    task = bars.add_task("", total=None)
    reached, noted = 0.0, -math.inf

    def on_progress(progress: Progress) -> None:
        nonlocal reached, noted
        if (progress.fraction or 0.0) < reached:
            bars.reset(task)
        reached = progress.fraction or 0.0
        bars.update(task, description=progress.message, total=1, completed=reached)
        if bars.disable and (progress.fraction is None or time.monotonic() - noted > _NOTE_SECONDS):
            note(progress.message + (f" ({reached:.0%})" if reached else ""))
            noted = time.monotonic()

    return Listener(on_progress=on_progress)


def value_text(value: Value) -> str:
    return (
        ("" if value.exact else "about ")
        + value.text
        + (f" (about {value.decimal})" if value.decimal else "")
    )


def print_steps(steps: tuple[Step, ...]) -> None:
    for number, step in enumerate(steps, 1):
        print(f"{number:>3}. {step.words}" + (f": {value_text(step.value)}" if step.value else ""))
