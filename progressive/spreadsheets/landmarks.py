"""The values in a formula at which its result may turn."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from progressive.spreadsheets.addresses import Place
from progressive.spreadsheets.functions import LOOKUPS
from progressive.spreadsheets.syntax import COMPARISONS, Form, Node
from progressive.spreadsheets.table import meaning

Landmark = float | str


def landmarks(tree: Node) -> list[Landmark]:
    """What it compares with or looks for: the 50 of `B2>=50`, and the North of a condition."""
    found = (mark for node in tree.walk() for child in _compared(node) for mark in _constant(child))
    return list(dict.fromkeys(found))


def constants(tree: Node) -> set[Landmark]:
    """All that is typed into it."""
    return {mark for node in tree.walk() for mark in _constant(node)}


def thresholds(tree: Node, places: Iterable[Place]) -> list[float]:
    """The numbers that it compares these very cells with, however far off they are."""
    wanted = set(places)

    def reads_them(node: Node) -> bool:
        return node.form is Form.REFERENCE and any(node.area.holds(place) for place in wanted)

    groups = (group for group in map(_compared, tree.walk()) if any(map(reads_them, group)))
    found = (mark for group in groups for child in group for mark in _constant(child))
    return list(dict.fromkeys(mark for mark in found if isinstance(mark, float)))


def rivals(tree: Node) -> list[tuple[Place, Place]]:
    """The pairs of single cells of which it matters which is larger."""
    differences = (child for node in tree.walk() if node.name == "ABS" for child in node.children)
    groups = [*map(_compared, tree.walk()), *(one.children for one in differences if one.name == "-")]
    return list(dict.fromkeys(pair for group in groups for pair in pairwise(single_cells(group))))


def single_cells(nodes: Iterable[Node]) -> list[Place]:
    areas = (node.area for node in nodes if node.form is Form.REFERENCE)
    return [(area.top, area.left) for area in areas if area.is_cell]


def _compared(node: Node) -> tuple[Node, ...]:
    if node.name in (*COMPARISONS, "MIN", "MAX", "MEDIAN", "SWITCH", "EXACT") or node.form is Form.LIST:
        return node.children
    if node.name in (*LOOKUPS, "SEARCH", "FIND"):
        return node.children[:1]
    return node.children if node.name.endswith(("IF", "IFS")) and node.name not in ("IF", "IFS") else ()


def _constant(node: Node) -> Iterator[Landmark]:
    numbers = [float(child.code) for child in node.children if child.form is Form.NUMBER]
    if node.form is Form.NUMBER:
        yield float(node.code)
    elif node.form is Form.TEXT:
        text = re.sub(r"^[<>=]+", "", node.text).strip("*")
        if isinstance(value := meaning(text)[1], float | str):
            yield value
    elif node.name == "%" and numbers:
        yield numbers[0] / 100
    elif node.name == "DATE" and len(numbers) == 3:
        if isinstance(day := meaning("{:04.0f}-{:02.0f}-{:02.0f}".format(*numbers))[1], float):
            yield day
    elif node.name == "&":
        yield from _constant(node.children[1])
