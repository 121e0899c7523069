"""Copies of a worksheet with different numbers on each."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from django.utils.translation import gettext as _

from notebooks_app.formats.handout import Entry, Handout
from notebooks_app.models import Question
from notebooks_app.refusal import Refusal
from notebooks_app.solutions.selectors import verified_version
from notebooks_app.solutions.variants import offers_variants, source_of
from progressive.solutions.variants import CannotVary, Source, Variant, VariantSettings, make_variant
from tutor.accounts.models import User
from tutor.exporting.papers import Copy

MOST_COPIES = 200
MOST_PRINTED = 3_000
MOST_VARIANTS = 1_500


@dataclass(frozen=True)
class Printing:
    """`varied` counts the questions that take new numbers; `misses` the times that none were found."""

    copies: list[Copy]
    varied: int = 0
    misses: int = 0


def check_size(questions: int, copies: int = 1) -> None:
    if questions * copies > MOST_PRINTED:
        raise Refusal(
            _("That is %(count)s questions in all, and up to %(limit)s print at once. Choose fewer.")
            % {"count": f"{questions * copies:,}", "limit": f"{MOST_PRINTED:,}"}
        )


def printing(
    handout: Handout,
    questions: Sequence[Question],
    *,
    count: int = 1,
    students: Sequence[User] = (),
    numbers_set: int = 1,
) -> Printing:
    """A copy for each student, or else `count` copies. `questions` are those of the handout's entries.

    The numbers depend only on the set and on the student or the copy's number, so that a key printed
    tomorrow fits today's worksheet.
    """
    if not students and count == 1:
        return Printing([Copy(handout)])
    which = _("Set %s") % numbers_set
    readers = [(f"student-{each.pk}", Copy(handout, which, each.name)) for each in students] or [
        (f"copy-{n}", Copy(handout, f"{which} · {_('Copy %s') % n}")) for n in range(1, count + 1)
    ]
    check_size(len(questions), len(readers))
    varying = {
        index: (question.pk, source_of(question, version), question.solution.variant_settings)
        for index, question in enumerate(questions)
        if (version := verified_version(question)) and offers_variants(question)
    }
    if len(varying) * len(readers) > MOST_VARIANTS:
        raise Refusal(
            _("That needs new numbers %(count)s times, and the limit is %(limit)s. Choose fewer questions.")
            % {"count": f"{len(varying) * len(readers):,}", "limit": f"{MOST_VARIANTS:,}"}
        )
    copies, misses = [], 0
    for reader, copy in readers:
        entries = list(handout.entries)
        for index, (pk, source, settings) in varying.items():
            if variant := _variant(source, settings, f"print-{numbers_set}-{reader}-{pk}"):
                entries[index] = _with_numbers(entries[index], variant)
            else:
                misses += 1
        mark = f"{copy.mark} · {_('Code %s') % _code(entries)}"
        copies.append(replace(copy, handout=replace(handout, entries=tuple(entries)), mark=mark))
    return Printing(copies, len(varying), misses)


def _code(entries: Sequence[Entry]) -> str:
    """An edit can change a set's numbers, and a key printed after it must not pass for the worksheet's."""
    asked = [(entry.label, entry.draft.whole_text, entry.draft.table) for entry in entries]
    return hashlib.sha256(repr(asked).encode()).hexdigest()[:4].upper()


@lru_cache(maxsize=MOST_VARIANTS)
def _variant(source: Source, settings: VariantSettings, seed: str) -> Variant | None:
    """Kept, since the key and the solutions are asked for next."""
    try:
        return make_variant(source, settings, seed)
    except CannotVary:
        return None


def _with_numbers(entry: Entry, variant: Variant) -> Entry:
    text = variant.text.removeprefix(f"{entry.draft.stem}\n\n") if entry.draft.stem else variant.text
    draft = replace(entry.draft, text=text, key=variant.key, marking=variant.marking)
    return Entry(entry.number, draft, variant.worked)
