"""How people write the numbers of questions, the letters of parts, and the words that bring in an answer."""

import re
from dataclasses import dataclass

ROMANS = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"]
_WORD = r"(?:Question|Problem|Exercise|Task|Frage|Aufgabe|Pregunta|Exercice|Qu?n?|No\.|#)"
_PART = r"(?=\(?[a-h](?:\)|\.\s|\(i\)))"
_NUMBER = re.compile(
    rf"(?P<word>{_WORD}) ?\.? ?(?P<worded>\d{{1,5}}(?:\.\d\d?(?=[.):\s]))?)"
    rf"(?:{_PART}|\s*[.):]-?(?!\d)|\s+[-–—](?=\s)|(?=\s|$))"
    rf"|\((?P<bracketed>\d{{1,5}})\)(?=\s|$)"
    rf"|(?P<plain>\d{{1,5}})(?:{_PART}| (?=\(a\))|\.?\)|\.-(?=\s)|\.(?![\d.])"
    r"|:(?=\s)|(?=\t)| [-–—](?= [A-Z][a-z]))",
    re.IGNORECASE,
)
_LOOSE_NUMBER = re.compile(r"(?:\d\d?\.)?(\d{1,5})\.?\s+(?=[^\s\d+×÷=/*^x-]|\d)")
_UNNUMBERED = re.compile(r"(?:Q|Question|Problem) ?[:.]\s", re.IGNORECASE)
_PART_LABEL = re.compile(r"(?:[Pp]art )?(?:\(([a-z]|[ivx]{2,4})\)|([a-z]|[ivx]{2,4})(?:\)|\.(?=\s|$)))\s*")
_PART_IN_LINE = re.compile(r"(?:^|(?<=[\s:;,])|(?<=\([a-h]\)))(?:\(([a-z]|[ivx]{2,4})\)|([a-h])\))(?![*^²])")
_MATHS = re.compile(r"\\\(.{1,500}?\\\)|\\\[.{1,500}?\\\]|\$(?![\d\s])[^$]{1,500}(?<!\s)\$(?!\d)")
_MENTION = re.compile(
    r"(?:\b(?:parts?|in|to|from|of|or|question|use|using|see)|\) and|[+×=]) $", re.IGNORECASE
)
_ANSWER_WORDS = r"(?:(?:correct |final |model )?answers?|ans|key|solution|antwort|lösung|respuesta|réponse)"
_ANSWER_LINE = re.compile(
    rf"(?:[-•*] +)?[*_(\[]*(?:{_ANSWER_WORDS}[*_]* ?(?:[:=]|\.(?!\.)|[-–—](?=\s)|(?=[_.…]{{3}}))"
    r"|(?:the )?(?:correct )?answer(?: is:?)?(?= +[-−$£€]?\d[\d.,/]*(?: ?[a-z%°²³]{1,3})?\.?$)"
    r"|(?-i:A\d*:(?=\s)(?!.*\bB:\s)))(?:\*\*|__(?!_))?\s*",
    re.IGNORECASE,
)
_ANSWER_AT_END = re.compile(
    r"(?:(?<=[.?!=)\]$])\s+|\s\s|\t|\s(?=[(\[]|(?-i:A)))"
    r"[*(\[]*(?:answer|ans)\** ?(?::|\.(?=\s+[-\d])| ?=|[-–—](?= +[-−$£€]?\d))\**\s*"
    r"|(?<=[a-z\d)][.?])\s+(?:key|solution):\s*"
    r"|(?<=[a-z\d)]\?)\s+(?:(?-i:A:(?!.*\bB:))|[-=]>|[=→])\s+",
    re.IGNORECASE,
)
_DIAGRAMS_KEY = re.compile(
    r"\bkey\b.{1,40}(?:\b(?:means|represents|stands for)\b|\|.*=|(?:[a-z]{3}|[^\w\s]) ?= ?\d+ [a-z]{4})",
    re.IGNORECASE,
)
_CHOICE = re.compile(r"([A-F]):(?=\s)")
_KEY_HEADING = re.compile(
    r"(?:[^:.?]{1,60}[-–—:] )?(?:the |teacher'?s? |worked |model |final )?"
    r"(?:answer ?(?:key|sheet)s?|answers|key|solutions|solution key"
    r"|mark(?:ing)? scheme|lösungen|respuestas|réponses)"
    r"(?: (?:to|for|and|&) [^:.?]{1,60}| ?\([^()]{1,60}\)| ?[-–—] [^:.?]{1,60})?\s*(?:[:.]\s*(?P<rest>.*))?",
    re.IGNORECASE,
)
_BLANK = re.compile(r"[$£€]?\s*(?:[a-z] ?= ?)?[_.…\s]{3,}[^\d]{0,12}")
_MARKS = re.compile(r"\s*[(\[](?:total:? )?\d+ (?:marks?|points?|pts?)[)\]]\s*$", re.IGNORECASE)
_VERBS = (
    r"(?:solve|simplify|expand|factori[sz]e|factor|evaluate|work out|calculate|compute|find|round"
    r"|convert|write|differentiate|integrate|express"
    r"|estimate|multiply|divide|add|subtract|rearrange|prove|show)\b"
)
INSTRUCTION = re.compile(rf"(?:(?:for|in) questions? [^,]{{1,20}}, )?{_VERBS}", re.IGNORECASE)
HEADING = re.compile(
    r"(?:(?:Section|Part|Exercise|Level|Set|SECTION|PART) (?:[A-Z]|\d\d?[A-Z]?|[IVX]+)\b"
    r"(?: ?[-–—:.(][^?]{0,60})?"
    r"|(?i:extension|challenge|bonus|end of \w+|turn over|page \d+(?: of \d+)?|good luck)\W*)"
)
LOOKS_ASKED = re.compile(
    rf"\?|\d ?[-+×÷*/^=] ?\d|\b{_VERBS}.{{0,200}}\d|^{_VERBS}|\$[^$]+\$|^(?:construct|draw)\b", re.IGNORECASE
)
ASKED_IN_WORDS = re.compile(rf"\?|\b{_VERBS}", re.IGNORECASE)
BARE_VALUE = re.compile(r"(?:[a-z] ?= ?)?[-−$£€]?\d[\d.,/]* ?[a-z%°²³/]{0,8}")
BULLET = re.compile(r"[-•*] +")


@dataclass(frozen=True)
class Numbered:
    """`is_worded` tells "Question 3" from "3."."""

    number: str
    rest: str
    is_worded: bool = False

    @property
    def value(self) -> int:
        return int(self.number.rpartition(".")[2] or 0)


def undecorated(text: str) -> str:
    """Without the Markdown that makes a heading or a bold label, and with "1a" spelt "1(a)"."""
    text = re.sub(r"^#{1,6} +", "", text.strip())
    text = re.sub(r"^(\d+)\\\.", r"\1.", re.sub(r"^(\*\*|__)(?!_)(.{1,200}?)\1", r"\2", text))
    return re.sub(r"^(\d{1,3})([a-h])(?:\t| +(?=[A-Z][a-z ]))", r"\1(\2) ", text)


def numbered(text: str, *, loosely: bool = False) -> Numbered | None:
    """`loosely` also takes "3 Find…" and "1.3 Find…", for a list that has no plainer numbers."""
    if match := _NUMBER.match(text):
        number = match["worded"] or match["bracketed"] or match["plain"]
        return Numbered(number.lstrip("0") or "0", text[match.end() :].strip(), bool(match["word"]))
    if match := _UNNUMBERED.match(text):
        return Numbered("", text[match.end() :].strip(), is_worded=True)
    if loosely and (match := _LOOSE_NUMBER.match(text)):
        return Numbered(match[0].strip().rstrip("."), text[match.end() :].strip())
    return None


def lettered(text: str) -> tuple[str, str] | None:
    """The label of a part, and the rest of the line."""
    match = _PART_LABEL.match(text)
    return (match[1] or match[2], text[match.end() :]) if match else None


def next_part(previous: str, label: str) -> str:
    """The part that `label` starts when it comes after the part `previous`, such as "b.ii". Else ""."""
    letter, _dot, roman = previous.partition(".")
    if roman in ROMANS[:-1] and label == ROMANS[ROMANS.index(roman) + 1]:
        return f"{letter}.{label}"
    if not letter:
        return label if label in {"a", "i"} else ""
    if len(letter) == len(label) == 1 and ord(label) - ord(letter) == 1:
        return label
    if letter in ROMANS[:-1] and label == ROMANS[ROMANS.index(letter) + 1]:
        return label
    if label == "i" and not roman:
        return f"{letter}.i"
    return label if len(letter) == len(label) == 1 and ord(label) - ord(letter) == 2 else ""


def split_parts(text: str, previous: str = "") -> list[tuple[str, str]]:
    """Cut "Find (a) x (b) y" at its labels. The first piece, labelled "", is what comes before them."""
    pieces, part, start = [], "", 0
    for match in _PART_IN_LINE.finditer(_MATHS.sub(lambda maths: "$" * len(maths[0]), text)):
        before = text[max(start, match.start() - 500) : match.start()]
        closes_bracket = match[2] and before.count("(") > before.count(")")
        following = next_part(part or previous, match[1] or match[2])
        if (
            following
            and not closes_bracket
            and not _MENTION.search(text[max(0, match.start() - 12) : match.start()])
        ):
            pieces.append((part, text[start : match.start()]))
            part, start = following, match.end()
    pieces.append((part, text[start:]))
    return [
        (label, re.sub(r"(?:[,;]| and)$", "", piece.strip()) if label else piece.strip())
        for label, piece in pieces
    ]


def split_answer(text: str) -> tuple[str, str | None]:
    """A line's own words, and what follows "Answer:" in it, if that is there."""
    if not (match := _ANSWER_LINE.match(text) or _ANSWER_AT_END.search(text)):
        return text, None
    answer = text[match.end() :].strip()
    # A diagram has a key too, and a chemist has a solution.
    if "ans" not in match[0].lower() and (_DIAGRAMS_KEY.search(text) or answer.endswith("?")):
        return text, None
    for opening, closing in ("()", "[]"):
        if opening in match[0]:
            answer = answer.removesuffix(".").removesuffix(closing)
    return text[: match.start()].rstrip(), answer


def choice_letter(text: str) -> str:
    """The "B" of "B: 5". An "A:" brings in an answer, unless a "B:" comes next."""
    return match[1] if (match := _CHOICE.match(text.strip())) else ""


def clean_key(text: str) -> str:
    """Without a count of marks, a full stop or Markdown's bold. A line to write an answer on is no key."""
    text = re.sub(r"^(\S*\d)\.$", r"\1", _MARKS.sub("", text).strip())
    return "" if is_blank(text) else re.sub(r"^\*\*(.+)\*\*$", r"\1", text)


def is_blank(text: str) -> bool:
    return bool(_BLANK.fullmatch(_MARKS.sub("", text[:1000])))


def key_heading(text: str) -> str | None:
    """If the line is a heading such as "Answer key", whatever follows it on the line."""
    text = undecorated(text).strip("*_=-–— \t")
    match = _KEY_HEADING.fullmatch(text) if len(text) < 5000 and not numbered(text) else None
    if not match or (match["rest"] and not numbered(match["rest"])):
        return None
    return match["rest"] or ""
