"""Reads the tutor's prompts and messages from the files in this folder."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(name).read_text(encoding="utf-8"))


def phrase(path: str, /, **values: object) -> str:
    """The entry of `phrases.toml` at a path such as "task.stuck", filled in."""
    section, name = path.split(".")
    return str(table("phrases.toml")[section][name]).format(**values)
