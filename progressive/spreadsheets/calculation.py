"""One formula on one table: the value of each part, and the cells that it reads."""

from collections.abc import Iterator
from contextlib import suppress

from progressive.program.execution import Value
from progressive.spreadsheets.addresses import Area, Place
from progressive.spreadsheets.engine import Sheet, Unsupported
from progressive.spreadsheets.syntax import Form, Node
from progressive.spreadsheets.table import Cell, Table
from progressive.spreadsheets.values import DIGITS, EMPTY_TEXT, Kind, Result, as_grid, number_text, written

_DATES = ("DATE", "DATEVALUE", "EDATE", "EOMONTH", "NOW", "TODAY", "WORKDAY", "WORKDAY.INTL")
_TIMES = ("TIME", "TIMEVALUE")
_KEEP_KIND = ("MIN", "MAX", "MEDIAN", "AVERAGE", "SUM")
_KEEP_KIND_OF_FIRST = ("MINIFS", "MAXIFS", "SUMIFS", "LARGE", "SMALL", "INT", "MOD", "ABS")
_PICK = (
    *("INDEX", "VLOOKUP", "HLOOKUP", "XLOOKUP", "LOOKUP", "OFFSET", "INDIRECT", "FILTER", "SORT", "UNIQUE"),
    *("IF", "IFS", "IFERROR", "IFNA", "CHOOSE", "SWITCH", "LET"),
)


class Calculation:
    def __init__(self, tree: Node, table: Table) -> None:
        self.tree, self.table = tree, table
        self._sheet = Sheet(table.values)
        self._scopes = dict(_scopes(tree, ()))
        self._results: dict[Node, Result] = {}

    @property
    def parts(self) -> list[Node]:
        """Inner ones first. What is inside a LAMBDA has no one value, so it is no part."""
        return [node for node in self._scopes if node.is_computed or node is self.tree]

    def result(self, node: Node) -> Result:
        """Raises `Unsupported`."""
        if node not in self._results:
            self._results[node] = self._in_scope(node, node)
        return self._results[node]

    def shown(self, node: Node, most_cells: int | None = None) -> Value:
        """Raises `Unsupported`."""
        grid = as_grid(self.result(node))
        kind = self._kind(node)
        is_block = len(grid) > 1 and len(grid[0]) > 1
        cells = [
            (written(one, kind), "; " if is_block and column == 0 else ", ")
            for row in grid
            for column, one in enumerate(row)
        ]
        text = "".join(before + one for one, before in cells[:most_cells])[2:]
        if most_cells and len(cells) > most_cells:
            text += f", … ({len(cells):,} values)"
        numbers = (one for row in grid for one in row if isinstance(one, float) and kind is Kind.NUMBER)
        return Value(text if len(cells) > 1 or text else EMPTY_TEXT, exact=all(map(_is_exact, numbers)))

    def places(self) -> set[Place]:
        areas = self.tree.areas()
        for node in self.parts:
            if node.name in ("OFFSET", "INDIRECT", ":"):
                areas += self._area_of(node)
        return {place for area in areas for place in area.places(self.table.height, self.table.width)}

    def cells_in(self, node: Node) -> list[Cell]:
        places = (area.places(self.table.height, self.table.width) for area in node.areas())
        return [self.table.cells[row][column] for area in places for row, column in area]

    def _in_scope(self, node: Node, of: Node) -> Result:
        scope = self._scopes.get(of, ())
        return self._sheet.value_of(Node(Form.CALL, "", 0, "LET", (*scope, node)) if scope else node)

    def _area_of(self, node: Node) -> list[Area]:
        """Where a computed reference points."""
        measures = []
        with suppress(Unsupported):
            for name in ("ROW", "COLUMN", "ROWS", "COLUMNS"):
                measure = as_grid(self._in_scope(Node(Form.CALL, "", 0, name, (node,)), node))[0][0]
                measures += [int(measure)] if isinstance(measure, float) else []
        if len(measures) < 4:
            return []
        row, column, height, width = measures
        return [Area(row - 1, column - 1, row + height - 2, column + width - 2)]

    def _kind(self, node: Node) -> Kind:
        """Whether its numbers are dates or times, as a spreadsheet would format them."""
        if node.form is Form.REFERENCE:
            return _only({cell.kind for cell in self.cells_in(node) if cell.is_numeric})
        if node.name in (*_DATES, *_TIMES):
            return Kind.DATE if node.name in _DATES else Kind.TIME
        if node.name in _KEEP_KIND_OF_FIRST:
            return self._kind(node.children[0])
        if node.name in _PICK:
            return self._kind_picked(node)
        if node.name not in ("+", "-", *_KEEP_KIND):
            return Kind.NUMBER
        kinds = [self._kind(child) for child in node.children]
        if node.name == "+" and kinds.count(Kind.DATE) == 1:
            return Kind.DATE
        if node.name == "-" and Kind.DATE in kinds:
            return Kind.NUMBER if kinds[-1] is Kind.DATE else Kind.DATE
        return Kind.NUMBER if node.name in ("+", "SUM") and Kind.DATE in kinds else _only(set(kinds))

    def _kind_picked(self, node: Node) -> Kind:
        """That of the cells or the parts which hold the same values."""
        picked = {one for row in as_grid(self.result(node)) for one in row if isinstance(one, float)}
        kinds = {cell.kind for cell in self.cells_in(node) if cell.is_numeric and cell.value in picked}
        for child in node.children:
            with suppress(Unsupported):
                if child.is_computed and as_grid(self.result(child))[0][0] in picked:
                    kinds.add(self._kind(child))
        return _only(kinds)


def _only(kinds: set[Kind]) -> Kind:
    return kinds.pop() if len(kinds) == 1 else Kind.NUMBER


def _is_exact(number: float) -> bool:
    """A number that fills all its digits has very likely lost some."""
    digits = number_text(abs(number)).partition("E")[0].replace(".", "").strip("0")
    return abs(number) < 10**DIGITS and (number.is_integer() or len(digits) < DIGITS - 2)


def _scopes(node: Node, scope: tuple[Node, ...]) -> Iterator[tuple[Node, tuple[Node, ...]]]:
    """Each node, with the names and values that LET has given by then."""
    if node.name == "LAMBDA":
        return
    for index, child in enumerate(node.children):
        earlier = node.children[: index - index % 2] if node.name == "LET" else ()
        yield from _scopes(child, (*scope, *earlier))
    yield node, scope
