"""Questions as Word documents. The worksheet goes to students, so the answers have files of their own."""

import io
from collections.abc import Iterator
from functools import cache

from django.utils.translation import gettext as _
from docx.enum.table import WD_TABLE_ALIGNMENT
from docx.image.exceptions import UnrecognizedImageError
from docx.shared import Cm
from docx.text.paragraph import Paragraph
from lxml import html
from PIL import Image as Pillow

from notebooks_app.formats.handout import Entry, Handout, Space, xml_safe
from notebooks_app.formats.prose import by_hand_label, key_markdown, solution_markdown
from notebooks_app.formats.word.layout import INDENT_CM, TEXT_WIDTH_CM, Numbering, new_document
from notebooks_app.formats.word.omml_writer import equation
from notebooks_app.models import Figure, Image

_LEADS = ("Question", "Part")
_BODIES = ("Question Text", "Part Text")
_BLOCKS = {"p", "ul", "ol", "table", "pre", "blockquote", "hr", "h1", "h2", "h3", "h4", "h5", "h6"}
_BOLD = {"strong", "th", "h1", "h2", "h3", "h4", "h5", "h6"}
_TALLEST_IMAGE_CM = 7.0
_CM_PER_PIXEL = 2.54 / 96


def write_worksheet(handout: Handout) -> bytes:
    writer = _Writer(handout)
    writer.worksheet()
    return writer.file()


def write_key(handout: Handout) -> bytes:
    writer = _Writer(handout)
    writer.key()
    return writer.file()


def write_solutions(handout: Handout) -> bytes:
    writer = _Writer(handout)
    writer.solutions()
    return writer.file()


def _key(entry: Entry, handout: Handout) -> str:
    key = key_markdown(entry.draft, handout.decimal_comma)
    by_hand = entry.solution and not entry.solution.computed
    return key or f"*{by_hand_label() if by_hand else _('No key yet.')}*"


def _solution(entry: Entry) -> str:
    if entry.solution is None:
        return f"*{_('No verified solution yet.')}*"
    return solution_markdown(entry.solution)


class _Writer:
    def __init__(self, handout: Handout) -> None:
        self.handout = handout
        self.document = new_document(xml_safe(handout.title), handout.space)
        # python-docx searches the whole document for each paragraph that it adds at the end, and for each
        # style. Writing in front of a marker, with styles looked up once, keeps long worksheets quick.
        self._end = self.document.add_paragraph()
        self._end.paragraph_format.line_spacing = Cm(0.05)
        self._style_id = cache(lambda name: self.document.styles[name].style_id)
        self._kept: list[Paragraph] = []

    def worksheet(self) -> None:
        self._paragraph("Title").add_run(xml_safe(self.handout.title))
        self._paragraph("Name Line").add_run(f"{_('Name')}: \t  {_('Date')}: \t")
        for _level, entry in self._questions():
            self._working_space(entry)

    def key(self) -> None:
        self._headings(_("Answer key"))
        numbering = Numbering(self.document)
        for exercise in self.handout.exercises:
            own = "" if exercise.has_parts else _key(exercise.entries[0], self.handout)
            numbering.question(self._item(0, own))
            labels = [xml_safe(entry.draft.part) for entry in exercise.entries]
            for index, (entry, _figures) in enumerate(exercise.parts):
                numbering.part(self._item(1, _key(entry, self.handout)), labels, index)
                self._keep_on_one_page()
            self._keep_on_one_page()

    def solutions(self) -> None:
        self._headings(_("Worked solutions"))
        for level, entry in self._questions():
            self._blocks(self._rendered(_solution(entry)), level, None)
            self._keep_on_one_page()

    def file(self) -> bytes:
        self.document.save(file := io.BytesIO())
        return file.getvalue()

    def _headings(self, heading: str) -> None:
        self._paragraph("Title").add_run(xml_safe(self.handout.title))
        self._paragraph("Heading 1").add_run(heading)

    def _questions(self) -> Iterator[tuple[int, Entry]]:
        """Write each question or part, and give it with its level, for what goes under it."""
        numbering = Numbering(self.document)
        for exercise in self.handout.exercises:
            numbering.question(self._item(0, exercise.opening, exercise.figures))
            if not exercise.has_parts:
                yield 0, exercise.entries[0]
            labels = [xml_safe(entry.draft.part) for entry in exercise.entries]
            for index, (entry, figures) in enumerate(exercise.parts):
                numbering.part(self._item(1, exercise.text_of(entry), figures), labels, index)
                yield 1, entry

    def _working_space(self, entry: Entry) -> None:
        if self.handout.space is not Space.NONE:
            self._paragraph("Working Space")
            if not entry.draft.by_hand:
                self._paragraph("Answer Line")
        self._keep_on_one_page()

    def _keep_on_one_page(self) -> None:
        for paragraph in self._kept[:-1]:
            paragraph.paragraph_format.keep_with_next = True
        self._kept.clear()

    def _paragraph(self, style: str) -> Paragraph:
        paragraph = self._end.insert_paragraph_before()
        paragraph._p.style = self._style_id(style)
        self._kept.append(paragraph)
        return paragraph

    def _item(self, level: int, markdown: str, figures: tuple[Figure, ...] = ()) -> Paragraph:
        """Write a question or a part, and give its first paragraph, which takes the number."""
        lead = self._paragraph(_LEADS[level])
        self._blocks(self._rendered(markdown), level, lead)
        if figures:
            paragraph = self._paragraph(_BODIES[level])
            for figure in figures:
                _picture(paragraph, self.handout.images[figure.digest], figure.description)
        return lead

    def _rendered(self, markdown: str) -> html.HtmlElement:
        return html.fragment_fromstring(f"<div>{xml_safe(self.handout.render(xml_safe(markdown)))}</div>")

    def _blocks(self, parent: html.HtmlElement, level: int, lead: Paragraph | None, depth: int = 0) -> None:
        """`lead` is an empty paragraph for the first words."""
        for block in parent:
            if block.tag == "table":
                self._table(block, level)
            elif block.tag == "blockquote":
                self._blocks(block, level, lead, depth)
            elif block.tag in {"ul", "ol"}:
                self._list(block, level, lead, depth)
            elif block.tag in _BLOCKS or (block.tag in {"math", "code"} and parent.tag != "li"):
                _inline(lead or self._indented(level, depth), block)
            else:
                continue
            lead = None

    def _list(self, block: html.HtmlElement, level: int, lead: Paragraph | None, depth: int) -> None:
        """Markers are typed: as a list of Word's, these lines would read back as questions."""
        for number, item in enumerate(block, int(block.get("start", 1))):
            paragraph = lead or self._paragraph(_BODIES[level])
            shape, left = paragraph.paragraph_format, INDENT_CM * (level + 1) + 0.7 * (depth + 1)
            shape.left_indent, shape.first_line_indent = Cm(left), Cm(-0.7 - (INDENT_CM if lead else 0))
            if lead:
                shape.tab_stops.add_tab_stop(Cm(left - 0.7))
            paragraph.add_run(f"{number})\t" if block.tag == "ol" else "•\t")
            starts_with_block = len(item) and item[0].tag in _BLOCKS and not (item.text or "").strip()
            if not starts_with_block:
                _inline(paragraph, item)
            self._blocks(item, level, paragraph if starts_with_block else None, depth + 1)
            lead = None

    def _indented(self, level: int, depth: int) -> Paragraph:
        paragraph = self._paragraph(_BODIES[level])
        if depth:
            paragraph.paragraph_format.left_indent = Cm(INDENT_CM * (level + 1) + 0.7 * depth)
        return paragraph

    def _table(self, block: html.HtmlElement, level: int) -> None:
        rows = list(block.iter("tr"))
        table = self.document.add_table(len(rows), len(rows[0]), "Table Grid")
        self._end._p.addprevious(table._tbl)
        table.alignment = WD_TABLE_ALIGNMENT.CENTER
        width = Cm(min(3.5, (TEXT_WIDTH_CM - 2 * INDENT_CM * (level + 1)) / len(rows[0])))
        for column in table.columns:
            column.width = width
        for source, row in zip(rows, table.rows, strict=True):
            for content, cell in zip(source, row.cells, strict=False):
                cell.width, paragraph = width, cell.paragraphs[0]
                paragraph._p.style = self._style_id("Table Text")
                self._kept.append(paragraph)
                _inline(paragraph, content)


def _inline(paragraph: Paragraph, element: html.HtmlElement, around: frozenset[str] = frozenset()) -> None:
    """Write what is in the element, but for the blocks in it. `around` holds the tags that enclose it."""
    if element.tag == "math":
        paragraph._p.append(equation(element))  # type: ignore[arg-type]
        return
    if element.tag == "br":
        paragraph.add_run().add_break()
    tags = around | {str(element.tag)}
    _words(paragraph, element.text, tags)
    for child in element:
        if child.tag not in _BLOCKS:
            _inline(paragraph, child, tags)
            _words(paragraph, child.tail, tags)
    address = element.get("href")
    if address and address != element.text:
        _words(paragraph, f" ({address})", around)


def _words(paragraph: Paragraph, text: str | None, tags: frozenset[str]) -> None:
    if words := (text if "pre" in tags else (text or "").strip("\n")):
        font = paragraph.add_run(words).font
        if tags & _BOLD:
            font.bold = True
        if "em" in tags:
            font.italic = True
        if "s" in tags:
            font.strike = True
        if "code" in tags:
            font.name = "Consolas"


def _picture(paragraph: Paragraph, image: Image, description: str) -> None:
    widest = TEXT_WIDTH_CM - 2 * INDENT_CM
    scale = min(_CM_PER_PIXEL, widest / image.width, _TALLEST_IMAGE_CM / image.height)
    size = Cm(image.width * scale), Cm(image.height * scale)
    run, file = paragraph.add_run(), io.BytesIO(image.data)
    try:
        picture = run.add_picture(file, *size)
    except UnrecognizedImageError:
        # python-docx knows a JPEG only by a JFIF or Exif header, which not every JPEG has.
        Pillow.open(file).convert("RGB").save(png := io.BytesIO(), "PNG")
        picture = run.add_picture(png, *size)
    picture._inline.docPr.set("descr", xml_safe(description))
