"""Fresh V8 contexts with the runtime loaded, prepared while the worker is idle."""

from functools import cache
from importlib.resources import files

from py_mini_racer import JSEvalException, MiniRacer

from progressive.sandbox.meter import after_reply

_RUNTIME_FILES = (
    "state",
    "ratios",
    "series",
    "surds",
    "arithmetic",
    "operators",
    "math",
    "digits",
    "builtins",
    "library",
    "algebra",
    "values",
    "answer",
    "run",
)
# Enough for a program with a few algebra calls, each of which runs it again.
_SPARES = 4

_spare: list[MiniRacer] = []


@cache
def _runtime() -> str:
    folder = files(__package__) / "runtime"
    code = "".join((folder / f"{name}.js").read_text(encoding="utf-8") for name in _RUNTIME_FILES)
    return f'(function () {{"use strict";{code}}})()'


def _fresh() -> MiniRacer:
    context = MiniRacer()
    try:
        context.eval(_runtime())
    except JSEvalException as error:
        context.close()
        raise RuntimeError(f"The exact arithmetic did not load: {error}") from error
    return context


def prepare() -> None:
    if len(_spare) < _SPARES:
        _spare.append(_fresh())


def evaluate(code: str) -> object:
    """Evaluate code in a context that nothing has used before and nothing will use again."""
    context = _spare.pop() if _spare else _fresh()
    try:
        return context.eval(code)
    finally:
        after_reply(context.close)
        after_reply(prepare)
