"""The cells of an OpenDocument spreadsheet, which stores both each value and how it is shown."""

import re
from collections.abc import Iterator

from notebooks_app.formats.scripts import lowered, raised
from notebooks_app.formats.sheets.grid import MOST_COLUMNS, Cell, Grid, Kind, Row, check_width
from notebooks_app.formats.sheets.numbers import number_cell
from notebooks_app.formats.source import Element, Package, attribute, local_name, tidy, whole_number

_SHOWN_NUMBER = re.compile(r"[-−(]?([^\d-]*?)-?[\d.,' \u202f]*?\d(?:[.,](\d+))?([^\d)]*)\)?")


def is_spreadsheet(package: Package) -> bool:
    return "mimetype" in package and b"opendocument.spreadsheet" in package.read("mimetype")


def grids(package: Package) -> Iterator[Grid]:
    content = package.xml("content.xml")
    styles = {attribute(style, "name"): style for style in content.iter("{*}style")}
    positions = {
        name: attribute(style.find("{*}text-properties"), "text-position") for name, style in styles.items()
    }
    for table in content.iterfind("{*}body/{*}spreadsheet/{*}table"):
        style = styles.get(attribute(table, "style-name"))
        is_hidden = style is not None and attribute(style.find("{*}table-properties"), "display") == "false"
        grid, number = Grid(tidy(attribute(table, "name")), is_hidden=is_hidden), 1
        for row in table.iter("{*}table-row"):
            cells, images = _cells(row, positions), _images(row, package)
            repeats = max(1, whole_number(attribute(row, "number-rows-repeated"), 1))
            for offset in range(repeats if cells or images else 0):
                grid.add(Row(number + offset, cells, images))
            number += repeats
        if images := [image for shapes in table.iterfind("{*}shapes") for image in _images(shapes, package)]:
            grid.add(Row(number, {}, images))
        yield grid


def _cells(row: Element, positions: dict[str, str]) -> dict[int, Cell]:
    cells, column = {}, 0
    for element in row:
        repeats = max(1, whole_number(attribute(element, "number-columns-repeated"), 1))
        if (cell := _cell(element, positions)).text:
            cells.update(dict.fromkeys(range(column, column + min(repeats, MOST_COLUMNS)), cell))
            check_width(len(cells))
        column += repeats
    return cells


def _cell(element: Element, positions: dict[str, str]) -> Cell:
    shown = tidy("\n".join(_text(line, positions) for line in element.iterfind("{*}p"))).strip()
    kinds = {value for name, value in element.items() if name.endswith("}value-type")}
    if "error" in kinds:
        return Cell(shown, Kind.ERROR)
    if "date" in kinds:
        return Cell(shown or attribute(element, "date-value"), Kind.DATE)
    if "time" in kinds:
        return Cell(re.sub(r"(?<=:\d\d):00\b", "", shown), Kind.TIME)
    if "boolean" in kinds:
        return Cell(attribute(element, "boolean-value"))
    if not kinds & {"float", "percentage", "currency"}:
        formula = attribute(element, "formula").partition(":")[2]
        return Cell(formula, Kind.UNCALCULATED) if formula and not kinds and not shown else Cell(shown)
    before, decimals, after = (
        found.groups("") if (found := _SHOWN_NUMBER.fullmatch(shown[:100])) else ("", "", "")
    )
    has_style = bool(before or after) or 0 < len(decimals) < 7
    return number_cell(
        attribute(element, "value"),
        places=len(decimals) if has_style else None,
        prefix=before.strip(),
        suffix="%" if "percentage" in kinds else f" {after.strip()}".rstrip(),
        is_fraction=bool(re.search(r"\d/\d", shown)),
        is_scientific=bool(re.search(r"\dE[-+]\d", shown)) and bool(attribute(element, "style-name")),
    )


def _text(element: Element, positions: dict[str, str]) -> str:
    if local_name(element) in {"s", "tab", "line-break"}:
        return "\n" if local_name(element) == "line-break" else " "
    text = (element.text or "") + "".join(_text(child, positions) + (child.tail or "") for child in element)
    position = positions.get(attribute(element, "style-name"), "")
    if position.startswith(("sub", "-")):
        return lowered(text)
    return raised(text) if position and not position.startswith("0") else text


def _images(holder: Element, package: Package) -> list[tuple[bytes, str]]:
    images = []
    for frame in holder.iter("{*}frame"):
        name = attribute(frame.find("{*}image"), "href")
        description = frame.findtext("{*}desc") or frame.findtext("{*}title") or ""
        images.append((package.read(name) if name in package else b"", description))
    return images
