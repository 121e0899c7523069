"""The fixed words of a draft, from `phrases.toml`."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from progressive.marking import MarkingSettings


@cache
def phrases() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("phrases.toml").read_text(encoding="utf-8"))


def rounding_phrase(settings: MarkingSettings) -> str:
    """As in "to 2 decimal places". Empty where nothing is rounded."""
    places, figures = settings.decimal_places, settings.significant_figures
    if figures is not None:
        return f"to {figures} significant figure{'s' * (figures != 1)}"
    if places is None:
        return ""
    if places > 0:
        return f"to {places} decimal place{'s' * (places != 1)}"
    return f"to the nearest {10**-places if places else 'whole number'}"


def upper_first(text: str) -> str:
    """A variable keeps its case."""
    return text[:1].upper() + text[1:] if text[:2].isalpha() or text.startswith("a ") else text
