"""What Moodle's two formats, XML and GIFT, mean by a category and by a list of answers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from django.utils.translation import gettext as _

from notebooks_app.formats.entries import Entry
from notebooks_app.formats.reading import excerpt

_NUMBER = re.compile(r"[-+]?(?:\d{1,400}(?:\.\d{0,400})?|\.\d{1,400})(?:[eE][-+]?\d{1,2})?", re.ASCII)


@dataclass(frozen=True)
class Answer:
    """`credit` is a percentage."""

    text: str
    credit: Decimal
    tolerance: str = ""


def number(text: str) -> Decimal | None:
    text = text.strip().replace(",", ".")
    return Decimal(text) if _NUMBER.fullmatch(text) else None


def category_tags(path: str) -> list[str]:
    """The names in "$course$/top/Default for 8B/Algebra" that a teacher chose. A doubled slash is a slash."""
    names = (name.replace("//", "/").strip() for name in re.split(r"(?<!/)/(?!/)", path))
    return [name for name in names if not re.fullmatch(r"\$\w+\$|top|Default for .*", name)]


def set_answers(entry: Entry, answers: Sequence[Answer], *, numerical: bool) -> None:
    """The first answer with full marks is the key, and the others with full marks are accepted too."""
    right = [answer for answer in answers if answer.credit >= 100 and answer.text.strip("* ")]
    if partial := [answer.text for answer in answers if 0 < answer.credit < 100]:
        entry.warnings.append(_("Answers for part marks were left out: %s.") % excerpt(", ".join(partial)))
    texts = [answer.text.strip() for answer in right]
    if not numerical:
        # Moodle takes a star for "anything", and \* for a star. Between two terms, times is what was meant.
        texts = [re.sub(r"^\*+|(?<!\\)\*+$", "", text).replace("\\*", "*") for text in texts]
    if not texts:
        entry.warnings.append(_("No answer has full marks, so there is no key."))
        return
    entry.key, *entry.other_answers = texts
    entry.tolerance = right[0].tolerance.strip().lstrip("-")
    entry.key_has_point = numerical and "," not in entry.key
    if len({number(answer.tolerance) or 0 for answer in right}) > 1:
        entry.warnings.append(_("The answers had different tolerances. The first one's now holds for all."))


def unsupported(kind: str, text: str) -> str:
    return _(
        "“%(text)s” is of the type %(kind)s. Only numerical, short-answer and essay questions are imported."
    ) % {"text": excerpt(text, 60), "kind": kind}


def feedback_note(count: int) -> str:
    return _("Feedback and hints are not imported. Questions that had some: %s.") % count
