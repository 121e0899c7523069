"""The data card: how much training data there is, and where it comes from."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime

from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from progressive.training.examples import Kind
from progressive.training.rows import Distinct, Shape, rows_of
from progressive.training.split import HELD_OUT_ONE_IN, Split, split_of
from tutor.accounts.models import User
from tutor.finetuning.identities import identities
from tutor.finetuning.lessons import lessons
from tutor.finetuning.redaction import Redactor
from tutor.finetuning.selectors.failures import each_once, entries, failed_questions

VERSION = 1


@dataclass(frozen=True)
class Table:
    """Each line is a label, with a count for each of the card's `splits`."""

    title: str
    lines: list[tuple[str, list[int]]]


@dataclass(frozen=True)
class Card:
    """`rows` has the size of each format's export. `first` and `last` are the dates of failures."""

    splits: list[Split]
    rows: dict[str, list[int]]
    tables: list[Table]
    first: datetime | None
    last: datetime | None

    def as_markdown(self) -> str:
        context = {"card": self, "version": VERSION, "one_in": HELD_OUT_ONE_IN}
        return render_to_string("finetuning/card.md", context)


def card_of(split: Split, user: User | None = None) -> Card:
    splits: list[Split] = [Split.TRAIN, Split.HELD_OUT] if split is Split.ALL else [split]
    identity_of, clean = identities(failed_questions(user)), Redactor().clean
    counts: dict[str, dict[str, Counter[Split]]] = defaultdict(lambda: defaultdict(Counter))
    sizes: dict[str, Counter[Split]] = {name: Counter() for name in ("failures", *map(str, Shape))}
    distinct, dates = Distinct(), []

    def count(side: Split, title: str, label: str, thing: object) -> None:
        counts[title][label][side] += distinct.is_new((title, label, thing))

    for lesson in lessons(split, user):
        for example in lesson.examples:
            side, target = split_of(example.question), lesson.target
            for shape in Shape:
                sizes[shape][side] += sum(map(distinct.is_new, rows_of(shape, example)))
            which = target.question_id, target.program
            count(
                side,
                _("Examples"),
                _kind_names()[example.kind],
                (example.prompt, example.opening, example.reply),
            )
            count(side, _("Who wrote the right programs"), str(target.origin.label), which)
            basis = _("A teacher approved it") if target.approved else _("It agrees with the key")
            count(side, _("Why they count as right"), basis, which)
            if target.model:
                count(side, _("Models that wrote right programs"), clean(target.model), which)
    for entry in each_once(entries(user)):
        if (identity := identity_of.get(entry.question_id)) and split.holds(identity):
            side = split_of(identity)
            sizes["failures"][side] += 1
            dates.append(entry.created)
            count(side, _("Questions with a failure"), str(entry.standing.label), entry.repeats)
            count(side, _("Kinds of failure"), entry.fault, entry.id)
            count(side, _("Models that failed"), clean(entry.model) or _("None: written by hand"), entry.id)
    tables = [
        Table(title, [(label, [lines[label][side] for side in splits]) for label in sorted(lines)])
        for title, lines in counts.items()
    ]
    rows = {name: [size[side] for side in splits] for name, size in sizes.items()}
    return Card(splits, rows, tables, min(dates, default=None), max(dates, default=None))


def _kind_names() -> dict[Kind, str]:
    return {
        Kind.SOLVE: _("Solving a question"),
        Kind.REPAIR: _("Repairing after feedback"),
        Kind.CONTINUE: _("Continuing from an edited step"),
    }
