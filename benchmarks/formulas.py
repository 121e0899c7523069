"""Spreadsheet formulas, with a real local model: one try, the loop, and rankers.

    python -m benchmarks.formulas tests/cases/formulas.jsonl --keep DIR

Every reply and score is kept, so the set-ups share their first formula, the rankers share their samples, and
the same command goes on after an interruption or after `--minutes`. The table covers the tasks that all
set-ups have finished. Its seconds are the model's, from when each reply was first written.

Only in `judged` does the reference formula send a wrong one back, so its figure is not accuracy.
"""

import argparse
import sys
from contextlib import closing, suppress
from dataclasses import replace

from benchmarks.recording import OutOfTime, Recording, add_arguments
from progressive.backends.defaults import LOCAL_MODEL
from progressive.evaluation.measure import Method
from progressive.evaluation.outcome import Outcome
from progressive.evaluation.report import difference, formula_report, summarise
from progressive.evaluation.rows import read_rows
from progressive.loop import Judge, Rules

_ONE_TRY = Rules(max_r=1, max_h=0)
_SETUPS = {
    "once": _ONE_TRY,
    "loop": Rules(),
    "judged": Rules(judge=Judge.KEY),
    **{name: replace(_ONE_TRY, samples=4, ranker=name) for name in ("vote", "reviewer", "rsa")},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add_arguments(parser)
    parser.add_argument("--model", default=LOCAL_MODEL)
    parser.add_argument("--setups", default=",".join(_SETUPS))
    arguments = parser.parse_args()
    names = arguments.setups.split(",")
    if unknown := set(names) - set(_SETUPS):
        parser.error(f"There is no set-up {min(unknown)}. Choose from {', '.join(_SETUPS)}.")
    rows = read_rows(arguments.file, arguments.limit, arguments.skip)
    finished: list[list[Outcome]] = []
    with closing(Recording(arguments.model, arguments.keep, arguments.minutes)) as model, suppress(OutOfTime):
        for row in rows:
            finished.append([model.measure(row, Method(name, _SETUPS[name])) for name in names])
    if finished:
        _print_table({name: [row[n] for row in finished] for n, name in enumerate(names)})
    if len(finished) < len(rows):
        sys.exit(f"{len(finished)} of {len(rows)} tasks are done. Run the same command to go on.")


def _print_table(results: dict[str, list[Outcome]]) -> None:
    first, baseline = next(iter(results.items()))
    count = len(baseline)
    print(
        f"| Set-up | Right of {count} | 95% interval | Points against {first} | Oracle | Exact match "
        "| Edit distance | Malformed | vProG | Formulas each | Seconds each |"
    )
    print("| --- " * 11 + "|")
    for name, outcomes in results.items():
        report, change, written = (
            summarise(outcomes),
            difference(outcomes, baseline),
            formula_report(outcomes),
        )
        assert written is not None
        cells = [
            name,
            report.correct,
            "{:.0%} to {:.0%}".format(*report.interval),
            "{:+.0f} ({:+.0f} to {:+.0f})".format(*(100 * x for x in (change.accuracy, *change.interval))),
            report.oracle,
            f"{written.exact_match:.0%}",
            f"{written.edit_distance:.1f}",
            f"{written.malformed:.0%}",
            f"{report.mean_vprog or 0:.2f}",
            f"{report.programs / count:.1f}",
            f"{report.seconds / count:.1f}",
        ]
        print("|", " | ".join(map(str, cells)), "|")


if __name__ == "__main__":
    main()
