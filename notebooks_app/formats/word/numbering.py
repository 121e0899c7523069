"""Word's styles and automatic numbering. The numbers are not in the file: they are counted as Word does."""

import re
from collections import defaultdict
from collections.abc import Iterator

from notebooks_app.formats.lists import labels
from notebooks_app.formats.source import Element, attribute, whole_number

_ROMANS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")


def value(parent: Element | None, *path: str) -> str:
    """The `w:val` of a descendant."""
    return "" if parent is None else attribute(parent.find("/".join(f"{{*}}{step}" for step in path)), "val")


class Styles:
    def __init__(self, styles: Element | None) -> None:
        found = () if styles is None else styles.iterfind("{*}style")
        self._styles = {attribute(style, "styleId"): style for style in found}
        self._known: dict[tuple[str, ...], str] = {}

    def value(self, style_id: str, *path: str) -> str:
        """From the style, or else from one that it is based on."""
        if (style_id, *path) not in self._known:
            values = (value(style, *path) for style in self._chain(style_id))
            self._known[style_id, *path] = next(filter(None, values), "")
        return self._known[style_id, *path]

    def is_heading(self, style_id: str) -> bool:
        return bool(re.match(r"heading|title|subtitle", self.value(style_id, "name"), re.IGNORECASE))

    def is_inner_list(self, style_id: str) -> bool:
        return self.value(style_id, "name").lower() == "list number 2"

    def _chain(self, style_id: str) -> Iterator[Element]:
        for _ in range(20):
            if (style := self._styles.get(style_id)) is None:
                return
            yield style
            style_id = value(style, "basedOn")


class Numbering:
    def __init__(self, numbering: Element | None, styles: Styles) -> None:
        children = [] if numbering is None else list(numbering)
        self._styles = styles
        self._lists = {attribute(child, "numId"): child for child in children if attribute(child, "numId")}
        self._designs = {name: child for child in children if (name := attribute(child, "abstractNumId"))}
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)
        self._levels: dict[str, tuple[str, dict[int, Element]]] = {}
        self._restarted: set[tuple[str, int]] = set()
        self._parts: int | None = None

    def label(self, paragraph: Element) -> str:
        """Counts the paragraph, and gives its label in a plain form such as "3." or "(b)"."""
        style = value(paragraph, "pPr", "pStyle")
        label = self._own_label(paragraph, style)
        # The style "List Number 2" is a list of its own. Below a question, it holds that question's parts.
        if label[:1].isdecimal() and self._styles.is_inner_list(style) and self._parts is not None:
            self._parts += 1
            return _letter(self._parts)
        text = "".join(piece.text or "" for piece in paragraph.iter("{*}t")).strip()
        if label[:1].isdecimal() and not self._styles.is_inner_list(style):
            self._parts = 0
        elif self._styles.is_heading(style) or labels.key_heading(text) is not None:
            self._parts = None
        return label

    def _own_label(self, paragraph: Element, style: str) -> str:
        list_id, level = (
            value(paragraph, "pPr", "numPr", name) or self._styles.value(style, "pPr", "numPr", name)
            for name in ("numId", "ilvl")
        )
        design, levels = self._design(list_id)
        depth = whole_number(level)
        if depth not in levels:
            return ""
        kind, pattern = _kind(levels[depth]), value(levels[depth], "lvlText")
        if kind in {"bullet", "none"}:
            return "-" if kind == "bullet" else ""
        count = self._count(list_id, design, depth, levels[depth])
        above = [_kind(levels[each]) for each in self._counts[design] if each < depth and each in levels]
        if re.match(r"(?:section|part|exercise)\b", pattern, re.IGNORECASE) and kind != "lowerLetter":
            return re.sub(r"%\d", str(count), pattern) + ":"
        if (
            kind == "lowerRoman"
            or (kind == "upperRoman" and above)
            or (kind == "decimal" and above.count("decimal") > 1)
        ):
            return f"({'x' * (count // 10 % 4)}{_ROMANS[count % 10]})"
        if kind == "lowerLetter" or (kind == "decimal" and "decimal" in above):
            return _letter(count)
        if kind == "upperLetter":
            return f"{chr(ord('A') + (count - 1) % 26)}."
        return f"{count}."

    def _design(self, list_id: str) -> tuple[str, dict[int, Element]]:
        if list_id not in self._levels:
            found = self._lists.get(list_id)
            name = value(found, "abstractNumId")
            if linked := value(self._designs.get(name), "numStyleLink"):
                name = value(
                    self._lists.get(self._styles.value(linked, "pPr", "numPr", "numId")), "abstractNumId"
                )
            holders = [holder for holder in (self._designs.get(name), found) if holder is not None]
            levels = {
                whole_number(attribute(lvl, "ilvl")): lvl
                for holder in holders
                for lvl in holder.iter("{*}lvl")
            }
            self._levels[list_id] = name, levels
        return self._levels[list_id]

    def _count(self, list_id: str, design: str, depth: int, level: Element) -> int:
        """Lists of one design count on from one another, unless one says that it starts again."""
        counts = self._counts[design]
        count = counts[depth] + 1 if depth in counts else whole_number(value(level, "start"), 1)
        if (list_id, depth) not in self._restarted:
            self._restarted.add((list_id, depth))
            for override in self._lists[list_id].iterfind("{*}lvlOverride"):
                if whole_number(attribute(override, "ilvl")) == depth:
                    count = whole_number(value(override, "startOverride"), count)
        self._counts[design] = {each: n for each, n in counts.items() if each < depth} | {depth: count}
        return count


def _letter(count: int) -> str:
    return f"({chr(ord('a') + (count - 1) % 26)})"


def _kind(level: Element) -> str:
    kind = value(level, "numFmt")
    return kind if re.fullmatch(r"bullet|none|(?:lower|upper)(?:Letter|Roman)", kind) else "decimal"
