"""Finds the reader for a file. A new format is one module and one line in `READERS`."""

from typing import Protocol

from django.utils.translation import gettext as _

from notebooks_app.formats import gift, json_lines
from notebooks_app.formats.keys import check_keys
from notebooks_app.formats.lists import read as lists
from notebooks_app.formats.moodle import read as moodle
from notebooks_app.formats.reading import Choices, Reading
from notebooks_app.formats.sheets import read as sheets
from notebooks_app.formats.sheets import xls
from notebooks_app.formats.source import OLD_OFFICE, Source, damaged, protected
from notebooks_app.formats.word import read as word
from notebooks_app.refusal import Refusal

NO_CHOICES = Choices()


class Reader(Protocol):
    def recognises(self, source: Source) -> bool: ...

    def read(self, source: Source, choices: Choices) -> Reading: ...


# The first that recognises a file reads it. A list can be any text, so it comes last.
READERS: tuple[Reader, ...] = (
    word,
    moodle,
    json_lines,
    gift,
    sheets,
    lists,
)


def read_file(source: Source, choices: Choices = NO_CHOICES) -> Reading:
    """Its questions, with their keys checked. Raises `Refusal` for a file that cannot be read at all."""
    _refuse_known_kinds(source)
    reader = next((reader for reader in READERS if reader.recognises(source)), None)
    if reader is None:
        raise Refusal(
            _(
                "This kind of file cannot be imported. Save it as Word (.docx), Excel (.xlsx) or CSV, "
                "or paste its questions."
            )
        )
    try:
        reading = reader.read(source, choices)
    except RecursionError:
        raise damaged() from None
    check_keys(reading, choices.decimal_comma)
    return reading


def _refuse_known_kinds(source: Source) -> None:
    data = source.data
    if data.startswith(OLD_OFFICE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise protected()
        if not xls.is_workbook(source):
            raise Refusal(_("This is an old Office file, such as a .doc. Save it as .docx, and import that."))
    if b"%PDF-" in data[:20]:
        raise Refusal(
            _("A PDF cannot be imported. Import the file that it was made from, or paste its questions.")
        )
    if data.startswith(b"{\\rtf") or b"opendocument.text" in data[:100]:
        raise Refusal(_("This kind of document is not read. Open it, save it as .docx, and import that."))
    manifest = "META-INF/manifest.xml"
    if "encrypted-package" in source.package or (
        manifest in source.package and b"encryption-data" in source.package.read(manifest)
    ):
        raise protected()
    if not data.strip(b" \t\r\n\0\xef\xbb\xbf\xff\xfe"):
        raise Refusal(_("This is empty. Choose a file with questions in it, or paste some."))
