import time
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from progressive.backends.base import Backend, Listener, ModelUnavailable
from progressive.loop import DEFAULT_H, DEFAULT_R, FeedbackMode, Judge, Rules
from progressive.marking import Verdict
from tutor.cli import options, output
from tutor.cli.site import open_site


class Judging(StrEnum):
    NONE = "none"
    KEY = "key"


def evaluate(
    file: Annotated[Path, typer.Argument(help='JSON Lines with a "question" and an "answer" on each line.')],
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the first N questions.")] = None,
    direct: Annotated[
        bool, typer.Option("--direct", help="Ask the model for the answer, with no program.")
    ] = False,
    judge: Annotated[
        Judging, typer.Option(help="With `key`, a wrong answer goes back to the model.")
    ] = Judging.NONE,
    max_r: options.MaxR = DEFAULT_R,
    max_h: options.MaxH = DEFAULT_H,
    feedback: options.Feedback = FeedbackMode.EXECUTION,
    json: options.Json = False,
) -> None:
    """Measure how many questions of a file are answered correctly. Nothing is stored."""
    from progressive.evaluation import measure
    from progressive.evaluation.rows import read_rows

    if direct and judge is Judging.KEY:
        raise typer.BadParameter("--direct has no rounds to judge. Leave out --judge key.")
    rows = read_rows(file, limit)
    # With no judge, each run ends waiting for a teacher.
    rules = Rules(max_r, max_h, feedback, Judge.KEY if judge is Judging.KEY else Judge.TEACHER)
    outcomes: list[measure.Outcome] = []
    with output.progress_bars() as bars:
        listener = output.model_listener(bars)
        backend = _backend(listener) if direct or not all(row.candidates for row in rows) else None
        started = time.perf_counter()
        try:
            for row in bars.track(rows, description="Evaluating"):
                if direct and backend:
                    outcomes.append(measure.answer_directly(row, backend, listener))
                else:
                    outcomes.append(measure.solve_row(row, rules, backend, listener))
        except ModelUnavailable as outage:
            right = sum(outcome.correct for outcome in outcomes)
            raise typer.TyperException(
                f"Stopped after {len(outcomes)} of {len(rows)} questions, {right} of them correct. {outage}"
            ) from outage
    report = measure.summarise(outcomes, rules.judge, time.perf_counter() - started)
    if unmarked := sum(outcome.verdict in {Verdict.UNDECIDED, Verdict.UNREADABLE} for outcome in outcomes):
        output.note(
            f"{unmarked} could not be marked, and count as wrong. Their keys may be rounded or unreadable."
        )
    if json:
        output.print_json(asdict(report))
        return
    print(f"{report.correct} of {report.total} correct ({report.accuracy:.1%}) in {report.seconds:.1f} s")
    for name, mean in (("ProG", report.mean_prog), ("vProG", report.mean_vprog)):
        if mean is not None:
            print(f"Mean {name}: {mean:.3f}")


def _backend(listener: Listener) -> Backend:
    open_site()

    from tutor.language_models import backends
    from tutor.language_models.models import Purpose
    from tutor.language_models.selectors import config_for

    backend, info = backends.prepare(config_for(Purpose.SOLVING), listener)
    output.note(f"Model: {info.name} ({info.engine}). {info.notice}".strip())
    return backend
