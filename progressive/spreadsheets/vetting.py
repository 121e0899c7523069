"""Faults that need no calculation. IFERROR would hide them from the engine."""

from progressive.program.execution import ErrorKind
from progressive.spreadsheets.engine import has_function
from progressive.spreadsheets.functions import FUNCTIONS, is_refused, likely_meant
from progressive.spreadsheets.syntax import Form, Node, parse
from progressive.spreadsheets.table import Table
from progressive.spreadsheets.tokens import BadFormula


def vetted(formula: str, table: Table) -> Node:
    """Raises `BadFormula`."""
    tree = parse(formula)
    nodes = list(tree.walk())
    for node in nodes:
        if node.form is Form.CALL and is_refused(node.name):
            raise _fault(
                node,
                f"{node.name} reaches the network, files or other programs, which is not allowed. "
                "Use only the table's cells.",
            )
    bound = {name.code for node in nodes for name in names_bound_by(node)}
    for node in nodes:
        if node.form is Form.CALL and node.name not in bound:
            _check_call(node)
        elif node.form is Form.NAME and node.code not in bound:
            raise _fault(node, f"#NAME? {node.code} is not a cell or a function. {_advice(node.code, table)}")
    return tree


def names_bound_by(node: Node) -> tuple[Node, ...]:
    return {"LET": node.children[:-1:2], "LAMBDA": node.children[:-1]}.get(node.name, ())


def _check_call(node: Node) -> None:
    if not has_function(node.name):
        meant = likely_meant(node.name)
        advice = f"Did you mean {meant}?" if meant else "Use standard functions, with their English names."
        raise _fault(node, f"#NAME? There is no function {node.name}. {advice}")
    count = len(node.children)
    if (function := FUNCTIONS.get(node.name)) and not function.takes(count):
        values = "1 value" if count == 1 else f"{count} values"
        raise BadFormula(f"{node.name} cannot take {values}. Write it as {function}.", node.position)
    if node.name in ("ROW", "COLUMN") and not count:
        raise _fault(node, f"This formula stands in no cell. Give {node.name} one, as in {node.name}(B2).")


def _advice(name: str, table: Table) -> str:
    for cell in table.cells[0] if table.height > 1 else ():
        if name in (cell.text.upper().replace(" ", ""), cell.text.upper().replace(" ", "_")):
            letters = cell.address[:-1]
            return f"For the column {cell.text}, write {letters}2:{letters}{table.height}."
    if name in FUNCTIONS:
        return f"Write it with brackets, as {FUNCTIONS[name]}."
    return "Name a cell by its address, as in B2, and put text in double quotation marks."


def _fault(node: Node, message: str) -> BadFormula:
    return BadFormula(message, node.position, ErrorKind.RUNTIME)
