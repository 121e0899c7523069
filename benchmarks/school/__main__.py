"""A school at work, on loopback. It exits 1 if a target is missed.

    python -m benchmarks.school lesson|rounds|growth|kills [--school] [--size N] [--seconds N]

With --school it starts a PostgreSQL and a Redis of its own. Without, it measures the default deployment.
"""

import argparse
import os
import sys
import tempfile
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path

from benchmarks.school.options import Options
from benchmarks.school.provider import StandIn
from tests.services.servers import PostgreSQL, Redis
from tutor.cli.site import open_site


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("benchmark", choices=["lesson", "rounds", "growth", "kills"])
    parser.add_argument("--school", action="store_true")
    parser.add_argument("--size", type=int, help="Students, questions, teachers or runs, in that order.")
    parser.add_argument("--seconds", type=float, default=180, help="The longest that each phase may take.")
    parser.add_argument("--questions", type=int, default=100, help="For the teacher to solve in a lesson.")
    parser.add_argument("--processes", type=int, default=2, help="A school's web processes.")
    given = vars(parser.parse_args())
    for name in [name for name in os.environ if name.startswith(("PROGTUTOR_", "OPENAI_"))]:
        del os.environ[name]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        provider = stack.enter_context(StandIn())
        servers = (PostgreSQL(durable=True), Redis()) if given.pop("school") else None
        os.environ |= {
            "PROGTUTOR_DATA": str(folder / "own"),
            "PROGTUTOR_MODEL": "stand-in",
            "OPENAI_BASE_URL": provider.url,
            "DATABASE_URL": stack.enter_context(servers[0]).url() if servers else "",
            "REDIS_URL": stack.enter_context(servers[1]).url if servers else "",
        }
        open_site()
        # These import models, so Django must be set up first.
        benchmark = import_module(f"benchmarks.school.{given.pop('benchmark')}")
        met = benchmark.measure(Options(folder / "site", provider, servers, **given))
    print("Every target is met." if met else "A target is missed.")
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
