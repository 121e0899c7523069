"""The words with which something is presented as the answer."""

import re
from functools import cache

from progressive.calculations.claims import sentence_around
from progressive.calculations.languages import languages
from progressive.marking.words import singular, word_set

_EMPTY_WORDS = word_set(
    "a an the of to in on at for is are was were be been it its he she they his her their him them "
    "you your we i "
    "that this and or but so if how many much what does do did has have had will would can with there s not"
)


@cache
def _announcements() -> tuple[re.Pattern[str], re.Pattern[str]]:
    nouns = "|".join(language.answer for language in languages())
    links = r"is|are|was|be|es|son|est|ist|lautet|é|è|to|este|är|adalah|là|هو|是|は|은|[:=—–]"
    filler = r"(?:\s(?:just|only|actually|also|about|exactly|simply|indeed|still|the|an?|option|[a-z] ?=))*"
    return (
        re.compile(
            rf"(?:(?<!your )(?<!tu )(?<!ta )(?:{nouns})(?:(?:\s[^\W\d]+){{0,6}}?\s)?\s?(?:{links}){filler}"
            r"|\\boxed)[\s:$*\\({\"“'£€]*$",
            re.I,
        ),
        re.compile(
            r"[\s$*\\)}\"”']*(?:[^\W\d]+ ){0,2}(?:is|as|was) (?:(?:the|our|your) (?:\w+ )?(?:answer|result"
            r"|solution)"
            r"|(?:indeed )?(?:correct|right)\b)",
            re.I,
        ),
    )


def is_announced(text: str, start: int, end: int, *, is_working: bool = False) -> bool:
    """As in "the answer is 5" and "5 is correct"."""
    before, after = sentence_around(text, start, end)
    opening, closing = _announcements()
    found = opening.search(before[-80:]) or opening.search(
        text[max(start - 40, 0) : start].replace("\n", " ")
    )
    return bool((found and not re.search(r"\bnot\b", found[0])) or (not is_working and closing.match(after)))


def content_words(text: str) -> list[str]:
    return [singular(word) for word in re.findall(r"[^\W\d_]+", text.lower()) if word not in _EMPTY_WORDS]
