"""What training and the exports read. With no user, each function covers the whole school."""

import hashlib
from collections.abc import Container, Iterator
from dataclasses import replace
from datetime import datetime

from django.db.models import Exists, OuterRef, QuerySet

from notebooks_app.models import Question
from notebooks_app.parts import problem_of
from progressive.problem import Problem
from progressive.training.examples import Example
from progressive.training.rows import Distinct
from progressive.training.split import Split
from tutor.accounts.models import User
from tutor.finetuning.identities import identities
from tutor.finetuning.lessons import Lesson, lessons
from tutor.finetuning.selectors.failures import failures, questions
from tutor.finetuning.targets import Targets
from tutor.workspace.models import Run


def examples(split: Split, user: User | None = None) -> Iterator[Example]:
    """Those whose targets count now, each once, in a stable order."""
    return (example for _lesson, example in _each_once(split, user))


def count_new_examples(since: datetime | None, known: Container[str] = ()) -> int:
    """Those of the training split that have come about since then, and whose digests are not `known`."""
    return sum(
        (since is None or lesson.since > since) and example.digest not in known
        for lesson, example in _each_once(Split.TRAIN, None)
    )


def held_out_problems(most: int, user: User | None = None) -> list[Problem]:
    """A stable sample of the held-out questions that have a key, or an approved answer to stand for one."""
    return _sample(questions(user), Split.HELD_OUT, most)


def solved_problems(most: int, user: User | None = None) -> list[Problem]:
    """A stable sample of the questions that the model solved with no failure, apart from those held out."""
    at_once = Run.objects.filter(question=OuterRef("pk"), version__number=OuterRef("version"), prog=1)
    failed = failures(user).values("round__run__question__text")
    return _sample(questions(user).filter(Exists(at_once)).exclude(text__in=failed), Split.TRAIN, most)


def _each_once(split: Split, user: User | None) -> Iterator[tuple[Lesson, Example]]:
    distinct = Distinct()
    for lesson in lessons(split, user):
        for example in lesson.examples:
            if distinct.is_new((example.prompt, example.opening, example.reply)):
                yield lesson, example


def _sample(found: QuerySet[Question], split: Split, most: int) -> list[Problem]:
    found = found.filter(by_hand=False)
    identity_of, targets = identities(found), Targets(found.filter(key=""))
    keyed: dict[str, tuple[int, str]] = {}
    rows = [row for row in found.order_by("pk").values_list("pk", "text", "key") if row[0] in identity_of]
    # One wording can be on both sides, as a question and as a part of another.
    elsewhere = {text for pk, text, _key in rows if not split.holds(identity_of[pk])}
    for pk, text, key in rows:
        key = key or next((target.answer for target in targets.of(pk) if target.approved), "")
        if key and text not in elsewhere:
            keyed.setdefault(hashlib.sha256(f"{text}\n{key}".encode()).hexdigest(), (pk, key))
    chosen = [keyed[digest] for digest in sorted(keyed)[:most]]
    stored = found.select_related("notebook").in_bulk([pk for pk, _key in chosen])
    return [replace(problem_of(stored[pk]), key=key) for pk, key in chosen if pk in stored]
