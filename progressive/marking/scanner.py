"""Split cleaned text into the grammar's tokens. What typing leaves ambiguous is settled here."""

import re
from dataclasses import replace
from typing import NamedTuple

from progressive.limits import ANSWER_NESTING
from progressive.marking import numerals, units, vocabulary
from progressive.marking.cleaning import Source
from progressive.marking.syntax import Hints, Kind, Node, Unit, whole
from progressive.marking.verdicts import Unreadable
from progressive.marking.words import is_word


class Lexeme(NamedTuple):
    token: str
    node: Node


class UnknownWord(Unreadable):
    """A word that is not maths. The whole text may still be an answer in words."""


_ENDS_OPERAND = {"NUMBER", "NAME", "CLOSE", "POSTFIX", "END", "SCALE"}
_SEPARATORS = {"", "COMMA", "AND", "OR", "RELATION", "COLON", "SET_OPERATOR"}

_LETTERS = re.compile(r"(Math\.|\\)?([^\W\d_πℝ]+)")
_SUBSCRIPT = re.compile(r"_(?:\{(\w+)\}|(\d+|[a-zA-Z]))")
_NAMED = re.compile(
    r"(d\^?\{?2?\}?[a-z]/d[a-z](?:\^\{?2\}?)?|\\frac\{d[a-z]\}\{d[a-z]\}|[fghpyFP](?:'+|\^\{?-1\}?)? ?\([\w ]+\)|[a-z]'+"
    r"|[a-zA-Z]\d|∠? ?[A-Z]{2,3}|∠ ?\w|(?:[a-zA-Z]{3,} )+[a-zA-Z]+|[a-zA-Z]{3,}) ?(?=[=≈])"
)
_DECORATION = re.compile(r"(?:(?:_\{?|(?=\d+\())(\d+|[a-z])\}?)?(?: ?\^ ?[{(]?(-?\d+)(?:\}|(?<=-1)\))?)? ?")
_ROOT_INDEX = re.compile(r" ?\[(\d{1,3})\]")
_MATRIX = re.compile(r"\\(begin|end) ?\{(?:[pb]?matrix|array)\}(?:\{[clr]+\})?|\\\\(?: ?(?=\\end))?")
_SET_BUILDER = re.compile(r" ?[a-z] ?(?:∈ ?[ℝR] ?)?[|:]")
_WHOLE_BRACKET = re.compile(r"(?:[^,;()\[\]{}]|,(?! )|\([^()]*\)|\{[^{}]*\})*[)\]}\[⟩] ?(?:$|[,;∪U]|or|and)")
_ANGLE_BRACKETS = re.compile(r"<[^<>=]*,[^<>=]*>")
_MONEY_SCALE = re.compile(r"(k|m|bn?)\b", re.IGNORECASE)
_MONEY_PREFIX = re.compile(r"(?:US\$|USD|GBP|EUR|INR|Rs\.?) ?(?=\d)")
_SCALE_WORD = re.compile(r" ?([a-zA-Z]+)")


def scan(source: Source, hints: Hints) -> list[Lexeme]:
    return _Scanner(source, hints).run()


class _Scanner:
    def __init__(self, source: Source, hints: Hints) -> None:
        self.text, self.origins, self.hints = source.text, source.origins, hints
        self.index = 0
        self.lexemes: list[Lexeme] = []
        self.open: list[tuple[str, bool]] = []  # each open bracket, and whether commas in it group digits
        self.currency: tuple[str, int] | None = None  # a sign waiting for its amount to end, and its depth

    def run(self) -> list[Lexeme]:
        while self.index < len(self.text):
            if self.last in _ENDS_OPERAND and not self.hints.is_code and self.suffix():
                continue
            if self.text[self.index] == " ":
                self.index += 1
            elif not (
                self.number() or self.name_before_equals() or self.bracket() or self.sign() or self.letters()
            ):
                raise self.unreadable(f"“{self.text[self.index]}” is not understood here. Remove it.")
        self.end_money()
        return self.lexemes

    @property
    def last(self) -> str:
        return self.lexemes[-1].token if self.lexemes else ""

    def unreadable(self, message: str) -> Unreadable:
        return Unreadable(message, self.origins[self.index])

    def emit(self, token: str, node: Node | str, end: int) -> bool:
        if token in _SEPARATORS or (token == "CLOSE" and self.currency and len(self.open) < self.currency[1]):
            self.end_money()
        position = self.origins[self.index]
        if isinstance(node, str):
            named = (
                Kind.NAMED_SET
                if node in ("ℝ", "∅")
                else Kind.CONSTANT
                if node in ("π", "∞", "e", "i")
                else None
            )
            node = Node(named or Kind.SYMBOL, (), node, position)
        elif position:
            node = replace(node, position=position)
        if token in ("AND", "OR") and self.last == "COMMA":
            self.lexemes.pop()
        self.lexemes.append(Lexeme(token, node))
        self.index = end
        return True

    def end_money(self) -> None:
        if self.currency:
            unit = Unit(((units.NAMES[self.currency[0]], 1),), sign=self.currency[0])
            self.currency = None
            self.emit("UNIT", Node(Kind.MEASURE, unit=unit), self.index)

    def number(self) -> bool:
        text, index = self.text, self.index
        starts = text[index].isdecimal() or (text[index] == "." and text[index + 1 : index + 2].isdecimal())
        if not starts:
            return False
        groups = self.open[-1][1] if self.open else not self.hints.is_list or ", " in text or " or " in text
        if text[index - 1 : index] == "," and text[index - 2 : index - 1].isdecimal():
            groups = False
        may_mix = self.last not in ("POWER", "DIVIDE", "ROOT") and not (
            self.hints.is_list and re.match(r"\d+ and", text[index:])
        )
        node, end = numerals.scan_digits(
            text, index, self.hints, commas_group=groups and not self.hints.is_code, may_mix=may_mix
        )
        self.join_amounts()
        return self.emit("NUMBER", node, end)

    def join_amounts(self) -> None:
        """Read "2 hours and 5 minutes" as one amount."""
        if self.hints.is_list or self.last not in ("AND", "COMMA") or len(self.lexemes) < 2:
            return
        larger = self.lexemes[-2].node.unit
        smaller = re.match(r"\d+ ?([a-z¢]+)", self.text[self.index :])
        if larger and larger.powers and smaller:
            subdivision = units.SUBDIVISIONS.get(larger.powers[0][0])
            if subdivision and subdivision == units.unit_name(smaller[1]):
                self.lexemes.pop()

    def suffix(self) -> bool:
        """What may follow a number: a scale word, the degree sign of sin 30°, or a unit."""
        text, index = self.text, self.index
        if self.currency and (short := _MONEY_SCALE.match(text, index)):
            word = {"k": "thousand", "m": "million"}.get(short[1].lower(), "billion")
            return self.emit("SCALE", Node(Kind.SCALED, text=word, value=numerals.SCALES[word]), short.end())
        if (scale := _SCALE_WORD.match(text, index)) and (
            word := units.respelt(scale[1].lower())
        ) in numerals.SCALES:
            return self.emit("SCALE", Node(Kind.SCALED, text=word, value=numerals.SCALES[word]), scale.end())
        if text[index] == "°" and any(node.text in vocabulary.TRIGONOMETRIC for _, node in self.lexemes):
            return self.emit("POSTFIX", "degrees", index + 1)
        if text[index:].lower() == " times":
            return self.emit("UNIT", Node(Kind.MEASURE, unit=Unit(text="times")), len(text))
        previous = self.lexemes[-1].node
        if text[index] != " " and previous.kind is Kind.SYMBOL and text[index].isalpha():
            return False
        if vocabulary.PHRASE.match(text, index + 1) or re.match(r" in \d| ?[$£€¥₹] ?\d", text[index:]):
            return False
        before = [token for token, _ in self.lexemes[-3:-1]]
        if before[-1:] == ["SIGN"]:
            before.pop()
        lone = self.last == "NUMBER" and (not before or before[-1] in _SEPARATORS or before[-1] == "UNIT")
        hints = replace(self.hints, has_unit=True) if self.currency or "UNIT" in before else self.hints
        if not (found := units.scan_unit(text, index, hints, after_lone_number=lone)):
            return False
        unit, end = found
        if self.currency:
            unit = self.priced(unit, self.currency[0])
            self.currency = None
        elif (
            before[-1:] == ["UNIT"]
            and unit.text == "m"
            and self.lexemes[-2].node.unit == Unit((("hour", 1),))
        ):
            unit = Unit((("minute", 1),), text="min")
        self.index += text[index] == " "
        return self.emit("UNIT", Node(Kind.MEASURE, unit=unit), end + text.startswith(". ", end))

    def priced(self, unit: Unit, sign: str) -> Unit:
        """Join "$" to what follows its number, as in "$5 per hour" or "£3.50p"."""
        name = units.NAMES[sign]
        repeats = {name, "pound_or_sterling"} if name == "sterling" else {name}
        if self.lexemes[-1].node.places == 2:
            repeats.add(units.SUBDIVISIONS.get(name, name))
        rest = [(other, power) for other, power in unit.powers if other not in repeats or power < 0]
        if any(power > 0 for _, power in rest):
            raise self.unreadable("This amount has two units. Keep one.")
        return Unit(
            tuple(sorted([(name, 1), *rest])), unit.label, unit.text if rest or unit.label else "", sign
        )

    def name_before_equals(self) -> bool:
        """The "area" of "area = 12", or f(x), dy/dx or x1 in the same place."""
        if self.last not in ("", "COMMA", "AND", "OR") or self.hints.is_code:
            return False
        match = _NAMED.match(self.text, self.index)
        if not match or vocabulary.PHRASE.match(match[1]) or match[1].lower() in vocabulary.CONSTANTS:
            return False
        name = match[1]
        if name.isalpha() and not name.isupper() and not is_word(name, self.hints.variables):
            return False
        if re.match(r"(?:sin|cos|tan|log|ln) ?[a-z]$", name):
            return False
        name = re.sub(r"^(\w)(\d)$", r"\1_\2", re.sub(r"\\frac\{(\w+)\}\{(\w+)\}", r"\1/\2", name))
        return self.emit("NAME", name, match.end())

    def bracket(self) -> bool:
        text, index = self.text, self.index
        character, after_operand = text[index], self.last in _ENDS_OPERAND or self.last == "UNIT"
        inside = self.open[-1][0] if self.open else ""
        if character == "<" and not after_operand and _ANGLE_BRACKETS.match(text, index):
            character = "⟨"
        elif character == ">" and inside == "⟨":
            character = "⟩"
        elif character == "]" and self.last in _SEPARATORS and not inside:
            character = "("
        elif character == "[" and after_operand and inside and re.match(r"\[ ?(?:$|[∪U])", text[index:]):
            character = ")"
        if character in "([{⟨" or (character == "|" and not (after_operand and inside == "|")):
            if len(self.open) >= ANSWER_NESTING:
                raise self.unreadable(f"Brackets can be nested {ANSWER_NESTING} deep at most.")
            holds_items = self.last in _SEPARATORS or (self.last == "OPEN" and not self.open[-1][1])
            self.open.append((character, not (holds_items and _WHOLE_BRACKET.match(text, index + 1))))
            builder = _SET_BUILDER.match(text, index + 1) if character == "{" and holds_items else None
            return self.emit("OPEN", character, builder.end() if builder else index + 1)
        if character in ")]}⟩|":
            if not self.open:
                raise self.unreadable("This bracket was never opened. Remove it or add its partner.")
            self.open.pop()
            return self.emit("CLOSE", character, index + 1)
        return False

    def sign(self) -> bool:
        text, index = self.text, self.index
        character = text[index]
        prefix = _MONEY_PREFIX.match(text, index)
        if prefix or character in units.CURRENCY_SIGNS:
            sign = {"U": "$", "G": "£", "E": "€", "I": "₹", "R": "₹"}.get(character, character)
            if self.currency and self.currency[0] != sign:
                raise self.unreadable("This amount has two currencies. Keep one.")
            self.currency = self.currency or (sign, len(self.open))
            self.index = prefix.end() if prefix else index + 1
            return True
        if character in vocabulary.SIGNS:
            return self.emit(*vocabulary.SIGNS[character], index + 1)
        if character == "&":
            in_matrix = any(token == "BEGIN" for token, _ in self.lexemes)
            return self.emit("NEW_CELL" if in_matrix else "AND", "and", index + 1)
        if matrix := _MATRIX.match(text, index):
            if not matrix[1] and text.startswith("\\end", matrix.end()):
                self.index = matrix.end()
                return True
            return self.emit(matrix[1].upper() if matrix[1] else "NEW_ROW", "", matrix.end())
        return False

    def letters(self) -> bool:
        text, index = self.text, self.index
        if not (match := _LETTERS.match(text, index)):
            return False
        prefix, run, end = match[1], match[2], match.end()
        lower = run.lower()
        if prefix == "\\" and run in ("frac", "binom"):
            return self.emit("PAIR", run, end)
        if prefix == "Math." and run in ("E", "log"):
            if run == "E":
                return self.emit("NAME", "e", end)
            return self.function("log" if text[end : end + 1].isdecimal() else "ln", end)
        if lower in vocabulary.FUNCTIONS or lower in vocabulary.ROOTS or lower in vocabulary.CONSTANTS:
            return self.known_name(lower, end)
        if prefix:
            raise self.unreadable(f"“{match[0]}” is not understood. Write it another way.")
        if self.english(run, end):
            return True
        # "xsinx" and "pir" are products, but "cost" and "pint" are words.
        rest = vocabulary.EMBEDDED.sub(" ", run)
        joins_names = rest != run and all(
            len(part) == 1 or not re.search("[aeiou]", part) for part in rest.split()
        )
        in_term = index > 0 and (text[index - 1].isalnum() or text[index - 1] in ")}") and len(run) < 5
        is_product = joins_names and lower not in (
            "cost",
            "pint",
            "pie",
            "pig",
            "pin",
            "sing",
            "logs",
            "tank",
        )
        if self.hints.is_code and is_word(run) and not is_product and len(run) > 2:
            name = re.match(r"\w+", text[index:])
            return self.emit("NAME", name[0] if name else run, index + (name.end() if name else len(run)))
        if (
            len(run) > 1
            and is_word(run, self.hints.variables)
            and not (is_product or in_term or self.hints.is_code)
        ):
            raise UnknownWord(f"“{run}” is not understood here. Type just the answer.", self.origins[index])
        while self.index < end:
            if is_product and (name := vocabulary.EMBEDDED.match(text, self.index, end)):
                self.known_name(name[0].lower(), name.end())
            else:
                self.variable()
        return True

    def english(self, run: str, end: int) -> bool:
        """Operators and numbers that are written as words, and the letters that stand for operators."""
        text, index = self.text, self.index
        after_operand, following = self.last in _ENDS_OPERAND, text[end:].lstrip()
        if phrase := vocabulary.PHRASE.match(text, index):
            return self.emit(*vocabulary.PHRASE_TOKENS[(phrase.lastindex or 1) - 1], phrase.end())
        if run in ("squared", "cubed"):
            return self.emit("POWER", "^", index) and self.emit(
                "NUMBER", whole(2 if run == "squared" else 3), end
            )
        if run == "over" or (run == "in" and self.last == "NUMBER"):
            return self.emit("DIVIDE", "/", end) if after_operand else self.emit("RELATION", ">", end)
        if run == "in" and following[:1] in ("(", "[", "{"):
            return self.emit("RELATION", "∈", end)
        if run in ("U", "u") and self.last == "CLOSE" and re.match(r"[(\[\]{][^()]*[,;]", following):
            return self.emit("SET_OPERATOR", "∪", end)
        if run in ("r", "R") and self.last == "NUMBER" and re.fullmatch(r"\.? ?\d+", following):
            return self.emit("REMAINDER", "", end + text.startswith(".", end))
        if run in ("x", "X") and after_operand and self.is_times(end):
            return self.emit("TIMES", "×", end)
        if not self.hints.is_code and (number := numerals.scan_words(text, index)):
            self.join_amounts()
            return self.emit("NUMBER", *number)
        return False

    def is_times(self, end: int) -> bool:
        """Whether an x is the one in "5.2 x 10^3"."""
        if re.match(r" ?\d", self.text[end:]):
            return not self.hints.is_code or self.text[end] == " "
        spaced = re.match(r" x (?:[(√π]|pi|sqrt)", self.text[self.index - 1 :]) is not None
        is_letter = self.hints.is_code or "x" in self.hints.variables
        return spaced and not is_letter and self.text.count("x") == self.text.count(" x ")

    def known_name(self, name: str, end: int) -> bool:
        if name in vocabulary.ROOTS:
            index = _ROOT_INDEX.match(self.text, end)
            return self.emit(
                "ROOT", index[1] if index else vocabulary.ROOTS[name], index.end() if index else end
            )
        if name in vocabulary.CONSTANTS:
            return self.emit("NAME", vocabulary.CONSTANTS[name], end)
        return self.function(vocabulary.FUNCTIONS[name], end)

    def function(self, name: str, end: int) -> bool:
        """A function's token holds its power and its base, as in sin^2 x and log_2 8."""
        match = _DECORATION.match(self.text, end)
        assert match, "every part of the pattern is optional"
        base, power = match[1], match[2] or "1"
        if (base and name != "log") or len(base or "") > 9 or len(power) > 3:
            raise self.unreadable(f"Put brackets round what {name} applies to.")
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
        token = "CALL" if self.text[match.end() : match.end() + 1] in ("(", "{") else "FUNCTION"
        return self.emit(token, Node(Kind.CALL, (whole(int(power)), *bases), name), match.end())

    def variable(self) -> None:
        letter, end = self.text[self.index], self.index + 1
        if subscript := _SUBSCRIPT.match(self.text, end):
            letter, end = f"{letter}_{subscript[1] or subscript[2]}", subscript.end()
        elif self.hints.is_code and (digits := re.match(r"\d+", self.text[end:])):
            letter, end = letter + digits[0], end + digits.end()
        elif letter not in self.hints.variables and letter.swapcase() in self.hints.variables - set(
            self.text
        ):
            letter = letter.swapcase()
        self.emit("NAME", letter, end)
