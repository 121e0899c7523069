"""Set-ups and feedback modes, with a real local model.

    python -m benchmarks.setups gsm8k-test.jsonl --skip 700 --limit 100 --keep DIR
    python -m benchmarks.setups gsm8k-test.jsonl --skip 700 --limit 100 --keep DIR --judge key \\
        --setups simple,execution,explain,trace
    python -m benchmarks.setups gsm8k-train.jsonl --keep DIR --setups quick \\
        --approved codex-programs-train.jsonl

Every reply is kept, so set-ups share their first program, and the same command goes on after an interruption
or after `--minutes`. The table covers the questions that all set-ups have finished. Its seconds are the
model's, from when each reply was first written.

`--after-error` keeps only the questions whose first program has an error, where feedback has most to say.

With `--approved`, that file's right programs stand for a school's approved solutions. Each set-up then runs
with and without the most similar of them, on the questions that have any.
"""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from benchmarks.recording import OutOfTime, Recording, add_arguments
from progressive.backends.defaults import LOCAL_MODEL
from progressive.evaluation.measure import Method
from progressive.evaluation.outcome import Outcome
from progressive.evaluation.report import difference, summarise
from progressive.evaluation.rows import Row, read_rows
from progressive.examples import Solved, most_similar
from progressive.loop import DEFAULT_H, Judge, Rules
from progressive.ranking.verifier.labelling import labelled_by_key
from progressive.running import run_program
from progressive.setups import SETUPS, with_verifier

_WITH_EXAMPLES = " with examples"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add_arguments(parser)
    parser.add_argument("--model", default=LOCAL_MODEL)
    parser.add_argument("--setups", default="direct,quick,explain,trace,vote,thorough")
    parser.add_argument("--judge", choices=["none", "key"], default="none")
    parser.add_argument("-H", dest="max_h", type=int, default=DEFAULT_H)
    parser.add_argument("--verifier", default="")
    parser.add_argument("--approved", type=Path)
    parser.add_argument("--at-once", type=int, default=1, help="questions that share the model's passes")
    parser.add_argument("--after-error", action="store_true")
    arguments = parser.parse_args()
    rules = Rules(max_h=arguments.max_h, judge=Judge.KEY if arguments.judge == "key" else Judge.TEACHER)
    methods = [
        Method(name, with_verifier(SETUPS[name].applied_to(rules), arguments.verifier), SETUPS[name].direct)
        for name in arguments.setups.split(",")
    ]
    rows = read_rows(arguments.file, None if arguments.approved else arguments.limit, arguments.skip)
    if arguments.approved:
        rows = _with_examples(rows, read_rows(arguments.approved), arguments.limit)
        methods += [replace(method, name=method.name + _WITH_EXAMPLES) for method in methods]
    finished: list[list[Outcome]] = []
    with closing(Recording(arguments.model, arguments.keep, arguments.minutes)) as model, suppress(OutOfTime):
        if arguments.after_error:
            rows = [row for row in rows if _measure(row, Method("quick", Rules()), model).r > 1]
        with ThreadPoolExecutor(arguments.at_once) as threads:
            for outcomes in threads.map(lambda row: [_measure(row, each, model) for each in methods], rows):
                finished.append(outcomes)
    if finished:
        _print_table({method.name: [row[n] for row in finished] for n, method in enumerate(methods)})
    if len(finished) < len(rows):
        sys.exit(f"{len(finished)} of {len(rows)} questions are done. Run the same command to go on.")


def _with_examples(rows: list[Row], recorded: list[Row], limit: int | None) -> list[Row]:
    """Only the programs of the similar questions are run, to find a right one of each."""
    by_text = {row.problem.text: row for row in recorded}
    pool = [Solved(text, row.candidates[0]) for text, row in by_text.items()]

    def with_examples(row: Row) -> Row:
        similar = (_approved(by_text[solved.question]) for solved in most_similar(row.problem.text, pool))
        return Row(replace(row.problem, examples=tuple(filter(None, similar))))

    return list(islice((row for row in map(with_examples, rows) if row.problem.examples), limit))


def _approved(row: Row) -> Solved | None:
    for program in row.candidates:
        execution = run_program(program, row.problem, recompute=False).execution
        if any(example.correct for example in labelled_by_key(row.problem, program, execution)):
            return Solved(row.problem.text, program)
    return None


def _measure(row: Row, method: Method, model: Recording) -> Outcome:
    if not method.name.endswith(_WITH_EXAMPLES):
        row = Row(replace(row.problem, examples=()))
    return model.measure(row, method)


def _print_table(results: dict[str, list[Outcome]]) -> None:
    first, baseline = next(iter(results.items()))
    count = len(baseline)
    print(
        f"| Set-up | Right of {count} | 95% interval | Points against {first} | Oracle | Repaired | Spoilt "
        "| r and h above 1 | Sure: right of | Programs each | Tokens written each | Seconds each |"
    )
    print("| --- " * 12 + "|")
    for name, outcomes in results.items():
        report, change = summarise(outcomes), difference(outcomes, baseline)
        cells = [
            name,
            report.correct,
            "{:.0%} to {:.0%}".format(*report.interval),
            "{:+.0f} ({:+.0f} to {:+.0f})".format(*(100 * x for x in (change.accuracy, *change.interval))),
            report.oracle,
            report.repaired,
            report.spoilt,
            report.r_and_h_above_1,
            f"{sum(bool(o.sure and o.correct) for o in outcomes)} of {sum(o.sure for o in outcomes)}",
            f"{report.programs / count:.1f}",
            f"{(report.reply_tokens or 0) / count:.0f}",
            f"{report.seconds / count:.1f}",
        ]
        print("|", " | ".join(map(str, cells)), "|")


if __name__ == "__main__":
    main()
