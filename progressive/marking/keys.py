"""Checks thousands of keys in a few calls to a worker, which needs no SymPy for it."""

import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from progressive.marking.marker import SECONDS
from progressive.marking.verdicts import Unreadable
from progressive.sandbox import SandboxError, shared_sandbox, unmetered

_BATCH = 250
_WHOLE = r"[1-9]\d{0,29}"
_NUMBER = rf"(?:0|{_WHOLE})(?:\.\d{{1,30}})?"
# The commonest keys need no worker. A property test holds this to what the worker says.
_PLAIN = re.compile(
    rf"(?:[xy] = )?-?(?:{_NUMBER}|{_WHOLE}/{_WHOLE})|[£$€]{_NUMBER}|{_NUMBER}(?:%| [ck]?m| k?g)", re.ASCII
)


class Key(NamedTuple):
    text: str
    decimal_comma: bool = False
    has_unit: bool = False


def unreadable_keys(keys: Iterable[Key]) -> dict[Key, str]:
    """The keys that `read_answer` would not read, each with the reason."""
    doubtful = [key for key in dict.fromkeys(keys) if not _is_plain(key)]
    batches = [doubtful[start : start + _BATCH] for start in range(0, len(doubtful), _BATCH)]
    # A second worker pays for its start only on a long file.
    with ThreadPoolExecutor(2 if len(batches) > 8 else 1) as threads:
        return {key: problem for found in threads.map(_ask_worker, batches) for key, problem in found.items()}


def _is_plain(key: Key) -> bool:
    return bool(_PLAIN.fullmatch(key.text)) and not (key.decimal_comma and "." in key.text)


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
