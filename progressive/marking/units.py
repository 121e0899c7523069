"""Read the unit, or the name of the thing counted, that follows a number."""

import re
from collections import Counter
from difflib import get_close_matches

from progressive.marking.cleaning import GREEK
from progressive.marking.numerals import COUNTS, SCALES
from progressive.marking.syntax import Hints, Unit
from progressive.marking.vocabulary import FUNCTIONS, joins_names
from progressive.marking.words import NOT_LABELS, is_word, label_of, word_set

# Pint's name: the other spellings. Those of three letters or more may also take an s.
_SPELLINGS = {
    "millimeter": "mm mms", "centimeter": "cm cms", "decimeter": "dm", "meter": "m M mtr",
    "kilometer": "km kms",
    "micrometer": "μm micron", "nanometer": "nm", "inch": 'in ins inches "', "foot": "ft feet '",
    "yard": "yd yds", "mile": "mi", "hectare": "ha", "acre": "",
    "milligram": "mg", "gram": "g gm gms gramme", "kilogram": "kg kgs kilo kilogramme", "tonne": "t",
    "ton": "", "ounce": "oz", "pound": "lb lbs", "stone": "st",
    "milliliter": "ml mls cc", "centiliter": "cl", "deciliter": "dl", "liter": "l L ltr", "kiloliter": "kl",
    "gallon": "gal", "quart": "qt", "pint": "", "cup": "",
    "millisecond": "ms", "second": "s sec", "minute": "min", "hour": "h hr hrs", "day": "", "week": "wk wks",
    "fortnight": "", "month": "", "year": "yr yrs annum", "decade": "", "century": "centuries",
    "degree": "° deg", "radian": "rad", "degC": "celsius centigrade C", "degF": "fahrenheit F",
    "kelvin": "K",
    "newton": "N", "kilonewton": "kn", "joule": "J", "kilojoule": "kj", "calorie": "cal",
    "kilocalorie": "kcal", "watt": "W", "kilowatt": "kw", "megawatt": "", "kilowatt_hour": "kwh", "volt": "V",
    "ampere": "A amp", "ohm": "Ω", "pascal": "pa", "kilopascal": "kpa", "hertz": "hz", "kilohertz": "khz",
    "mole": "mol", "byte": "", "kilobyte": "kb", "megabyte": "mb", "gigabyte": "gb", "terabyte": "tb",
    "knot": "", "percent": "% pct", "permille": "‰", "unit": "",
    "dollar": "$ usd buck", "sterling": "£ gbp quid", "euro": "€ eur", "yen": "¥ jpy", "rupee": "₹ inr rs",
    "cent": "¢ c", "penny": "p pence pennies",
}  # fmt: skip
NAMES = {
    spelling + plural: name
    for name, others in _SPELLINGS.items()
    for spelling in (name, re.sub("(met|lit)er", r"\1re", name), *others.split())
    for plural in (("", "s") if len(spelling) > 2 else ("",))
} | {"pound": "pound_or_sterling", "pounds": "pound_or_sterling"}
_SPEEDS = {"mph": ("mile", "hour"), "kph": ("kilometer", "hour"), "kmh": ("kilometer", "hour")}
_SPEEDS |= {"kmph": ("kilometer", "hour"), "mpg": ("mile", "gallon"), "mps": ("meter", "second")}
_LONG_WORDS = [word for word in (*NAMES, *SCALES) if len(word) > 5]
# A slip for one of these, taken for the name of what is counted, would turn a wrong answer into a right one.
_MODIFIERS = [word for word in SCALES if word.endswith("ths")] + [
    "percent", "squared", "factorial", "negative", "recurring", "remainder", "quarter", "quarters",
]  # fmt: skip
_NOT_SLIPS = word_set("square squares quartet quartets tents eights reminder reminders")
_LENGTHS = word_set("millimeter centimeter decimeter meter kilometer inch foot yard mile unit")

# Other pairs of letters that touch a number, as in 7rs, are more likely a product.
_EVERYDAY = {"mm", "cm", "km", "mg", "kg", "ml", "hr", "in", "ft", "yd", "oz", "lb"}

CURRENCY_SIGNS = "$£€¥₹"
MONEY = frozenset({"dollar", "sterling", "euro", "yen", "rupee", "cent", "penny", "pound_or_sterling"})
# The smaller unit that may follow a larger one in a single amount.
SUBDIVISIONS = {
    "year": "month", "week": "day", "day": "hour", "hour": "minute", "minute": "second", "foot": "inch",
    "yard": "foot", "kilometer": "meter", "meter": "centimeter", "centimeter": "millimeter",
    "kilogram": "gram", "pound": "ounce", "stone": "pound", "liter": "milliliter", "dollar": "cent",
    "euro": "cent", "sterling": "penny", "pound_or_sterling": "penny",
}  # fmt: skip

_PIECE = re.compile(
    r" ?(?:(?P<phrase>per ?cent(?:age)?\b|(?:°|deg(?:ree)?s?) ?(?:c|f|celsius|centigrade|fahrenheit)\b"
    r"|pounds? sterling\b|us dollars?\b)"
    r"|(?P<word>t-shirts?|[^\W\d_]{3,}'s?|[^\W\d_]+|[%‰°'\"$£€¥₹¢])|(?P<per>/)|(?P<dot>[.·×-](?= ?[a-z])))",
    re.IGNORECASE,
)
_POWER = re.compile(
    r" ?\^ ?[({]?(-?\d)[)}]?(?!\d)| (squared?|cubed)\b(?! [a-z])|(-[123]|[23])(?![\d.a-zA-Z])"
)
_ENDS_AMOUNT = re.compile(r"\.? ?(?:$|[,;:=≈<>≤≥&]|[)\]}]+ ?(?:$|[,;=]|and|or)|\\\\|\d|(?:and|or|to)\b)")
_BASE = re.compile(r"_\{?(\d\d?)\}?| \(?base (\d\d?)\)?")
_ORDINAL = re.compile(r"(?:(?<=1)st|(?<=2)nd|(?<=3)rd|(?<=\d)ths?)(?![\w^])")


def unit_name(word: str) -> str | None:
    return NAMES.get(word) or (NAMES.get(word.lower()) if len(word) > 1 else None)


def respelt(word: str) -> str:
    """The unit or number word that a long word is a slip for: "6 milion" must not count six milions."""
    if len(word) < 5 or word in NAMES or word in SCALES or word in _NOT_SLIPS:
        return word
    is_unit_like = len(word) > 5 and word[:2] in ("mi", "ki", "ce", "th", "bi", "hu", "tr")
    alike = [known for known in (_LONG_WORDS if is_unit_like else _MODIFIERS) if known[0] == word[0]]
    return next(iter(get_close_matches(word, alike, 1, 0.85)), word)


def scan_unit(text: str, start: int, hints: Hints, *, after_lone_number: bool) -> tuple[Unit, int] | None:
    """The unit that starts at `start`, and where it ends. Letters that may be algebra are left alone."""
    if base := _BASE.match(text, start):
        name = f"base {base[1] or base[2]}"
        return Unit(((name, 1),), text=name), base.end()
    if ordinal := _ORDINAL.match(text, start):
        return Unit(text=ordinal[0]), ordinal.end()
    powers, label, words, end = _scan_pieces(text, start, hints)
    if end == start:
        return None
    letters = all(len(word) < 3 and word.isalpha() for word in words)
    if letters and not _ENDS_AMOUNT.match(text, end):
        return None
    if len(words) == 1 and len(words[0]) == 1 and letters and not hints.has_unit:
        attached = text[start] != " "
        compound = text[end:].lstrip()[:1].isdecimal()
        is_pence = words[0] == "p" and text[max(start - 2, 0) : start].isdecimal() and start > 1
        is_common = after_lone_number and (words[0] in "mglL" or is_pence)
        if not is_common and (words[0] in "cptCFKM" or (attached and not compound)):
            return None
    is_product = letters and len(words) == 1 and len(words[0]) == 2 and text[start] != " "
    if is_product and not hints.has_unit and words[0].lower() not in _EVERYDAY:
        return None
    present = tuple(sorted((name, power) for name, power in powers.items() if power))
    return Unit(present, label_of(label), text[start:end].strip(), could_be_letters=letters), end


def _scan_pieces(text: str, start: int, hints: Hints) -> tuple[Counter[str], list[str], list[str], int]:
    powers: Counter[str] = Counter()
    label: list[str] = []
    words: list[str] = []
    index = end = start
    sign, dimension, waiting = 1, 1, False  # `waiting`: after "per" or "square", a unit must follow
    while piece := _PIECE.match(text, index):
        index = piece.end()
        word = piece["word"] or piece["phrase"] or ""
        lower = respelt(word.lower())
        name = (
            _phrase_name(lower)
            if piece["phrase"]
            else unit_name(word) or (NAMES.get(lower) if word[1:] else None)
        )
        if word.isalpha() and set(word) <= hints.variables:
            break
        if piece["dot"]:
            if end == start and not waiting:
                break
        elif piece["per"] or lower == "per" or _means_per(lower, text, index):
            sign, waiting = -1, True
        elif lower in ("square", "sq", "cubic", "cu") and _names_unit(text, index):
            dimension, waiting = 2 if lower[0] == "s" else 3, True
        elif lower in _SPEEDS:
            powers.update({_SPEEDS[lower][0]: 1, _SPEEDS[lower][1]: -1})
            words.append(word)
            end = index
        elif name and (waiting or not _is_english(lower, text, index, bool(label), bool(powers))):
            power = _POWER.match(text, index)
            takes_digit = (name in _LENGTHS and word.isalpha()) or (powers and name in ("second", "hour"))
            if power and (not power[3] or takes_digit):
                dimension *= int(power[1] or power[3]) if not power[2] else 2 if power[2][0] == "s" else 3
                index = power.end()
            if name == "millisecond" and dimension < 0:
                powers["meter"], name = 1, "second"
            powers[name] += sign * dimension
            words.append(word)
            end, dimension, waiting = index, 1, False
        elif _is_label(word, lower, attached=piece.start("word") == start, first=end == start, hints=hints):
            label.append(lower)
            words.append(word)
            end, waiting = index, False
        else:
            break
    return powers, label, words, end


def _phrase_name(phrase: str) -> str:
    if phrase.startswith(("per", "pound", "us")):
        return {"pe": "percent", "po": "sterling", "us": "dollar"}[phrase[:2]]
    return "degF" if phrase.endswith(("f", "fahrenheit")) else "degC"


def _names_unit(text: str, index: int) -> bool:
    piece = _PIECE.match(text, index + text.startswith(".", index))
    return bool(piece and piece["word"] and unit_name(respelt(piece["word"])))


def _means_per(word: str, text: str, index: int) -> bool:
    return word in ("a", "an", "each", "every") and _names_unit(text, index)


def _is_english(word: str, text: str, index: int, has_label: bool, has_unit: bool) -> bool:
    """Whether a unit's spelling is an ordinary word here: the "in" of "12 in total"."""
    if word == "in":
        return (
            has_label
            or has_unit
            or re.match(r" (?!or\b|and\b|long|wide|tall|per)[a-z]", text[index:]) is not None
        )
    return has_label and len(word) == 1 and word not in "%°"


def _is_label(word: str, lower: str, *, attached: bool, first: bool, hints: Hints) -> bool:
    if re.fullmatch(r"t-shirts?|\w+'s?|pcs|pkts|pts", lower) or re.fullmatch("[A-Z]{2,}s", word):
        return True
    if not word.isalpha() or lower in NOT_LABELS or lower in SCALES or lower in COUNTS or lower in GREEK:
        return False
    if (
        lower in FUNCTIONS
        or "sqrt" in lower
        or joins_names(word, hints.variables)
        or (attached and word == "cost")
    ):
        return False
    if attached:
        return len(word) > 3 and is_word(word, hints.variables)
    return (
        is_word(word, hints.variables) or word in ("BC", "AD") or (not first and lower in ("a", "an", "at"))
    )
