"""A guess is marked only in the answer box, where it costs a try."""

import re

from progressive.tutoring.lesson import Lesson
from progressive.tutoring.method import written_values

_GUESS = re.compile(
    r"\b(?:is (?:it|the answer)|i (?:got|think it['’]?s|think the answer is))\b.{0,20}\d"
    r"|\d.{0,20}\b(?:right|correct)\s*\?"
    r"|^\W*\d[\d.,/ ]*\W*$",
    re.IGNORECASE,
)
_ONLY_A_VALUE = re.compile(r"[^\d=]*\b[a-z] ?(?:=|is) ?-?\d[\d./]*[^\d=]*", re.IGNORECASE)
_VERDICT = re.compile(
    r"(?:^|[.!?]\s)\W*(?:yes|yep|no|nope|correct|right|exactly|perfect|close|almost|nearly|sí|oui|ja|sim|non"
    r"|nein)[,.!]|\bnot quite\b|\bwell done\b|\bspot on\b|\byou(?:['’]ve| have)? got it\b"
    r"|\btoo (?:high|low|big|small|many|few)\b"
    r"|(?:\bis|\bare|['’]s|['’]re|n['’]t) (?:\w+ )?(?:right|correct|wrong|incorrect)\b(?![ -]angle)",
    re.IGNORECASE,
)
_WONDERS = re.compile(r"\b(?:if|whether)\b[^.!?,]*", re.IGNORECASE)


def is_guess(message: str) -> bool:
    return bool(_GUESS.search(message)) or is_only_a_value(message)


def is_only_a_value(message: str) -> bool:
    """As in "is x = 6?", which can be computed, but is not working."""
    return bool(_ONLY_A_VALUE.fullmatch(message))


def judges_guess(reply: str, lesson: Lesson, message: str) -> bool:
    """Whether it gives a verdict, or picks among guesses. The key is not read, so a refusal tells nothing."""
    guessed, givens, said = (written_values(text, lesson) for text in (message, lesson.question, reply))
    guessed -= givens
    picks = guessed & said and guessed - said and re.search(r"\bor\b|,\s", message)
    return bool(picks or _VERDICT.search(_WONDERS.sub("", reply)))
