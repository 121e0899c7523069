"""The draft for a spreadsheet formula: a step for each of its parts, and hints that stop short of it."""

import re

from progressive.solutions.drafting.phrases import phrases
from progressive.solutions.script import Basis, Script, ScriptStep
from progressive.spreadsheets import Table
from progressive.spreadsheets.addresses import Area
from progressive.spreadsheets.syntax import Form, parse

_MOST_AREAS = 6


def formula_script(basis: Basis, table: Table) -> Script:
    words = phrases()["formula"]
    parts = basis.execution.steps if basis.execution else ()
    steps = tuple(ScriptStep(_literal(part.words), number) for number, part in enumerate(parts, 1))
    tree = parse(basis.program)
    areas = [_named(area.closed(table.height, table.width), table) for area in dict.fromkeys(tree.areas())]
    functions = list(dict.fromkeys(node.name for node in tree.walk() if node.form is Form.CALL))
    hints = [
        words["cells"].format(cells=_listed(areas[:_MOST_AREAS])) if areas else "",
        words["functions"].format(functions=_listed(functions)) if functions else words["arithmetic"],
        words["first"].format(step=steps[0].words.rstrip(".")) if len(steps) > 1 else "",
    ]
    return Script(steps, words["conclusion"], tuple(filter(None, hints)))


def _named(area: Area, table: Table) -> str:
    """With its column's heading, where row 1 has one."""
    is_in_a_column = area.width == 1 and area.left < table.width and area.bottom > 0
    if is_in_a_column and table.has_headings:
        heading = table.cells[0][area.left].text
        return f"{area} ({_literal(heading)})" if heading else str(area)
    return str(area)


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _literal(text: str) -> str:
    """A cell's text is neither Markdown nor a reference to a step."""
    return re.sub(r"([\\`*_<$])", r"\\\1", " ".join(text.translate(str.maketrans("[]", "()")).split()))
