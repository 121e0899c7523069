"""The numbers in a question's text, as JavaScript writes them."""

import re

_NUMBER = re.compile(
    r"(?:(?<![^\s(=$])[-−])?(?<![\w.])(?:\d{1,3}(?:(?:,|\{,\}|\\,)\d{3})+(?!\d)|\d+)(?:\.\d+)?"
)
# In "(3,400)" and "the mean of 120,135,150" the commas may part several numbers.
_MAY_BE_A_LIST = re.compile(
    r"[(\[{]\s*-?\d+(?:,\d{3})+\s*[)\]}]"
    r"|(?:mean|median|mode|range|average|sum|hcf|lcm) of \d+(?:,\d{3})+(?![\d,]| and)",
    re.IGNORECASE,
)
_WITH_DECIMAL_COMMA = re.compile(r"(?<![\w.])(?:\d{1,3}(?:\.\d{3})+(?!\d)(?:,\d+)?|\d+,\d+)")


def with_decimal_points(question: str) -> str:
    """A question from a notebook that uses the decimal comma, with 1.250,5 written as 1250.5."""
    return _WITH_DECIMAL_COMMA.sub(lambda number: number[0].replace(".", "").replace(",", "."), question)


def plain_numbers(question: str, *, decimal_comma: bool = False) -> list[str]:
    """Empty where they are all written plainly already, or where it is unclear what they are."""
    text = with_decimal_points(question) if decimal_comma else question
    written = _NUMBER.findall(text)
    plain = [re.sub(r"[^\d.−-]", "", number) for number in written]
    return [] if (plain == written and text == question) or _MAY_BE_A_LIST.search(text) else plain
