"""Worked solutions as a workbook: a sheet for each, whose givens are inputs and whose steps are live."""

import io
import math
import re
from collections.abc import Sequence

from django.utils.translation import gettext as _
from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from notebooks_app.formats.handout import Handout, xml_safe
from notebooks_app.formats.sheets.table_sheet import as_stored, free_corner, number_format, write_table
from notebooks_app.refusal import Refusal
from progressive.solutions.script import Basis, Script
from progressive.spreadsheets import Table
from progressive.workbooks import FIRST_ROW, Cell, Column, Loss, NotPlain, column_of

_MOST_SHEETS = 500
_CELL_CHARS = 32_000
_WIDTHS = (48, 22, 30, 48)
_LINE_POINTS, _TALLEST = 15, 400
# From here on the general format would show a whole number with an exponent.
_LONG = 10**11, 10**15
_MARKUP = re.compile(r"\\[()]|\*\*(?=[^\W\d])|(?<=[^\W\d])\*\*|\\(?=[$*_\[\]<`])")
_STYLES: dict[str, dict[str, object]] = {
    "text": {"num_format": "@", "text_wrap": True, "valign": "top"},
    "heading": {"bold": True, "bottom": 1, "bg_color": "#EEF1F5"},
    "note": {"num_format": "@", "text_wrap": True, "valign": "top", "font_color": "#585F75"},
    "given": {"valign": "top", "bg_color": "#FFF6D6", "border": 1, "border_color": "#C9B876"},
    "step": {"valign": "top"},
    "answer": {"valign": "top", "bold": True, "top": 1},
}


def write_solution(basis: Basis, script: Script) -> bytes:
    """Raises `Refusal` with the reason, if it cannot be put in formulas."""
    with _Book() as book:
        try:
            book.add_solution(_("Solution"), basis, script)
        except NotPlain as reason:
            raise Refusal(_("This solution cannot be put in spreadsheet formulas. %s") % reason) from None
    return book.data


def write_workbook(handout: Handout) -> bytes:
    """The first sheet lists every question, and says why one has no sheet."""
    if sum(entry.source is not None for entry in handout.entries) > _MOST_SHEETS:
        raise Refusal(_("A workbook holds up to %s solutions. Choose fewer questions.") % _MOST_SHEETS)
    with _Book() as book:
        contents, listed = book.add_sheet(_("Contents")), []
        for entry in handout.entries:
            name, why_not = _("Question %s") % entry.label, ""
            try:
                if entry.source is None:
                    raise NotPlain(_("It has no verified solution."))
                name = book.add_solution(name, *entry.source)
            except NotPlain as reason:
                why_not = str(reason)
            listed.append((name, entry.draft.whole_text, why_not))
        if all(why_not for _name, _text, why_not in listed):
            reasons = " ".join(f"{name}: {why_not}" for name, _text, why_not in listed[:3])
            raise Refusal(_("None of these solutions can be put in spreadsheet formulas. %s") % reasons)
        book.list_contents(contents, listed)
    return book.data


class _Book:
    def __init__(self) -> None:
        self._file = io.BytesIO()
        self._book = Workbook(self._file, {"in_memory": True, "use_future_functions": True})
        self._styles = {name: self._book.add_format(style) for name, style in _STYLES.items()}
        self._long = {
            name: self._book.add_format({**style, "num_format": "0"}) for name, style in _STYLES.items()
        }

    def __enter__(self) -> "_Book":
        return self

    def __exit__(self, *error: object) -> None:
        self._book.close()

    @property
    def data(self) -> bytes:
        return self._file.getvalue()

    def add_sheet(self, name: str) -> Worksheet:
        allowed = re.sub(r"[^\w ().-]", " ", name)[:31].strip()
        taken = {sheet.name.lower() for sheet in self._book.worksheets()}
        return self._book.add_worksheet(None if allowed.lower() in taken else allowed)

    def add_solution(self, name: str, basis: Basis, script: Script) -> str:
        """Gives the name that its sheet got. Raises `NotPlain`, and then adds none."""
        if basis.table is not None and basis.execution and basis.execution.answer:
            sheet = self.add_sheet(name)
            self._spreadsheet(sheet, basis, basis.table, basis.execution.answer.text)
            return str(sheet.name)
        column = column_of(basis, script)
        sheet = self.add_sheet(name)
        self._arithmetic(sheet, basis.question, column)
        return str(sheet.name)

    def list_contents(self, sheet: Worksheet, listed: Sequence[tuple[str, str, str]]) -> None:
        sheet.write_row(0, 0, [_("Sheet"), _("Question"), _("Why it has no sheet")], self._styles["heading"])
        for place, width in enumerate((18, 70, 50)):
            sheet.set_column(place, place, width)
        for row, (name, text, why_not) in enumerate(listed, 1):
            if why_not:
                self._text(sheet, row, 0, name)
            else:
                sheet.write_url(row, 0, f"internal:'{name}'!A1", string=name)
            self._text(sheet, row, 1, _plain(text))
            self._text(sheet, row, 2, why_not, "note")

    def _arithmetic(self, sheet: Worksheet, question: str, column: Column) -> None:
        for place, width in enumerate(_WIDTHS):
            sheet.set_column(place, place, width)
        self._paragraph(sheet, 0, _plain(question), "text")
        self._paragraph(sheet, 1, _("Change a shaded cell, and every step is worked out again."), "note")
        is_lossy = any(cell.loss for cell in (*column.givens, *column.steps))
        headings = [_("Value"), *([_("Exact, for the question's numbers"), _("Note")] if is_lossy else [])]
        sheet.write_row(FIRST_ROW - 2, 0, [_("Given"), *headings], self._styles["heading"])
        sheet.write_row(column.steps[0].row - 2, 0, [_("Step"), *headings], self._styles["heading"])
        for cell in column.givens:
            self._cell(sheet, cell, "given")
        for cell in column.steps:
            self._cell(sheet, cell, "answer" if cell is column.steps[-1] else "step")

    def _spreadsheet(self, sheet: Worksheet, basis: Basis, table: Table, result: str) -> None:
        """The formula comes last, so that a result of several cells has room."""
        write_table(self._book, sheet, table)
        row, column = free_corner(table, basis.program)
        sheet.set_column(column, column, _WIDTHS[0] + _WIDTHS[1])
        sheet.write_string(row, column, xml_safe(_plain(basis.question)))
        self._text(sheet, row + 1, column, basis.program, "note")
        shown = Table(((result,),)).cells[0][0]
        style = {**_STYLES["answer"], "align": "left", "num_format": number_format(shown) or "General"}
        place, stored = (row + 2, column), shown.value if shown.is_numeric else xml_safe(result)
        sheet.write_dynamic_array_formula(
            *place, *place, as_stored(basis.program), self._book.add_format(style), stored
        )

    def _cell(self, sheet: Worksheet, cell: Cell, style: str) -> None:
        row, is_lost = cell.row - 1, math.isnan(cell.value)
        is_long = _LONG[0] <= abs(cell.value) < _LONG[1] and float(cell.value).is_integer()
        format = (self._long if is_long else self._styles)[style]
        self._text(sheet, row, 0, _plain(cell.words))
        if cell.formula:
            sheet.write_formula(row, 1, cell.formula, format, "#NUM!" if is_lost else cell.value)
        elif is_lost:
            sheet.write_blank(row, 1, None, format)
        else:
            sheet.write_number(row, 1, cell.value, format)
        if cell.loss:
            self._text(sheet, row, 2, cell.exact)
            self._text(sheet, row, 3, _note(cell.loss), "note")

    def _paragraph(self, sheet: Worksheet, row: int, text: str, style: str) -> None:
        """Across the sheet. A merged row does not grow to fit, so its height is estimated."""
        sheet.merge_range(row, 0, row, len(_WIDTHS) - 2, "", self._styles[style])
        self._text(sheet, row, 0, text, style)
        lines = sum(len(line) // sum(_WIDTHS[:-1]) + 1 for line in text.split("\n"))
        sheet.set_row(row, min(_LINE_POINTS * lines + 4, _TALLEST))

    def _text(self, sheet: Worksheet, row: int, column: int, text: str, style: str = "text") -> None:
        if len(text) > _CELL_CHARS:
            text = f"{text[:_CELL_CHARS]}… {_('(The rest does not fit in a cell.)')}"
        if text:
            sheet.write_string(row, column, xml_safe(text), self._styles[style])


def _plain(markdown: str) -> str:
    return _MARKUP.sub("", markdown)


def _note(loss: Loss) -> str:
    return {
        Loss.DIGITS: _("This needs more than a spreadsheet's 15 digits, so the value is rounded."),
        Loss.INHERITED: _(
            "A spreadsheet's 15 digits are too few on the way here, so the value is not exact."
        ),
        Loss.SIZE: _("This is beyond what a spreadsheet, with its 15 digits, can work out."),
    }[loss]
