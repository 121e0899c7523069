"""Fresh V8 contexts with the runtime loaded, prepared while the worker is idle."""

import asyncio
import re
from functools import cache
from importlib.resources import files

from py_mini_racer import DEFAULT_V8_FLAGS, JSEvalException, MiniRacer, init_mini_racer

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
    "splicing",
    "values",
    "sentences",
    "answer",
    "run",
)
# Enough for a program with a few algebra calls, each of which runs it again.
_SPARES = 4
# Rehashing guards against slow hash tables, as the deadline does anyway, and is a third of a context's cost.
_V8_FLAGS = (*DEFAULT_V8_FLAGS, "--no-rehash-snapshot")

_spare: list[MiniRacer] = []
_used: list[MiniRacer] = []


@cache
def _runtime() -> str:
    folder = files(__package__) / "runtime"
    code = "".join((folder / f"{name}.js").read_text(encoding="utf-8") for name in _RUNTIME_FILES)
    # V8 reads ASCII faster, and reads this for every program.
    code = re.sub(r"[^\0-\x7f]", lambda found: f"\\u{ord(found[0]):04x}", code)
    return f'(function () {{"use strict";{code}}})()'


@cache
def _event_loop() -> asyncio.AbstractEventLoop:
    """Within a running loop, mini-racer needs no thread of its own for each context."""
    init_mini_racer(flags=_V8_FLAGS, ignore_duplicate_init=True)
    return asyncio.new_event_loop()


async def _fresh() -> MiniRacer:
    context = MiniRacer()
    try:
        context.eval(_runtime())
    except JSEvalException as error:
        context.close()
        raise RuntimeError(f"The exact arithmetic did not load: {error}") from error
    return context


async def _evaluate(code: str) -> object:
    _close_used()
    context = _spare.pop() if _spare else await _fresh()
    _used.append(context)
    return context.eval(code)


def _close_used() -> None:
    while _used:
        _used.pop().close()


def _prepare() -> None:
    """One context at a time, so that a program that arrives meanwhile waits for no more than that."""
    _close_used()
    if len(_spare) < _SPARES:
        _spare.append(_event_loop().run_until_complete(_fresh()))
        after_reply(_prepare)


def evaluate(code: str) -> object:
    """Evaluate code in a context that nothing has used before and nothing will use again."""
    try:
        return _event_loop().run_until_complete(_evaluate(code))
    finally:
        after_reply(_prepare)
