"""What is known of functions apart from their results, from `functions.toml`."""

import tomllib
from dataclasses import dataclass
from difflib import get_close_matches
from importlib.resources import files

from progressive.spreadsheets.syntax import Form, Node

_KNOWN = tomllib.loads(files(__package__).joinpath("functions.toml").read_text(encoding="utf-8"))
_OF_SINGLE_VALUES = frozenset(_KNOWN["of_single_values"].split())
_IN_PAIRS = ("SUMIFS", "COUNTIFS", "AVERAGEIFS", "MAXIFS", "MINIFS", "IFS", "LET")

OPERATORS: dict[str, str] = _KNOWN["operators"]
ROUNDING = ("ROUND", "ROUNDUP", "ROUNDDOWN", "MROUND", "INT", "TRUNC", "CEILING", "FLOOR")
RANDOM = ("RAND", "RANDBETWEEN", "RANDARRAY")
LOOKUPS = ("VLOOKUP", "HLOOKUP", "XLOOKUP", "LOOKUP", "MATCH", "XMATCH")


@dataclass(frozen=True)
class Function:
    name: str
    arguments: str
    words: str

    def __str__(self) -> str:
        return f"{self.name}({self.arguments})"

    def takes(self, count: int) -> bool:
        names = self.arguments.split(", ") if self.arguments else []
        least = sum(not name.startswith(("[", "...")) for name in names)
        if "..." not in names:
            return least <= count <= len(names)
        return count >= least and not (self.name in _IN_PAIRS and (count - least) % 2)


FUNCTIONS = {name: Function(name, *entry) for name, entry in _KNOWN["functions"].items()}


def is_refused(name: str) -> bool:
    return name in _KNOWN["refused"].split() or name.startswith(("IMPORT", "CUBE"))


def takes_condition(name: str, index: int) -> bool:
    if name in ("COUNTIF", "COUNTIFS", "SUMIF", "AVERAGEIF"):
        return index % 2 == 1
    return name in ("SUMIFS", "AVERAGEIFS", "MAXIFS", "MINIFS") and index > 0 and index % 2 == 0


def takes_one_value(name: str, index: int) -> bool:
    is_listed = name in _OF_SINGLE_VALUES or index in _KNOWN["single_values_at"].get(name, ())
    return is_listed or takes_condition(name, index)


def likely_meant(name: str) -> str:
    return str(_KNOWN["meant"].get(name) or next(iter(get_close_matches(name, FUNCTIONS, 1, 0.72)), ""))


def finds_nearest(node: Node) -> bool:
    """Whether this is a lookup that settles for a near value, and so counts on a sorted range."""
    if node.form is not Form.CALL or node.name not in LOOKUPS:
        return False
    index = {"MATCH": 2, "XMATCH": 2, "XLOOKUP": 4}.get(node.name, 3)
    mode = node.children[index].code if index < len(node.children) else None
    return mode in ("1", "-1") if node.name.startswith("X") else mode not in ("0", "FALSE", "FALSE()", "")
