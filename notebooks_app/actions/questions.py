import uuid
from collections.abc import Iterable, Sequence
from dataclasses import replace

from django.db import connection, transaction
from django.db.models import F, Max, Min
from django.utils.translation import gettext as _

from notebooks_app import old_keys
from notebooks_app.drafts import Draft
from notebooks_app.models import Notebook, Question, QuestionVersion, Tag
from notebooks_app.models.question import Wording
from notebooks_app.parts import next_label, parts_of, refers_back
from notebooks_app.refusal import Refusal
from notebooks_app.signals import question_reworded

_BATCH = 500


def add_question(notebook: Notebook, draft: Draft) -> Question:
    return add_questions(notebook, [draft])[0]


@transaction.atomic
def add_questions(notebook: Notebook, drafts: Sequence[Draft]) -> list[Question]:
    """Add them at the end, in order. Parts that follow one another become one question."""
    first, group = _next_position(notebook), None
    questions = []
    for index, draft in enumerate(drafts):
        if not (index and draft.follows(drafts[index - 1])):
            group = uuid.uuid4() if draft.part else None
        place = {"position": first + index, "group": group, "part": draft.part}
        questions.append(Question(notebook=notebook, **draft.handling, **place, **draft.wording))
    Question.objects.bulk_create(questions)
    _add_first_versions([question.pk for question in questions])
    Tag.objects.bulk_create(
        tag for question, draft in zip(questions, drafts, strict=True) for tag in _tags(question, draft.tags)
    )
    return questions


def _add_first_versions(ids: list[int]) -> None:
    """The database copies the wording, since building a row for each version is slow in a long import."""
    quoted = connection.ops.quote_name
    versions, questions = quoted(QuestionVersion._meta.db_table), quoted(Question._meta.db_table)
    columns = ", ".join(map(quoted, ["created", *(field.name for field in Wording._meta.fields)]))
    with connection.cursor() as cursor:
        for start in range(0, len(ids), _BATCH):
            batch = ids[start : start + _BATCH]
            cursor.execute(
                f"INSERT INTO {versions} (question_id, number, {columns}) SELECT id, 1, {columns} "
                f"FROM {questions} WHERE id IN ({', '.join(['%s'] * len(batch))}) ORDER BY id",
                batch,
            )


@transaction.atomic
def add_part(question: Question, draft: Draft, notebook: Notebook) -> Question:
    """Add a part after the question's last. A question that had none becomes part (a)."""
    question = Question.objects.select_for_update().get(pk=question.pk)
    if not question.group:
        question.group, question.part = uuid.uuid4(), "a"
        question.save(update_fields=["group", "part"])
    end = _span(question)[1]
    added = add_question(question.notebook, replace(draft, part=next_label(question)))
    question.notebook.questions.filter(position__gt=end).update(position=F("position") + 1)
    added.group, added.position = question.group, end + 1
    added.save(update_fields=["group", "position"])
    _share_stem(added, draft.stem)
    _move_to(added, notebook)
    return added


@transaction.atomic
def edit_question(
    question: Question,
    draft: Draft,
    notebook: Notebook,
    *,
    seen_version: int | None = None,
    key_holds: bool = False,
) -> None:
    """A change of wording makes a new version; a change of tags does not, nor as a rule one of notebook.

    `key_holds` is the teacher's word that the draft's key is right for the draft's question.
    """
    current = Question.objects.select_for_update().get(pk=question.pk)
    if not key_holds:
        draft = old_keys.after_edit(current, draft)
    reworded = Draft.of(current).wording != draft.wording
    if reworded and seen_version not in {None, current.version}:
        raise Refusal(
            _(
                "This question was changed elsewhere. It now reads “%(text)s”, with the key “%(key)s”. "
                "Save again to replace that with what is below."
            )
            % {"text": current.text, "key": current.key}
        )
    Question.objects.filter(pk=question.pk).update(**draft.handling)
    _set_tags(current, draft.tags)
    _move_to(current, notebook)
    current.refresh_from_db()
    if reworded:
        add_version(current, draft)
        _share_stem(current, draft.stem)
        if old_keys.asks_otherwise(current, replace(draft, stem=current.stem)):
            _outdate_later_parts(current)


def keep_old_key(question: Question, seen_version: int | None = None) -> None:
    """The key that was typed before an edit is right for the question as it now stands."""
    if not question.old_key or seen_version not in {None, question.version}:
        raise Refusal(_("This question has just been edited. The page now shows it as it stands."))
    draft = replace(Draft.of(question), key=question.old_key)
    edit_question(question, draft, question.notebook, seen_version=question.version, key_holds=True)


def _outdate_later_parts(question: Question) -> None:
    """One that builds on this part was solved with its old words."""
    for part in parts_of(question).select_for_update().filter(position__gt=question.position):
        if refers_back(part):
            add_version(part, old_keys.set_aside(Draft.of(part)))


def _share_stem(question: Question, stem: str) -> None:
    for part in parts_of(question).select_for_update().exclude(pk=question.pk).exclude(stem=stem):
        add_version(part, old_keys.after_edit(part, replace(Draft.of(part), stem=stem)))


def _move_to(question: Question, notebook: Notebook) -> None:
    """With all its parts. Under another decimal mark they read differently, and so get new versions."""
    if notebook.pk == question.notebook_id:
        return
    moved = list(parts_of(question))
    shift = _next_position(notebook) - moved[0].position
    parts_of(question).update(notebook=notebook, position=F("position") + shift)
    if notebook.decimal_comma != question.notebook.decimal_comma:
        for part in moved:
            add_version(part, Draft.of(part))


def add_version(question: Question, draft: Draft) -> None:
    QuestionVersion.objects.create(question=question, number=question.version + 1, **draft.wording)
    Question.objects.filter(pk=question.pk).update(version=question.version + 1, **draft.wording)
    question_reworded.send(Question, question=Question.objects.get(pk=question.pk))


@transaction.atomic
def move_question(question: Question, target: Question) -> None:
    """Put the question, with all its parts, in the target's place. Those between make room."""
    if question.notebook_id != target.notebook_id:
        raise Refusal(_("To move a question to another notebook, edit the question."))
    Notebook.objects.select_for_update().get(pk=question.notebook_id)
    (first, last), (start, end) = _span(question), _span(target)
    if first == start:
        return
    size = last - first + 1
    between, room, shift = (
        ((start, first - 1), size, start - first) if start < first else ((last + 1, end), -size, end - last)
    )
    question.notebook.questions.filter(position__range=between).update(position=F("position") + room)
    parts_of(question).update(position=F("position") + shift)


def _span(question: Question) -> tuple[int, int]:
    places = parts_of(question).aggregate(first=Min("position"), last=Max("position"))
    return places["first"], places["last"]


def _next_position(notebook: Notebook) -> int:
    last: int = notebook.questions.aggregate(last=Max("position", default=0))["last"]
    return last + 1


def _set_tags(question: Question, names: Iterable[str]) -> None:
    question.tags.all().delete()
    Tag.objects.bulk_create(_tags(question, names))


def _tags(question: Question, names: Iterable[str]) -> list[Tag]:
    return [Tag(question=question, name=name) for name in {name.lower() for name in names}]
