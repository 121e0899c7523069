"""The parts of a question, and what a model needs in order to solve one of them."""

import re

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from notebooks_app.models import Question
from notebooks_app.refusal import Refusal
from progressive.problem import Problem
from progressive.sheet_questions import problem_from

_REFERS_BACK = re.compile(
    r"\b(?:hence|your (?:answers?|results?)|part \(?[a-z]{1,3}\b|previous|above|remain\w*|left|now|then|also"
    r"|same|instead|again|rest|change|altogether|in total|this|that|these|those|it|they|them)\b"
    r"|(?<!\w)\((?:[a-h]|i{1,3})\)",
    re.IGNORECASE,
)


def parts_of(question: Question) -> QuerySet[Question]:
    """It and its other parts, in order, deleted ones included."""
    same = {"group": question.group} if question.group else {"pk": question.pk}
    return Question.objects.filter(notebook=question.notebook_id, **same)


def next_label(question: Question) -> str:
    """For a part added at the end. A question with no parts becomes part (a)."""
    last = parts_of(question).filter(deleted=None).values_list("part", flat=True).last() or "a"
    if not "a" <= last[0] < "z":
        raise Refusal(_("This question cannot have another part. Add a new question."))
    return chr(ord(last[0]) + 1)


def refers_back(part: Question) -> bool:
    """Whether it may lean on the parts before it: by its words, or for want of any number of its own."""
    has_numbers = part.figures or part.table or re.search(r"\d", part.text)
    return bool(_REFERS_BACK.search(part.own_text)) or not has_numbers


def text_for_model(question: Question) -> str:
    """Its text, with what the model could not otherwise know: earlier parts, and what its images show."""
    earlier = []
    if question.part and refers_back(question):
        before = parts_of(question).filter(position__lt=question.position, deleted=None)
        earlier = [f"({each.part}) {each.own_text}" for each in before]
    figures = [f"The figure shows: {each.description}" for each in question.shown_figures if each.description]
    own = f"Answer only part ({question.part}): {question.own_text}" if earlier else question.own_text
    return "\n\n".join(filter(None, [question.stem, *figures, *earlier, own]))


def problem_of(question: Question) -> Problem:
    text, marking = text_for_model(question), question.marking_in_force
    return problem_from(text, question.key, marking, question.table, question.teacher_checks)
