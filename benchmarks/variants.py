"""Draft a worked solution for each recorded program, and measure how many of the questions can vary.

    python -m benchmarks.variants gpt4-programs.jsonl [--skip N] [--limit N] [--show]

Rows hold `question`, `answer` and `candidates`. Only programs that agree with their key count, since a
teacher would approve no other. `--show` prints each final sentence and variant, to be read.
"""

import argparse
import json
import re
import statistics
import time
from collections import Counter
from itertools import islice
from pathlib import Path

from progressive.marking import MarkingSettings, Verdict, mark_result, round_result, with_asked_rounding
from progressive.sandbox import shared_sandbox
from progressive.solutions.checks import errors_in, warnings_in
from progressive.solutions.drafting import draft
from progressive.solutions.filling import fill
from progressive.solutions.script import Basis
from progressive.solutions.variants import CannotVary, Source, VariantSettings, make_variant


def approved(question: str, key: str, program: str) -> Basis | None:
    marking, execution = with_asked_rounding(MarkingSettings(), question), shared_sandbox().execute(program)
    if execution.answer is None or mark_result(key, execution.answer, marking).verdict is not Verdict.CORRECT:
        return None
    return Basis(question, key, marking, program, execution, round_result(execution.answer, marking))


def measure(bases: list[Basis], *, show: bool) -> None:
    counts: Counter[str] = Counter()
    runs = []
    for basis in bases:
        script = draft(basis)
        errors, warnings = errors_in(script, basis), warnings_in(script, basis)
        counts["drafts with a sentence of their own"] += not script.conclusion.startswith("The answer is")
        counts["drafts that a check blocks"] += bool(errors)
        counts["drafts with a warning"] += bool(warnings)
        start = time.perf_counter()
        shared_sandbox().execute(basis.program)
        ran = time.perf_counter()
        try:
            variant = make_variant(Source(basis, script), VariantSettings(), "benchmark")
        except CannotVary as reason:
            counts["fixed: " + " ".join(re.sub(r"\d[\d.]*", "N", str(reason)).split()[:7])] += 1
            continue
        runs.append((time.perf_counter() - ran) / (ran - start))
        counts["can vary"] += 1
        if show:
            changes = ", ".join(f"{given.original} → {given.text}" for given in variant.givens)
            print(
                basis.question,
                f"{fill(script, basis).conclusion} | {changes} | {variant.worked.conclusion}",
                sep="\n  ",
            )
            for problem in (*errors, *warnings):
                print(f"  ! {problem}")
    print(f"{len(bases)} approved programs")
    for name, count in sorted(counts.items()):
        print(f"{count:5} {count / len(bases):6.1%}  {name}")
    print(f"A variant takes a median of {statistics.median(runs):.1f} times one run of its program.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--skip", type=int, default=0)
    parser.add_argument("--limit", type=int, default=10**9)
    parser.add_argument("--show", action="store_true")
    options = parser.parse_args()
    with options.file.open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in islice(lines, options.skip, options.skip + options.limit)]
    bases = [approved(row["question"], row["answer"], row["candidates"][0]) for row in rows]
    measure([basis for basis in bases if basis], show=options.show)


if __name__ == "__main__":
    main()
