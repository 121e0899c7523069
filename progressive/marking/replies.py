"""Find the final answer in a model's prose reply."""

import re

from progressive.marking.syntax import NO_UNIT, Hints
from progressive.marking.units import scan_unit

_DIGITS = r"\d+(?:(?:,|\{,\}|,\\!|\\,)\d{3}(?!\d))*"
_NUMBER = (
    rf"(?<![\w.^])(?:\d+ (?=\d+/\d))?(?:{_DIGITS}(?:\.\d+)?|\.\d+)"
    r"(?:/\d+|[eE][-+]?\d+| ?(?:[x×*]|\\times) ?10\^\{?-?\d+\}?| (?:thousand|[mb]illion|trillion)\b)?"
)
_FRACTION = r"\d*\\[dt]?frac(?:\{(?:[^{}]|\{\d+\})+\}){2}"
_IRRATIONAL = r"(?:π|\\?pi\b|√\d+|\\?sqrt[{(]\d+[})])(?:/\d+)?"
_POWER = r"(?:\^(?:\{-?\d+\}|-?\d+)|[²³])?"
_TERM = rf"(?:(?:{_FRACTION}|{_NUMBER}){_POWER}(?: ?{_IRRATIONAL})?|(?<![a-z]){_IRRATIONAL})"
_MONOMIAL = rf"(?:{_TERM}|(?<![\w\\]))(?:[xyzn]{_POWER})+(?!\w| \d)"
_SIGNED = rf"(?:(?<![\w)])[-−])?(?:{_MONOMIAL}|{_TERM})"
_VALUE = re.compile(
    rf"\b(?P<letter>[a-z]) ?= ?{_SIGNED}(?:(?:,|,? or|,? and) (?P=letter) ?= ?{_SIGNED})+"  # x = 2 or x = -3
    r"|(?<![\w.])\d+(?::\d+)+(?: ?[ap]\.?m\b)?"  # a time or a ratio
    r"|(?<![\w.])\d+ hours?(?: and)? \d+ minutes?"
    rf"|{_SIGNED}(?: [-+−] (?:{_MONOMIAL}|{_TERM}))*(?: or {_SIGNED}(?!%|\w))?"
)
_STATED = re.compile(
    r"####|(?<!find the )(?<!get the )\banswer(?: to [^.:\n]{1,40}?)?"
    r"\W{0,3}?(?:\s*(?:is|would be|will be)\b:?|\s*[:=])",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.!](?:\s|$)|\n|,? (?:because|since|which|as)\b")
_ASIDE = re.compile(r"\b(?:in|after|over|during|within|across)(?: the| all| those| these)? $", re.IGNORECASE)
_PROSE = re.compile(r"(?<![\\a-zA-Z])(?!sqrt|or\b|and\b|pi\b|sin|cos|tan|log|ln)[a-zA-Z]{3,}")


def final_answer(reply: str) -> str | None:
    """The last boxed or stated answer, else the reply's last value; None if it has neither."""
    reply = reply.rpartition("</think>")[2]
    return stated_answer(reply) or _conclusion(reply.replace("**", ""))


def stated_answer(reply: str) -> str | None:
    """Only one that is boxed, or called the answer."""
    reply = reply.replace("**", "")
    if boxed := _last_boxed(reply):
        return boxed
    for match in reversed(list(_STATED.finditer(reply))):
        statement = _SENTENCE_END.split(reply[match.end() :].lstrip(), maxsplit=1)[0].strip(" .*`")
        if answer := _from_statement(statement):
            return answer
    return None


def _last_boxed(reply: str) -> str | None:
    for match in list(re.finditer(r"\\(?:boxed|fbox)\s*\{", reply))[:-6:-1]:
        depth = 1
        for brace in re.finditer(r"[{}]", reply[match.end() :]):
            depth += 1 if brace[0] == "{" else -1
            if not depth:
                return reply[match.end() : match.end() + brace.start()].strip() or None
    return None


def _from_statement(statement: str) -> str | None:
    if re.search(r"\d\W*[-+*/×÷x]\W*\d.*=", statement) and not re.match(
        r"\W*[a-zA-Z]\b|.*\d[a-z]", statement
    ):
        statement = statement.rpartition("=")[2].strip()
    if not re.search(r"\d", statement):
        return statement if 0 < len(statement.split()) <= 3 and not statement.endswith(":") else None
    if not _PROSE.search(statement):
        return statement if not statement.endswith(":") else None
    values = _values(statement)
    return values[0] if values else None


def _conclusion(reply: str) -> str | None:
    values = _values(reply)
    return values[-1] if values else None


def _values(text: str) -> list[str]:
    """Each value, with its unit where that is plain to see.

    One that is denied is left out. So is one that only sets the scene, like the 2 of "72 clips in 2 months",
    unless there is no other in its sentence.
    """
    text = re.sub(r"\\?[$£€]", "", text).replace("\\%", "%")
    values: list[str] = []
    for sentence in re.split(r"(?<=[.!?])\s|\n", text):
        found: list[str] = []
        asides: list[str] = []
        for match in _VALUE.finditer(sentence):
            before = sentence[max(0, match.start() - 20) : match.start()]
            if re.search(r"\d|π|\\pi", match[0]) and not before.endswith(("not ", "n't ")):
                value = match[0] + _plain_unit(sentence[match.end() : match.end() + 40])
                (asides if _ASIDE.search(before) else found).append(value)
        values += found or asides
    return values


def _plain_unit(following: str) -> str:
    unit, end = scan_unit(following, 0, Hints(), after_lone_number=True) or (NO_UNIT, 0)
    is_plain = unit.powers and not unit.label and not re.search(r" (?:in|an?|each|every)\b", following[:end])
    return following[:end] if is_plain else ""
