"""Find the final answer in a model's prose reply."""

import re

from progressive.marking.syntax import NO_UNIT, Hints
from progressive.marking.units import scan_unit

_DIGITS = r"\d+(?:(?:,|\{,\}|,\\!|\\,)\d{3}(?!\d))*"
_NUMBER = re.compile(
    rf"(?:(?<![\w)])[-−])?(?:\\[dt]?frac\{{\d+\}}\{{\d+\}}"
    rf"|(?<![\w.^])(?:\d+ (?=\d+/\d))?(?:{_DIGITS}(?:\.\d+)?|\.\d+)"
    r"(?:/\d+|[eE][-+]?\d+| ?(?:[x×*]|\\times) ?10\^\{?-?\d+\}?| (?:thousand|[mb]illion|trillion)\b)?)"
)
_STATED = re.compile(
    r"####|\banswer(?: to [^.:\n]{1,40}?)?\W{0,3}?(?:\s*(?:is|would be|will be)\b:?|\s*[:=])", re.IGNORECASE
)
_SENTENCE_END = re.compile(r"[.!](?:\s|$)|\n|,? (?:because|since|which|as)\b")
_PROSE = re.compile(r"(?<![\\a-zA-Z])(?!sqrt|or\b|and\b|pi\b|sin|cos|tan|log|ln)[a-zA-Z]{3,}")


def final_answer(reply: str) -> str | None:
    """The last boxed or stated answer, else the reply's last number; None if it has neither."""
    reply = reply.rpartition("</think>")[2].replace("**", "")
    if boxed := _last_boxed(reply):
        return boxed
    for match in reversed(list(_STATED.finditer(reply))):
        statement = _SENTENCE_END.split(reply[match.end() :].lstrip(), maxsplit=1)[0].strip(" .*`")
        if answer := _from_statement(statement):
            return answer
    return _conclusion(reply)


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
    numbers = _numbers(statement)
    return numbers[0] if numbers else None


def _conclusion(reply: str) -> str | None:
    numbers = _numbers(reply)
    return numbers[-1] if numbers else None


def _numbers(text: str) -> list[str]:
    """Each number, with its unit where that is plain to see."""
    text = re.sub(r"\\?[$£€]", "", text).replace("\\%", "%")
    numbers = []
    for match in _NUMBER.finditer(text):
        following = text[match.end() : match.end() + 40]
        unit, end = scan_unit(following, 0, Hints(), after_lone_number=True) or (NO_UNIT, 0)
        is_plain = (
            unit.powers and not unit.label and not re.search(r" (?:in|an?|each|every)\b", following[:end])
        )
        numbers.append(match[0] + (following[:end] if is_plain else ""))
    return numbers
