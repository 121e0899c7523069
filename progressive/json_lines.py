"""Reads the JSON Lines files that commands take."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any


class BadFile(ValueError):
    """The message names the place, and what to do."""


@dataclass(frozen=True)
class Line:
    where: str
    fields: dict[str, Any]

    def text(self, name: str) -> str:
        value = self.fields.get(name)
        if not isinstance(value, str):
            raise BadFile(
                f'{self.where} has no "{name}" that is text or a number. Add one or delete the line.'
            )
        return value


def read_text(path: Path) -> str:
    """UTF-8, with or without a byte order mark, or UTF-16 as Windows tools write it."""
    try:
        data = path.read_bytes()
        return data.decode(json.detect_encoding(data))
    except OSError as error:
        raise BadFile(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise BadFile(f"{path} is not UTF-8 text. Save it as UTF-8 and try again.") from error


def read_lines(path: Path) -> Iterator[Line]:
    """Numbers arrive as the text that was written, so that no digit is lost. Names are in lower case."""
    # Not splitlines(): JSON strings may hold U+2028 and other characters that it splits on.
    for number, text in enumerate(read_text(path).replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if not text.strip():
            continue
        where = f"Line {number} of {path}"
        try:
            fields = json.loads(text, parse_int=str, parse_float=str)
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict):
            raise BadFile(f"{where} is not a JSON object. Put one whole {{...}} on each line.")
        yield Line(where, {name.strip().lower(): value for name, value in fields.items()})
