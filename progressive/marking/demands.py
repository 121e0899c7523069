"""What a question's wording asks of the answer, beyond its value."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from progressive.limits import QUESTION_CHARS
from progressive.marking.parser import parse
from progressive.marking.settings import Form
from progressive.marking.syntax import NO_UNIT, Hints, Kind, Node, Unit
from progressive.marking.units import scan_unit
from progressive.marking.verdicts import Unreadable
from progressive.marking.vocabulary import FUNCTIONS, ROOTS

_MOST_EXPRESSIONS = 30

_FORMS = {
    Form.FACTORISED: r"\bfactori[sz]e|\bfactor\b(?! of)|product of (?:its )?prime|prime factori[sz]ation",
    Form.EXPANDED: r"\bexpand\b|multiply out",
    Form.STANDARD_FORM: r"\b(?:in|into|to) (?:standard (?:index )?form|scientific notation)",
    Form.LOWEST_TERMS: r"\b(?:lowest|simplest) (?:terms|form)|\bsimplif(?:y|ied)\b|\breduce\b",
}
_WORK_OUT = re.compile(
    r"\b(?:work out|calculate|evaluate|compute|what is|what's|find the value|solve)\b|= ?[?_□]*$"
    r"|(?:^|[.:] )(?:add|subtract|multiply|divide|double|halve|square|cube)\b"
    r"|\bfind (?:\d|the (?:sum|product|difference|total|square|cube)\b)"
)
# Where the task is to pick one of the question's values, the answer is rightly copied from it.
_PICKS = (
    r"\b(?:which|(?:larg|small|great|bigg|high|low)(?:er|est(?! terms))"
    r"|least|median|mode|circle the|choose)\b"
)
_STYLE = re.compile(
    r"\b(?:as|to|into) an? (decimal(?! place)|percent|mixed number"
    r"|improper fraction|(?:\w+ )?fraction|ordinary number)"
)
_REWRITE = re.compile(
    r"\b(?:write|express|convert|change|simplify|reduce) (.{1,80}?)(?: (?:as|in|into|to)\b|\.?$)"
    r"|\bhow many [a-z ]{1,30}? (?:(?:are|is) (?:there )?in|make|is|are) (.{1,80}?)\?"
    r"|\bwhat is (.{1,80}?) (?:in|as)\b",
    re.IGNORECASE,
)
_NOTATION = re.compile(r"^write\b[^?]*\b(?:in|using) (words|figures|digits|numerals)\b")
_ASKED_UNIT = re.compile(
    r"\b(?:how many|answer in|, in|(?:convert|change) [^.?]{1,40}? (?:in)?to)(?= )"
    r"|\bin(?=(?: \S+){1,3}[.?]?$)"
)
_MATHS_WORDS = "|".join((*FUNCTIONS, *ROOTS, "pi"))
_PROSE = re.compile(
    rf"(?<![\\a-zA-Z\d])(?!(?:{_MATHS_WORDS}|abc|xyz)\b)(?:[a-zA-Z']{{3,}}|of|is|to|in|as|by|if|it|at|or|an)\b:?"
    r"|[.,;:](?:\s|$)|[?\n]"
)


@dataclass(frozen=True)
class Demands:
    """`forms` and `style` bind an answer only where the key itself meets them."""

    expressions: frozenset[object] = frozenset()  # the shapes of the question's own maths
    forms: tuple[Form, ...] = ()
    style: str = ""  # "decimal", "percent", "fraction", "mixed number" or "improper fraction"
    notation: str = ""  # "words" or "figures"
    unit: Unit = NO_UNIT
    works_out: bool = False
    simplifies: bool = False
    is_algebra: bool = False
    is_ordered: bool = False
    has_subject: bool = False
    about_percent: bool = False
    about_ratio: bool = False
    about_time: bool = False


@lru_cache(maxsize=256)
def demands_of(question: str, decimal_comma: bool) -> Demands:
    question = question[:QUESTION_CHARS].strip()
    if not question:
        return Demands()
    lower = question.lower()

    def says(pattern: str) -> bool:
        return re.search(pattern, lower) is not None

    return Demands(
        expressions=frozenset() if says(_PICKS) else _expressions(question, Hints(decimal_comma)),
        forms=tuple(form for form, pattern in _FORMS.items() if says(pattern)),
        style=_style(lower),
        notation=_notation(lower),
        unit=_asked_unit(lower),
        works_out=bool(_WORK_OUT.search(lower)) or not says("[a-z]{3}"),
        simplifies=says(r"\bsimplif|\bcollect\b"),
        is_algebra=says(
            r"\b(?:simplify|expand|factori[sz]e|expression|in terms of|differentiate|integrate)\b"
        ),
        is_ordered=says(
            r"\b(?:order|ascending|descending|sequence|respectively|terms(?! of)"
            r"|\w+est to \w+est|next \w+ numbers)\b"
        )
        and not says(r"\b(?:any|either) order|in order to|lowest terms"),
        has_subject=says(
            r"\bsubject\b|\bin terms of\b|\bsolve\b.* for [a-z]\b|\brearrange\b|\bform [a-z] ?="
        ),
        about_percent=says(r"percentage|\b(?:what|the|a|in|as|many) (?:per ?cent|%)"),
        about_ratio=says(r"\b(?:ratios?|scale|odds)\b"),
        about_time=says(r"\b(?:time|clock|when|arrives?|leaves?|starts?|ends?|finish\w*)\b"),
    )


def _style(question: str) -> str:
    if not (match := _STYLE.search(question)):
        return ""
    return re.sub(r"^(?!improper)\w+ fraction", "fraction", match[1]).replace("ordinary number", "decimal")


def _notation(question: str) -> str:
    match = _NOTATION.search(question)
    return "" if not match else "words" if match[1] == "words" else "figures"


def shape(node: Node) -> object:
    """The tree without what copying may change: spacing, brackets, which sign multiplies, order of terms."""
    node = node.bare
    if node.kind is Kind.SIGNED and node.text == "+":
        return shape(node.children[0])
    if node.kind is Kind.NUMBER:
        return node.value
    parts = [shape(child) for child in node.children]
    if node.kind in (Kind.SUM, Kind.PRODUCT):
        parts.sort(key=hash)
    text = "" if node.kind in (Kind.PRODUCT, Kind.QUOTIENT) else node.text
    return node.kind, text, node.unit, tuple(parts)


def _expressions(question: str, hints: Hints) -> frozenset[object]:
    question = re.sub(r"\$(?!\d)|\\[()\[\]]|(?<!\\)\$(?=[^$]*\S\$(?!\d))", " ", question)
    pieces = [piece for piece in _PROSE.split(question) if re.search(r"[^\w\s]|\d ?[xX] ?\d|[²³]", piece)]
    found = [tree for piece in pieces[:_MOST_EXPRESSIONS] if (tree := _read(piece, hints))]
    found += [side for tree in found if tree.kind is Kind.RELATION for side in tree.children]
    # A lone number in the question may well be the answer too, unless it is the one to be rewritten.
    found = [tree for tree in found if tree.unsigned.kind not in (Kind.NUMBER, Kind.SYMBOL, Kind.MEASURE)]
    if (rewrite := _REWRITE.search(question)) and (tree := _read(rewrite[rewrite.lastindex or 1], hints)):
        found.append(tree)
    return frozenset(shape(tree) for tree in found)


def _read(text: str, hints: Hints) -> Node | None:
    with suppress(Unreadable):
        return parse(text.strip().rstrip("=_□ "), hints)
    return None


def _asked_unit(question: str) -> Unit:
    """The minutes of "How many minutes...?", where the question names one such unit."""
    found = set()
    for match in _ASKED_UNIT.finditer(question):
        words = re.match(r"(?: (?:square|cubic))? [^\s.,?]+(?: per \w+)?", question[match.end() :])
        scanned = words and scan_unit(words[0], 0, Hints(), after_lone_number=True)
        if scanned and scanned[0].powers and not scanned[0].label and len(scanned[0].text) > 1:
            found.add(scanned[0])
    return found.pop() if len(found) == 1 else NO_UNIT
