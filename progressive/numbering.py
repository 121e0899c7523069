"""What a worksheet puts around a question: its number, and its marks."""

import re

_NUMBER_OR_MARKS = re.compile(
    r"^(?:q(?:uestion)? ?\d+[a-z]?[.):]?|\d+[a-z]?[.)]|\(?[a-z]\)|\(\d+\))\s"
    r"|[(\[]\d+ (?:mark|point)s?[)\]]|\[\d+\]$",
    re.IGNORECASE,
)


def without_numbering(question: str) -> str:
    """The split of training data stands on this, so a change moves questions across that."""
    return _NUMBER_OR_MARKS.sub(" ", question.strip())
