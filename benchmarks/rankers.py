"""The rankers, on recorded programs.

    python -m benchmarks.rankers codex-programs-test.jsonl --verifier DIR
    python -m benchmarks.rankers codex-programs-test.jsonl --verifier DIR --limit 50 --scorer MODEL --keep DIR

With `--scorer`, the rankers that need a model's scores run too. Every score is kept, so the same command
goes on after an interruption or after `--minutes`. A question is scored only where some of the programs that
can win are right and some wrong: on any other, all rankers but `first` get the same mark.
"""

import argparse
import sys
from contextlib import closing, suppress
from dataclasses import replace

from benchmarks.recording import OutOfTime, Recording, add_arguments
from progressive.backends.base import Listener
from progressive.evaluation.measure import Method, measure
from progressive.evaluation.outcome import Outcome
from progressive.evaluation.report import difference, summarise
from progressive.evaluation.rows import Row, read_rows
from progressive.loop import Rules
from progressive.ranking.candidates import contenders
from progressive.ranking.rankers import RANKERS
from progressive.ranking.verifier.labelling import labelled_by_key
from progressive.running import run_program
from progressive.setups import with_verifier


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add_arguments(parser)
    parser.add_argument("--verifier", default="")
    parser.add_argument("--scorer", default="", help="a local model")
    parser.add_argument("--only", choices=list(RANKERS), help="this ranker alone, beside vote")
    arguments = parser.parse_args()
    rows = read_rows(arguments.file, arguments.limit, arguments.skip)
    methods = {
        name: Method(name, with_verifier(Rules(ranker=name), arguments.verifier))
        for name, ranker in RANKERS.items()
        if (arguments.scorer or not ranker.needs_scorer) and (arguments.verifier or not ranker.needs_verifier)
        if arguments.only is None or name in (arguments.only, "vote")
    }
    results = {
        name: [measure(row, method, None, Listener()) for row in rows]
        for name, method in methods.items()
        if not RANKERS[name].needs_scorer
    }
    if arguments.scorer:
        open_rows = [_ranker_matters(row) for row in rows]
        print(f"The ranker matters on {sum(open_rows)} of the {len(rows)} questions.")
        with closing(Recording(arguments.scorer, arguments.keep, arguments.minutes)) as model:
            for name in [name for name in methods if name not in results]:
                results[name] = _scored(rows, open_rows, results["vote"], methods[name], model)
    done = {len(outcomes) for outcomes in results.values()}
    for count in sorted(done - {0}, reverse=True):
        _print_table({name: outcomes[:count] for name, outcomes in results.items() if len(outcomes) >= count})
    if len(done) > 1:
        sys.exit("Not finished. Run the same command to go on.")


def _ranker_matters(row: Row) -> bool:
    candidates = [run_program(program, row.problem, recompute=False) for program in row.candidates]
    labels = {
        example.correct
        for index in contenders(candidates)
        for example in labelled_by_key(row.problem, candidates[index].program, candidates[index].execution)
    }
    return len(labels) > 1


def _scored(
    rows: list[Row], open_rows: list[bool], voted: list[Outcome], method: Method, model: Recording
) -> list[Outcome]:
    outcomes = []
    with suppress(OutOfTime):
        for row, is_open, by_vote in zip(rows, open_rows, voted, strict=True):
            unscored = replace(by_vote, cost=replace(by_vote.cost, seconds=0))
            outcomes.append(model.measure(row, method) if is_open else unscored)
    return outcomes


def _print_table(results: dict[str, list[Outcome]]) -> None:
    print(
        f"\n| Ranker | Right of {len(results['vote'])} | 95% interval | Against `vote` | Seconds of scoring |"
    )
    print("| --- | --- | --- | --- | --- |")
    for name, outcomes in results.items():
        report, change = summarise(outcomes), difference(outcomes, results["vote"])
        low, high = report.interval
        against = f"{change.gained} gained, {change.lost} lost"
        seconds = f"{report.seconds:.0f}" if RANKERS[name].needs_scorer else ""
        print(f"| `{name}` | {report.correct} | {low:.1%} to {high:.1%} | {against} | {seconds} |")
    print(f"| oracle | {summarise(results['vote']).oracle} | | | |")


if __name__ == "__main__":
    main()
