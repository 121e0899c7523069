"""A paragraph of a Word document as Markdown, with its images. Tracked changes are read as accepted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from django.utils.translation import gettext as _

from notebooks_app.formats.reading import Reading, excerpt
from notebooks_app.formats.scripts import lowered, raised
from notebooks_app.formats.source import Element, Package, attribute, local_name, tidy
from notebooks_app.formats.word.equations import latex
from notebooks_app.formats.word.numbering import Styles, value
from notebooks_app.models import Figure
from notebooks_app.refusal import Refusal

# What the Symbol font draws for each code that it does not draw as ASCII.
_SYMBOL_FONT = dict(
    zip(
        "abcdefghijklmnopqrstuvwxyzDFGLPQSWXY-@^\\\xa2\xa3\xa5\xae\xb0\xb1\xb2\xb3\xb4\xb5\xb7\xb8\xb9\xba\xbb\xbc"
        "\xc6\xc7\xc8\xcc\xcd\xce\xcf\xd0\xd6\xd7\xdb\xde\xe5\xf2",
        "αβχδεφγηιϕκλμνοπθρστυϖωξψζΔΦΓΛΠΘΣΩΞΨ−≅⊥∴′≤∞→°±″≥×∝•÷≠≡≈…∅∩∪⊂⊆∈∉∠√⋅⇔⇒∑∫",
        strict=True,
    )
)
_PLAIN = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNSEEN = {"del", "moveFrom", "pPr", "rPr", "sdtPr", "Fallback", "rt"}


@dataclass
class Content:
    """`boxes` are the text boxes that are anchored in the paragraph."""

    text: str = ""
    figures: list[Figure] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    boxes: list[Element] = field(default_factory=list)


class Paragraphs:
    def __init__(self, package: Package, part: str, styles: Styles, reading: Reading) -> None:
        self._package, self._links = package, package.links(part)
        self._styles, self._reading = styles, reading
        self._figures: dict[tuple[str, str], Figure] = {}

    def content(self, paragraph: Element) -> Content:
        content = Content()
        # Word cuts text into runs anywhere, even between two digits of one power.
        runs = [
            (kind, "".join(text for _kind, text in run))
            for kind, run in groupby(self._pieces(paragraph, content), lambda piece: piece[0])
        ]
        has_dollar = any("$" in text for kind, text in runs)
        for index, (kind, text) in enumerate(runs):
            if kind == "maths" and text:
                after = runs[index + 1][1][:1] if index + 1 < len(runs) else ""
                needs_brackets = has_dollar or re.search(r"[\d\\]", content.text[-1:] + after)
                content.text += rf"\({text}\)" if needs_brackets else f"${text}$"
            elif kind == "hidden":
                content.warnings += (
                    [_("Hidden or crossed-out text was left out: “%s”") % excerpt(text)]
                    if text.strip()
                    else []
                )
            else:
                content.text += {"superscript": raised, "subscript": lowered}.get(kind, str)(text)
        content.text = tidy(content.text)
        return content

    def _pieces(self, parent: Element, content: Content) -> Iterator[tuple[str, str]]:
        for child in parent:
            name = local_name(child)
            if name == "oMath":
                yield "maths", latex(child)
                yield "", "\n" if local_name(parent) == "oMathPara" and child.getnext() is not None else ""
            elif name == "r":
                kind = self._kind(child)
                if text := self._run(child, child, content):
                    yield kind, text
            elif name not in _UNSEEN:
                yield from self._pieces(child, content)

    def _kind(self, run: Element) -> str:
        if (settings := run.find("{*}rPr")) is None:
            return ""
        for setting in settings.iterchildren("{*}vanish", "{*}strike", "{*}dstrike"):
            if attribute(setting, "val") not in {"0", "false", "off"}:
                return "hidden"
        position = value(settings, "vertAlign") or self._styles.value(
            value(settings, "rStyle"), "rPr", "vertAlign"
        )
        return position if position != "baseline" else ""

    def _run(self, run: Element, parent: Element, content: Content) -> str:
        text = ""
        for child in parent:
            match name := local_name(child):
                case "t":
                    is_symbol = attribute(run.find("{*}rPr/{*}rFonts"), "ascii") == "Symbol"
                    text += _symbols(child.text or "") if is_symbol else child.text or ""
                case "sym":
                    code = attribute(child, "char")
                    sign = chr(int(code, 16)) if re.fullmatch(r"[0-9A-Fa-f]{4}", code) else "\ufffd"
                    text += _symbols(sign) if attribute(child, "font") == "Symbol" else sign
                case "drawing" | "pict":
                    self._add_drawing(child, content)
                case "object":
                    text += self._embedded(child, content)
                case "AlternateContent" | "Choice":
                    text += self._run(run, child, content)
                case "instrText" if re.match(r"\s*eq\b", child.text or "", re.IGNORECASE):
                    text += self._old_equation(content)
                case "footnoteReference" | "endnoteReference":
                    content.warnings.append(_("A footnote was left out."))
                case _:
                    text += _PLAIN.get(name, "")
        return re.sub("[\uf020-\uf0ff]", "\ufffd", text)

    def _embedded(self, element: Element, content: Content) -> str:
        if re.search("equation|math", attribute(element.find("{*}OLEObject"), "ProgID"), re.IGNORECASE):
            return self._old_equation(content)
        self._add_drawing(element, content)
        return ""

    def _old_equation(self, content: Content) -> str:
        content.warnings.append(_("An equation from MathType or the old editor cannot be read. Type it in."))
        return _("[equation]")

    def _add_drawing(self, drawing: Element, content: Content) -> None:
        boxes = [
            box
            for box in drawing.iter("{*}txbxContent")
            if next(box.iterancestors("{*}txbxContent"), None)
            is next(drawing.iterancestors("{*}txbxContent"), None)
        ]
        pictures = [
            picture
            for picture in drawing.iter("{*}blip", "{*}imagedata")
            if not any(box in boxes for box in picture.iterancestors("{*}txbxContent"))
        ]
        content.boxes += boxes
        description = attribute(drawing.find(".//{*}docPr"), "descr")
        for picture in pictures:
            _kind, part = self._links.get(attribute(picture, "embed") or attribute(picture, "id"), ("", ""))
            try:
                if (part, description) not in self._figures:
                    data = self._package.read(part) if part else b""
                    self._figures[part, description] = self._reading.figure(data, description)
                content.figures.append(self._figures[part, description])
            except Refusal as problem:
                content.warnings.append(_("An image was left out. %s") % problem)
        is_rule = any(attribute(shape, "hr") for shape in drawing.iter("{*}rect"))
        shapes = len(drawing.findall(".//{*}wsp"))
        if shapes > len(boxes) or not (pictures or boxes or is_rule):
            content.warnings.append(_("A chart or a shape drawn in Word was left out. Add it as an image."))


def _symbols(text: str) -> str:
    codes = (chr(ord(sign) & 0xFF) if "\uf020" <= sign <= "\uf0ff" else sign for sign in text)
    return "".join(_SYMBOL_FONT.get(code, code) for code in codes)
