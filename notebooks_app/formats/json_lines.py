"""Reads JSON Lines, or a JSON array: objects whose fields are named as a sheet's columns are."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache

from django.utils.translation import gettext as _

from notebooks_app.formats.reading import Choices, Reading, check_count, excerpt
from notebooks_app.formats.roles import Role, entry_from, named_role
from notebooks_app.formats.source import Source, tidy

# Each value takes far more memory than its text.
_MOST_VALUES_A_QUESTION = 100
_named_role = lru_cache(maxsize=256)(named_role)


def recognises(source: Source) -> bool:
    return bool(re.match(r'\s*(?:\[\s*)?\{\s*"', source.text)) or (
        source.suffix in {".jsonl", ".ndjson"} and bool(re.search(r'^\{ *"', source.text, re.MULTILINE))
    )


def read(source: Source, choices: Choices) -> Reading:
    reading = Reading()
    unused: set[str] = set()
    for where, fields in _records(source):
        if not isinstance(fields, dict):
            reading.skip(where, _("This is not a JSON object. Put one whole {...} on each line."))
            continue
        # Of two fields for one role, the last stays: one that is filled in, and then the likelier name.
        ordered = sorted(fields, key=lambda name: (fields[name] not in ("", None), -_named_role(name)[1]))
        names = {_named_role(name)[0]: name for name in ordered}
        names.pop(Role.NONE, None)
        unused |= fields.keys() - names.values()
        entry = entry_from(where, {role: _text(fields[name], role) for role, name in names.items()})
        given = fields.get(names.get(Role.KEY))
        entry.key, entry.key_has_point = _without_working(entry.key), isinstance(given, _Number)
        if isinstance(given, float):
            entry.warnings.append(_("The key was left out, since it is NaN or infinite. Type it in."))
        entry.add_to(reading)
    if unused:
        reading.notes.append(_("These fields were not used: %s.") % excerpt(", ".join(sorted(unused)), 300))
    return reading


def _without_working(key: str) -> str:
    """Data sets give the working, and then the key: after #### as in GSM8K, or in a box as in MATH."""
    boxed = re.findall(r"\\boxed\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})+)\}", key[-5000:])
    return str(boxed[0]) if len(boxed) == 1 and "####" not in key else key.rpartition("####")[2]


class _Number(str):
    """A number as it was written, so that no digit is lost."""


def _records(source: Source) -> Iterator[tuple[str, object]]:
    text = source.text
    check_count(sum(map(text.count, "{[,")) // _MOST_VALUES_A_QUESTION)
    if "\u2028".encode() in source.data or "\u2029".encode() in source.data:
        text = source.data.decode("utf-8-sig", "replace")  # Inside a JSON string these end no line.
    whole = _parse(re.sub(r",\s*\]$", "]", text.rstrip()))
    if isinstance(whole, dict) and not isinstance(whole.get("question"), str):
        lists = [
            each for each in whole.values() if each and isinstance(each, list) and isinstance(each[0], dict)
        ]
        whole = (
            whole.get("questions")
            if isinstance(whole.get("questions"), list)
            else lists[0]
            if len(lists) == 1
            else whole
        )
    if whole is not None:
        for number, record in enumerate(whole if isinstance(whole, list) else [whole], 1):
            yield _("Item %s") % number, record
        return
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            yield _("Line %s") % number, _parse(line.strip().removesuffix(","))


def _parse(text: str) -> object:
    try:
        return json.loads(text, parse_int=_Number, parse_float=_Number, strict=False)
    except (ValueError, RecursionError):
        return None


def _text(value: object, role: Role) -> str:
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        value = (", " if role is Role.KEY else "\n").join(value)
    elif isinstance(value, bool | dict | list):
        value = json.dumps(value) if role is not Role.QUESTION else ""
    return tidy(value) if isinstance(value, str) else ""
