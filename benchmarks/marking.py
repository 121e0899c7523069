"""Measure the marker: its accuracy and speed beside math-verify's, and how it reads MATH-500's keys.

    pip install --target /tmp/math-verify --no-deps \
        math-verify==0.9.0 latex2sympy2_extended==1.11.0 antlr4-python3-runtime==4.13.2
    PYTHONPATH=/tmp/math-verify python -m benchmarks.marking tests/cases/answers.jsonl math500.jsonl

Each case is timed once by each marker in turn, after both have warmed up on other answers. A second pass
would only measure math-verify's cache. Our time includes the trip to the worker.
"""

import argparse
import json
import logging
import re
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from progressive.marking import Verdict, mark, read_answer

Marker = Callable[[str, str], bool]

_WARM_UP = [
    ("11", "12"),
    ("(z+1)^2", "z^2+2z+1"),
    ("3 km", "3000 m"),
    (r"\frac{1}{9}", "1/9"),
    ("z<1", "1>z"),
]
_MOST_TIME = 0.2
_FEWEST_KEYS = 490


def ours(expected: str, given: str) -> bool:
    return mark(expected, given).verdict is Verdict.CORRECT


def math_verify_markers() -> dict[str, Marker]:
    try:
        import math_verify
    except ImportError:
        sys.exit(f"math-verify is not installed.\n\n{__doc__}")
    logging.getLogger("math_verify").setLevel(logging.CRITICAL)

    def marker(expected: str, given: str) -> bool:
        # It reads the most when told that the text is maths, and its default of 6 places accepts near misses.
        key, answer = (
            math_verify.parse(text if text[0] == text[-1] == "$" else f"${text}$")
            for text in (expected, given)
        )
        return bool(math_verify.verify(key, answer, float_rounding=15, numeric_precision=30))

    return {"math-verify": marker}


def compare_markers(cases: list[dict[str, Any]]) -> bool:
    markers = {"ProgTutor": ours, **math_verify_markers()}
    accepted: dict[str, list[bool]] = {name: [] for name in markers}
    seconds: dict[str, list[float]] = {name: [] for name in markers}
    for marker in markers.values():
        for pair in _WARM_UP:
            marker(*pair)
    for case in cases:
        for name, marker in markers.items():
            start = time.perf_counter()
            accepted[name].append(marker(case["expected"], case["given"]))
            seconds[name].append(time.perf_counter() - start)
    print(f"{'':12} {'right':>18} {'false accepts':>14} {'median ms':>10}")
    for name in markers:
        outcomes = [(got, case["verdict"]) for got, case in zip(accepted[name], cases, strict=True)]
        right = sum(got == wanted for got, wanted in outcomes)
        false_accepts = sum(got and not wanted for got, wanted in outcomes)
        score = f"{right}/{len(cases)} {right / len(cases):.1%}"
        print(f"{name:12} {score:>18} {false_accepts:>14} {statistics.median(seconds[name]) * 1000:>10.2f}")
    ratio = statistics.median(seconds["ProgTutor"]) / statistics.median(seconds["math-verify"])
    print(f"Our median time is {ratio:.2f} of math-verify's (target: at most {_MOST_TIME}).")
    return ratio <= _MOST_TIME


def rewritings(key: str) -> list[str]:
    """The key with its spaces closed up, with spaces added, and in other LaTeX."""
    closed = re.sub(r"(?<![a-zA-Z]) | (?![a-zA-Z])", "", key)
    spaced = (
        " " + re.sub(r"([-+=(){}^]|, )", r" \1 ", key) + " "
        if "\\begin" not in key
        else key.replace(" ", "  ")
    )
    spaced = spaced.replace("\\ {", "\\{").replace("\\ }", "\\}")
    other = re.sub(r"\\(d?)frac", lambda match: r"\frac" if match[1] else r"\dfrac", key)
    other = other.replace(r"\left", "").replace(r"\right", "").replace(r"^\circ", r"^{\circ}")
    return [closed, spaced, other, f"${other}$", rf"\boxed{{{key}}}"]


def with_one_digit_changed(key: str) -> list[str]:
    """Each digit in turn, one higher and one lower."""
    return [
        key[:index] + str((int(digit) + step) % 10) + key[index + 1 :]
        for index, digit in enumerate(key)
        if digit.isdecimal()
        for step in (1, -1)
    ]


def check_keys(keys: list[str]) -> bool:
    read = [key for key in keys if not read_answer(key).problem and ours(key, key)]
    stable = [key for key in read if all(ours(key, other) for other in rewritings(key))]
    changed = [(key, other) for key in keys for other in with_one_digit_changed(key)]
    accepted = [pair for pair in changed if ours(*pair)]
    print(f"Keys read: {len(read)}/{len(keys)}")
    print(f"Equal to themselves in all five rewritings: {len(stable)}/{len(keys)} (target: {_FEWEST_KEYS})")
    print(f"Accepted with one digit changed: {len(accepted)}/{len(changed)} (target: 0)")
    for key in sorted(set(keys) - set(stable)):
        print(f"  not equal to itself: {key}")
    for key, other in accepted:
        print(f"  accepted: {other} for {key}")
    return len(stable) >= _FEWEST_KEYS and not accepted


def rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", type=Path, help="rows of expected, given and verdict")
    parser.add_argument("math500", type=Path, nargs="?", help="rows with an answer in LaTeX")
    arguments = parser.parse_args()
    # math-verify has no settings and takes no question.
    met = compare_markers([row for row in rows(arguments.cases) if not row.keys() & {"settings", "question"}])
    if arguments.math500:
        met &= check_keys([row["answer"] for row in rows(arguments.math500)])
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
