"""Checks thousands of keys in a few calls to a worker, which needs no SymPy for it."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from progressive.marking.marker import SECONDS
from progressive.marking.verdicts import Unreadable
from progressive.sandbox import SandboxError, shared_sandbox, unmetered

_BATCH = 250
_PLAIN_INTEGER = re.compile(r"-?[1-9]\d{0,99}|0", re.ASCII)


class Key(NamedTuple):
    text: str
    decimal_comma: bool = False
    has_unit: bool = False


def unreadable_keys(keys: Iterable[Key]) -> dict[Key, str]:
    """The keys that `read_answer` would not read, each with the reason."""
    doubtful = [key for key in dict.fromkeys(keys) if not _PLAIN_INTEGER.fullmatch(key.text)]
    problems: dict[Key, str] = {}
    for start in range(0, len(doubtful), _BATCH):
        problems |= _ask_worker(doubtful[start : start + _BATCH])
    return problems


def _ask_worker(keys: list[Key]) -> dict[Key, str]:
    try:
        return shared_sandbox().call(find_problems, keys, seconds=SECONDS)
    except (SandboxError, RecursionError):
        if len(keys) == 1:
            return {keys[0]: "This could not be read in time. Write it more simply."}
        half = len(keys) // 2
        return _ask_worker(keys[:half]) | _ask_worker(keys[half:])


def find_problems(keys: list[Key]) -> dict[Key, str]:
    """Runs in a worker."""
    with unmetered():
        from progressive.marking.parser import parse
        from progressive.marking.syntax import Hints

    problems = {}
    for key in keys:
        try:
            parse(key.text, Hints(key.decimal_comma, has_unit=key.has_unit))
        except Unreadable as error:
            problems[key] = error.message
    return problems
