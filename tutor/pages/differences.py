"""Two texts as one, with the words that were struck out and put in."""

import re
from difflib import SequenceMatcher

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from tutor.pages.maths import typeset


def marked(old: str, new: str) -> SafeString:
    """Maths is kept whole and typeset, since its source means little to a teacher."""
    before, after = (re.findall(r"\\\(.+?\\\)|\s+|\S+", text) for text in (old, new))
    pieces = []
    for change, a, b, c, d in SequenceMatcher(str.isspace, before, after, autojunk=False).get_opcodes():
        if change == "equal":
            pieces.append(_shown(before[a:b]))
            continue
        if a < b:
            pieces.append(format_html("<del>{}</del>", _shown(before[a:b])))
        if c < d:
            pieces.append(format_html("<ins>{}</ins>", _shown(after[c:d])))
    return format_html_join("", "{}", ((piece,) for piece in pieces))


def _shown(words: list[str]) -> SafeString:
    shown = (typeset(word[2:-2]) if re.fullmatch(r"\\\(.+\\\)", word) else word for word in words)
    return format_html_join("", "{}", ((word,) for word in shown))
