from django.db import transaction
from django.utils.translation import gettext as _

from notebooks_app.merge import merge
from notebooks_app.models import Note, Question
from notebooks_app.refusal import Refusal
from notebooks_app.selectors import Person
from progressive.limits import NOTE_CHARS


@transaction.atomic
def save_note(author: Person, question: Question, *, base: str, text: str) -> str:
    """Apply the edit from `base` to `text` to the stored note, which may have changed meanwhile."""
    note = _locked_note(author, question)
    return _store(note, merge(base, note.text, text))


@transaction.atomic
def add_to_note(author: Person, question: Question, addition: str) -> str:
    """A doubled request adds it once."""
    note = _locked_note(author, question)
    if f"\n\n{note.text.rstrip()}".endswith(f"\n\n{addition.strip()}"):
        return note.text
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
