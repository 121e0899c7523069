"""The formualizer engine, holding one table. Only a worker loads it."""

from datetime import UTC, datetime
from functools import cache
from typing import Any

from progressive.spreadsheets.addresses import SHEET_COLUMNS, SHEET_ROWS, Area, Place, address
from progressive.spreadsheets.functions import ROUNDING
from progressive.spreadsheets.syntax import COMPARISONS, Form, Node
from progressive.spreadsheets.values import ErrorValue, Grid, Result, Scalar, snapped

_SHEET = "Table"
_SNAP = "PROGTUTOR.SNAP"
_SEE_15_DIGITS = (*COMPARISONS, "&", *ROUNDING, "CONCAT", "CONCATENATE", "TEXTJOIN", "LEN", "LEFT", "RIGHT")
_ADD_NOISE = (
    "+",
    "-",
    "*",
    "/",
    "^",
    "%",
    "SUM",
    "SUMIF",
    "SUMIFS",
    "SUMPRODUCT",
    "AVERAGE",
    "PRODUCT",
    "SQRT",
)
_ERRORS = {error.name: error for error in ErrorValue}
# Room for OFFSET and INDIRECT to miss the table without finding the formula itself.
_MARGIN = 64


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
        self._book.add_sheet(_SHEET)
        self._book.set_temporal_egress("serial")
        self._book.register_function(_SNAP, _snap, min_args=1, max_args=1)
        # The engine's clock is set to the local time, as a spreadsheet's is.
        self._book.set_deterministic_clock((now or datetime.now()).replace(tzinfo=UTC))
        self.height, self.width = len(values), max(map(len, values), default=0)
        self._free_column = 0
        if values:
            self._book.set_values_batch(_SHEET, 1, 1, [[_for_engine(one) for one in row] for row in values])

    def value_of(self, node: Node) -> Result:
        """A result of several cells is a grid. Raises `Unsupported`."""
        row, column = self._free_place(node)
        self._book.set_formula(_SHEET, row + 1, column + 1, f"={self._code(node)}")
        try:
            first = self._book.evaluate_cell(_SHEET, row + 1, column + 1)
            spill = self._book.inspect_cell(f"{_SHEET}!{address(row, column)}").cell.spill
        except (KeyboardInterrupt, SystemExit, MemoryError):
            raise
        except BaseException as error:
            # A panic in the engine arrives as an exception that is not an `Exception`.
            raise Unsupported from error
        area = Area.of(spill.extent.rpartition("!")[2]) if spill and spill.extent else None
        self._free_column = (area.right if area else column) + 1
        if area is None or area.is_cell:
            return _from_engine(first)
        from formualizer import RangeAddress

        cells = RangeAddress(_SHEET, area.top + 1, area.left + 1, area.bottom + 1, area.right + 1)
        return [[_from_engine(one) for one in line] for line in self._book.sheet(_SHEET).get_values(cells)]

    def _free_place(self, node: Node) -> Place:
        """Each result gets cells of its own, to the right of all that the formula reads, or else below."""
        areas = [area.closed(self.height, self.width) for area in node.areas()]
        column = max(self.width + _MARGIN, self._free_column, *(area.right + 1 for area in areas))
        if column < SHEET_COLUMNS - _MARGIN:
            return 0, column
        row = max([self.height + _MARGIN, *(area.bottom + 1 for area in areas)])
        if row >= SHEET_ROWS:
            raise Unsupported
        return row, self._free_column % SHEET_COLUMNS

    def _code(self, node: Node) -> str:
        if node.form is Form.REFERENCE:
            return str(node.area.closed(self.height, self.width))
        if not node.is_computed:
            return node.code
        codes = [self._code(child) for child in node.children]
        if node.name in _SEE_15_DIGITS:
            # A spreadsheet finds that 0.1+0.2 equals 0.3, and writes it so. The engine keeps the noise.
            codes = [
                f"{_SNAP}({code})" if child.name in _ADD_NOISE else code
                for child, code in zip(node.children, codes, strict=True)
            ]
        if node.form is Form.CALL:
            return f"{node.name}({','.join(codes)})"
        if len(codes) == 1:
            return f"({codes[0]}%)" if node.name == "%" else f"(-{codes[0]})"
        return f"({node.name.join(codes)})"


@cache
def has_function(name: str) -> bool:
    if name in ("LET", "LAMBDA"):
        return True
    try:
        call = Node(Form.CALL, "", 0, name, (Node(Form.NUMBER, "1", 0),))
        return name.isascii() and name != _SNAP and Sheet([]).value_of(call) is not ErrorValue.NAME
    except Unsupported:
        return True


def _snap(value: Any) -> Any:
    if isinstance(value, list):
        return [_snap(one) for one in value]
    return snapped(value) if isinstance(value, float) else value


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
