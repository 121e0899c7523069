"""Scan a run of letters: a function, a constant, English, or variables side by side."""

import re

from progressive.marking import numerals, vocabulary
from progressive.marking.syntax import Kind, Node, whole
from progressive.marking.tape import ENDS_OPERAND, Tape
from progressive.marking.units import unit_name
from progressive.marking.verdicts import Unreadable
from progressive.marking.words import is_word

_LETTERS = re.compile(r"(Math\.|\\)?([^\W\d_πℝ]+)")
_SUBSCRIPT = re.compile(r"_(?:\{(\w+)\}|(\d+|[a-zA-Z]))")
_NAMED = re.compile(
    r"(d\^?\{?2?\}?[a-z]/d[a-z](?:\^\{?2\}?)?|\\frac\{d[a-z]\}\{d[a-z]\}"  # dy/dx
    r"|[fghpyFP](?:'+|\^\{?-1\}?)? ?\([\w ]+\)|[A-Zsuv]\([nxt]\)|[a-z]'+"  # f(x), P(red), y'
    r"|[a-zA-Z]\d|∠? ?[A-Z]{2,3}|∠ ?\w"  # x1, AB, ∠A
    r"|[a-zA-Z]+(?: ?: ?[a-zA-Z]+)+"  # boys : girls
    r"|(?:[a-zA-Z]{3,} )+[a-zA-Z]+|[a-zA-Z]{3,}) ?(?=[=≈])"
)
_DECORATION = re.compile(r"(?:(?:_\{?|(?=\d+\())(\d+|[a-z])\}?)?(?: ?\^ ?[{(]?(-?\d+)(?:\}|(?<=-1)\))?)? ?")
_ROOT_INDEX = re.compile(r" ?\[(\d{1,3})\]")
_POINT_NAME = re.compile(r"[A-Z]'?(?=\([^()]*[,;])")


class UnknownWord(Unreadable):
    """A word that is not maths. The whole text may still be an answer in words."""


def scan_letters(tape: Tape) -> bool:
    text, index = tape.text, tape.index
    if not (match := _LETTERS.match(text, index)):
        return False
    prefix, run, end = match[1], match[2], match.end()
    lower = run.lower()
    if prefix == "\\" and run in ("frac", "binom"):
        return tape.emit("PAIR", run, end)
    if prefix == "Math." and run in ("E", "log"):
        if run == "E":
            return tape.emit("NAME", "e", end)
        return _function(tape, "log" if text[end : end + 1].isdecimal() else "ln", end)
    if lower in vocabulary.FUNCTIONS or lower in vocabulary.ROOTS or lower in vocabulary.CONSTANTS:
        return _known_name(tape, lower, end)
    if prefix:
        raise tape.unreadable(f"“{match[0]}” is not understood. Write it another way.")
    if _english(tape, run, end):
        return True
    is_product = vocabulary.joins_names(run, tape.hints.variables)
    if len(run) > 1 and is_word(run, tape.hints.variables) and not is_product:
        if tape.hints.is_code and len(run) > 2:
            name = re.split(r"\W", text[index:], maxsplit=1)[0]
            return tape.emit("NAME", name, index + len(name))
        in_term = len(run) < 5 and re.match(r"[\w)}]", text[index - 1 : index]) is not None
        if not (in_term or tape.hints.is_code):
            raise UnknownWord(f"“{run}” is not understood here. Type just the answer.", tape.origins[index])
    is_product = is_product or (len(run) > 2 and not is_word(run, tape.hints.variables))
    while tape.index < end:
        if is_product and (name := vocabulary.EMBEDDED.match(text, tape.index, end)):
            _known_name(tape, name[0].lower(), name.end())
        else:
            _variable(tape)
    return True


def scan_name_before_equals(tape: Tape) -> bool:
    """The "area" of "area = 12", or f(x), dy/dx or x1 in the same place."""
    if tape.last not in ("", "COMMA", "AND", "OR") or tape.hints.is_code:
        return False
    if point := _POINT_NAME.match(tape.text, tape.index):
        tape.index = point.end()
        return True
    match = _NAMED.match(tape.text, tape.index)
    if not match or vocabulary.PHRASE.match(match[1]) or match[1].lower() in vocabulary.CONSTANTS:
        return False
    name = match[1]
    if name.isalpha() and not name.isupper() and not is_word(name, tape.hints.variables):
        return False
    if re.match(r"(?:sin|cos|tan|log|ln) ?[a-z]$", name):
        return False
    name = re.sub(r"^(\w)(\d)$", r"\1_\2", re.sub(r"\\frac\{(\w+)\}\{(\w+)\}", r"\1/\2", name))
    return tape.emit("NAME", name, match.end())


def _english(tape: Tape, run: str, end: int) -> bool:
    """Operators and numbers that are written as words, and the letters that stand for operators."""
    text, index = tape.text, tape.index
    after_operand, following = tape.last in ENDS_OPERAND, text[end:].lstrip()
    if phrase := vocabulary.PHRASE.match(text, index):
        return tape.emit(*vocabulary.PHRASE_TOKENS[(phrase.lastindex or 1) - 1], phrase.end())
    if run in ("squared", "cubed"):
        return tape.emit("POWER", "^", index) and tape.emit(
            "NUMBER", whole(2 if run == "squared" else 3), end
        )
    if run == "over" or (run == "in" and tape.last == "NUMBER"):
        return tape.emit("DIVIDE", "/", end) if after_operand else tape.emit("RELATION", ">", end)
    if run == "in" and following[:1] in ("(", "[", "{"):
        return tape.emit("RELATION", "∈", end)
    if run in ("U", "u") and tape.last == "CLOSE" and re.match(r"[(\[\]{][^()]*[,;]", following):
        return tape.emit("SET_OPERATOR", "∪", end)
    if run in ("r", "R") and tape.last == "NUMBER" and re.fullmatch(r"\.? ?\d+", following):
        return tape.emit("REMAINDER", "", end + text.startswith(".", end))
    if run in ("x", "X") and after_operand and _is_times(tape, end):
        return tape.emit("TIMES", "×", end)
    counted = following.partition(" ")[0]
    if (
        run in ("a", "an")
        and not tape.last
        and (counted == "dozen" or (len(counted) > 3 and unit_name(counted)))
    ):
        return tape.emit("NUMBER", whole(1), end)
    if not tape.hints.is_code and (number := numerals.scan_words(text, index)):
        tape.join_amounts()
        return tape.emit("NUMBER", *number)
    return False


def _is_times(tape: Tape, end: int) -> bool:
    """Whether an x is the one in "5.2 x 10^3"."""
    if re.match(r" ?\d", tape.text[end:]):
        return not tape.hints.is_code or tape.text[end] == " "
    spaced = re.match(r" x (?:[(√π]|pi|sqrt)", tape.text[tape.index - 1 :]) is not None
    is_letter = tape.hints.is_code or "x" in tape.hints.variables
    return spaced and not is_letter and tape.text.count("x") == tape.text.count(" x ")


def _known_name(tape: Tape, name: str, end: int) -> bool:
    if name in vocabulary.ROOTS:
        index = _ROOT_INDEX.match(tape.text, end)
        return tape.emit("ROOT", index[1] if index else vocabulary.ROOTS[name], index.end() if index else end)
    if name in vocabulary.CONSTANTS:
        return tape.emit("NAME", vocabulary.CONSTANTS[name], end)
    return _function(tape, vocabulary.FUNCTIONS[name], end)


def _function(tape: Tape, name: str, end: int) -> bool:
    """A function's token holds its power and its base, as in sin^2 x and log_2 8."""
    match = _DECORATION.match(tape.text, end)
    assert match, "every part of the pattern is optional"
    base, power = match[1], match[2] or "1"
    if (base and name != "log") or len(base or "") > 9 or len(power) > 3:
        raise tape.unreadable(f"Put brackets round what {name} applies to.")
    if power == "-1" and name in ("sin", "cos", "tan"):
        name, power = "arc" + name, "1"
    bases = (
        (
            whole(int(base))
            if base.isdecimal()
            else Node(Kind.CONSTANT if base == "e" else Kind.SYMBOL, text=base),
        )
        if base
        else ()
    )
    token = "CALL" if tape.text[match.end() : match.end() + 1] in ("(", "{") else "FUNCTION"
    return tape.emit(token, Node(Kind.CALL, (whole(int(power)), *bases), name), match.end())


def _variable(tape: Tape) -> None:
    letter, end = tape.text[tape.index], tape.index + 1
    if subscript := _SUBSCRIPT.match(tape.text, end):
        letter, end = f"{letter}_{subscript[1] or subscript[2]}", subscript.end()
    elif tape.hints.is_code and (digits := re.match(r"\d+", tape.text[end:])):
        letter, end = letter + digits[0], end + digits.end()
    elif letter not in tape.hints.variables and letter.swapcase() in tape.hints.variables - set(tape.text):
        letter = letter.swapcase()
    tape.emit("NAME", letter, end)
