"""A formula's parts in words, with their values."""

import re
from contextlib import suppress

from progressive.program.execution import Step, Value
from progressive.spreadsheets.calculation import Calculation
from progressive.spreadsheets.engine import Unsupported
from progressive.spreadsheets.functions import FUNCTIONS, OPERATORS, finds_nearest
from progressive.spreadsheets.syntax import Form, Node
from progressive.spreadsheets.values import Kind

_MOST_STEPS = 40
_MOST_CELLS = 12
_VALUE_CHARS = 300
_LABEL_CHARS = 40
_CONDITIONS = {
    ">=": "is at least",
    "<=": "is at most",
    "<>": "is not",
    ">": "is more than",
    "<": "is less than",
    "=": "is",
}


def steps_of(calculation: Calculation) -> tuple[Step, ...]:
    """A part that occurs twice is one step. A very long formula keeps its outer parts."""
    distinct: dict[str, Node] = {}
    halves = [node.children[0] for node in calculation.parts if _is_double_minus(node)]
    for node in calculation.parts:
        if not (_is_plain(node) or node in halves) or node is calculation.tree:
            distinct.setdefault(node.code, node)
    parts = list(distinct.values())[-_MOST_STEPS:]
    wording = _Wording(calculation, {node.code: number for number, node in enumerate(parts, 1)})
    return tuple(
        Step(1, node.code, wording.sentence(node), value=_value(calculation, node)) for node in parts
    )


def _is_plain(node: Node) -> bool:
    """Such as 20%, or the ">"&E2 of a condition, which reads better in its function's sentence."""
    is_percentage = node.name == "%" and node.children[0].form is Form.NUMBER
    return is_percentage or node.name == ":" or bool(_joined_sign(node))


def _is_double_minus(node: Node) -> bool:
    return (
        node.code.startswith("--")
        and node.name == "-"
        and len(node.children) == 1 == len(node.children[0].children)
    )


def _joined_sign(node: Node) -> str:
    is_pair = node.name == "&" and len(node.children) == 2 and node.children[0].form is Form.TEXT
    return _CONDITIONS.get(node.children[0].text, "") if is_pair else ""


def _value(calculation: Calculation, node: Node) -> Value | None:
    with suppress(Unsupported):
        value = calculation.shown(node, _MOST_CELLS)
        return Value(_short(value.text, _VALUE_CHARS), value.exact)
    return None


def _short(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def _listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


class _Wording:
    def __init__(self, calculation: Calculation, numbers: dict[str, int]) -> None:
        self._table = calculation.table
        self._numbers = numbers

    def sentence(self, node: Node) -> str:
        if not node.is_computed:
            return f"Take {self._operand(node)}"
        if _is_double_minus(node):
            node, template = node.children[0], OPERATORS["--"]
        elif node.form is Form.OPERATION:
            template = OPERATORS[node.name + "1" * (len(node.children) == 1)]
        elif node.name in FUNCTIONS:
            template = FUNCTIONS[node.name].words
        else:
            template = f"Work out {node.name}" + " of {all}" * bool(node.children)
        given = {str(index) for index, child in enumerate(node.children) if child.form is not Form.OMITTED}
        template = re.sub(r"<([^>]*\{(\d)\}[^>]*)>", lambda found: found[1] * (found[2] in given), template)
        return re.sub(r"\{(\w+)\}", lambda found: self._slot(found[1], node), template)

    def _slot(self, slot: str, node: Node) -> str:
        nodes = node.children
        words = [self._operand(child) for child in nodes]
        first = int(slot[-1]) if slot[-1].isdigit() else 0
        pairs = range(first, len(nodes) - 1, 2)
        match slot.rstrip("0123456789"):
            case "":
                return words[first]
            case "2or":
                return words[2 if len(words) > 2 else 0]
            case "last":
                return words[-1]
            case "where":
                return " and ".join(f"{words[at]} {self._condition(nodes[at + 1])}" for at in pairs)
            case "cases":
                return "; ".join(f"{words[at + 1]} if {words[at]} holds" for at in pairs)
            case "names":
                return _listed([f"{words[at]} is {words[at + 1]}" for at in pairs])
            case "products":
                return f"the products of {_listed(words)}, row by row" if words[1:] else words[0]
            case "nearest":
                return " (or else the nearest value, in sorted order)" * finds_nearest(node)
        return _listed(words[first:])

    def _condition(self, node: Node) -> str:
        if sign := _joined_sign(node):
            return f"{sign} {self._operand(node.children[1])}"
        if node.form is Form.TEXT:
            if node.text in ("", "=", "<>"):
                return "is not empty" if node.text == "<>" else "is empty"
            for opening, words in _CONDITIONS.items():
                if node.text.startswith(opening):
                    return f"{words} {node.text.removeprefix(opening)}"
            if re.search("[*?]", node.text):
                return f"fits the pattern {node.code}"
        return f"is {self._operand(node)}"

    def _operand(self, node: Node) -> str:
        if node.form is Form.REFERENCE:
            return self._reference(node)
        if node.is_computed and node.code in self._numbers:
            return f"the result of step {self._numbers[node.code]}"
        return _short(node.code, _VALUE_CHARS) or "nothing"

    def _reference(self, node: Node) -> str:
        """A cell with its value, or a range with its heading."""
        area, cells = node.area, self._table.cells
        code = node.code.replace("$", "")
        is_inside = area.top < self._table.height and area.left < self._table.width
        if area.is_cell:
            text = cells[area.top][area.left].text if is_inside else ""
            return f"{code} ({_short(text, _LABEL_CHARS) or 'empty'})"
        if is_inside and (area.width == 1 or (area.height == 1 and area.left)):
            heading = cells[0][area.left] if area.width == 1 else cells[area.top][0]
            is_apart = area.width > 1 or area.top > 0 or self._table.has_headings
            if heading.kind is Kind.TEXT and is_apart:
                return f"{_short(heading.text, _LABEL_CHARS)} ({code})"
        return code
