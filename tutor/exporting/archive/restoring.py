"""Importing an archive: all of it or none, and nothing a second time."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from uuid import uuid5

from django.db import transaction
from django.utils.translation import gettext as _

from notebooks_app.actions.notebooks import add_notebook
from notebooks_app.drafts import Draft
from notebooks_app.formats.reading import Item, Reading
from notebooks_app.images import store_images
from notebooks_app.models import Notebook, Question, WorkedSolution
from notebooks_app.selectors import own_notebooks
from progressive.records import to_json
from tutor.accounts.models import User
from tutor.exporting.archive import joining
from tutor.exporting.archive.checking import Checker
from tutor.exporting.archive.container import Archive, unpack
from tutor.exporting.archive.records import Manifest, QuestionRecord
from tutor.exporting.archive.storing import Store
from tutor.workspace.models import Run

_MOST_LISTED = 10
_Labelled = list[tuple[str, QuestionRecord]]


@dataclass(frozen=True)
class Restored:
    """The counts leave out deleted questions. `notes` are for the person who imported it."""

    notebook: Notebook
    added: int
    already_there: int
    notes: tuple[str, ...] = ()


def preview_archive(data: bytes) -> tuple[str, Reading]:
    """The notebook's name, and its questions as they stand. Raises `Refusal`."""
    archive = unpack(data)
    items = [
        Item(_("Question %s") % label, _draft(question))
        for label, question in _labelled(archive)
        if not question.deleted
    ]
    return archive.manifest.name, Reading(
        items, images=archive.images, decimal_comma=archive.manifest.decimal_comma
    )


def restore_archive(user: User | None, data: bytes, *, name: str = "") -> Restored:
    """Add what is missing to the user's notebook that came from the same one, or else make that notebook.

    With a `name`, only a notebook of that name counts. With no user, it belongs to the administrators, and
    its private notes to the first of them.
    """
    archive = unpack(data)
    checker = Checker(archive.sealed)
    reader = user or User.objects.filter(is_administrator=True).order_by("pk").first()
    # Programs run outside the transaction, which would keep everyone else from writing meanwhile.
    everything = _labelled(archive)
    unknown, differing = _compare(everything, _same_notebook(user, archive.manifest, name))
    just_held = {id(question): checker.check(question, label) for label, question in unknown}
    with transaction.atomic():
        if user:
            User.objects.select_for_update().get(pk=user.pk)
        # The same archive may have been imported meanwhile, as by a second click.
        notebook = _same_notebook(user, archive.manifest, name)
        missing = [each for each in _compare(everything, notebook)[0] if id(each[1]) in just_held]
        notebook = notebook or _new_notebook(user, archive.manifest, name)
        store_images(archive.images.values())
        store = Store(reader, notebook, sealed=archive.sealed)
        stored = _add(store, notebook, [question for _label, question in missing])
        joining.join_runs(store.rows(Run))
        revoked = joining.hold_revoked(store.rows(WorkedSolution))
        for (_label, record), question in zip(missing, stored, strict=True):
            if just_held[id(record)]:
                joining.run_again(question)
    taken_back = [label for (label, _record), row in zip(missing, stored, strict=True) if row.pk in revoked]
    added, in_all = (sum(not each.deleted for _label, each in some) for some in (missing, everything))
    notes = _notes(archive, missing, differing, taken_back, checker, has_reader=reader is not None)
    return Restored(notebook, added, in_all - added, notes)


def _labelled(archive: Archive) -> _Labelled:
    labelled, number, previous = [], 0, None
    for question in archive.questions:
        if not question.deleted:
            number += question.group is None or question.group != previous
            previous = question.group
        label = f"{number} ({question.part})" if question.part else str(number)
        labelled.append((_("a deleted one") if question.deleted else label, question))
    return labelled


def _draft(question: QuestionRecord) -> Draft:
    now = question.versions[-1]
    text = now.text.removeprefix(f"{now.stem}\n\n") if now.stem else now.text
    return Draft(
        text,
        now.key,
        now.marking,
        now.rounding_from_text,
        tags=question.tags,
        stem=now.stem,
        part=question.part,
        figures=now.figures,
        by_hand=question.by_hand,
        checks=question.checks,
        table=now.sheet,
    )


def _same_notebook(user: User | None, manifest: Manifest, name: str) -> Notebook | None:
    """A notebook is known by the microsecond at which it was made, which an import keeps."""
    own = own_notebooks(user) if user else Notebook.objects.filter(owner=None, deleted=None)
    same = own.filter(created=manifest.created, decimal_comma=manifest.decimal_comma)
    return (same.filter(name=name) if name else same).first()


def _new_notebook(user: User | None, manifest: Manifest, name: str) -> Notebook:
    notebook = add_notebook(user, name or manifest.name, decimal_comma=manifest.decimal_comma)
    notebook.created = manifest.created
    notebook.save(update_fields=["created"])
    return notebook


def _compare(questions: _Labelled, notebook: Notebook | None) -> tuple[_Labelled, list[str]]:
    """Those that the notebook lacks, and the labels of those that it has in another state.

    A question is known by when it was made and by its first wording, neither of which ever changes.
    """
    if notebook is None:
        return questions, []
    there: dict[tuple[datetime, str], list[tuple[object, ...]]] = defaultdict(list)
    stored = Question.objects.filter(notebook=notebook, versions__number=1).values_list(
        "created", "versions__text", "deleted", "text", "key", "sheet", "solution__revision"
    )
    for created, first_text, deleted, *state in stored:
        there[created, first_text].append((bool(deleted), *state))
    missing, differing = [], []
    for label, question in questions:
        now, solution = question.versions[-1], question.solution
        sheet, revision = None if now.sheet is None else to_json(now.sheet), solution and solution.revision
        if not (twins := there[question.created, question.versions[0].text]):
            missing.append((label, question))
        elif twins.pop(0) != (bool(question.deleted), now.text, now.key, sheet, revision):
            differing.append(label)
    return missing, differing


def _add(store: Store, notebook: Notebook, questions: list[QuestionRecord]) -> list[Question]:
    """They keep their places, unless one of those is taken: then they go at the end."""
    taken = set(notebook.questions.values_list("position", flat=True))
    places = {question.position for question in questions}
    keep = len(places) == len(questions) and not places & taken
    end = max(taken, default=0) + 1
    # A group is parts that stand side by side in one notebook, and several teachers may import this archive.
    home = f"{notebook.pk}-{0 if keep else end}"
    for place, question in enumerate(questions, end):
        question.position = question.position if keep else place
        question.group = question.group and uuid5(question.group, home)
        store.add(question)
    store.save()
    return store.rows(Question)


def _notes(
    archive: Archive,
    added: _Labelled,
    differing: list[str],
    taken_back: list[str],
    checker: Checker,
    *,
    has_reader: bool,
) -> tuple[str, ...]:
    signers = [
        version.author_name
        for _label, question in added
        if question.solution and not archive.sealed
        for version in question.solution.versions
        if version.number == question.solution.published
    ]
    notes = {
        _(
            "This archive was made or changed elsewhere. Its programs were run again, but ProgTutor cannot "
            "confirm who signed its published solutions (%s). Read them before you assign them."
        ): signers,
        _(
            "These solutions' programs give another result here than the archive says, so they are not "
            "published, and wait under Review: question %s."
        ): checker.held,
        _(
            "These solutions' approvals have been taken back since the archive was made, so they are not "
            "published: question %s."
        ): taken_back,
        _(
            "These solutions have a mistake in their wording, and are not published: question %s."
        ): checker.misworded,
        _(
            "These have a run whose program gives another result here. It is kept, and cannot be approved: "
            "question %s."
        ): checker.changed_runs,
        _(
            "These are here already, but edited or deleted on one side, and were left as they are: question "
            "%s. To have the archive's too, import it under another name."
        ): differing,
        _(
            "There is no account yet to hold the private notes on question %s. To have them, make your "
            "account and import the archive on its page, under another name."
        ): [label for label, each in added if (each.notes or each.explanations) and not has_reader],
    }
    return tuple(note % _listed(labels) for note, labels in notes.items() if labels)


def _listed(labels: list[str]) -> str:
    distinct = list(dict.fromkeys(labels))
    return ", ".join(distinct[:_MOST_LISTED]) + ("…" if distinct[_MOST_LISTED:] else "")
