import os
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.progress import Progress as Bars

from progressive.backends.base import Backend, Listener, ModelUnavailable
from progressive.loop import DEFAULT_H, DEFAULT_R, Judge, Rules
from progressive.setups import DIRECT, QUICK, SETUPS, THOROUGH, Setup
from tutor import data_folder
from tutor.cli import options, output
from tutor.cli.site import open_site

if TYPE_CHECKING:
    from progressive.evaluation.journal import Journal
    from progressive.evaluation.measure import Method
    from progressive.evaluation.outcome import Outcome
    from progressive.evaluation.rows import Row


class Judging(StrEnum):
    NONE = "none"
    KEY = "key"


def evaluate(
    file: Annotated[
        Path, typer.Argument(help='JSON Lines with a "question" and an "answer" or a "formula" on each line.')
    ],
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the first N questions.")] = None,
    skip: Annotated[int, typer.Option(min=0, metavar="N", help="Pass over N questions before those.")] = 0,
    direct: Annotated[
        bool, typer.Option("--direct", help="Ask the model for the answer, with no program.")
    ] = False,
    judge: Annotated[
        Judging, typer.Option(help="With `key`, a wrong answer goes back to the model.")
    ] = Judging.NONE,
    max_r: options.MaxR = DEFAULT_R,
    max_h: options.MaxH = DEFAULT_H,
    thorough: options.Thorough = False,
    feedback: options.Feedback = None,
    samples: options.Samples = None,
    ranker: options.Ranker = None,
    verifier: options.Verifier = None,
    compare: Annotated[
        str, typer.Option(metavar="A,B", help=f"Set-ups to run side by side, from: {', '.join(SETUPS)}.")
    ] = "",
    restart: Annotated[
        bool, typer.Option("--restart", help="Do not go on from where this evaluation was interrupted.")
    ] = False,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write each question's result to a CSV file.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Measure how many questions of a file are answered correctly. Run it again to go on after a stop."""
    from progressive.evaluation.journal import Journal
    from progressive.evaluation.measure import Method, warm_up
    from progressive.evaluation.rows import read_rows
    from tutor.cli import reports

    # With no judge, each run ends waiting for a teacher.
    rules = Rules(max_r, max_h, judge=Judge.KEY if judge is Judging.KEY else Judge.TEACHER)
    if compare and (direct or thorough or feedback or ranker):
        raise typer.BadParameter("--compare names its own set-ups. Add the one you want to its list.")
    if direct and (thorough or feedback or samples or ranker):
        raise typer.BadParameter("--direct writes no programs. Use --compare direct,thorough to see both.")
    try:
        single = DIRECT if direct else (THOROUGH if thorough else QUICK).adjusted(feedback, samples, ranker)
        methods = [
            Method(setup.name, options.rules_for(setup, rules, verifier), setup.direct, samples)
            for setup in (_named(compare, samples) if compare else [single])
        ]
    except ValueError as error:
        raise typer.TyperException(str(error)) from error
    if judge is Judging.KEY and any(method.direct for method in methods):
        raise typer.BadParameter("a direct answer has no rounds to judge. Leave out --judge key.")
    if verifier and not any(method.rules.verifier for method in methods):
        output.note("Only --ranker lever uses --verifier.")
    rows = read_rows(file, limit, skip)
    if csv and csv.exists() and csv.samefile(file):
        raise typer.BadParameter("--csv names the file of questions. Give another.")
    if samples is None and not compare and ranker and all(row.candidates for row in rows):
        methods = [replace(methods[0], name=ranker)]
    with output.progress_bars() as bars:
        listener = output.model_listener(bars)
        wanted = any(method.needs_model(row) for method in methods for row in rows)
        backend, model = _backend(listener) if wanted else (None, [])
        warm_up(methods)
        folder = data_folder.evaluations()
        try:
            journals = [Journal(folder, rows, method, model) for method in methods]
            for journal in journals if restart else []:
                journal.discard()
            results = {
                method.name: _outcomes(rows, method, journal, backend, listener, bars)
                for method, journal in zip(methods, journals, strict=True)
            }
        except OSError as error:
            raise typer.TyperException(
                f"Cannot keep the results in {folder}: {error}. Repair it, or set PROGTUTOR_DATA to another."
            ) from error
    reports.show(results, as_json=json)
    if csv:
        reports.write_questions(csv, rows, results, first=skip + 1)
    # A finished evaluation is not kept: running it again should measure again.
    for journal in journals:
        journal.discard()


def _named(names: str, samples: int | None) -> list[Setup]:
    setups = []
    for name in dict.fromkeys(names.lower().replace(",", " ").split() or [names]):
        if name not in SETUPS:
            raise ValueError(f'There is no set-up "{name}". Choose from {", ".join(SETUPS)}.')
        setup = SETUPS[name]
        setups.append(replace(setup, samples=samples) if samples and setup.samples > 1 else setup)
    return setups


def _outcomes(
    rows: list["Row"],
    method: "Method",
    journal: "Journal",
    backend: Backend | None,
    listener: Listener,
    bars: Bars,
) -> list["Outcome"]:
    from progressive.evaluation.measure import measure

    done = journal.read()
    if done:
        output.note(f"Going on with {method.name}: {len(done)} of {len(rows)} questions are done.")
    task = bars.add_task(f"Evaluating {method.name}", total=len(rows), completed=len(done))
    for index, row in enumerate(rows):
        if index in done:
            continue
        try:
            done[index] = measure(row, method, backend, listener)
        except (ModelUnavailable, KeyboardInterrupt) as stop:
            right = sum(bool(outcome.correct) for outcome in done.values())
            message = (
                f"Stopped after {len(done)} of {len(rows)} questions, {right} of them correct. {stop} "
                "Run the same command to go on."
            )
            if isinstance(stop, ModelUnavailable):
                raise typer.TyperException(message) from stop
            output.note(" ".join(message.split()))
            raise
        journal.add(index, done[index])
        bars.advance(task)
    return [done[index] for index in range(len(rows))]


def _backend(listener: Listener) -> tuple[Backend, list[str]]:
    """The solving model, and all that tells it from another."""
    open_site()

    from tutor.language_models import backends
    from tutor.language_models.models import Purpose
    from tutor.language_models.selectors import config_for

    config = config_for(Purpose.SOLVING)
    backend, info = backends.prepare(config, listener)
    output.note(f"Model: {info.name} ({info.engine}). {info.notice}".strip())
    if info.adapter:
        output.note(f"With the adapter {info.adapter}.")
    scorer = os.environ.get("PROGTUTOR_SCORING_MODEL", "")
    return backend, [info.name, info.engine, config.base_url, scorer, info.adapter]
