"""Reads. Each takes the user, and gives only what that user may see."""

from typing import Protocol

from django.db.models import Exists, OuterRef, Q, QuerySet

from notebooks_app.models import Note, Notebook, Question, Tag


class Person(Protocol):
    @property
    def pk(self) -> int: ...

    @property
    def is_administrator(self) -> bool: ...


def _own_notebooks(user: Person) -> QuerySet[Notebook]:
    own = Q(owner=user.pk)
    return Notebook.objects.filter(own | Q(owner=None) if user.is_administrator else own)


def own_notebooks(user: Person) -> QuerySet[Notebook]:
    """Those that the user may also share, rename and delete."""
    return _own_notebooks(user).filter(deleted=None)


def notebooks(user: Person) -> QuerySet[Notebook]:
    shared = Notebook.colleagues.through.objects.filter(user=user.pk).values("notebook")
    # With OR in place of UNION, PostgreSQL expects half the school's notebooks, and scans whole tables.
    visible = _own_notebooks(user).order_by().values("pk").union(shared, all=True)
    return Notebook.objects.filter(pk__in=visible, deleted=None)


def deleted_notebooks(user: Person) -> QuerySet[Notebook]:
    return _own_notebooks(user).exclude(deleted=None).order_by("-deleted")


def questions(user: Person) -> QuerySet[Question]:
    return Question.objects.filter(notebook__in=notebooks(user), deleted=None).select_related("notebook")


def deleted_questions(user: Person) -> QuerySet[Question]:
    found = Question.objects.filter(notebook__in=notebooks(user)).exclude(deleted=None)
    return found.select_related("notebook").order_by("-deleted")


def search(found: QuerySet[Question], words: str) -> QuerySet[Question]:
    """Those questions that have each word in their text, key or tags."""
    for word in words.split()[:20]:
        tagged = Exists(Tag.objects.filter(question=OuterRef("pk"), name__icontains=word))
        found = found.filter(Q(text__icontains=word) | Q(key__icontains=word) | tagged)
    return found


def tag_names(user: Person, notebook: Notebook) -> list[str]:
    tags = Tag.objects.filter(question__in=questions(user).filter(notebook=notebook))
    return list(tags.values_list("name", flat=True).distinct())


def note_text(user: Person, question: Question) -> str:
    return Note.objects.filter(author=user.pk, question=question).values_list("text", flat=True).first() or ""
