"""Measure the checks on a tutor's replies, with no model.

    python -m benchmarks.tutor_guard tutor-replies.jsonl gsm8k-train.jsonl [--half tuning] [--list]

A hash of each question puts it in the tuning half or the reported half. The replies are MRBench V2's (Maurya,
Srivatsa, Petukhova and Kochmar), labelled by their annotators. The file lacks the students' turns, so a
number that a student had already written counts against the guard here. GSM8K is by Cobbe and others.

Only `states_answer` and `false_calculations` are measured. The tutor's other checks need a verified solution
or the student's message, and refuse more replies.
"""

import argparse
import hashlib
import json
import re
import time
from pathlib import Path
from typing import Any

from progressive.calculations import false_calculations, states_answer

_MARKED = re.compile(r"<<[^<>]*>>")
_MARKED_RESULT = re.compile(r"<<[^<>]*[-+*/][^<>]*=(\d+)>>\1(?![\d/]|[.,]\d)")


def half_of(path: Path, half: str) -> list[dict[str, Any]]:
    rows = map(json.loads, path.read_text(encoding="utf-8").strip().split("\n"))
    wanted = 0 if half == "tuning" else 1
    return [row for row in rows if hashlib.sha256(row["question"].encode()).digest()[0] % 2 == wanted]


def share(count: int, total: int) -> str:
    return f"{count:,} of {total:,} ({count / total:.1%})"


def measure_guard(rows: list[dict[str, Any]], listing: bool) -> None:
    flags: dict[bool, list[bool]] = {True: [], False: []}
    started = time.perf_counter()
    for row in rows:
        flagged = states_answer(row["reply"], row["answer"], question=row["question"])
        flags[row["reveals_answer"]].append(flagged)
        if listing and flagged != row["reveals_answer"]:
            print("flagged" if flagged else "missed", row["answer"], repr(row["reply"][:400]))
    print(f"Replies that reveal the answer, caught: {share(sum(flags[True]), len(flags[True]))}")
    print(f"Other replies, flagged: {share(sum(flags[False]), len(flags[False]))}")
    print(f"{1000 * (time.perf_counter() - started) / len(rows):.1f} ms a reply")


def measure_calculations(name: str, texts: list[str], listing: bool) -> None:
    """Some texts do hold a false calculation, so the alarms must be read to tell which are false alarms."""
    flagged = [(text, found) for text in texts if (found := false_calculations(text))]
    for text, (first, *_) in flagged if listing else ():
        before, after = text[max(first.start - 30, 0) : first.start], text[first.end : first.end + 20]
        print(repr(f"{before}«{first.text}»{after}"), first.true_value)
    print(f"{name} with a calculation reported false: {share(len(flagged), len(texts))}")


def measure_spoilt(solutions: list[str]) -> None:
    """Add 1 to the first whole-number result that each solution marks as calculated."""
    caught = []
    for solution in solutions:
        if match := _MARKED_RESULT.search(solution):
            before = _MARKED.sub("", solution[: match.start()])
            text = f"{before}{int(match[1]) + 1}{_MARKED.sub('', solution[match.end() :])}"
            caught.append(any(found.start <= len(before) < found.end for found in false_calculations(text)))
    print(f"Spoilt results, caught: {share(sum(caught), len(caught))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("replies", type=Path)
    parser.add_argument("gsm8k", type=Path, nargs="?")
    parser.add_argument("--half", choices=("tuning", "reported"), default="reported")
    parser.add_argument("--list", action="store_true", help="print each disagreement and each alarm")
    arguments = parser.parse_args()
    rows = half_of(arguments.replies, arguments.half)
    measure_guard(rows, arguments.list)
    measure_calculations("Replies", [row["reply"] for row in rows], arguments.list)
    if arguments.gsm8k:
        solutions = [row["solution"] for row in half_of(arguments.gsm8k, arguments.half)]
        measure_calculations("GSM8K solutions", [_MARKED.sub("", text) for text in solutions], arguments.list)
        measure_spoilt(solutions)


if __name__ == "__main__":
    main()
