"""Builds files as teachers have them, and reads them back in a form that is easy to compare."""

import io
import zipfile

import docx
import xlsxwriter
from docx.oxml import parse_xml
from PIL import Image

from notebooks_app.formats.readers import read_file
from notebooks_app.formats.reading import Choices
from notebooks_app.formats.source import Source

_NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:v="urn:schemas-microsoft-com:vml" xmlns:o="urn:schemas-microsoft-com:office:office"'
)


def read(content, name="", **choices):
    data = content.encode() if isinstance(content, str) else content
    return read_file(Source(name, data), Choices(**choices))


def pairs(reading):
    return [(item.draft.whole_text, item.draft.key) for item in reading.items]


def warnings(reading):
    return [warning for item in reading.items for warning in item.warnings]


def picture(colour="teal"):
    Image.new("RGB", (120, 80), colour).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def workbook(sheets, finish=lambda book: None):
    """A cell is a value, or a value and its number format."""
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for y, row in enumerate(rows):
                for x, cell in enumerate(row):
                    value, code = cell if isinstance(cell, tuple) else (cell, None)
                    sheet.write(y, x, value, code and book.add_format({"num_format": code}))
        finish(book)
    return file.getvalue()


def run(text, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def maths(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


class Document:
    """Lists 70 and 71 are numbered 1., (a), (i). List 71 starts again from 1."""

    def __init__(self):
        self.word = docx.Document()
        levels = "".join(
            f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/>'
            f'<w:lvlText w:val="{label}"/></w:lvl>'
            for depth, (kind, label) in enumerate(
                [("decimal", "%1."), ("lowerLetter", "(%2)"), ("lowerRoman", "(%3)")]
            )
        )
        numbering = self.word.part.numbering_part.element
        numbering.insert(
            0, parse_xml(f'<w:abstractNum {_NAMESPACES} w:abstractNumId="70">{levels}</w:abstractNum>')
        )
        restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>'
        for list_id, override in ((70, ""), (71, restart)):
            design = f'<w:abstractNumId w:val="70"/>{override}'
            numbering.append(parse_xml(f'<w:num {_NAMESPACES} w:numId="{list_id}">{design}</w:num>'))

    def add(self, content, level=None, list_id=70, settings=""):
        """`content` is plain text, or a paragraph's XML."""
        if level is not None:
            settings = f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list_id}"/></w:numPr>{settings}'
        inside = content if content.startswith("<") else run(content)
        paragraph = parse_xml(f"<w:p {_NAMESPACES}><w:pPr>{settings}</w:pPr>{inside}</w:p>")
        self.word.element.body.sectPr.addprevious(paragraph)
        return self

    def table(self, rows):
        table = self.word.add_table(len(rows), len(rows[0]))
        for row, texts in zip(table.rows, rows, strict=True):
            for cell, text in zip(row.cells, texts, strict=True):
                cell.text = text
        return self

    @property
    def data(self):
        self.word.save(file := io.BytesIO())
        return file.getvalue()


def worksheet():
    """A title, automatic numbers, an equation, an image, nested parts, a proof and a key at the end."""
    document = Document()
    document.word.add_heading("Year 9 revision", 0)
    document.add("Name: ____________")
    document.add("What is 15% of 240?", 0)
    half = f"<m:f><m:num>{maths('3')}</m:num><m:den>{maths('4')}</m:den></m:f>"
    document.add(f"{run('Work out ')}<m:oMath>{half}{maths('×8')}</m:oMath>{run('.')}", 0)
    document.add("A rectangle is 8 cm by 5 cm.", 0)
    document.word.add_picture(io.BytesIO(picture()))
    document.add("Find its area.", 1).add("Its sides are doubled.", 1)
    document.add("Find the new area.", 2).add("Find the new perimeter.", 2)
    document.add("Prove that the sum of two odd numbers is even.", 0)
    document.word.add_heading("Answer key", 1)
    document.add("36", 0, 71).add("6", 0, 71).add("", 0, 71)
    document.add(run("40 cm") + run("2", '<w:vertAlign w:val="superscript"/>'), 1, 71)
    document.add("", 1, 71).add("160", 2, 71).add("52 cm", 2, 71)
    document.add("Write them as 2m + 1 and 2n + 1, and add them.", 0, 71)
    return document.data


WORKSHEET = [
    ("What is 15% of 240?", "36"),
    (r"Work out $\frac{3}{4}\times 8$.", "6"),
    ("A rectangle is 8 cm by 5 cm.\n\nFind its area.", "40 cm²"),
    ("A rectangle is 8 cm by 5 cm.\n\nIts sides are doubled.\n\nFind the new area.", "160"),
    ("A rectangle is 8 cm by 5 cm.\n\nIts sides are doubled.\n\nFind the new perimeter.", "52 cm"),
    ("Prove that the sum of two odd numbers is even.", ""),
]
