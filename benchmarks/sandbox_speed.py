"""A typical program through `Sandbox.execute`, beside `node -e` on the same program, in one run.

    python -m benchmarks.sandbox_speed [--runs N]

Each program gets a fresh V8 context, which a worker prepares while it is idle. "Spaced" leaves it time to,
as a model's reply always does. "Back to back" does not, so it includes making and closing the contexts.
"""

import argparse
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

from progressive.sandbox import Sandbox

PROGRAM = """\
// The order
const crates = 1250;
const bottlesPerCrate = 24;
const pricePerBottle = 1.35;
// Bottles that arrive whole
const bottles = crates * bottlesPerCrate * (1 - 2 / 100);
const income = bottles * pricePerBottle;
// Delivery is shared with two other shops
const delivery = 870 / 3;
const answer = income - delivery;
console.log(answer);
"""
TARGET = 0.1
PAUSE_SECONDS = 0.05
# Bursts alternate with node's runs, so that both meet the same load. A burst's first programs find contexts
# ready, and are not counted.
RUNS_PER_BURST = 5
BURST = 40
SPARES_USED_UP = 20


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--runs", type=int, default=50)
    runs = parser.parse_args().runs
    node = shutil.which("node") or sys.exit("This benchmark needs Node.js on the PATH.")

    def run_node() -> None:
        subprocess.run([node, "-e", PROGRAM], check=True, capture_output=True)

    with Sandbox() as sandbox:

        def execute() -> None:
            answer = sandbox.execute(PROGRAM).answer
            if answer is None or answer.text != "39400":
                sys.exit(f"The sandbox gave {answer}, not 39400.")

        sandbox.warm()
        first = seconds(execute)
        node_times, spaced, back_to_back = [], [], []
        for run in range(runs):
            node_times.append(seconds(run_node))
            spaced.append(seconds(execute))
            if run % RUNS_PER_BURST == 0:
                back_to_back += [seconds(execute) for _ in range(BURST)][SPARES_USED_UP:]
            time.sleep(PAUSE_SECONDS)

    baseline = statistics.median(node_times)
    print(f"{'node -e, median':<32}{baseline * 1000:8.2f} ms")
    for name, taken in (
        ("spaced, median", statistics.median(spaced)),
        ("back to back, median", statistics.median(back_to_back)),
        ("back to back, mean", statistics.mean(back_to_back)),
    ):
        print(f"{name:<32}{taken * 1000:8.2f} ms  {taken / baseline:.3f} of node (target {TARGET})")
    print(f"{'first, with the workers starting':<32}{first * 1000:8.2f} ms ({sandbox.size} workers)")


if __name__ == "__main__":
    main()
