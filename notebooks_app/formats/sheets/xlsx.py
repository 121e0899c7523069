"""The cells of an Excel workbook.

The XML is read directly. The libraries for it either drop a cell's format, so that 35% reads as 0.35 and a
raised 3 as a plain one, or fill in every empty cell up to the last.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from notebooks_app.formats.scripts import lowered, raised
from notebooks_app.formats.sheets.cell_formats import Format, format_of
from notebooks_app.formats.sheets.grid import Cell, Grid, Kind, Row
from notebooks_app.formats.sheets.numbers import number_cell
from notebooks_app.formats.source import Element, Package, attribute, local_name, tidy, whole_number


def workbook_part(package: Package) -> str:
    name = package.linked("", "officeDocument")
    return name if name.endswith("workbook.xml") else ""


def grids(package: Package) -> Iterator[Grid]:
    name = workbook_part(package)
    workbook, links = package.xml(name), package.links(name)
    parts = dict(links.values())
    strings = (
        [_rich_text(item) for item in package.xml(parts["sharedStrings"])] if "sharedStrings" in parts else []
    )
    from_1904 = attribute(workbook.find("{*}workbookPr"), "date1904") in {"1", "true"}
    formats = _formats(package.xml(parts["styles"]), from_1904) if "styles" in parts else {}
    is_stale = attribute(workbook.find("{*}calcPr"), "fullCalcOnLoad") in {"1", "true"}
    for sheet in workbook.iterfind("{*}sheets/{*}sheet"):
        kind, part = links.get(attribute(sheet, "id"), ("", ""))
        if kind == "worksheet":
            grid = Grid(tidy(sheet.get("name", "")), is_hidden=sheet.get("state", "visible") != "visible")
            cells = package.xml(part)
            if is_stale:
                _drop_placeholders(cells)
            _fill(grid, cells, strings, formats)
            _add_images(grid, package, package.linked(part, "drawing"))
            yield grid


def _drop_placeholders(sheet: Element) -> None:
    """A program that writes formulas gives each the value 0, and asks the spreadsheet to work them out."""
    for formula in sheet.iter("{*}f"):
        if (value := formula.getnext()) is not None and value.text == "0":
            value.text = ""


def _fill(grid: Grid, sheet: Element, strings: list[str], formats: dict[str, Format]) -> None:
    number = 0
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        number, column, cells = whole_number(row.get("r", ""), number + 1), -1, {}
        for element in row:
            letters = element.get("r", "").rstrip("0123456789")
            column = _column(letters[:3]) if letters else column + 1
            if len(element) and (cell := _cell(element, strings, formats)).text:
                cells[column] = cell
        grid.add(Row(number, cells))
    places = (merged.get("ref", "") for merged in sheet.iterfind("{*}mergeCells/{*}mergeCell"))
    spans = (re.fullmatch(r"([A-Z]{1,3})(\d{1,7}):\1(\d{1,7})", place) for place in places)
    grid.merge_down((_column(span[1]), int(span[2]), int(span[3])) for span in spans if span)


@lru_cache(maxsize=256)
def _column(letters: str) -> int:
    return sum((ord(letter) % 32) * 26**power for power, letter in enumerate(reversed(letters))) - 1


def _cell(element: Element, strings: list[str], formats: dict[str, Format]) -> Cell:
    children = {local_name(child): child for child in element}
    if "is" in children:
        return Cell(_rich_text(children["is"]))
    value = (children["v"].text or "") if "v" in children else ""
    match element.get("t"):
        case "s":
            index = whole_number(value, -1)
            return Cell(strings[index] if 0 <= index < len(strings) else "")
        case "str":
            return Cell(_unescaped(value).strip())
        case "b":
            return Cell("true" if value == "1" else "false")
        case "e":
            return Cell(value, Kind.ERROR)
        case "d":
            return Cell(value[:10], Kind.DATE)
    if value:
        return formats.get(element.get("s", "0"), number_cell)(value)
    return Cell(f"={children['f'].text or ''}", Kind.UNCALCULATED) if "f" in children else Cell("")


def _rich_text(item: Element) -> str:
    pieces = []
    for child in item:
        if local_name(child) == "t":
            pieces.append(child.text or "")
        elif local_name(child) == "r":
            text, position = child.findtext("{*}t", ""), attribute(child.find("{*}rPr/{*}vertAlign"), "val")
            pieces.append({"superscript": raised, "subscript": lowered}.get(position, str)(text))
    return _unescaped("".join(pieces)).strip()


def _unescaped(text: str) -> str:
    return tidy(re.sub(r"_x([0-9A-Fa-f]{4})_", lambda code: chr(int(code[1], 16)), text))


def _formats(styles: Element, from_1904: bool) -> dict[str, Format]:
    codes = {
        whole_number(code.get("numFmtId", "")): code.get("formatCode", "")
        for code in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    return {
        str(index): format_of(whole_number(style.get("numFmtId", "")), codes, from_1904)
        for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    }


def _add_images(grid: Grid, package: Package, drawing: str) -> None:
    """Each goes to the row in which its top left corner lies."""
    if not drawing:
        return
    links, rows = package.links(drawing), {row.number: row for row in grid.rows}
    for anchor in package.xml(drawing).iter("{*}twoCellAnchor", "{*}oneCellAnchor"):
        number = whole_number(anchor.findtext("{*}from/{*}row", "")) + 1
        _kind, part = links.get(attribute(anchor.find(".//{*}blip"), "embed"), ("", ""))
        if number not in rows:
            rows[number] = Row(number, {})
            grid.rows.append(rows[number])
        description = attribute(anchor.find(".//{*}cNvPr"), "descr")
        rows[number].images.append((package.read(part) if part else b"", description))
    grid.rows.sort(key=lambda row: row.number)
