"""Whether two formulas agree, and whether one depends on its table. This runs in a worker."""

import math
import random
from collections.abc import Iterator, Set
from contextlib import suppress
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal, localcontext
from itertools import chain

from progressive.marking.settings import MarkingSettings, read_tolerance
from progressive.marking.verdicts import RIGHT, Mark, Verdict
from progressive.spreadsheets.addresses import Place
from progressive.spreadsheets.calculation import Calculation
from progressive.spreadsheets.engine import Sheet, Unsupported
from progressive.spreadsheets.functions import RANDOM, ROUNDING
from progressive.spreadsheets.landmarks import constants, landmarks
from progressive.spreadsheets.syntax import Node
from progressive.spreadsheets.table import Table
from progressive.spreadsheets.values import Grid, Kind, Result, Scalar, as_grid, error_in, snapped, written
from progressive.spreadsheets.varying import copies_of, varied
from progressive.spreadsheets.verdicts import ONLY_FITS, WRONG_FORMULA

_RELATIVE_NOISE, _ABSOLUTE_NOISE = 1e-10, 1e-12


def compare(given: Node, reference: Node, table: Table, settings: MarkingSettings) -> Mark:
    """The reference gives no error on the table. Raises `Unsupported`."""
    if reference.calls(*RANDOM):
        return Mark(Verdict.UNDECIDED, "The result is random, so a teacher will decide.")
    if reference.calls(*ROUNDING):
        # Then rounding is part of the task, and not left to the marker.
        settings = MarkingSettings(tolerance=settings.tolerance)
    now = datetime.now()
    sheet = Sheet(table.values, now)
    expected, result = sheet.value_of(reference), sheet.value_of(given)
    if not agree(result, expected, settings):
        return _near_miss(result, expected) or WRONG_FORMULA
    read = Calculation(reference, table).places()
    for grid in varied(table, reference, read, constants(given)):
        sheet = Sheet(grid, now)
        wanted, result = sheet.value_of(reference), sheet.value_of(given)
        # Where nothing matches, one right formula gives 0 and another an error.
        is_void = error_in(wanted) or (wanted == 0.0 and error_in(result) and not _guards(reference))
        if not is_void and not agree(result, wanted, settings):
            return ONLY_FITS
    if ignores_table(given, table) and not ignores_table(reference, table):
        return ONLY_FITS
    return RIGHT


def ignores_table(tree: Node, table: Table) -> bool:
    """Whether no change to the table changes the result. One that measures a range is taken on trust."""
    if not table or (tree.calls("ROWS", "COLUMNS", "ROW", "COLUMN") and tree.areas()):
        return False
    read = Calculation(tree, table).places()
    if not read:
        return True
    now = datetime.now()
    result = Sheet(table.values, now).value_of(tree)
    with suppress(Unsupported):
        grids = chain(varied(table, tree, read), _extremes(table, tree, read))
        results = (Sheet(grid, now).value_of(tree) for grid in grids)
        return all(agree(other, result, MarkingSettings()) for other in results)
    return False


def agree(result: Result, expected: Result, settings: MarkingSettings) -> bool:
    """A list may run down or across."""
    first, second = _laid_out(result), _laid_out(expected)
    return [*map(len, first)] == [*map(len, second)] and all(
        _same(one, other, settings) for one, other in zip(chain(*first), chain(*second), strict=True)
    )


def _guards(reference: Node) -> bool:
    return reference.name in ("IF", "IFS", "IFERROR", "IFNA", "XLOOKUP")


def _laid_out(result: Result) -> Grid:
    grid = as_grid(result)
    return [[*chain(*grid)]] if len(grid[0]) == 1 else grid


def _same(result: Scalar, expected: Scalar, settings: MarkingSettings) -> bool:
    if not (isinstance(result, float) and isinstance(expected, float)):
        return type(result) is type(expected) and result == expected
    if result.is_integer() and expected.is_integer() and abs(expected) < 1e15:
        is_equal = result == expected
    else:
        noise = _ABSOLUTE_NOISE if 0 in (result, expected) else 0
        is_equal = math.isclose(result, expected, rel_tol=_RELATIVE_NOISE, abs_tol=noise)
    if tolerance := read_tolerance(settings.tolerance):
        allowed = float(tolerance.amount) * (abs(expected) if tolerance.relative else 1)
        is_equal = is_equal or snapped(abs(result - expected)) <= allowed * (1 + _RELATIVE_NOISE)
    return is_equal or (settings.rounds and _rounded(result, settings) == _rounded(expected, settings))


def _rounded(number: float, settings: MarkingSettings) -> Decimal:
    value = Decimal(repr(snapped(number)))
    places = settings.decimal_places
    if places is None:
        places = (settings.significant_figures or 1) - 1 - value.adjusted()
    with localcontext(prec=1000):
        return value.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)


def _near_miss(result: Result, expected: Result) -> Mark | None:
    if isinstance(result, list) != isinstance(expected, list):
        has, wants = ("a list", "one value") if isinstance(result, list) else ("one value", "a list")
        return Mark(Verdict.INCORRECT, f"The formula gives {has}, and the question asks for {wants}.")
    if isinstance(result, list) or isinstance(expected, list):
        return None
    if written(result).strip().casefold() != written(expected).strip().casefold():
        return None
    if isinstance(result, str) and isinstance(expected, str):
        return Mark(Verdict.INCORRECT, "Nearly. Check the capital letters and the spaces.")
    return Mark(Verdict.INCORRECT, "Nearly. Check whether the result should be text.")


def _extremes(table: Table, tree: Node, read: Set[Place]) -> Iterator[Grid]:
    """Changes that no sensible table has, for a formula that only they would move."""
    marks = landmarks(tree)
    numbers: list[Scalar] = [None, 0.0, -1e9, 1e9, *(mark for mark in marks if isinstance(mark, float))]
    texts: list[Scalar] = [None, "z", *(mark for mark in marks if isinstance(mark, str))]
    chance = random.Random(0)
    for _ in range(copies_of(table)):
        grid = table.values
        for row, column in read:
            cell = table.cells[row][column]
            grid[row][column] = chance.choice(texts if cell.kind is Kind.TEXT else numbers)
        yield grid
