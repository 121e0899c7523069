"""MathML, as latex2mathml writes it, as the equations that Word edits (OMML).

The converters on PyPI are either abandoned or very young, and this subset of MathML is small.
"""

from collections.abc import Callable, Sequence

from lxml import etree

Element = etree._Element

_M = "http://schemas.openxmlformats.org/officeDocument/2006/math"
_W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"

_PAIRS = {"(": ")]", "[": "])", "{": "}", "|": "|", "‖": "‖", "⌊": "⌋", "⌈": "⌉", "⟨": "⟩"}
_LARGE_OPERATORS = set("∑∏∐∫∬∭∮⋃⋂")
_ENDS_OPERAND = set("=≠≈<>≤≥+−,;⇒")
_INFIX, _PREFIX = set("=≠≈≡<>≤≥×÷·⋅/*∗∈∪∩→⇒"), set("+−±")
# LibreOffice reads these as its own syntax. A bracket is here only when it has no partner.
_AS_PROSE = set("%$#&|()[]{}")
_BARS = set("―¯‾_")
_ACCENTS = {"→": "\u20d7", "^": "\u0302", "~": "\u0303", "˜": "\u0303", "˙": "\u0307", "¨": "\u0308"}
_BRACES = set("⏟⏞")
_SCRIPTS = {
    "msup": ("sSup", "sup"),
    "msub": ("sSub", "sub"),
    "msubsup": ("sSubSup", "sub", "sup"),
}
_LIMITS = {
    **{tag: names[1:] for tag, names in _SCRIPTS.items()},
    **{"munder": ("sub",), "mover": ("sup",), "munderover": ("sub", "sup")},
}


def equation(math: Element) -> Element:
    """An `m:oMath`, inside an `m:oMathPara` if the formula is a block."""
    inline = _node("oMath", *_row(list(math)))
    return _node("oMathPara", inline) if math.get("display") == "block" else inline


def _row(items: Sequence[Element]) -> list[Element]:
    """MathML sets brackets and sums beside what they govern, and OMML around it."""
    items = [item for item in items if item.text or item.tag != "mi"]
    written: list[Element] = []
    index = 0
    # LibreOffice shows an error for a sign with nothing on one side of it, as in "y =".
    if items and _sign(items[0]) in _INFIX:
        written.append(_blank())
    while index < len(items):
        item = items[index]
        if (end := _closing(items, index)) is not None:
            closer = items[end]
            inside = _row(items[index + 1 : end])
            group = _brackets(_sign(item), _sign(_base(closer)), inside)
            written.append(_scripted(closer, [group]) if closer.tag in _SCRIPTS else group)
            index = end + 1
        elif item.get("form") == "prefix" and item.get("fence"):
            written.append(_brackets(_sign(item), "", _row(items[index + 1 :])))
            break
        elif _sign(_base(item)) in _LARGE_OPERATORS or _is_limit(item):
            end = _end_of_operand(items, index + 1)
            write = _limit if _is_limit(item) else _large_operator
            written.append(write(item, _row(items[index + 1 : end])))
            index = end
        else:
            written += _convert(item)
            index += 1
    if items and _sign(items[-1]) in _INFIX | _PREFIX:
        written.append(_blank())
    return written


def _closing(items: Sequence[Element], start: int) -> int | None:
    """Where the bracket that opens at `start` closes, if one does open there."""
    first, last = items[start], items[-1]
    if first.get("form") == "prefix" and first.get("fence"):
        return len(items) - 1 if last.get("form") == "postfix" else None
    closers, depth = _PAIRS.get(_sign(first), ""), 0
    for index in range(start + 1, len(items) if closers else 0):
        sign = _sign(_base(items[index]) if items[index].tag in _SCRIPTS else items[index])
        if sign and not depth and sign in closers:
            return index
        depth += (sign in {"(", "["}) - (sign in {")", "]"})
    return None


def _end_of_operand(items: Sequence[Element], start: int) -> int:
    index = start
    while index < len(items) and (index == start or _sign(items[index]) not in _ENDS_OPERAND):
        index = (_closing(items, index) or index) + 1
    return index


def _convert(item: Element) -> list[Element]:
    if item.tag in {"mi", "mn", "mo", "mtext", "ms"}:
        return _token(item)
    if item.tag in _SCRIPTS and len(item) == len(_SCRIPTS[item.tag]):
        if item.tag == "msup" and "".join(item[1].itertext()) == "∘":
            return [*_row([item[0]]), _run("°", upright=True)]
        return [_scripted(item, _row([item[0]]))]
    count, write = _LAYOUTS.get(str(item.tag), (0, None))
    if write and count in {0, len(item)}:
        return [write(item)]
    return _row(list(item))


def _token(item: Element) -> list[Element]:
    text = "".join(item.itertext())
    if item.tag == "mn":
        text = text.replace("\N{THIN SPACE}", "")
    if not text:
        return []
    if item.tag in {"mtext", "ms"} or text[0] == "\\" or text in _AS_PROSE:
        return [_run(text.replace("\N{NO-BREAK SPACE}", " "), prose=True)]
    is_name = len(text) > 1 and text.isalpha()
    return [_run(text, upright=is_name or item.get("mathvariant") == "normal")]


def _run(text: str, *, upright: bool = False, prose: bool = False) -> Element:
    run = _node("r")
    if prose or upright:
        run.append(_node("rPr", _node("nor")) if prose else _settings("rPr", sty="p"))
    fonts = {f"{{{_W}}}{script}": "Cambria Math" for script in ("ascii", "hAnsi")}
    etree.SubElement(etree.SubElement(run, f"{{{_W}}}rPr"), f"{{{_W}}}rFonts", fonts)
    etree.SubElement(run, f"{{{_M}}}t", {_SPACE: "preserve"}).text = text
    return run


def _blank() -> Element:
    return _run(" ", prose=True)


def _brackets(opening: str, closing: str, inside: list[Element]) -> Element:
    return _node("d", _settings("dPr", begChr=opening, endChr=closing), _node("e", *inside))


def _scripted(item: Element, base: list[Element]) -> Element:
    name, *slots = _SCRIPTS[str(item.tag)]
    return _node(name, _node("e", *(base or [_blank()])), *map(_slot, slots, item[1:]))


def _large_operator(item: Element, operand: list[Element]) -> Element:
    sign = _sign(_base(item))
    limits = dict(zip(_LIMITS.get(str(item.tag), ()), item[1:], strict=False))
    hidden = {f"{name}Hide": "1" for name in ("sub", "sup") if name not in limits}
    settings = _settings("naryPr", chr=sign, limLoc="subSup" if sign in "∫∬∭∮" else "undOvr", **hidden)
    slots = (_slot(name, limits[name]) if name in limits else _node(name) for name in ("sub", "sup"))
    return _node("nary", settings, *slots, _node("e", *operand))


def _is_limit(item: Element) -> bool:
    return item.tag in {"msub", "munder"} and len(item) == 2 and _sign(item[0]) in {"lim", "max", "min"}


def _limit(item: Element, operand: list[Element]) -> Element:
    name = _node("limLow", _slot("e", item[0]), _slot("lim", item[1]))
    return _node("func", _node("fName", name), _node("e", *operand))


def _fraction(item: Element) -> Element:
    kind = "noBar" if item.get("linethickness") == "0" else "bar"
    return _node("f", _settings("fPr", type=kind), _slot("num", item[0]), _slot("den", item[1]))


def _square_root(item: Element) -> Element:
    return _node("rad", _settings("radPr", degHide="1"), _node("deg"), _slot("e", *item))


def _marked(item: Element) -> Element:
    """Something with a bar, an accent, a brace or a label over or under it."""
    over, sign, base = item.tag == "mover", _sign(item[1]), _slot("e", item[0])
    side = "top" if over else "bot"
    if sign in _BARS:
        return _node("bar", _settings("barPr", pos=side), base)
    if sign in _BRACES:
        settings = _settings("groupChrPr", chr=sign, pos=side, vertJc="bot" if over else "top")
        return _node("groupChr", settings, base)
    if over and sign in _ACCENTS:
        return _node("acc", _settings("accPr", chr=_ACCENTS[sign]), base)
    return _node("limUpp" if over else "limLow", base, _slot("lim", item[1]))


def _between_limits(item: Element) -> Element:
    lower = _node("limLow", _slot("e", item[0]), _slot("lim", item[1]))
    return _node("limUpp", _node("e", lower), _slot("lim", item[2]))


def _table(item: Element) -> Element:
    rows = [[list(cell) for cell in row] for row in item]
    if item.get("displaystyle") == "true":
        return _node("eqArr", *(_slot("e", *(part for cell in row for part in cell)) for row in rows))
    width = max(map(len, rows), default=0)
    padded = ([*row, *[[]] * (width - len(row))] for row in rows)
    return _node("m", *(_node("mr", *(_slot("e", *cell) for cell in row)) for row in padded))


def _enclosed(item: Element) -> Element:
    struck = dict.fromkeys(("hideTop", "hideBot", "hideLeft", "hideRight", "strikeBLTR"), "1")
    settings = struck if "strike" in item.get("notation", "") else {}
    return _node("borderBox", _settings("borderBoxPr", **settings), _slot("e", *item))


# Each tag's number of children (0 for any), and its writer.
_LAYOUTS: dict[str, tuple[int, Callable[[Element], Element]]] = {
    "mfrac": (2, _fraction),
    "msqrt": (0, _square_root),
    "mroot": (2, lambda item: _node("rad", _slot("deg", item[1]), _slot("e", item[0]))),
    "mover": (2, _marked),
    "munder": (2, _marked),
    "munderover": (3, _between_limits),
    "mtable": (0, _table),
    "menclose": (0, _enclosed),
    "mphantom": (0, lambda item: _node("phant", _settings("phantPr", show="0"), _slot("e", *item))),
    "mspace": (0, lambda item: _blank()),
}


def _base(item: Element) -> Element:
    return item[0] if item.tag in _LIMITS and len(item) else item


def _sign(item: Element) -> str:
    return (item.text or "") if item.tag in {"mo", "mi"} else ""


def _slot(name: str, *items: Element) -> Element:
    return _node(name, *_row(items))


def _settings(name: str, **values: str) -> Element:
    return _node(name, *(etree.Element(f"{{{_M}}}{k}", {f"{{{_M}}}val": v}) for k, v in values.items()))


def _node(name: str, *children: Element) -> Element:
    node = etree.Element(f"{{{_M}}}{name}", nsmap={"m": _M, "w": _W})
    node.extend(children)
    return node
