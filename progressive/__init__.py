"""The ProgTutor engine. The three functions here are its public API; `docs/commands.md` describes them.

Every worker process imports this package first, so each function imports what it needs when it is called.
"""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from os import PathLike

    from progressive.backends.base import Backend
    from progressive.backends.config import ModelConfig
    from progressive.marking import Mark
    from progressive.program.execution import Execution
    from progressive.result import RunResult

__all__ = ["execute", "mark", "solve"]


def execute(program: str) -> "Execution":
    """Run JavaScript with exact arithmetic. A program's own failure is in `error`, and never raised."""
    from progressive.sandbox import shared_sandbox

    return shared_sandbox().execute(program)


def mark(expected: str, given: str, *, question: str = "") -> "Mark":
    """Mark a typed answer against a key, with the rounding that `question` asks for, if any."""
    from progressive import marking

    return marking.mark(expected, given, marking.propose_rounding(question), question=question)


def solve(
    question: str,
    *,
    expect: str = "",
    max_r: int = 3,
    max_h: int = 2,
    feedback: str = "execution",
    samples: int | None = None,
    ranker: str | None = None,
    verifier: "str | PathLike[str]" = "",
) -> "RunResult":
    """Solve with the model that the environment names, judged by the key `expect` if there is one.

    Several `samples` imply the ranker `vote`, and a `ranker` implies five samples. `verifier` is the folder
    that `lever` needs. Nothing is stored. Raises `ValueError` for a bad question or option.
    """
    from progressive.backends.base import Listener
    from progressive.backends.config import ModelConfig
    from progressive.loop import Judge, Rules, State
    from progressive.result import RunResult
    from progressive.setups import QUICK, with_verifier
    from progressive.solver import Problem, drive

    problem = Problem.from_text(question, expect)
    rules = Rules(max_r, max_h, judge=Judge.KEY if problem.key else Judge.TEACHER)
    rules = with_verifier(QUICK.adjusted(feedback, samples, ranker).applied_to(rules), verifier)
    return RunResult.of(drive(State(rules), problem, _backend(ModelConfig.from_environment()), Listener()))


@cache
def _backend(config: "ModelConfig") -> "Backend":
    from progressive.backends.config import open_backend

    return open_backend(config)
