from django.db import transaction
from django.utils.translation import gettext as _

from notebooks_app.models import Question
from notebooks_app.refusal import Refusal
from progressive import explain
from progressive.backends.base import Reply
from progressive.prompts.formulas import outline
from progressive.records import to_json
from tutor.accounts.models import User
from tutor.jobs import actions as jobs
from tutor.jobs.selectors import jobs_by_subject
from tutor.workspace import selectors, topics
from tutor.workspace.models import Explanation, Round

Status = Explanation.Status
_TURNS_REMEMBERED = 6


def explain_question(user: User, question: Question) -> Explanation:
    return _ask(user, question, _("Explain this question."), explain.about_question())


def explain_formula(user: User, question: Question, formula: str) -> Explanation:
    return _ask(user, question, _("Explain this formula: %s") % formula, explain.about_formula(formula))


def explain_step(user: User, round: Round, number: int) -> Explanation:
    steps = round.record.execution.steps if round.record.execution else ()
    if not 1 <= number <= len(steps):
        raise Refusal(_("This round has no step %s.") % number)
    step = steps[number - 1]
    asked = _("Explain step %(number)s: %(words)s") % {"number": number, "words": step.words}
    return _ask(user, round.run.question, asked, explain.about_step(number, step), round)


def ask_follow_up(user: User, question: Question, message: str) -> Explanation:
    return _ask(user, question, message, message)


@transaction.atomic
def _ask(user: User, question: Question, asked: str, request: str, round: Round | None = None) -> Explanation:
    earlier = selectors.explanations(user).filter(question=question)
    if doubled := earlier.filter(asked=asked, status=Status.WRITING).first():
        return doubled
    round = round or selectors.best_answer(user, question)
    recent = reversed(earlier.exclude(reply=None).order_by("-pk")[:_TURNS_REMEMBERED])
    history = [(turn.prompt[-1]["content"], turn.text) for turn in recent if turn.text]
    wording = round.run.version if round else question
    text = f"{wording.text}\n\n{outline(table)}" if (table := wording.table) else wording.text
    prompt = explain.explain_messages(text, round.record if round else None, history, request)
    explanation = Explanation.objects.create(
        question=question, asked_by=user, asked=asked, prompt=[to_json(message) for message in prompt]
    )
    jobs.enqueue(topics.EXPLANATION_TASK, explanation.pk)
    topics.announce_chat(user.pk, question.pk)
    return explanation


@transaction.atomic
def stop_explanation(explanation: Explanation) -> None:
    """What was written so far is kept."""
    if job := jobs_by_subject(topics.EXPLANATION_TASK, [explanation.pk]).get(explanation.pk):
        jobs.cancel(topics.EXPLANATION_TASK, explanation.pk)
        _update(explanation, status=Status.STOPPED, reply=to_json(Reply(job.text)))


@transaction.atomic
def retry_explanation(explanation: Explanation) -> None:
    if explanation.status not in {Status.PAUSED, Status.STOPPED}:
        raise Refusal(_("This explanation has already gone on."))
    _update(explanation, status=Status.WRITING, reason="")
    jobs.enqueue(topics.EXPLANATION_TASK, explanation.pk)


def finish_explanation(explanation: Explanation, model: str, reply: Reply) -> None:
    _update(explanation, status=Status.WRITTEN, model=model, reply=to_json(reply))


def pause_explanation(explanation: Explanation, reason: str) -> None:
    _update(explanation, status=Status.PAUSED, reason=reason)


def _update(explanation: Explanation, **fields: object) -> None:
    Explanation.objects.filter(pk=explanation.pk).update(**fields)
    topics.announce_chat(explanation.asked_by_id, explanation.question_id)
