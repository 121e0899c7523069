"""Cut prose, Markdown and LaTeX into numbers, signs and words, each with its place in the text."""

import re
import unicodedata
from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction

from progressive.calculations.measures import MONEY, SECONDS, Measure
from progressive.marking.numerals import COUNTS, Ambiguous, scan_digits, scan_words
from progressive.marking.syntax import Hints, Kind, Node


class Sort(Enum):
    NUMBER = auto()
    LETTER = auto()
    OPERATOR = auto()  # + - * / ÷ ^ : of, and r before a remainder
    FUNCTION = auto()  # comes before what it acts on
    SUFFIX = auto()  # comes after: ! or a raised number
    OPEN = auto()
    CLOSE = auto()
    RELATION = auto()  # = ≈ ≡ < > ≤ ≥ ≠, or "is" for one in words
    WORD = auto()
    BREAK = auto()


@dataclass(frozen=True)
class Token:
    """The fields after `end` describe a number. `places` is None unless it is a plain decimal."""

    sort: Sort
    text: str
    start: int
    end: int
    value: Fraction = Fraction(0)
    places: int | None = None
    measures: tuple[Measure, ...] = ()
    label: str = ""
    spelt: bool = False
    goes_on: bool = False  # 3.14...
    as_ratio: Fraction | None = None  # set for 10:15, which may be a time or a ratio
    may_be_letter: bool = False  # the m of 5m
    is_compound: bool = False  # 1 h 30 min


_LONGEST_NUMBER = 200
_SPELLINGS = {
    Sort.OPERATOR: {
        "+": "+ ＋", "-": "- − – ‐ ‑", "*": r"* \* × ✕ ✖ · ⋅ ∙ \times \cdot \ast", "/": "/ ⁄ ∕",
        "÷": r"÷ \div", "^": "^", "±": r"± \pm",
    },
    Sort.RELATION: {
        "=": "= == ＝", "≈": r"≈ ≃ ~= \approx \simeq", "≡": r"≡ \equiv", "<": r"< \lt", ">": r"> \gt",
        "≤": r"≤ <= \le \leq", "≥": r"≥ >= \ge \geq", "≠": r"≠ != =/= \ne \neq",
    },
    Sort.FUNCTION: {
        "sqrt": r"√ sqrt \sqrt", "cbrt": "∛ cbrt", "frac": r"\frac \dfrac \tfrac",
        **{name: rf"{name} \{name}" for name in ("sin", "cos", "tan", "ln", "log")},
    },
    Sort.LETTER: {"π": r"π pi \pi", "θ": r"θ \theta", "?": r"□ ☐ \square \Box"},
    Sort.OPEN: {"(": "( [", "{": "{"},
    Sort.CLOSE: {")": ") ]", "}": "}"},
    Sort.WORD: {"%": r"% \% ％", "°": r"° \degree", "¢": "¢"},
}  # fmt: skip
_KNOWN = {
    spelling: (sort, name)
    for sort, names in _SPELLINGS.items()
    for name, spellings in names.items()
    for spelling in spellings.split()
}
_PIECE = re.compile(
    r"(?P<bullet>(?<![^\n])[ \t]{0,8}(?:[-*•>]|#{1,6}|\d{1,2}[.)]|\(?[a-h]\))[ \t]+)"
    r"|(?P<skip>(?:\n|\\\\)[\s$&]{0,20}(?=[=≈]|\\approx)|[^\S\n]+|(?<![\d)])\*\*|\*\*(?![\d(])"
    r"|[`&~\u200b-\u200d]"
    r"(?!=)|\\[,;:! ()\[\]]|\\(?:left|right|displaystyle|[bB]igg?[lr]?|q?quad)(?![a-z])|\\(?:begin"
    r"|end)\{\w+\*?\})"
    r"|(?P<wrapper>\\(?:text[a-z]{0,6}|math[a-z]{2}|boxed|mbox|operatorname|underline) ?\{)"
    r"|(?P<money>\\?\$|[£€¥₹]|\\pounds|\\euro)"
    r"|(?P<clock>(?<![\d:])(?P<hour>[01]?\d"
    r"|2[0-4]):(?P<minute>[0-5]\d)(?![\d:])(?: ?(?P<half>[ap])(?:\.m\.|\.?m\b))?"
    r"|(?P<whole_hour>1[0-2]|[1-9]) ?(?P<whole_half>[ap])(?:\.m\.|\.?m\b))"
    r"|(?P<ordinal>\d{1,9}(?:st|nd|rd|th)\b)"
    r"|(?P<number>\d|(?<![\w.])\.\d)"
    r"|(?P<vulgar>[¼-¾⅐-⅞])|(?P<raised>⁻?[⁰¹²³⁴-⁹]{1,9})|(?P<degrees>\^ ?\{?\\circ\}?)"
    r"|(?P<other>\\[a-zA-Z]+|\\.|[^\W\d_⁰¹²³⁴-⁹¼-¾⅐-⅞π]+(?:['’][a-z]{1,2}\b)?|=>|[-=]+>|[<>~=]=|=/="
    r"|(?<!\d)!=|\*\*|_+|.)",
    re.DOTALL | re.IGNORECASE,
)
_DIGITS = re.compile(r"[\d.,]+")
_PLAIN_WHOLE = re.compile(r"[0-9]{1,50}(?= ?[-+*/^=×÷)$\n])")  # the commonest case needs no scanner
_SHORT_FRACTION = re.compile(r" ?(\d)(\d)")
_SPELT = frozenset({*COUNTS, "half", "quarter", "a"})
_FROM_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_INSIDE_NUMBERS = re.compile(r"(?<=\d)(?:\{[,.]\}|\\,|[\u00a0\u2009\u202f])(?=\d)")


def tokenise(text: str, *, decimal_comma: bool = False) -> list[Token]:
    tokens: list[Token] = []
    wrappers: list[bool] = []  # for each open brace, whether it only sets a style
    index, currency_end = 0, -9
    while piece := _PIECE.match(text, index):
        start, index, group = piece.start(), piece.end(), piece.lastgroup
        found: list[Token] = []
        if group == "wrapper":
            wrappers.append(True)
        elif group == "money":
            if piece[0] != "$" or _is_dollar_sign(text, start):
                currency_end = index
            if piece[0] in "€£" and tokens and tokens[-1].sort is Sort.NUMBER and start - tokens[-1].end < 2:
                tokens[-1] = replace(tokens[-1], measures=(MONEY,), end=index)
        elif group == "bullet":
            found = [Token(Sort.BREAK, piece[0].strip(), start, index)]
        elif piece[0] == "}" and wrappers and wrappers.pop():
            continue
        elif group != "skip":
            if piece[0] == "{":
                wrappers.append(False)
            found = _read(piece, decimal_comma)
            index = found[-1].end
            if found[0].sort is Sort.NUMBER and start - currency_end < 2:
                found[0] = replace(found[0], measures=(MONEY,), start=currency_end - 1)
        tokens += found
    return tokens


def _is_dollar_sign(text: str, index: int) -> bool:
    """Whether a $ is money. One that opens maths has a partner with no space before it, nor digit after."""
    return not re.match(r"\$[^$\n]{0,300}[^\s$\\(=+*/-]\$(?!\.?\d)", text[index : index + 305])


def _read(piece: re.Match[str], decimal_comma: bool) -> list[Token]:
    text, written, (start, end) = piece.string, piece[0], piece.span()
    match piece.lastgroup:
        case "clock":
            return [_clock(piece)]
        case "number":
            return [_number(text, start, decimal_comma)]
        case "vulgar":
            return [Token(Sort.NUMBER, written, start, end, _vulgar(written))]
        case "raised":
            return [Token(Sort.SUFFIX, "^", start, end, Fraction(written.translate(_FROM_RAISED)))]
        case "ordinal":
            return [Token(Sort.WORD, written, start, end)]
        case "degrees":
            return [Token(Sort.WORD, "°", start, end)]
    if known := _KNOWN.get(written):
        if known[1] == "frac" and (digits := _SHORT_FRACTION.match(text, end)) and int(digits[2]):
            value = Fraction(int(digits[1]), int(digits[2]))
            return [Token(Sort.NUMBER, written + digits[0], start, digits.end(), value)]
        return [Token(*known, start, end)]
    if written.lower() in _SPELT and (spelt := scan_words(text[start : start + _LONGEST_NUMBER], 0)):
        node, end = spelt[0], start + spelt[1]
        return [
            Token(Sort.NUMBER, text[start:end].lower(), start, end, _value(node), node.places, spelt=True)
        ]
    return [Token(*_sign_or_word(written, text[start - 1 : start], text[end : end + 2]), start, end)]


def _sign_or_word(written: str, before: str, after: str) -> tuple[Sort, str]:
    if written[0].isalpha():
        return Sort.WORD, written
    if written == "**":
        return Sort.OPERATOR, "^"
    if written == ":" and (before == after[:1] == " " or (before.isdecimal() and after[:1].isdecimal())):
        return Sort.OPERATOR, ":"
    if written == "!" and before.isdecimal() and re.match(r" ?[=/×*÷)}]", after):
        return Sort.SUFFIX, "!"
    is_blank = (written == "?" and before in " =") or (written[0] == "_" and not before.isalnum())
    return (Sort.LETTER, "?") if is_blank else (Sort.BREAK, written)


def _clock(piece: re.Match[str]) -> Token:
    hour, minute = int(piece["hour"] or piece["whole_hour"]), int(piece["minute"] or 0)
    ratio = Fraction(hour, minute) if minute else Fraction(0)
    if half := piece["half"] or piece["whole_half"]:
        hour = hour % 12 + 12 * (half.lower() == "p")
    seconds = Fraction(3600 * hour + 60 * minute)
    return Token(Sort.NUMBER, piece[0], *piece.span(), seconds, measures=(SECONDS,), as_ratio=ratio)


def _number(text: str, start: int, decimal_comma: bool) -> Token:
    if plain := _PLAIN_WHOLE.match(text, start):
        return Token(Sort.NUMBER, plain[0], start, plain.end(), Fraction(int(plain[0])), 0)
    digits = _DIGITS.match(text, start)
    if digits and len(digits[0]) > _LONGEST_NUMBER // 2:
        return Token(Sort.LETTER, "?", start, digits.end())
    window, origins = _plain_window(text, start)
    # A full stop that ends the sentence is not a decimal point, and a raised dot multiplies.
    window = re.split(r"(?<!\.)\.(?![\d.]|\\[ob]|\(\d+\))|·|(?<=\d)_| and (?=\d)|(?<=\d)e\d{3}", window)[0]
    if (
        not text[max(start - 5, 0) : start].rstrip().endswith("=")
    ):  # 0.1(6) recurs as a result, and is a product elsewhere
        window = window.partition("(")[0]
    try:
        node, length = scan_digits(window, 0, Hints(decimal_comma), commas_group=True, may_mix=True)
        value = _value(node)
    except (Ambiguous, ArithmeticError):
        return Token(Sort.LETTER, "?", start, digits.end() if digits else start + 1)
    places, length = node.places, max(length, 1)
    if node.is_whole and (part := re.match(" ?([¼-¾⅐-⅞])", window[length:])):
        value, places, length = value + _vulgar(part[1]), None, length + part.end()
    written = window[:length]
    return Token(Sort.NUMBER, written, start, origins[length], value, places, goes_on=written.endswith(".."))


def _plain_window(text: str, start: int) -> tuple[str, list[int]]:
    """The text at `start` with 1{,}250 as 1,250, and where each of its characters came from."""
    raw = text[start : start + _LONGEST_NUMBER]
    plain, origins = "", []
    for part in re.finditer(rf"({_INSIDE_NUMBERS.pattern})|(…|\\[lc]?dots)|(\\[dt]frac)|[\d.,]+|[^\n]", raw):
        if part.start() > 40 and not plain[-1].isdecimal():
            break
        if "\n" in raw[: part.start()]:
            break
        if part[1]:
            new = part[1][1] if part[1][0] == "{" else " "
        else:
            new = "..." if part[2] else r"\frac" if part[3] else part[0]
        plain += new
        origins += [start + min(part.start() + offset, part.end() - 1) for offset in range(len(new))]
        end = start + part.end()
    return plain, [*origins, end]


def _vulgar(character: str) -> Fraction:
    return Fraction(unicodedata.numeric(character)).limit_denominator(10)


def _value(node: Node) -> Fraction:
    parts = [_value(child) for child in node.children]
    match node.kind:
        case Kind.MIXED:
            return parts[0] + parts[1] / parts[2]
        case Kind.QUOTIENT:
            return parts[0] / parts[1]
        case Kind.PRODUCT:
            return parts[0] * parts[1]
        case Kind.SIGNED:
            return -parts[0]
        case Kind.POWER:
            if abs(parts[1]) > _LONGEST_NUMBER:
                raise OverflowError
            return parts[0] ** int(parts[1])
    return node.value
