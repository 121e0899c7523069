"""Says why a formula gives an error, by finding the part where it starts."""

from contextlib import suppress

from progressive.spreadsheets.addresses import address
from progressive.spreadsheets.calculation import Calculation
from progressive.spreadsheets.engine import Unsupported
from progressive.spreadsheets.functions import FUNCTIONS, LOOKUPS
from progressive.spreadsheets.syntax import Form, Node
from progressive.spreadsheets.values import ErrorValue, Kind, error_in

_CODE_CHARS = 120
_CAUSES = {
    ErrorValue.DIV: "divides by zero, or has no numbers to work with",
    ErrorValue.NA: "finds no value",
    ErrorValue.NAME: "uses a name that has no value there",
    ErrorValue.NULL: "names no cells",
    ErrorValue.NUM: "has no result for these numbers, or one that is too large",
    ErrorValue.REF: "points outside its range",
    ErrorValue.VALUE: "was given a value of the wrong kind",
    ErrorValue.CALC: "has nothing to give",
}


def fault_in(calculation: Calculation, error: ErrorValue) -> str:
    node = _origin(calculation, calculation.tree, error)
    if node.form is Form.ERROR:
        return f"{error.value} stands in the formula itself. Put a cell or a value in its place."
    if holder := next((cell for cell in calculation.cells_in(node) if cell.value is error), None):
        return f"{error.value} Cell {holder.address} of the table holds this error. Leave that cell out."
    code = node.code if len(node.code) <= _CODE_CHARS else f"{node.code[:_CODE_CHARS]}…"
    advice = _advice(calculation, node, error)
    if function := FUNCTIONS.get(node.name):
        advice = f"{advice} It is written {function}.".lstrip()
    return f"{error.value} {code} {_CAUSES[error]}. {advice or 'Check which cells it reads.'}"


def _origin(calculation: Calculation, node: Node, error: ErrorValue) -> Node:
    children = node.children
    with suppress(Unsupported):
        if node.name == "IF" and isinstance(test := calculation.result(children[0]), bool):
            children = children[1:2] if test else children[2:]
    for child in children:
        with suppress(Unsupported):
            is_part = child.form is Form.ERROR or child in calculation.parts
            if is_part and error_in(calculation.result(child)) is error:
                return _origin(calculation, child, error)
    return node


def _advice(calculation: Calculation, node: Node, error: ErrorValue) -> str:
    table = calculation.table
    ranges = [child for child in node.children if child.form is Form.REFERENCE]
    for one in ranges:
        if one.area.top >= table.height or one.area.left >= table.width:
            extent = f"ends at {address(table.height - 1, table.width - 1)}" if table else "is empty"
            return f"{one.code} is outside the table, which {extent}."
    if error is ErrorValue.DIV and node.name == "/" and node.children[1] in ranges:
        return f"{node.children[1].code} is empty or 0."
    blocks = [one for one in ranges if not one.area.is_cell]
    if error is ErrorValue.REF and len(blocks) == 1:
        area = blocks[0].area.closed(table.height, table.width)
        return (
            f"{blocks[0].code} is {area.height} high and {area.width} wide, counted from its own first cell."
        )
    if len({(one.area.height, one.area.width) for one in blocks}) > 1:
        return "Its ranges differ in size."
    if error is ErrorValue.NA and node.name in LOOKUPS and len(node.children) > 1:
        where = {"VLOOKUP": "the first column of ", "HLOOKUP": "the first row of "}.get(node.name, "")
        return (
            f"{node.children[0].code[:_CODE_CHARS]} is not in {where}{node.children[1].code[:_CODE_CHARS]}."
        )
    if error in (ErrorValue.VALUE, ErrorValue.DIV) and node.name not in (
        "FIND",
        "SEARCH",
        "MID",
        "LEFT",
        "RIGHT",
    ):
        for one in ranges:
            texts = [cell for cell in calculation.cells_in(one) if cell.kind is Kind.TEXT]
            if texts and not node.name.endswith(("IF", "IFS", "LOOKUP")):
                return f'{texts[0].address} holds the text "{texts[0].text[:40]}", not a number.'
    return "No row meets its condition." if node.name in ("AVERAGEIF", "AVERAGEIFS", "FILTER") else ""
