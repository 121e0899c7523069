"""Time `progtutor import` on 10,000 questions, as CSV and as XLSX.

    python -m benchmarks.importing

Each time is the whole command: starting, reading, checking every key and storing. The keys are of eight
kinds, and no two are alike. The data folder has been set up by an import of one question, which is timed for
comparison. Each figure is the median of three imports into new notebooks.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from notebooks_app.formats.tables import csv_bytes, xlsx_bytes

_MOST_SECONDS = 10
_RUNS = 3
_KEYS = ("{}", "{}.25", "{}/7", "{} cm", "£{}.50", "x = {}", "{}x^2 + 3x - 1", "({}, -2)")


def rows(count: int) -> list[tuple[str, ...]]:
    question = (
        "A shop sells {} pens a week at 35p each, and keeps 12% of what it takes. How much does it keep?"
    )
    return [
        ("Question", "Answer", "Topic"),
        *(
            (question.format(n), _KEYS[n % len(_KEYS)].format(n), f"unit {n % 20}")
            for n in range(1, count + 1)
        ),
    ]


def seconds_to_import(file: Path, count: int) -> float:
    times = []
    for run in range(_RUNS):
        command = [sys.executable, "-m", "tutor.cli", "import", str(file), "--json"]
        environment = os.environ | {"PROGTUTOR_DATA": str(file.parent / "data")}
        start = time.perf_counter()
        output = subprocess.check_output([*command, "--notebook", f"{file.name} {run}"], env=environment)
        times.append(time.perf_counter() - start)
        result = json.loads(output)
        if result["skipped"] or sum(bool(each["answer"]) for each in result["questions"]) != count:
            sys.exit(f"{file.name} was not imported whole: {result['skipped'][:3]}")
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--questions", type=int, default=10_000)
    count = parser.parse_args().questions
    files = {"many.csv": csv_bytes(rows(count)), "many.xlsx": xlsx_bytes({"Questions": rows(count)})}
    with tempfile.TemporaryDirectory() as folder:
        (one := Path(folder, "one.csv")).write_bytes(csv_bytes(rows(1)))
        print(f"1 question: {(base := seconds_to_import(one, 1)):.1f} s")
        slowest = 0.0
        for name, data in files.items():
            (file := Path(folder, name)).write_bytes(data)
            slowest = max(slowest, seconds := seconds_to_import(file, count))
            print(f"{count:,} questions, {file.suffix}: {seconds:.1f} s, {seconds / base:.1f} times that")
    if slowest >= _MOST_SECONDS:
        sys.exit(f"The target is under {_MOST_SECONDS} s.")


if __name__ == "__main__":
    main()
