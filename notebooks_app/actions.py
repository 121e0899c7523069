"""Writes. Callers pass what a selector gave them, so access has been checked."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import F, Max
from django.utils import timezone
from django.utils.translation import gettext as _

from notebooks_app.merge import merge
from notebooks_app.models import Note, Notebook, Question, QuestionVersion, Tag
from notebooks_app.refusal import Refusal
from notebooks_app.selectors import Person
from progressive.limits import NOTE_CHARS
from progressive.marking import MarkingSettings
from progressive.records import to_json


@dataclass(frozen=True)
class Draft:
    """A question as its author gives it."""

    text: str
    key: str = ""
    marking: MarkingSettings = field(default_factory=MarkingSettings)
    rounding_from_text: bool = True
    tags: tuple[str, ...] = ()

    @classmethod
    def of(cls, question: Question) -> "Draft":
        tags = tuple(tag.name for tag in question.tags.all())
        return cls(question.text, question.key, question.marking_settings, question.rounding_from_text, tags)

    @property
    def wording(self) -> dict[str, object]:
        return {
            "text": self.text,
            "key": self.key,
            "marking": to_json(self.marking),
            "rounding_from_text": self.rounding_from_text,
        }


def add_notebook(owner: Person | None, name: str, *, decimal_comma: bool = False) -> Notebook:
    return Notebook.objects.create(
        owner_id=owner.pk if owner else None, name=name, decimal_comma=decimal_comma
    )


@transaction.atomic
def notebook_for_commands() -> Notebook:
    return Notebook.objects.filter(owner=None, deleted=None).first() or add_notebook(None, _("Command line"))


@transaction.atomic
def edit_notebook(notebook: Notebook, name: str, *, decimal_comma: bool) -> int:
    """Returns how many questions now read differently. Each of those gets a new version."""
    Notebook.objects.filter(pk=notebook.pk).update(name=name, decimal_comma=decimal_comma)
    if decimal_comma == notebook.decimal_comma:
        return 0
    affected = [
        question
        for question in notebook.questions.select_for_update()
        if re.search(
            r"\d[.,]\d", " ".join([question.text, question.key, *question.marking_settings.other_answers])
        )
    ]
    for question in affected:
        _add_version(question, Draft.of(question))
    return len(affected)


def delete(item: Notebook | Question) -> None:
    """Hide it, with all that it holds. `restore` brings it back."""
    item.deleted = timezone.now()
    item.save(update_fields=["deleted"])


def restore(item: Notebook | Question) -> None:
    item.deleted = None
    item.save(update_fields=["deleted"])


@transaction.atomic
def add_question(notebook: Notebook, draft: Draft) -> Question:
    question = Question.objects.create(notebook=notebook, position=_next_position(notebook), **draft.wording)
    QuestionVersion.objects.create(question=question, number=1, **draft.wording)
    _set_tags(question, draft.tags)
    return question


@transaction.atomic
def edit_question(
    question: Question, draft: Draft, notebook: Notebook, *, seen_version: int | None = None
) -> None:
    """A change of wording makes a new version; a change of tags does not, nor as a rule one of notebook."""
    current = Question.objects.select_for_update().get(pk=question.pk)
    if Draft.of(current).wording != draft.wording or notebook.decimal_comma != current.notebook.decimal_comma:
        if seen_version not in {None, current.version}:
            raise Refusal(
                _(
                    "This question was changed elsewhere. It now reads “%(text)s”, with the key “%(key)s”. "
                    "Save again to replace that with what is below."
                )
                % {"text": current.text, "key": current.key}
            )
        _add_version(current, draft)
    if notebook.pk != current.notebook_id:
        Question.objects.filter(pk=question.pk).update(notebook=notebook, position=_next_position(notebook))
    _set_tags(current, draft.tags)


def _add_version(question: Question, draft: Draft) -> None:
    QuestionVersion.objects.create(question=question, number=question.version + 1, **draft.wording)
    Question.objects.filter(pk=question.pk).update(version=question.version + 1, **draft.wording)


@transaction.atomic
def move_question(question: Question, target: Question) -> None:
    """Put the question in the target's place; those between move up or down by one."""
    if question.notebook_id != target.notebook_id:
        raise Refusal(_("To move a question to another notebook, edit the question."))
    siblings = Question.objects.filter(notebook=question.notebook_id)
    positions = dict(siblings.filter(pk__in=[question.pk, target.pk]).values_list("pk", "position"))
    old, new = positions[question.pk], positions[target.pk]
    between = siblings.filter(position__range=sorted([old, new]))
    between.update(position=F("position") + (1 if new < old else -1))
    siblings.filter(pk=question.pk).update(position=new)


def _next_position(notebook: Notebook) -> int:
    last: int = notebook.questions.aggregate(last=Max("position", default=0))["last"]
    return last + 1


def _set_tags(question: Question, names: Iterable[str]) -> None:
    question.tags.all().delete()
    Tag.objects.bulk_create(Tag(question=question, name=name) for name in {name.lower() for name in names})


@transaction.atomic
def save_note(author: Person, question: Question, *, base: str, text: str) -> str:
    """Apply the edit from `base` to `text` to the stored note, which may have changed meanwhile."""
    note = _locked_note(author, question)
    return _store(note, merge(base, note.text, text))


@transaction.atomic
def add_to_note(author: Person, question: Question, addition: str) -> str:
    note = _locked_note(author, question)
    return _store(note, f"{note.text.rstrip()}\n\n{addition.strip()}\n".lstrip("\n"))


def _locked_note(author: Person, question: Question) -> Note:
    return Note.objects.select_for_update().get_or_create(author_id=author.pk, question=question)[0]


def _store(note: Note, text: str) -> str:
    if len(text) > NOTE_CHARS:
        raise Refusal(_("A note holds up to %s characters. Shorten this one first.") % f"{NOTE_CHARS:,}")
    if text != note.text:
        note.text = text
        note.save()
    return text
