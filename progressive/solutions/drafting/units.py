"""The unit of an answer: from the key, the settings or the question. Where it is in doubt there is none."""

import re
from dataclasses import dataclass
from fractions import Fraction

from progressive.solutions.answer_forms import answer_as_asked
from progressive.solutions.numerals import number_of, numerals_in
from progressive.solutions.script import Basis

_LENGTHS = r"(?:kilo|centi|milli)?met(?:re|er)s|[kcm]?m|miles|feet|ft|inches|yards"
_TIMES = "seconds|minutes|hours|days|weeks|months|years"
_MASSES = r"(?:kilo|milli)?grams|[km]?g|pounds|lbs|ounces|tons|tonnes"
_VOLUMES = "(?:milli)?lit(?:re|er)s|ml|gallons|cups|pints|quarts"
_MEASURES = (
    rf"(?:square |cubic )?(?:{_LENGTHS})[²³]?|{_TIMES}|{_MASSES}|{_VOLUMES}"
    r"|degrees(?: Celsius| Fahrenheit)?|radians|cents|pence|dollars|euros|mph|acres|calories"
)
_NAMED = re.compile(
    rf",? \(?in ((?:{_MEASURES})(?: per [a-z]+|/[a-z]+)?)\)?(?![\w/]| (?:of|[a-z]+ing)\b),?", re.IGNORECASE
)
_DIMENSIONS = {
    r"how (?:far|tall|high|wide|deep)\b|(?:what is|find|calculate|work out) (?:the|its) (?:exact |total )?"
    r"(?:distance|height|width|length|perimeter|radius|circumference)\b": _LENGTHS,
    r"how (?:long|much (?:more )?time|much (?:longer|earlier|later|sooner))\b": f"{_TIMES}|{_LENGTHS}",
    r"how (?:heavy|much\b.*\bweighs?)\b|the (?:total |combined )?(?:weight|mass) of": _MASSES,
}
_DERIVED = re.compile(
    r"^(?:what is|what was|find|calculate|work out) (?:the|its|his|her|their) "
    r"(?:(?:total|surface|shaded|average|third|missing|other|new|size of(?: the)?) )*"
    r"(?P<quantity>area|volume|speed|angle|temperature)\b",
    re.IGNORECASE,
)
_OTHER_SCALE = re.compile("celsius|fahrenheit|kelvin", re.IGNORECASE)
_OTHER_UNIT = re.compile(
    rf"[²³]|\^|\b(?:{_VOLUMES}|hectares?|acres?|knots|mph|per|units?|scale|half|mins?)\b|[a-z]/[a-z]|\d:\d"
)
_MONEY = re.compile(
    r"\b(?:money|costs?|pay|paid|spen[dt]|earn\w*|sav(?:e|ed|ings)|owes?|price|profit|revenue|income|salary|bill"
    r"|change|worth|charged?|budget|value|raised?|interest|commission|cheaper|discount|capital)\b"
    r"|^how much (?:more |less )?(?:do|does|did|will|would|is|was|has|have)\b",
    re.IGNORECASE,
)
_NOT_MONEY = re.compile(
    r"^how many|\b(?:time|weigh\w*|number of|percent\w*|fraction|ratio|probability)\b", re.I
)
_SIGNS = {"dollars": "$", "euros": "€"}
_KEY = re.compile(
    r"\s*(?P<before>(?:[a-zA-Z] ?= ?)?\\?[$£€₹¥]? ?)(?P<number>[-−]?[\d.,]*\d(?:(?: \d+)?/[1-9]\d*)?)"
    r"(?P<after>(?:[^\d=$\\+*()]|\^\d)*?)\.?\s*"
)


@dataclass(frozen=True)
class Unit:
    before: str = ""
    after: str = ""

    @property
    def is_money(self) -> bool:
        return bool(re.search(r"[$£€₹]|dollar|euro", self.before + self.after))

    def around(self, number: str) -> str:
        return f"{self.before}{number}{self.after}"


@dataclass(frozen=True)
class NumberKey:
    """A key that is one number, with what stands round it."""

    text: str
    value: Fraction
    unit: Unit


def number_key(basis: Basis) -> NumberKey | None:
    match = _KEY.fullmatch(basis.key)
    if not match or re.search(
        r"^[a-zπ√]$|[π√±]|\bpi\b|sqrt", match["after"].replace("g", "gg").replace("m", "mm")
    ):
        return None
    numbers = [n.value for n in numerals_in(match["number"], decimal_comma=basis.marking.decimal_comma)]
    if "/" in match["number"] and len(numbers) in {2, 3}:
        numbers = [sum(numbers[:-2], numbers[-2] / numbers[-1])]
    if len(numbers) != 1:
        return None
    sign = -1 if match["number"][0] in "-−" else 1
    return NumberKey(match["number"], sign * numbers[0], Unit(match["before"], match["after"]))


def without_named_unit(clause: str) -> str:
    return _NAMED.sub("", clause)


def unit_of(basis: Basis, asked: str, counted: str = "") -> Unit:
    """`asked` is the clause that asks, and `counted` the things that it asks the number of."""
    answer, key = number_of(answer_as_asked(basis)) or number_of(basis.answer), number_key(basis)
    if key and answer is not None and key.unit.around("").strip():
        if abs(key.value - answer) > abs(answer) / 20:
            return Unit()  # The program works in another unit than the key.
        return Unit(re.sub(r".*= ?|\\", "", key.unit.before), key.unit.after)
    named = _NAMED.search(asked) or re.search(rf"answer{_NAMED.pattern}", basis.question)
    name = basis.marking.required_unit.strip() or (named[1] if named else "") or counted
    name = name or _implied(basis, asked, answer)
    currencies = _currencies(basis.question)
    name = "£" if name == "pounds" and "£" in currencies else _SIGNS.get(name.lower(), name)
    if name in set("$£€₹¥"):
        follows = re.search(rf"\d ?{re.escape(name)}", basis.question) and name != "$"
        return Unit(after=f" {name}") if follows else Unit(before=name)
    return Unit(after=name if name in {"", "%"} or name.startswith("°") else f" {name}")


def _currencies(question: str) -> set[str]:
    plain = re.sub(r"(?<![\\\d])\$(?!\s)[^$]*?(?<![\s\\])\$(?!\d)", "", question)
    signs = set(re.findall(r"[£€₹¥]|\$(?= ?\.?\d)", plain))
    return signs | {sign for word, sign in _SIGNS.items() if re.search(rf"\d {word}", question)}


def _implied(basis: Basis, asked: str, answer: Fraction | None) -> str:
    question = basis.question
    if re.search(r"what (?:is the )?per ?cent|the (?:\w+ )?percentage|as a percentage", asked, re.IGNORECASE):
        return "%" if answer is not None and abs(answer) > 1 else ""
    if re.search(r"^how old\b", asked, re.IGNORECASE):
        return "" if "month" in question else "years old"
    if derived := _DERIVED.search(asked):
        return _derived(derived["quantity"].lower(), question)
    for asks, measures in _DIMENSIONS.items():
        if re.search(asks, asked, re.IGNORECASE):
            return _only_measure(question, measures)
    if stuff := re.match(r"how much ([a-z]+)", asked, re.IGNORECASE):
        named = set(re.findall(rf"\d ?({_MEASURES}) of {stuff[1]}\b", question))
        if len(named) == 1 and _only_measure(question, f"{_MASSES}|{_VOLUMES}") in named:
            return str(named.pop())
    currencies = _currencies(question)
    if len(currencies) == 1 and _MONEY.search(asked) and not _NOT_MONEY.search(asked):
        has_other_unit = re.search(r"(?<!nearest )\bcents?\b|\bpence\b|\dp\b|¢|illion", question)
        return "" if has_other_unit else currencies.pop()
    return ""


def _derived(quantity: str, question: str) -> str:
    """The unit of a quantity that is made from the only units that the question has."""
    if quantity == "angle":
        return "°" if re.search(r"\d ?(?:°|degrees)", question) and "radian" not in question else ""
    if quantity == "temperature":
        scales = set(re.findall(r"° ?([CF])\b", question))
        return f"°{scales.pop()}" if len(scales) == 1 and not _OTHER_SCALE.search(question) else ""
    length = _only_measure(question, _LENGTHS)
    if not length or _OTHER_UNIT.search(question):
        return ""
    if quantity == "speed":
        time = _only_measure(question, _TIMES)
        return f"{length} per {time[:-1]}" if time in {"hours", "seconds"} else ""
    power, word = ("²", "square") if quantity == "area" else ("³", "cubic")
    return length + power if len(length) <= 2 else f"{word} {length}"


def _only_measure(question: str, measures: str) -> str:
    """The one unit of its kind that the question mentions."""
    either = re.sub(r"s(?=\||$)", "s?", measures)
    found = re.findall(rf"(?<![a-z'’.])(?:{either}|foot|inch|mph)(?![a-z.²³/]\w|[a-z²³/])", question)
    kinds = {word.removesuffix("s") for word in found}
    plural = max(found, key=len, default="")
    return plural if len(kinds) == 1 and re.fullmatch(measures, plural) else ""
