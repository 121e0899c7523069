"""Word's equations (OMML) as LaTeX."""

import re

from notebooks_app.formats.source import Element, attribute, local_name

_CHARACTERS = {
    "×": r"\times ", "÷": r"\div ", "·": r"\cdot ", "⋅": r"\cdot ", "∙": r"\cdot ", "−": "-", "–": "-",
    "±": r"\pm ", "≤": r"\le ", "≥": r"\ge ", "≠": r"\ne ", "≈": r"\approx ", "∞": r"\infty ", "π": r"\pi ",
    "θ": r"\theta ", "∗": "*", "%": r"\%", "$": r"\$", "#": r"\#", "{": r"\{", "}": r"\}", "_": r"\_",
    "&": "", "\\": r"\setminus ", "ⅆ": "d", "ⅇ": "e", "ⅈ": "i",
    "\u2061": " ", "\u2062": "", "\u2063": "", "\u2064": "",
}  # fmt: skip
_OPERATORS = {
    "∑": r"\sum",
    "∏": r"\prod",
    "∫": r"\int",
    "∬": r"\iint",
    "∮": r"\oint",
    "⋃": r"\bigcup",
    "⋂": r"\bigcap",
}
_ACCENTS = {
    "\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0305": "overline", "¯": "overline",
    "\u0307": "dot", "˙": "dot", "\u0308": "ddot", "\u20d7": "vec", "→": "vec", "⏞": "overbrace",
    "⏟": "underbrace",
}  # fmt: skip
_FENCES = {
    "": ".",
    "{": r"\{",
    "}": r"\}",
    "⟨": r"\langle ",
    "⟩": r"\rangle ",
    "‖": r"\|",
    "⌊": r"\lfloor ",
    "⌋": r"\rfloor ",
    "⌈": r"\lceil ",
    "⌉": r"\rceil ",
}
_FUNCTIONS = re.compile(
    r"(?<![a-zA-Z\\])((?:arc)?(?:sin|cos|tan)h?|sec|csc|cot|log|ln|exp|lim|min|max|det|gcd)(?![a-z]{2})"
)
_IS_TALL = re.compile(r"\\(?:frac|begin|sum|int|binom)")


def latex(equation: Element) -> str:
    return re.sub(r" +(?=[ }^_])", "", _inside(equation)).strip()


def _inside(element: Element | None) -> str:
    return "" if element is None else "".join(map(_latex, element))


def _latex(element: Element) -> str:
    name = local_name(element)

    def part(child: str) -> str:
        return _inside(element.find(f"{{*}}{child}"))

    def setting(child: str, default: str = "") -> str:
        found = element.find(f"{{*}}{name}Pr/{{*}}{child}")
        return default if found is None else attribute(found, "val", default)

    def scripts() -> str:
        return "".join(f"{sign}{{{text}}}" for sign, text in (("_", part("sub")), ("^", part("sup"))) if text)

    match name:
        case "r":
            return _run(element)
        case "f" if setting("type") == "noBar":
            return rf"\begin{{matrix}}{part('num')} \\ {part('den')}\end{{matrix}}"
        case "f":
            return rf"\frac{{{part('num')}}}{{{part('den')}}}"
        case "sSup" | "sSub" | "sSubSup":
            return _base(part("e")) + scripts()
        case "sPre":
            return "{}" + scripts() + part("e")
        case "rad":
            degree = "" if setting("degHide") in {"1", "on", "true"} else part("deg")
            return rf"\sqrt[{degree}]{{{part('e')}}}" if degree else rf"\sqrt{{{part('e')}}}"
        case "d":
            inside = setting("sepChr", "|").join(map(_inside, element.iterfind("{*}e")))
            if element.find("{*}e/{*}f/{*}fPr/{*}type") is not None and (
                pair := re.fullmatch(r"\\begin\{matrix\}(.*) \\\\ (.*)\\end\{matrix\}", inside)
            ):
                return rf"\binom{{{pair[1]}}}{{{pair[2]}}}"
            return _fenced(setting("begChr", "("), inside, setting("endChr", ")"))
        case "nary":
            sign = setting("chr", "∫")
            return f"{_OPERATORS.get(sign, sign)}{scripts()} {part('e')}"
        case "func":
            return f"{part('fName')} {part('e')}"
        case "limLow":
            return f"{_base(part('e'))}_{{{part('lim')}}}"
        case "limUpp":
            return rf"\overset{{{part('lim')}}}{{{part('e')}}}"
        case "acc" | "groupChr":
            accent = _ACCENTS.get(setting("chr", "\u0302" if name == "acc" else "⏟"), "hat")
            return f"\\{accent}{{{part('e')}}}"
        case "bar":
            return f"\\{'overline' if setting('pos') == 'top' else 'underline'}{{{part('e')}}}"
        case "borderBox":
            return rf"\boxed{{{part('e')}}}"
        case "m" | "eqArr":
            rows = [" & ".join(map(_inside, row.iterfind("{*}e"))) for row in element.iterfind("{*}mr")]
            rows = rows or list(map(_inside, element.iterfind("{*}e")))
            return r"\begin{matrix}" + r" \\ ".join(rows) + r"\end{matrix}"
        case "del" | "moveFrom":
            return ""
    return "" if name.endswith("Pr") else _inside(element)


def _run(run: Element) -> str:
    if run.find("{*}del") is not None:
        return ""
    text = "".join(piece.text or "" for piece in run.iter("{*}t"))
    is_upright = run.find("{*}rPr/{*}nor") is not None or attribute(run.find("{*}rPr/{*}sty"), "val") == "p"
    words = r"[a-zA-Z]{2}" if is_upright else r"\b[a-z]{3,} | [a-z]{3,}\b| (?:of|or|if|is|to|cm|km|kg)\b"
    is_words = re.search(words, _FUNCTIONS.sub("", text))
    if is_words and not re.search(r"[\d=+×−]", text):
        return r"\text{" + re.sub(r"[\\{}$]", "", text) + "}"
    return _FUNCTIONS.sub(r"\\\1 ", "".join(_CHARACTERS.get(character, character) for character in text))


def _base(text: str) -> str:
    is_whole = re.fullmatch(r"[\w.]*|\\[a-zA-Z]+ *|\(.*\)|\\left.*\\right.", text)
    return text if is_whole and text else f"{{{text}}}"


def _fenced(opening: str, inside: str, closing: str) -> str:
    matrix = re.fullmatch(r"\\begin\{matrix\}((?:(?!\\begin).)*)\\end\{matrix\}", inside)
    if matrix and (
        kind := {"()": "pmatrix", "[]": "bmatrix", "||": "vmatrix", "{": "cases"}.get(opening + closing)
    ):
        return rf"\begin{{{kind}}}{matrix[1]}\end{{{kind}}}"
    left, right = _FENCES.get(opening, opening), _FENCES.get(closing, closing)
    if _IS_TALL.search(inside) or not (opening and closing):
        return rf"\left{left}{inside}\right{right}"
    return f"{left}{inside}{right}"
