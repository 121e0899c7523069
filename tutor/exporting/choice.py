"""Which of a notebook's questions go out. The caller has checked that the user may see the notebook."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import BooleanField, ExpressionWrapper, Q
from django.utils.translation import gettext as _

from notebooks_app.models import Notebook, Question, Tag
from notebooks_app.refusal import Refusal
from notebooks_app.solutions.selectors import is_verified, with_solutions

_RANGE = re.compile(r"(\d{1,9})(?:(-)(\d{1,9})?)?")
_BATCH = 500


@dataclass(frozen=True)
class Choice:
    """`numbers` is as a print dialogue takes pages: "1-5, 8, 12-". The defaults choose everything."""

    numbers: str = ""
    tag: str = ""
    verified_only: bool = False


class Listed(NamedTuple):
    """A question or a part. Parts have the `number` of their question, counted through the notebook."""

    number: int
    pk: int
    verified: bool
    has_key: bool


@dataclass(frozen=True)
class Summary:
    """`questions` counts numbers. The rest count each part by itself."""

    questions: int
    parts: int
    unverified: int
    unanswered: int


def listing(notebook: Notebook) -> list[Listed]:
    facts = is_verified(), ~Q(key="")
    rows = notebook.questions.filter(deleted=None).values_list(
        "pk", "group", *(ExpressionWrapper(fact, BooleanField()) for fact in facts)
    )
    listed, number, previous = [], 0, None
    for pk, group, *flags in rows:
        number += group is None or group != previous
        previous = group
        listed.append(Listed(number, pk, *map(bool, flags)))
    return listed


def choose(notebook: Notebook, choice: Choice) -> list[Listed]:
    """Raises `Refusal` if the numbers cannot be read, or if nothing is left."""
    listed = listing(notebook)
    if not listed:
        raise Refusal(_("This notebook has no questions yet. Add or import some first."))
    if choice.numbers.strip():
        wanted = _numbers(choice.numbers, listed[-1].number)
        listed = [each for each in listed if each.number in wanted]
    if choice.tag:
        tags = Tag.objects.filter(question__notebook=notebook, name=choice.tag.strip().lower())
        tagged = set(tags.values_list("question", flat=True))
        listed = [each for each in listed if each.pk in tagged]
    if choice.verified_only:
        listed = [each for each in listed if each.verified]
    if not listed:
        raise Refusal(_("No question fits this choice. Choose more of them."))
    return listed


def summary_of(listed: list[Listed]) -> Summary:
    return Summary(
        questions=len({each.number for each in listed}),
        parts=len(listed),
        unverified=sum(not each.verified for each in listed),
        unanswered=sum(not (each.verified or each.has_key) for each in listed),
    )


def questions_of(listed: list[Listed]) -> Iterator[tuple[int, Question]]:
    """Each with its number, its tags and its solution."""
    questions = with_solutions(Question.objects.select_related("notebook").prefetch_related("tags"))
    for start in range(0, len(listed), _BATCH):
        batch = listed[start : start + _BATCH]
        found = questions.in_bulk([each.pk for each in batch])
        yield from ((each.number, found[each.pk]) for each in batch)


def _numbers(text: str, last: int) -> set[int]:
    wanted: set[int] = set()
    for piece in re.findall(r"[^\s,;]+", re.sub(r"\s*[-–—]\s*", "-", text)):
        match = _RANGE.fullmatch(piece)
        if not match:
            raise Refusal(_("“%s” is not a number or a range. Write them as in 1-5, 8, 12.") % piece[:20])
        ends = int(match[1]), int(match[3] or (last if match[2] else match[1]))
        if beyond := [end for end in ends if not 1 <= end <= last]:
            raise Refusal(
                _("There is no question %(number)s. They go from 1 to %(last)s.")
                % {"number": beyond[0], "last": last}
            )
        wanted.update(range(min(ends), max(ends) + 1))
    return wanted
