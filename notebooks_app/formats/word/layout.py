"""The styles, page and numbering of the Word documents that we write."""

import string

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_LINE_SPACING, WD_TAB_ALIGNMENT, WD_TAB_LEADER
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor
from docx.styles.style import ParagraphStyle
from docx.text.paragraph import Paragraph
from lxml import etree

from notebooks_app.formats.handout import Space
from notebooks_app.formats.lists.labels import ROMANS

TEXT_WIDTH_CM = 17.0
INDENT_CM = 0.9
_SPACE_CM = {Space.NONE: 0.1, Space.SMALL: 1.5, Space.MEDIUM: 3.5, Space.LARGE: 8.0}
_GREY = RGBColor(0x55, 0x55, 0x55)


def new_document(title: str, space: Space) -> Document:
    document = docx.Document()
    properties = document.core_properties
    properties.title, properties.author, properties.comments = title[:255], "", ""
    page = document.sections[0]
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(2)
    _set_styles(document, space)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    footer.add_run(f"{title} · ")
    footer._p.append(_element("fldSimple", _element("r"), instr="PAGE"))
    # Without this, Word opens the file in the compatibility mode of an old version.
    mode = _element("compatSetting", name="compatibilityMode", uri="http://schemas.microsoft.com/office/word")
    mode.set(qn("w:val"), "15")
    for compatibility in document.settings.element.iter(qn("w:compat")):
        for old in compatibility.findall(f"{qn('w:compatSetting')}[@{qn('w:name')}='compatibilityMode']"):
            compatibility.remove(old)
        compatibility.append(mode)
    return document


class Numbering:
    """A list of Word's own, 1. (a) (b) 2., which numbers itself again when the teacher edits it."""

    def __init__(self, document: Document) -> None:
        self._definitions = document.part.numbering_part.element
        self._list = self._define("lowerLetter", "(%2)", 1)

    def question(self, paragraph: Paragraph) -> None:
        _number(paragraph, self._list, 0)

    def part(self, paragraph: Paragraph, labels: list[str], index: int) -> None:
        """Parts keep their labels, since their text may cite them: other labels get a list of their own."""
        label, letters = labels[index], list(string.ascii_lowercase)
        if labels[: index + 1] == letters[: index + 1]:
            chosen = self._list
        elif set(labels) <= set(ROMANS):
            chosen = self._define("lowerRoman", "(%2)", ROMANS.index(label) + 1)
        elif label in letters:
            chosen = self._define("lowerLetter", "(%2)", letters.index(label) + 1)
        else:
            chosen = self._define("lowerLetter", f"({label.replace('%', '')})", 1)
        _number(paragraph, chosen, 1)

    def _define(self, kind: str, text: str, start: int) -> int:
        # Definitions come first in the file, and the lists that use them after.
        last = self._definitions.findall(qn("w:abstractNum"))
        identifier = len(last) + 100
        levels = (_level(0, "decimal", "%1.", 1), _level(1, kind, text, start))
        kind_of_list = _element("multiLevelType", val="multilevel")
        last[-1].addnext(_element("abstractNum", kind_of_list, *levels, abstractNumId=identifier))
        self._definitions.append(_element("num", _element("abstractNumId", val=identifier), numId=identifier))
        return identifier


def _level(level: int, kind: str, text: str, start: int) -> etree._Element:
    indent = _element("ind", left=Cm(INDENT_CM * (level + 1)).twips, hanging=Cm(INDENT_CM).twips)
    return _element(
        "lvl",
        _element("start", val=start),
        _element("numFmt", val=kind),
        _element("lvlText", val=text),
        _element("lvlJc", val="left"),
        _element("pPr", indent),
        _element("rPr", _element("b")),
        ilvl=level,
    )


def _number(paragraph: Paragraph, identifier: int, level: int) -> None:
    numbering = paragraph._p.get_or_add_pPr().get_or_add_numPr()  # type: ignore[attr-defined]
    numbering.extend([_element("ilvl", val=level), _element("numId", val=identifier)])


def _set_styles(document: Document, space: Space) -> None:
    normal = _style(document, "Normal", size=11, after=4)
    normal.font.name, normal.paragraph_format.line_spacing = "Calibri", 1.1
    for name, size in (("Title", 22), ("Heading 1", 16)):
        heading = _style(document, name, size=size, after=10)
        heading.font.bold, heading.font.color.rgb = True, RGBColor(0, 0, 0)
    for border in list(document.styles["Title"].element.iter(qn("w:pBdr"))):
        border.getparent().remove(border)
    _style(document, "Footer", size=9).font.color.rgb = _GREY

    stops = _style(document, "Name Line", before=10, after=16).paragraph_format.tab_stops
    for stop in (11.5, TEXT_WIDTH_CM):
        stops.add_tab_stop(Cm(stop), WD_TAB_ALIGNMENT.LEFT, WD_TAB_LEADER.LINES)
    _style(document, "Question", before=10)
    _style(document, "Part", before=5)
    _style(document, "Question Text").paragraph_format.left_indent = Cm(INDENT_CM)
    _style(document, "Part Text").paragraph_format.left_indent = Cm(2 * INDENT_CM)
    _style(document, "Table Text", before=2, after=2)

    room = _style(document, "Working Space", after=0).paragraph_format
    room.line_spacing, room.line_spacing_rule = Cm(_SPACE_CM[space]), WD_LINE_SPACING.EXACTLY
    line = _style(document, "Answer Line")
    rule = _element("bottom", val="dotted", sz=6, space=1, color="555555")
    # Word insists on the order of these: the borders come before the spacing.
    line.element.get_or_add_pPr().spacing.addprevious(_element("pBdr", rule))
    line.paragraph_format.left_indent = Cm(TEXT_WIDTH_CM - 6)


def _style(
    document: Document, name: str, *, size: float = 0, before: float = 0, after: float = 4
) -> ParagraphStyle:
    styles = document.styles
    if name not in styles:
        styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
    style: ParagraphStyle = styles[name]
    style.font.size = Pt(size) if size else None
    style.paragraph_format.space_before, style.paragraph_format.space_after = Pt(before), Pt(after)
    style.paragraph_format.keep_together = True
    return style


def _element(tag: str, /, *children: etree._Element, **attributes: object) -> etree._Element:
    element = OxmlElement(f"w:{tag}", {qn(f"w:{name}"): str(value) for name, value in attributes.items()})
    element.extend(children)
    return element
