"""People also write "1 box = 12", "10% = £8" and "day 2 = 3 + 4", and mean no equality of numbers."""

from progressive.calculations.chains import Chain, Link, Side
from progressive.calculations.expressions import Expression
from progressive.calculations.measures import PERCENT
from progressive.calculations.tokens import Sort, Token
from progressive.marking.words import word_set

_LEADS = word_set("so since because as then and but that thus therefore hence know remember")
_BEFORE_NEGATIVES = _LEADS | word_set("is of get have calculate out")
_COMPARES = word_set("more less fewer times than of greater smaller bigger larger away short too over out")
_RATES = word_set("for in of per every after the first last next")
_OPERATES = word_set("* ÷ + than mod %")
_DIVIDING = {"/", "÷", "frac"}


def is_claim(chain: Chain, link: Link, left: Expression, right: Expression) -> bool:
    """Whether a link between numbers says that its two sides are as its sign says."""
    if link.left is chain.sides[0] and _is_fragment(chain.before, link.left):
        return False
    if link.right is chain.sides[-1] and _goes_on(chain.after, link, left, right):
        return False
    if _has_doubtful_letters(left, right) or _has_doubtful_colon(left):
        return False
    if any(token.spelt and token.text in ("*", "/") for token in link.right.tokens):  # "= 8 groups of 15"
        return False
    if link.sign.spelt and right.lone and _is_range_or_ratio(link.left, left) and right.lone.value > 0:
        return False
    if left.lone:
        return _lone_number_claims(chain, link, left.lone, right)
    if _names_a_share(link, left, right):
        return False
    result = right.lone
    if not left.operators - {"+", "-"} and any(number.label for number in left.numbers):
        # "2 teas + 3 buns = £7" is an equation.
        return not (result and result.measures and not any(number.measures for number in left.numbers))
    return True


def _is_fragment(before: Token, side: Side) -> bool:
    """Whether the left side is only the end of something that could not be read."""
    first = side.tokens[0]
    if before.sort in (Sort.NUMBER, Sort.LETTER, Sort.CLOSE) or before.text in _OPERATES:
        return True
    if before.text.startswith("\\") and before.text[1:].isalpha():
        return "rrow" not in before.text and before.text not in (r"\implies", r"\therefore")
    if before.sort is not Sort.WORD:
        return before.end == first.start and before.text in ("_", "|", ",")
    if before.text.lower() in ("step", "line") and len(side.tokens) > 3 and side.tokens[1].text == "-":
        return True
    is_dash = first.text == "-" and side.tokens[1].start > first.end
    is_aside = first.text == "(" and side.tokens[2].text == ")" and side.tokens[3:4] != ()
    touches = before.end == first.start and before.text.isascii()
    return touches or ((is_dash or is_aside) and before.text.lower() not in _BEFORE_NEGATIVES)


def _goes_on(after: Token, link: Link, left: Expression, right: Expression) -> bool:
    """As in "3 + 4 is 2 more than 5" and "20 - 5 = 3/4 of the class"."""
    if after.text == "of":
        return _is_share(right) and not (left.operators & _DIVIDING or _has_percent(left))
    return link.sign.spelt and after.text.lower() in _COMPARES


def _is_share(side: Expression) -> bool:
    return side.is_fraction or _has_percent(side) or bool(side.lone and side.lone.value < 1)


def _has_percent(side: Expression) -> bool:
    return any(PERCENT in number.measures for number in side.numbers)


def _has_doubtful_letters(left: Expression, right: Expression) -> bool:
    """The m of 5m is surely a unit only if every term has one."""
    if not any(number.may_be_letter for number in left.numbers + right.numbers):
        return False
    sums = [part for side in (left, right) for part in side.walk() if part.operator in ("+", "-")]
    terms = [left, right, *(term for each in sums for term in each.parts)]
    is_equation = left.lone and left.lone.may_be_letter and not right.lone
    return bool(is_equation) or not all(any(number.measures for number in term.numbers) for term in terms)


def _has_doubtful_colon(left: Expression) -> bool:
    """As in "Week 1:600/2" and 2:4:6."""
    if any(number.as_ratio is not None for number in left.numbers):
        return bool(left.operators - {"+", "-"})
    return left.operator == ":" and not all(part.lone or part.operator == "group" for part in left.parts)


def _is_range_or_ratio(side: Side, left: Expression) -> bool:
    """As in "pages 10-12 are 3 pages" and "3:5 is 8 parts"."""
    if len(side.tokens) != 3:
        return False
    first, sign, last = side.tokens
    return left.operator == ":" or (sign.text == "-" and first.end == sign.start and first.value < last.value)


def _names_a_share(link: Link, left: Expression, right: Expression) -> bool:
    """As in "1/4 of the class = 7" and "1/7 is $24/4"."""
    if not left.is_fraction or abs(left.numbers[0].value) >= left.numbers[1].value:
        return False
    if left.numbers[1].label.startswith("of"):
        return True
    if not (result := right.lone):
        return any(set(number.measures) - {PERCENT} for number in right.numbers)
    is_amount = result.label or result.measures or link.sign.spelt
    return bool(is_amount and result.value >= 1 and not result.places and not _has_percent(right))


def _lone_number_claims(chain: Chain, link: Link, number: Token, right: Expression) -> bool:
    result, is_first = right.lone, link.left is chain.sides[0]
    is_named = is_first and chain.before.sort is Sort.WORD and chain.before.text.lower() not in _LEADS
    if number.label and (is_first or not result):
        return False
    if number.as_ratio is not None and right.operator == ":":  # 12:18 = 2:3 is no time of day
        return True
    if link.sign.spelt and link.sign.text in ("<", ">"):
        return bool(result and not (is_named or number.measures or result.measures or result.label))
    if PERCENT in number.measures:
        if right.is_fraction:
            top, bottom = right.numbers
            return not (top.measures or bottom.measures) and (top.value < bottom.value or number.value > 100)
        return bool(result and not result.measures and not result.label and 0 < result.value < 1)
    if result and number.measures and result.measures:
        # "The time taken in the two days is 720 minutes" converts nothing.
        is_subject = not is_named or not (link.sign.spelt or chain.before.text.lower() in _RATES)
        return is_subject and _converts(number, result, link.sign)
    if link.sign.spelt or (number.measures and not any(part.measures for part in right.numbers)):
        return False
    if is_named and link.sign.text == "=" and not number.places:
        return False
    if not result:
        return not (number.measures and is_first and right.operators & {"*", *_DIVIDING})
    if result.measures or result.label:
        return _has_percent(right) and number.value.denominator > 1
    return link.sign.text != "=" or number.places is None


def _converts(number: Token, result: Token, sign: Token) -> bool:
    """As in 2 km = 2000 m, but not "1 hour = 5 hours on a bus" or "30 minutes is 2 hours a week"."""
    first, second = number.measures[0], result.measures[0]
    if first.family != second.family or result.label.split()[:1] in (["a"], ["per"], ["each"]):
        return False
    if sign.spelt and " " in result.label and not result.label.startswith("in "):
        return False
    is_ratio = number.as_ratio is not None and not sign.spelt
    return first != second or number.is_compound or result.is_compound or is_ratio
