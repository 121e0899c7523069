"""Whether a student has been shown a question's answer, on its own page or anywhere else."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef, Q, QuerySet

from progressive.solutions.worked import Worked
from tutor.classroom.models import Message, OwnQuestion, Work
from tutor.classroom.selectors.study import access
from tutor.classroom.selectors.study.sheet import text_of
from tutor.classroom.selectors.study.solutions import secret_of, worked_of
from tutor.classroom.study.own_answers import as_text
from tutor.classroom.study.resemblance import Gist


def has_seen_answer(work: Work) -> bool:
    """Any step of its worked solution counts. It may wait for a worker, so call it outside a transaction."""
    own = access.works_ever(work.student_id)
    told = Exists(Message.objects.filter(work=OuterRef("pk"), gave_answer=True))
    if any(_asks_the_same(work, other) for other in _alike(own, work).filter(Q(steps_opened__gt=0) | told)):
        return True
    scheme = secret_of(work)
    return bool(scheme.key) and any(
        scheme.is_stated_in(shown, written) for shown, written in _shown_about(work, own) if shown
    )


def _alike(own: QuerySet[Work], work: Work) -> QuerySet[Work]:
    text = text_of(work)
    return own.filter(Q(pk=work.pk) | Q(item__question__text=text) | Q(variant__text=text))


def _asks_the_same(work: Work, other: Work) -> bool:
    """It may be in another assignment or class, or a copy in another notebook."""
    first, second = ((text_of(w), w.item.question.figures, w.item.question.sheet) for w in (work, other))
    return first == second


def _shown_about(work: Work, own: QuerySet[Work]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each other text that may have had the answer in it, with what it was free to repeat."""
    # A hint may repeat an equation to be solved, which can look like its solution.
    if (worked := worked_of(work)) and not (worked.answer and "=" in worked.answer.text):
        yield from ((hint, ()) for hint in worked.hints[: work.hints_opened])
    yield from ((comment, ()) for comment in work.attempts.values_list("comment", flat=True))
    parts = _other_parts(work, own)
    for part in parts:
        yield _opened_results(worked_of(part), part.steps_opened), (text_of(part),)
    comma, since = work.item.question.notebook.decimal_comma, work.item.assignment.created
    gist = Gist.of(text_of(work), decimal_comma=comma)
    elsewhere = own.exclude(pk=work.pk)
    for other in _reworded(elsewhere.filter(steps_opened__gt=0), gist, comma):
        yield _opened_results(worked_of(other), other.steps_opened), (text_of(other),)
    chats = Message.objects.filter(work__in=elsewhere, created__gte=since, status=Message.Status.SHOWN)
    for chat, asked, reply in chats.values_list("work", "text", "reply"):
        if any(part.pk == chat for part in parts) or Gist.of(asked, decimal_comma=comma).copies(gist):
            yield reply, (asked,)
    for question in OwnQuestion.objects.filter(student=work.student_id, created__gte=since).defer("state"):
        if (answered := question.shown) and Gist.of(question.text, decimal_comma=comma).touches(gist):
            yield as_text(answered), (question.text,)


def _reworded(works: QuerySet[Work], gist: Gist, decimal_comma: bool) -> QuerySet[Work]:
    """Those that ask it with the same numbers in other words, or with "[3 marks]" added."""
    texts = works.values_list("pk", "variant__text", "item__question__text")
    gists = ((pk, Gist.of(own or text, decimal_comma=decimal_comma)) for pk, own, text in texts)
    return works.filter(pk__in=[pk for pk, other in gists if other.copies(gist) or gist.copies(other)])


def _other_parts(work: Work, own: QuerySet[Work]) -> list[Work]:
    """One part's answer is often a step of the next."""
    question = work.item.question
    if question.group is None:
        return []
    return list(own.filter(item__question__group=question.group).exclude(item__question=question))


def _opened_results(worked: Worked | None, steps_opened: int) -> str:
    steps = worked.steps[:steps_opened] if worked else ()
    return "\n".join(f"{step.words}: {step.value.text}" if step.value else step.words for step in steps)
