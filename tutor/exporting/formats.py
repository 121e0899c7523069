"""The files that questions can leave as. A new format is its writer and one entry here."""

from collections.abc import Callable
from dataclasses import dataclass

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from notebooks_app.formats.handout import Handout
from notebooks_app.formats.jupyter import write_jupyter
from notebooks_app.formats.moodle.write import write_moodle
from notebooks_app.formats.sheets.workbook import write_workbook
from notebooks_app.formats.sheets.write import write_csv, write_xlsx
from notebooks_app.formats.tables import CSV_TYPE, XLSX_TYPE
from notebooks_app.formats.word.write import write_key, write_solutions, write_worksheet


@dataclass(frozen=True)
class Format:
    """A `subtitle` follows the title in the file's name."""

    label: str | Promise
    suffix: str
    content_type: str
    write: Callable[[Handout], bytes]
    holds: str | Promise
    leaves_out: str | Promise
    subtitle: str | Promise = ""
    has_answers: bool = True


_WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
_TABLE = _("A row for each question or part, with its key, marking settings, solution and hints.")

FORMATS = {
    "docx": Format(
        _("Word worksheet"),
        ".docx",
        _WORD,
        write_worksheet,
        _("The questions alone, to give to students, with equations that you can edit."),
        _("Leaves out the answers: the key and the solutions are files of their own."),
        has_answers=False,
    ),
    "docx-key": Format(
        _("Word answer key"),
        ".docx",
        _WORD,
        write_key,
        _("The answers, numbered as on the worksheet."),
        _("Leaves out marking settings."),
        _("Answer key"),
    ),
    "docx-solutions": Format(
        _("Word solutions"),
        ".docx",
        _WORD,
        write_solutions,
        _("Each question with its worked solution."),
        _("Leaves out hints."),
        _("Solutions"),
    ),
    "moodle": Format(
        _("Moodle XML"),
        ".xml",
        "application/xml",
        write_moodle,
        _("For a Moodle question bank, with images, hints, and the solutions as feedback."),
        _(
            "Moodle matches fractions, algebra and very long numbers letter for letter, and does not "
            "convert units. A question with no key becomes an essay, which has no hints. So does a "
            "spreadsheet question, since Moodle cannot mark formulas."
        ),
    ),
    "xlsx": Format(_("Excel"), ".xlsx", XLSX_TYPE, write_xlsx, _TABLE, _("Leaves out images and checks.")),
    "csv": Format(
        _("CSV"),
        ".csv",
        CSV_TYPE,
        write_csv,
        _("The same table as plain text, for other programs."),
        _("Leaves out images and checks. Excel would turn its 3/4 into a date: give it the .xlsx."),
    ),
    "workbook": Format(
        _("Live spreadsheet"),
        ".xlsx",
        XLSX_TYPE,
        write_workbook,
        _("A sheet for each solution, with the givens as cells to change and each step as a live formula."),
        _("Leaves out, and lists, solutions with algebra or loops and those written by hand."),
    ),
    "jupyter": Format(
        _("Jupyter notebook"),
        ".ipynb",
        "application/x-ipynb+json",
        write_jupyter,
        _("Questions, hints and solutions, with each approved program in a cell that runs."),
        _("Leaves out tags and marking settings."),
    ),
}
