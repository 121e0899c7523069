"""What differs between two versions of a solution, word by word."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from notebooks_app.models.solution import Approval
from progressive.solutions.filling import fill
from tutor.pages.maths import typeset


@dataclass(frozen=True)
class Difference:
    label: str
    marked: SafeString


def differences(old: Approval, new: Approval) -> list[Difference]:
    before, after = _texts(old), _texts(new)
    found = []
    for label, texts in before.items():
        for number, pair in enumerate(zip_longest(texts, after[label], fillvalue=""), 1):
            if pair[0] != pair[1]:
                found.append(Difference(label % {"number": number}, _marked(*pair)))
    return found


def _texts(approval: Approval) -> dict[str, list[str]]:
    worked = fill(approval.script.without_blanks(), approval.basis)
    return {
        _("Question"): [approval.question_version.text],
        _("Key"): [approval.question_version.key],
        _("Step %(number)s"): [f"{s.words} ({s.value.text})" if s.value else s.words for s in worked.steps],
        _("Final sentence"): [worked.conclusion],
        _("Hint %(number)s"): list(worked.hints),
    }


def _marked(old: str, new: str) -> SafeString:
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
