"""The formualizer engine, holding one table. Only a worker loads it.

Where a function of one value is given a range, as in LEN(A2:A6) or ROW(A2:A6), the engine takes the first
cell and not each in turn. That is made up for here, and its other differences in `corrections`.
"""

from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from typing import Any

from progressive.limits import TABLE_CELLS
from progressive.spreadsheets import corrections
from progressive.spreadsheets.addresses import SHEET_COLUMNS, Area, address
from progressive.spreadsheets.functions import RANDOM, takes_one_value
from progressive.spreadsheets.syntax import Form, Node
from progressive.spreadsheets.values import ErrorValue, Grid, Result, Scalar

# Formulas stand on a sheet of their own, where no reference can reach them.
_TABLE, _WORK = "Data", "Work"
_MAKE_LISTS = ("SEQUENCE", "TEXTSPLIT", "OFFSET", "INDIRECT", "HSTACK", "VSTACK", "MODE.MULT", ":")
_LONGEST_RUN = 32
_ERRORS = {error.name: error for error in ErrorValue}


class Unsupported(Exception):
    """The engine cannot work this out, though a spreadsheet might."""


class Sheet:
    def __init__(self, values: Grid, now: datetime | None = None) -> None:
        import formualizer

        config = formualizer.EvaluationConfig()
        config.enable_parallel = False
        self._book = formualizer.Workbook(
            config=formualizer.WorkbookConfig(eval_config=config, enable_changelog=False)
        )
        self._book.add_sheet(_TABLE)
        self._book.add_sheet(_WORK)
        self._book.set_temporal_egress("serial")
        for name, helper in corrections.HELPERS.items():
            self._book.register_function(name, helper, min_args=1)
        # The engine's clock is set to the local time, as a spreadsheet's is.
        self._book.set_deterministic_clock((now or datetime.now()).replace(tzinfo=UTC))
        self._size = len(values), max(map(len, values), default=0)
        self._free_column = 0
        self._codes: dict[Node, str] = {}
        if values:
            self._book.set_values_batch(_TABLE, 1, 1, [[_for_engine(one) for one in row] for row in values])

    def value_of(self, node: Node) -> Result:
        """A result of several cells is a grid. Raises `Unsupported`."""
        from formualizer import RangeAddress

        try:
            area = self._calculate(self._code(_without_names(node, {})))
            cells = RangeAddress(_WORK, area.top + 1, area.left + 1, area.bottom + 1, area.right + 1)
            values = self._book.sheet(_WORK).get_values(cells)
        except (KeyboardInterrupt, SystemExit, MemoryError):
            raise
        except BaseException as error:
            # A panic in the engine arrives as an exception that is not an `Exception`.
            raise Unsupported from error
        grid = [[_from_engine(one) for one in row] for row in values]
        return grid[0][0] if area.is_cell else grid

    def _calculate(self, code: str) -> Area:
        """Where its result now is."""
        column = self._free_column
        if column >= SHEET_COLUMNS:
            raise Unsupported
        self._book.set_formula(_WORK, 1, column + 1, f"={code}")
        self._book.evaluate_cell(_WORK, 1, column + 1)
        spill = self._book.inspect_cell(f"{_WORK}!{address(0, column)}").cell.spill
        area = Area.of(spill.extent.rpartition("!")[2] if spill and spill.extent else address(0, column))
        self._free_column = area.right + 1
        return area

    def _code(self, node: Node) -> str:
        if node.form is Form.REFERENCE:
            return f"{_TABLE}!{node.area.closed(*self._size)}"
        if not node.is_computed:
            return node.code
        if node not in self._codes:
            codes = [corrections.operand(child, self._code(child), node) for child in node.children]
            if node.form is Form.CALL:
                self._codes[node] = self._call(node, codes)
            else:
                self._codes[node] = corrections.operation(node, codes, _joined(node.name, codes))
        return self._codes[node]

    def _call(self, node: Node, codes: list[str]) -> str:
        if corrections.is_beyond_repair(node):
            raise Unsupported
        if node.name == "INDIRECT" and codes:
            codes[0] = f'"{_TABLE}!"&{codes[0]}'
        if node.name in ("ROW", "COLUMN") and codes and _may_be_list(node.children[0]):
            shape = f"ROWS({codes[0]}),1" if node.name == "ROW" else f"1,COLUMNS({codes[0]})"
            return f"SEQUENCE({shape},MIN({node.name}({codes[0]})))"
        lists = {
            index: place
            for index, child in enumerate(node.children)
            if takes_one_value(node.name, index) and _may_be_list(child)
            if not (place := self._place_of(child, codes[index]))[1].is_cell
        }
        if not lists:
            return corrections.call(node, codes)
        height = max(area.height for _, area in lists.values())
        width = max(area.width for _, area in lists.values())
        if height * width > TABLE_CELLS:
            raise Unsupported

        def call_at(row: int, column: int) -> str:
            each = (_element(*lists[at], row, column) if at in lists else one for at, one in enumerate(codes))
            return f"={corrections.call(node, list(each))}"

        left = self._free_column
        self._free_column += width
        calls = [[call_at(row, column) for column in range(width)] for row in range(height)]
        self._book.set_formulas_batch(_WORK, 1, left + 1, calls)
        return str(Area(0, left, height - 1, left + width - 1))

    def _place_of(self, node: Node, code: str) -> tuple[str, Area]:
        if node.form is Form.REFERENCE:
            return _TABLE, node.area.closed(*self._size)
        return _WORK, self._calculate(code)


@cache
def has_function(name: str) -> bool:
    if name in ("LET", "LAMBDA"):
        return True
    try:
        call = Node(Form.CALL, "", 0, name, (Node(Form.NUMBER, "1", 0),))
        is_foreign = not name.isascii() or name in corrections.HELPERS
        return not is_foreign and Sheet([]).value_of(call) is not ErrorValue.NAME
    except Unsupported:
        return True


def _without_names(node: Node, values: dict[str, Node]) -> Node:
    """With what LET names put in its place, so that any part can be worked out alone."""
    if node.form is Form.NAME:
        return values.get(node.code, node)
    if node.name == "LET" and node.children and not node.calls("LAMBDA", *RANDOM):
        for name, value in zip(node.children[:-1:2], node.children[1::2], strict=False):
            values = values | {name.code: _without_names(value, values)}
        return _without_names(node.children[-1], values)
    return replace(node, children=tuple(_without_names(child, values) for child in node.children))


def _may_be_list(node: Node) -> bool:
    parts = node.walk()
    return any(not one.is_cell for one in node.areas()) or any(
        part.form is Form.LIST or part.name in _MAKE_LISTS for part in parts
    )


def _element(sheet: str, area: Area, row: int, column: int) -> str:
    """A single row or column serves every row or column of a larger block."""
    row, column = row * (area.height > 1), column * (area.width > 1)
    is_inside = row < area.height and column < area.width
    return f"{sheet}!{address(area.top + row, area.left + column)}" if is_inside else "NA()"


def _joined(sign: str, codes: list[str]) -> str:
    if len(codes) == 1:
        return f"({codes[0]}%)" if sign == "%" else f"(-{codes[0]})"
    if len(codes) > _LONGEST_RUN:
        # The engine counts each operator of a run as a level of nesting.
        codes = [_joined(sign, codes[: len(codes) // 2]), _joined(sign, codes[len(codes) // 2 :])]
    return f"({sign.join(codes)})"


def _for_engine(value: Scalar) -> Any:
    return {"type": "Error", "kind": value.name.capitalize()} if isinstance(value, ErrorValue) else value


def _from_engine(value: Any) -> Scalar:
    if isinstance(value, dict):
        if (kind := str(value.get("kind")).upper()) not in _ERRORS:
            raise Unsupported
        return _ERRORS[kind]
    if isinstance(value, bool | str):
        return value
    number = float(value or 0)
    return number + 0.0 if abs(number) < float("inf") else ErrorValue.NUM
