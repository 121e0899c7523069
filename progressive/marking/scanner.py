"""Split cleaned text into the grammar's tokens. What typing leaves ambiguous is settled here."""

import re
from dataclasses import replace

from progressive.limits import ANSWER_NESTING
from progressive.marking import numerals, units, vocabulary
from progressive.marking.cleaning import Source
from progressive.marking.letters import scan_letters, scan_name_before_equals
from progressive.marking.syntax import Hints, Kind, Node, Unit
from progressive.marking.tape import ENDS_OPERAND, SEPARATORS, Lexeme, Tape

_MATRIX = re.compile(r"\\(begin|end) ?\{(?:[pb]?matrix|array)\}(?:\{[clr]+\})?|\\\\(?: ?(?=\\end))?")
_SET_BUILDER = re.compile(r" ?[a-z] ?(?:∈ ?[ℝR] ?)?[|:]")
_WHOLE_BRACKET = re.compile(r"(?:[^,;()\[\]{}]|,(?! )|\([^()]*\)|\{[^{}]*\})*[)\]}\[⟩] ?(?:$|[,;∪U]|or|and)")
_ANGLE_BRACKETS = re.compile(r"<[^<>=]*,[^<>=]*>")
_MONEY_SCALE = re.compile(r"(k|m|bn?)\b", re.IGNORECASE)
_PEOPLE_SCALE = re.compile(r" ?(k|m)(?= people\b)", re.IGNORECASE)
_MONEY_PREFIX = re.compile(r"(?:US\$|USD|GBP|EUR|INR|Rs\.?) ?(?=\d)")
_COINS = re.compile(r"\d\d? ?(?:p|pence|c|cents?)\b")
_TIMES = re.compile(r" times(?: as [a-z]+| [a-z]+er| more)?$", re.IGNORECASE)
_OF_A = re.compile(r"(?: of)? an?(?= )")
_NEXT_ASSIGNMENT = re.compile(r" [a-zA-Z](?:_\{?\d\}?|\d)? ?=")
_SCALE_WORD = re.compile(r" ?([a-zA-Z]+)")


def scan(source: Source, hints: Hints) -> list[Lexeme]:
    tape = Tape(source, hints)
    while tape.index < len(tape.text):
        follows_operand = tape.last in ENDS_OPERAND and tape.text[tape.index - 1] != " "
        if follows_operand and not tape.hints.is_code and _suffix(tape):
            continue
        if tape.text[tape.index] == " ":
            tape.index += 1
        elif not (
            _number(tape)
            or scan_name_before_equals(tape)
            or _bracket(tape)
            or _sign(tape)
            or scan_letters(tape)
        ):
            character = tape.text[tape.index]
            shown = f"“{character}”" if character.isprintable() else "An invisible character"
            raise tape.unreadable(f"{shown} is not understood here. Remove it.")
    tape.end_money()
    return tape.lexemes


def _number(tape: Tape) -> bool:
    text, index = tape.text, tape.index
    starts = text[index].isdecimal() or (text[index] == "." and text[index + 1 : index + 2].isdecimal())
    if not starts:
        return False
    groups = tape.open[-1][1] if tape.open else not tape.hints.is_list or ", " in text or " or " in text
    if text[index - 1 : index] == "," and text[index - 2 : index - 1].isdecimal():
        groups = False
    may_mix = tape.last not in ("POWER", "DIVIDE", "ROOT") and not (
        tape.hints.is_list and re.match(r"\d+ and", text[index:])
    )
    try:
        node, end = numerals.scan_digits(
            text, index, tape.hints, commas_group=groups and not tape.hints.is_code, may_mix=may_mix
        )
    except numerals.Ambiguous:
        raise tape.unreadable("Put brackets round the digits that recur, as in 0.1(6).") from None
    if tape.last == "NUMBER" and _COINS.match(text, index):
        tape.end_money()
    tape.join_amounts()
    return tape.emit("NUMBER", node, end)


def _suffix(tape: Tape) -> bool:
    """What may follow an operand: a scale word, the degree sign of sin 30°, or a unit."""
    text, index = tape.text, tape.index
    is_assignment = tape.last != "NAME" and any(node.text == "=" for _, node in tape.lexemes[1:2])
    if (
        is_assignment
        and _NEXT_ASSIGNMENT.match(text, index)
        and not (units.unit_name(text[index + 1]) and text[-1].isalpha())
    ):
        return tape.emit("COMMA", ",", index + 1)  # x=3 y=4
    if text[index] == "°" and any(node.text in vocabulary.TRIGONOMETRIC for _, node in tape.lexemes):
        return tape.emit("POSTFIX", "degrees", index + 1)
    if _TIMES.match(text, index):
        return tape.emit("UNIT", Node(Kind.MEASURE, unit=Unit(text="times")), len(text))
    return _scale(tape) or _unit(tape)


def _scale(tape: Tape) -> bool:
    if match := (_MONEY_SCALE if tape.currency else _PEOPLE_SCALE).match(tape.text, tape.index):
        word = {"k": "thousand", "m": "million"}.get(match[1].lower(), "billion")
    elif match := _SCALE_WORD.match(tape.text, tape.index):
        word = units.respelt(match[1].lower())
    else:
        return False
    factor = numerals.SCALES.get(word)
    return factor is not None and tape.emit("SCALE", Node(Kind.SCALED, text=word, value=factor), match.end())


def _unit(tape: Tape) -> bool:
    text, index = tape.text, tape.index
    previous = tape.lexemes[-1].node
    if text[index] != " " and previous.kind is Kind.SYMBOL and text[index].isalpha():
        return False
    if vocabulary.PHRASE.match(text, index + 1) or re.match(r" in \d| ?[$£€¥₹] ?\d", text[index:]):
        return False
    before = [token for token, _ in tape.lexemes[-3:-1]]
    if before[-1:] == ["SIGN"]:
        before.pop()
    lone = tape.last == "NUMBER" and (not before or before[-1] in SEPARATORS or before[-1] == "UNIT")
    hints = replace(tape.hints, has_unit=True) if tape.currency or "UNIT" in before else tape.hints
    is_fraction = previous.kind is Kind.QUOTIENT or "DIVIDE" in before or tape.last == "CLOSE"
    article = _OF_A.match(text, index) if is_fraction else None
    start = article.end() if article else index
    if not (found := units.scan_unit(text, start, hints, after_lone_number=lone)):
        return False
    unit, end = found
    if tape.currency:
        unit = _priced(tape, unit, tape.currency[0])
        tape.currency = None
    elif before[-1:] == ["UNIT"] and unit.text == "m" and tape.lexemes[-2].node.unit == Unit((("hour", 1),)):
        unit = Unit((("minute", 1),), text="min")
    tape.index += text[index] == " "
    return tape.emit("UNIT", Node(Kind.MEASURE, unit=unit), end + text.startswith(". ", end))


def _priced(tape: Tape, unit: Unit, sign: str) -> Unit:
    """Join "$" to what follows its number, as in "$5 per hour" or "£3.50p"."""
    name = units.NAMES[sign]
    repeats = {name, "pound_or_sterling"} if name == "sterling" else {name}
    if tape.lexemes[-1].node.places == 2:
        repeats.add(units.SUBDIVISIONS.get(name, name))
    rest = [(other, power) for other, power in unit.powers if other not in repeats or power < 0]
    if any(power > 0 for _, power in rest):
        raise tape.unreadable("This amount has two units. Keep one.")
    return Unit(tuple(sorted([(name, 1), *rest])), unit.label, unit.text if rest or unit.label else "", sign)


def _bracket(tape: Tape) -> bool:
    text, index = tape.text, tape.index
    character, after_operand = text[index], tape.last in ENDS_OPERAND or tape.last == "UNIT"
    inside = tape.open[-1][0] if tape.open else ""
    if character == "<" and not after_operand and _ANGLE_BRACKETS.match(text, index):
        character = "⟨"
    elif character == ">" and inside == "⟨":
        character = "⟩"
    elif character == "]" and tape.last in SEPARATORS and not inside:
        character = "("
    elif character == "[" and after_operand and inside and re.match(r"\[ ?(?:$|[∪U])", text[index:]):
        character = ")"
    if character in "([{⟨" or (character == "|" and not (after_operand and inside == "|")):
        if len(tape.open) >= ANSWER_NESTING:
            raise tape.unreadable(f"Brackets can be nested {ANSWER_NESTING} deep at most.")
        holds_items = tape.last in SEPARATORS or (tape.last == "OPEN" and not tape.open[-1][1])
        tape.open.append((character, not (holds_items and _WHOLE_BRACKET.match(text, index + 1))))
        builder = _SET_BUILDER.match(text, index + 1) if character == "{" and holds_items else None
        return tape.emit("OPEN", character, builder.end() if builder else index + 1)
    if character in ")]}⟩|":
        if not tape.open:
            raise tape.unreadable("This bracket was never opened. Remove it or add its partner.")
        tape.open.pop()
        return tape.emit("CLOSE", character, index + 1)
    return False


def _sign(tape: Tape) -> bool:
    text, index = tape.text, tape.index
    character = text[index]
    prefix = _MONEY_PREFIX.match(text, index)
    if prefix or character in units.CURRENCY_SIGNS:
        sign = {"U": "$", "G": "£", "E": "€", "I": "₹", "R": "₹"}.get(character, character)
        if tape.currency and tape.currency[0] != sign:
            raise tape.unreadable("This amount has two currencies. Keep one.")
        tape.currency = tape.currency or (sign, len(tape.open))
        tape.index = prefix.end() if prefix else index + 1
        return True
    if character in vocabulary.SIGNS:
        return tape.emit(*vocabulary.SIGNS[character], index + 1)
    if character == "&":
        in_matrix = any(token == "BEGIN" for token, _ in tape.lexemes)
        return tape.emit("NEW_CELL" if in_matrix else "AND", "and", index + 1)
    if matrix := _MATRIX.match(text, index):
        if not matrix[1] and text.startswith("\\end", matrix.end()):
            tape.index = matrix.end()
            return True
        return tape.emit(matrix[1].upper() if matrix[1] else "NEW_ROW", "", matrix.end())
    return False
