"""Adds what was read from a file to a notebook: all of it or none, and nothing twice."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from django.db import transaction
from django.utils.translation import gettext as _

from notebooks_app import old_keys
from notebooks_app.actions.notebooks import add_notebook
from notebooks_app.actions.questions import add_questions, add_version
from notebooks_app.drafts import Draft
from notebooks_app.formats.keys import respelt
from notebooks_app.formats.reading import Item, Reading, Skipped, excerpt
from notebooks_app.images import store_images
from notebooks_app.models import Note, Notebook, Question, QuestionVersion
from notebooks_app.refusal import Refusal
from notebooks_app.selectors import Person
from progressive.marking import MarkingSettings
from progressive.records import from_json
from progressive.spreadsheets import Table

NAME_CHARS = 200

_Identity = tuple[str, frozenset[str], Table | None]


@dataclass
class Plan:
    """What an import does. `keys` are for questions that the notebook has without one, by their ids."""

    decimal_comma: bool = False
    new: list[Item] = field(default_factory=list)
    keys: dict[int, Item] = field(default_factory=dict)
    skipped: list[Skipped] = field(default_factory=list)
    already_there: list[Skipped] = field(default_factory=list)

    @property
    def items(self) -> list[Item]:
        return [*self.new, *self.keys.values()]

    @property
    def flags(self) -> list[Skipped]:
        """What was left out of the questions that do come in."""
        return [Skipped(item.where, warning) for item in self.items for warning in item.warnings]


def plan_import(reading: Reading, notebook: Notebook | None) -> Plan:
    """A duplicate has the words, images and table of any version of a question in the notebook."""
    comma = notebook.decimal_comma if notebook else bool(reading.decimal_comma)
    plan, stored = Plan(comma, skipped=list(reading.skipped)), _stored(notebook)
    earlier: dict[_Identity, Item] = {}
    seen: Counter[_Identity] = Counter()
    for item in reading.items:
        written_with_comma = False if item.key_has_point else reading.decimal_comma
        if written_with_comma is not None and written_with_comma != comma:
            item = respelt(item, comma=comma)
        identity = _identity(
            item.draft.whole_text, (figure.digest for figure in item.draft.figures), item.draft.table
        )
        first = earlier.setdefault(identity, item)
        if first is not item and not _may_differ(item, first):
            plan.skipped.append(Skipped(item.where, _repeats(item, first)))
            continue
        seen[identity] += 1
        if seen[identity] > len(stored.get(identity, ())):
            plan.new.append(item)
            continue
        question_id, key = stored[identity][seen[identity] - 1]
        if item.draft.key and not key:
            plan.keys[question_id] = item
        elif item.draft.key in {"", key}:
            plan.already_there.append(Skipped(item.where, _("It is already in the notebook.")))
        else:
            reason = _(
                "It is already in the notebook with the key “%(old)s”, which stays. The file has “%(new)s”."
            )
            plan.skipped.append(Skipped(item.where, reason % {"old": key, "new": item.draft.key}))
    return plan


@transaction.atomic
def import_questions(
    reading: Reading, destination: Notebook | str, person: Person | None
) -> tuple[Notebook, Plan]:
    """Into a notebook, or into the person's own of that name, which is made if need be.

    What was left out of a question goes into the person's note on it.
    """
    if not reading.items:
        raise Refusal(_("No questions were found, so nothing was imported."))
    if isinstance(destination, str):
        destination = notebook_named(destination, person) or add_notebook(
            person, destination, decimal_comma=bool(reading.decimal_comma)
        )
    notebook = Notebook.objects.select_for_update().get(pk=destination.pk)
    plan = plan_import(reading, notebook)
    used = {figure.digest for item in plan.new for figure in item.draft.figures}
    store_images(reading.images[digest] for digest in used)
    questions = add_questions(notebook, [item.draft for item in plan.new])
    for question in Question.objects.select_for_update().in_bulk(plan.keys).values():
        given, draft = plan.keys[question.pk].draft, Draft.of(question)
        marking = given.marking if draft.marking == MarkingSettings() else draft.marking
        keyed = replace(draft, key=given.key, marking=marking)
        add_version(
            question, old_keys.set_aside(keyed) if old_keys.asks_otherwise(question, given) else keyed
        )
    if person:
        Note.objects.bulk_create(
            Note(author_id=person.pk, question=question, text="\n\n".join(item.warnings))
            for question, item in zip(questions, plan.new, strict=True)
            if item.warnings
        )
    return notebook, plan


def notebook_named(name: str, person: Person | None) -> Notebook | None:
    return Notebook.objects.filter(owner=person.pk if person else None, name=name, deleted=None).first()


def _identity(text: str, digests: Iterable[str], table: Table | None) -> _Identity:
    return " ".join(text.split()), frozenset(digests), table


def _stored(notebook: Notebook | None) -> dict[_Identity, list[tuple[int, str]]]:
    """The id and the present key of each question, under each wording that it has had."""
    if notebook is None:
        return {}
    versions = QuestionVersion.objects.filter(question__notebook=notebook, question__deleted=None)
    found: dict[_Identity, dict[int, str]] = defaultdict(dict)
    for text, figures, sheet, pk, key, old_key in versions.order_by("pk").values_list(
        "text", "figures", "sheet", "question", "question__key", "question__old_key"
    ):
        table = sheet and from_json(Table, sheet)
        found[_identity(text, (figure["digest"] for figure in figures), table)][pk] = key or old_key
    return {identity: list(questions.items()) for identity, questions in found.items()}


def _may_differ(item: Item, first: Item) -> bool:
    """The same words may ask something else after another part, or beside a drawing that was left out."""
    draft = item.draft
    is_repeat = draft.key == first.draft.key and bool(draft.key)
    leans_on_others = bool(draft.part) and not (draft.stem and draft.part == first.draft.part)
    lacks_something = bool(item.warnings) or not re.search(r"\d", draft.whole_text)
    return leans_on_others or (lacks_something and not is_repeat and bool(draft.key or item.warnings))


def _repeats(item: Item, first: Item) -> str:
    if item.draft.key in {"", first.draft.key}:
        return _("It repeats an earlier question (%s).") % first.where
    return _(
        "It repeats an earlier question (%(where)s), but with the key “%(key)s”. Check which is right."
    ) % {
        "where": first.where,
        "key": excerpt(item.draft.key),
    }
