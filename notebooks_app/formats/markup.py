"""HTML, as Moodle's editors write it, to Markdown."""

import base64
import binascii
import re
from collections.abc import Mapping
from urllib.parse import unquote

from django.utils.translation import gettext as _
from lxml import etree

from notebooks_app.formats.entries import Entry
from notebooks_app.formats.reading import Reading, excerpt
from notebooks_app.formats.scripts import lowered, markdown_table, raised
from notebooks_app.formats.source import Element, tidy
from notebooks_app.refusal import Refusal

# Follows the opening that the parts of a question share, where ProgTutor's own export has marked that.
END_OF_STEM = "\ue000"

_BLOCKS = {"p", "div", "ul", "ol", "blockquote", "pre", "figure", "h1", "h2", "h3", "h4", "h5", "h6"}
_MEDIA = {"video", "audio", "iframe", "object", "embed", "svg"}
_TAG = re.compile(r"</(?:[a-z]+|h\d)>|<(?:br|p|img|hr)(?:\s[^<>]*)?/?>|&#?\w+;", re.IGNORECASE)
_MATHML = {"mfrac": r"\frac{%s}{%s}", "msup": "{%s}^{%s}", "msub": "{%s}_{%s}", "msubsup": "{%s}_{%s}^{%s}"}


def has_markup(text: str) -> bool:
    return bool(_TAG.search(text))


class Markup:
    """Images go to the entry's figures. `files` came with the question, and are in base 64."""

    def __init__(self, reading: Reading, entry: Entry, files: Mapping[str, str]) -> None:
        self._reading, self._entry, self._files = reading, entry, files

    def markdown(self, html: str) -> str:
        # In "x<y and y>2" there is no tag.
        html = re.sub(r"<(?!/?(?:[a-zA-Z][\w:]*)(?:\s+[\w:-]+\s*=[^<>]*|\s*/?)>|!--)", "&lt;", html)
        root = etree.fromstring(
            f"<body>{html}</body>", etree.HTMLParser(remove_comments=True, no_network=True)
        )
        text = re.sub(r" *\n *", "\n", re.sub(r" {2,}", " ", tidy(self._inside(root))))
        return re.sub(r"\n{3,}", "\n\n", text).strip()

    def add_image(self, address: str, description: str) -> None:
        name = unquote(address.partition("?")[0].rpartition("/")[2])
        encoded = address.partition(",")[2] if address.startswith("data:") else self._files.get(name)
        if encoded is None:
            self._entry.warnings.append(
                _("The image %s is not in the file. Add it by hand.") % excerpt(address)
            )
            return
        try:
            self._entry.figures.append(self._reading.figure(base64.b64decode(encoded), description))
        except (Refusal, binascii.Error, ValueError) as problem:
            self._entry.warnings.append(_("An image was left out. %s") % problem)

    def _inside(self, element: Element) -> str:
        pieces = [_flowed(element.text)]
        for child in element:
            pieces += [self._text(child), _flowed(child.tail)]
        return "".join(pieces)

    def _text(self, element: Element) -> str:
        match element.tag:
            case "script" | "style":
                return ""
            case "div" if element.get("class") == "stem":
                return f"{self._inside(element).strip()}{END_OF_STEM}\n\n"
            case "br":
                return "\n"
            case "sup":
                return raised(self._inside(element))
            case "sub":
                return lowered(self._inside(element))
            case "img":
                self.add_image(element.get("src", ""), element.get("alt", ""))
                return ""
            case "math":
                return rf"\({_latex(element)}\)"
            case "li":
                return f"{_marker(element)} {self._inside(element).strip()}\n"
            case "table":
                rows = element.findall("tr") + element.findall("*/tr")
                return f"\n\n{markdown_table([[self._inside(cell) for cell in row] for row in rows])}\n\n"
        if element.tag in _MEDIA:
            self._entry.warnings.append(_("A video, a sound or a drawing was left out."))
            return ""
        return f"\n\n{self._inside(element)}\n\n" if element.tag in _BLOCKS else self._inside(element)


def _flowed(text: str | None) -> str:
    return re.sub(r"\s+", " ", text or "")


def _marker(item: Element) -> str:
    parent = item.getparent()
    return f"{parent.index(item) + 1}." if parent is not None and parent.tag == "ol" else "-"


def _latex(element: Element) -> str:
    """MathML, which some equation editors leave."""
    inside = tuple(_latex(child) for child in element if not str(child.tag).startswith("annotation"))
    pattern = _MATHML.get(str(element.tag), "")
    if pattern and pattern.count("%s") == len(inside):
        return pattern % inside
    if element.tag == "mroot" and len(inside) == 2:
        return rf"\sqrt[{inside[1]}]{{{inside[0]}}}"
    if element.tag == "mfenced":
        return element.get("open", "(") + ", ".join(inside) + element.get("close", ")")
    if element.tag == "mtable":
        return r"\begin{matrix}" + r" \\ ".join(inside) + r"\end{matrix}"
    text = (element.text or "").strip() + (" & " if element.tag == "mtr" else "").join(inside)
    return rf"\sqrt{{{text}}}" if element.tag == "msqrt" else text
