"""Reduce Unicode and LaTeX to one plain spelling, remembering where each character was typed.

NFKC is applied to digits and letters only: on the whole text it would turn 10³ into 103.
"""

import re
import unicodedata
from collections.abc import Callable

_SAME = {
    "-": "−–—‐‑‒﹣ー", "×": "*✕✖⨯∗⋅∙•", "/": "⁄∕", "≤": "⩽≦", "≥": "⩾≧", "'": "’‘′`´", '"': "“”″",
    "°": "º˚", ":": "∶", "∞": "ꝏ", "∅": "Ø⌀", "π": "Π𝜋", "μ": "µ", "⟨": "〈〈", "⟩": "〉〉", "|": "∣",
    ".": "。", ",": "、", "≈": "≃≅", "^": "ˆ",
}  # fmt: skip
_CHARACTERS = {old: new for new, olds in _SAME.items() for old in olds} | {"℃": "°C", "℉": "°F", "…": "..."}
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿˣ₀₁₂₃₄₅₆₇₈₉ₙ", "0123456789+-nx0123456789n")

GREEK = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε", "theta": "θ", "lambda": "λ",
    "mu": "μ", "rho": "ρ", "sigma": "σ", "tau": "τ", "phi": "φ", "omega": "ω",
}  # fmt: skip
_COMMANDS = {name: f" {letter}" for name, letter in GREEK.items()} | {
    "times": "×", "cdot": "×", "ast": "×", "div": "÷", "pm": "±", "mp": "∓", "pi": "π", "infty": "∞",
    "le": "≤", "leq": "≤", "leqslant": "≤", "ge": "≥", "geq": "≥", "geqslant": "≥", "lt": "<", "gt": ">",
    "ne": "≠", "neq": "≠", "approx": "≈", "in": "∈", "cup": "∪", "cap": "∩", "setminus": "∖", "mid": "|",
    "emptyset": "∅", "varnothing": "∅", "langle": "⟨", "rangle": "⟩", "lvert": "|", "rvert": "|", "vert": "|",
    "lbrace": "{", "rbrace": "}", "circ": "°", "degree": "°", "textdegree": "°", "pounds": "£", "euro": "€",
    "ldots": "...", "dots": "...", "cdots": "...", "colon": ":", "lor": " or ", "vee": " or ",
    "land": " and ", "wedge": " and ", "quad": " ", "qquad": " ", "displaystyle": "", "textstyle": "",
    "left": "", "right": "", "big": "", "Big": "", "bigl": "", "bigr": "", "Bigl": "", "Bigr": "", "rm": " ",
    "dfrac": r"\frac", "tfrac": r"\frac", "cfrac": r"\frac", "dbinom": r"\binom", "varphi": "φ",
    "angle": "∠", "therefore": "", "Omega": "Ω",
    "%": "%", "$": "$", "{": "{", "}": "}", "!": "", ",": " ", ";": " ", ":": " ", " ": " ",
    "(": "", ")": "", "[": "", "]": "",
}  # fmt: skip

_UNUSUAL = re.compile(r"[⁰¹²³⁴-⁹⁺⁻ⁿˣ]+(?:[⁄/][₀-₉]+)?|[₀-₉ₙ]+|[^ -~]")
_MATHS_DOLLARS = re.compile(
    r"^\s*\$\$?(?!\$)((?:\\\$|[^$])+)\$\$?\s*\.?\s*$|(?<![\\\d])\$(?=\S)((?:\\\$|[^$])+)(?<=[^\s\\])\$(?!\d)"
)
_WRAPPER = re.compile(
    r"\\(boxed|fbox|mathbf|mathit|boldsymbol|operatorname|text(?:bf|it|rm|normal)?|mbox|mathrm) *\{"
)
_COMMAND = re.compile(r"\\([a-zA-Z]+|.)")
_TWO_ARGUMENTS = re.compile(r"\\(?:frac|binom)")
_ARGUMENT = re.compile(r" *(\{|[^\s\\{}])")
_DIGRAPHS = {
    "××": "^", "<=": "≤", "=<": "≤", ">=": "≥", "=>": "≥", "!==": "≠", "!=": "≠", "=/=": "≠", "<>": "≠",
    "===": "=", "==": "=", "+/-": "±", "+-": "±", "-/+": "∓", "&&": " and ", "||": " or ", "~=": "≈",
}  # fmt: skip
_DIGRAPH = re.compile(
    r"××|<=|=<|>=|=>|(?<![\d)])!==?|=/=|<>|===?|\+/-|(?<![a-z])\+-|-/\+|&&|(?<= )\|\|(?= )|~="
)
_RESPELLINGS = {
    "sqm": "sq m", "m.p.h": "mph", "k.p.h": "kph", "metric ton": "tonne", "euro cent": "cent",
    "left over": "left",
}  # fmt: skip
_RESPELT = re.compile("|".join(map(re.escape, _RESPELLINGS)))
_NOTE = re.compile(
    r",? *\(? *(?:(?:correct |rounded )?to )?(?:(?<=[ (])\d\d? ?(?:d\.? ?p\.?|s\.? ?f\.?|decimal places?"
    r"|sig\w*\.? fig\w*\.?)|(?:the )?nearest(?: (?!or\b)[a-z]+)+) *\)? *$",
    re.IGNORECASE,
)
_ENDING = re.compile(r"(?<![. ]) *[.,;]? *$|(?<=\.) +$")


class Source:
    """Text being rewritten. `origins[i]` is the offset at which character i was typed."""

    def __init__(self, typed: str) -> None:
        self.text = typed
        self.origins = list(range(len(typed) + 1))

    def replace(self, start: int, end: int, new: str) -> None:
        self.text = self.text[:start] + new + self.text[end:]
        self.origins[start:end] = [self.origins[start]] * len(new)

    def substitute(self, pattern: re.Pattern[str], new: str | Callable[[re.Match[str]], str]) -> None:
        for match in list(pattern.finditer(self.text))[::-1]:
            replacement = new if isinstance(new, str) else new(match)
            if replacement != match[0]:
                self.replace(*match.span(), replacement)

    def keep_group(self, pattern: re.Pattern[str]) -> None:
        """Cut each match down to the group that took part in it."""
        for match in reversed(list(pattern.finditer(self.text))):
            start, end = match.span(match.lastindex or 0)
            self.replace(end, match.end(), "")
            self.replace(match.start(), start, "")


_RAISED_DEGREE = re.compile(r" *\^ *(?:°|\{ *° *\})")
_LATEX_COMMA = re.compile(r"\{,\}| ?, ?\\! *")
_OVER = re.compile(r"\{([^{}]+)\\over\b([^{}]+)\}")
_REALS = re.compile(r"\\mathbb *(?:\{R\}|R)")
_SPACES = re.compile(r"(?<=\S)~| {2,}")
_LOOSE_SPACES = re.compile(r"(?<=[{^_]) +| +(?=[}^_])")
_LEADING = re.compile(r"^ +")
_QUOTED = re.compile(r"^ *\"([^\"]+)\" *$|^ *'([^']+)' *$|^ *××([^×].*)×× *$")
_BRACKETED_UNIT = re.compile(r"(?<=\d )\(((?:[a-zA-Z]{3,}|[ckm]m|kg|ml)(?: [a-z]+)*)\)$")


def clean(typed: str) -> Source:
    source = Source(typed.replace("*", "×"))
    source.substitute(_UNUSUAL, _plain)
    source.substitute(_LOOSE_SPACES, "")
    if "$" in source.text:
        source.keep_group(_MATHS_DOLLARS)
    if "\\" in source.text or "{," in source.text:
        _clean_latex(source)
    source.keep_group(_QUOTED)
    source.substitute(_DIGRAPH, lambda match: _DIGRAPHS[match[0]])
    source.substitute(_RAISED_DEGREE, "°")
    source.substitute(_LOOSE_SPACES, "")
    source.substitute(_SPACES, " ")
    source.substitute(_RESPELT, lambda match: _RESPELLINGS[match[0]])
    source.substitute(_LEADING, "")
    source.substitute(_ENDING, "")
    if (note := _NOTE.search(source.text)) and note.start():
        source.replace(*note.span(), "")
    source.keep_group(_BRACKETED_UNIT)
    return source


def _plain(match: re.Match[str]) -> str:
    text = match[0]
    if text[0] in "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿˣ":
        top, bar, bottom = text.translate(_RAISED).replace("⁄", "/").partition("/")
        return rf"\frac{{{top}}}{{{bottom}}}" if bar else f"^{{{top}}}"
    if text[0] in "₀₁₂₃₄₅₆₇₈₉ₙ":
        return f"_{{{text.translate(_RAISED)}}}"
    if text in _CHARACTERS:
        return _CHARACTERS[text]
    category = unicodedata.category(text)
    if text.isspace():
        return " "
    if category == "Cf":
        return ""
    if category == "Nd":
        return str(unicodedata.digit(text))
    decomposition = unicodedata.decomposition(text)
    if decomposition.startswith("<fraction>"):
        top, _, bottom = unicodedata.normalize("NFKC", text).partition("⁄")
        return rf"\frac{{{top}}}{{{bottom}}}"
    if decomposition.startswith(("<wide>", "<font>", "<small>")) and text != "ℝ":
        plain = unicodedata.normalize("NFKC", text)
        return _CHARACTERS.get(plain, plain)
    return text


def _clean_latex(source: Source) -> None:
    source.substitute(_LATEX_COMMA, ",")
    source.substitute(_REALS, "ℝ")
    source.substitute(_OVER, lambda match: rf"\frac{{{match[1]}}}{{{match[2]}}}")
    for match in reversed(list(_WRAPPER.finditer(source.text))):
        if (end := _closing_brace(source.text, match.end())) is not None:
            inside = source.text[match.end() : end]
            is_text = match[1].startswith(("text", "mbox", "mathrm")) and inside not in ("e", "i")
            source.replace(end, end + 1, " " if is_text and not source.text.startswith("^", end + 1) else "")
            source.replace(*match.span(), " " if is_text else "")
    source.substitute(_COMMAND, lambda match: _COMMANDS.get(match[1], match[0]))
    for match in reversed(list(_TWO_ARGUMENTS.finditer(source.text))):
        _brace_arguments(source, match.end())


def _brace_arguments(source: Source, index: int) -> None:
    r"""Write \frac34 as \frac{3}{4}."""
    for _ in range(2):
        if not (argument := _ARGUMENT.match(source.text, index)):
            return
        start = argument.start(1)
        if argument[1] != "{":
            source.replace(start, start + 1, f"{{{argument[1]}}}")
        if (end := _closing_brace(source.text, start + 1)) is None:
            return
        index = end + 1


def _closing_brace(text: str, start: int) -> int | None:
    depth = 1
    for index in range(start, len(text)):
        depth += (text[index] == "{") - (text[index] == "}")
        if not depth:
            return index
    return None
