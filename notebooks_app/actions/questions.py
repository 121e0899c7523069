import uuid
from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import F, Max
from django.utils.translation import gettext as _

from notebooks_app.drafts import Draft
from notebooks_app.models import Notebook, Question, QuestionVersion, Tag
from notebooks_app.refusal import Refusal
from notebooks_app.signals import question_reworded


def add_question(notebook: Notebook, draft: Draft) -> Question:
    return add_questions(notebook, [draft])[0]


@transaction.atomic
def add_questions(notebook: Notebook, drafts: Sequence[Draft]) -> list[Question]:
    """Add them at the end, in order. Parts that follow one another become one question."""
    first, group = _next_position(notebook), None
    questions, wordings = [], [draft.wording for draft in drafts]
    for index, (draft, wording) in enumerate(zip(drafts, wordings, strict=True)):
        if not (index and draft.follows(drafts[index - 1])):
            group = uuid.uuid4() if draft.part else None
        place = {"position": first + index, "group": group, "part": draft.part}
        questions.append(Question(notebook=notebook, by_hand=draft.by_hand, **place, **wording))
    Question.objects.bulk_create(questions)
    QuestionVersion.objects.bulk_create(
        QuestionVersion(question=question, number=1, **wording)
        for question, wording in zip(questions, wordings, strict=True)
    )
    Tag.objects.bulk_create(
        tag for question, draft in zip(questions, drafts, strict=True) for tag in _tags(question, draft.tags)
    )
    return questions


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
        add_version(current, draft)
    if notebook.pk != current.notebook_id:
        Question.objects.filter(pk=question.pk).update(notebook=notebook, position=_next_position(notebook))
    _set_tags(current, draft.tags)


def add_version(question: Question, draft: Draft) -> None:
    QuestionVersion.objects.create(question=question, number=question.version + 1, **draft.wording)
    Question.objects.filter(pk=question.pk).update(version=question.version + 1, **draft.wording)
    question_reworded.send(Question, question=Question.objects.get(pk=question.pk))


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
    Tag.objects.bulk_create(_tags(question, names))


def _tags(question: Question, names: Iterable[str]) -> list[Tag]:
    return [Tag(question=question, name=name) for name in {name.lower() for name in names}]
