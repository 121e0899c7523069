"""From the database to an archive."""

import re
from collections.abc import Iterator
from typing import Any, TypeVar

from django.db.models import Model, Prefetch

from notebooks_app.models import Image, Note, Notebook, Question, QuestionVersion, WorkedSolution
from notebooks_app.solutions.selectors import solution_of
from tutor.accounts.models import User
from tutor.exporting.archive import records
from tutor.exporting.archive.container import pack
from tutor.exporting.choice import Choice, choose
from tutor.workspace.models import Explanation, Round, Run

R = TypeVar("R", bound=records.Record)


def write_archive(user: User | None, notebook: Notebook, choice: Choice | None = None) -> bytes:
    """With the notes and explanations of `user` alone. Without a choice, deleted questions go too."""
    chosen = None if choice is None or choice == Choice() else {each.pk for each in choose(notebook, choice)}
    questions = [_question(each) for each in _stored(user, notebook) if chosen is None or each.pk in chosen]
    digests = {f.digest for question in questions for each in question.versions for f in each.figures}
    manifest = _record(records.Manifest, notebook, format=records.FORMAT, version=records.VERSION)
    return pack(manifest, questions, Image.objects.in_bulk(digests).values())


def _stored(user: User | None, notebook: Notebook) -> Iterator[Question]:
    author = user.pk if user else None
    questions = notebook.questions.prefetch_related(
        "tags",
        "solution__versions",
        "runs__rounds__failure",
        Prefetch("versions", QuestionVersion.objects.order_by("number")),
        Prefetch("notes", Note.objects.filter(author=author)),
        Prefetch("explanations", Explanation.objects.filter(asked_by=author)),
    )
    return questions.iterator(chunk_size=500)


def _question(question: Question) -> records.QuestionRecord:
    numbers = {version.pk: version.number for version in question.versions.all()}
    solution = solution_of(question)
    return _record(
        records.QuestionRecord,
        question,
        tags=[tag.name for tag in question.tags.all()],
        versions=[_record(records.WordingRecord, version) for version in question.versions.all()],
        notes=[_record(records.NoteRecord, note) for note in question.notes.all()],
        explanations=[_record(records.ExplanationRecord, each) for each in question.explanations.all()],
        runs=[_run(run, numbers[run.version_id]) for run in question.runs.all()],
        solution=solution and _solution(solution, numbers),
    )


def _run(run: Run, version: int) -> records.RunRecord:
    # A server's address can hold a password or a key.
    server = re.sub(r"(?<=//)[^/]*@|\?.*", "", run.server)
    rounds = list(map(_round, run.rounds.all()))
    return _record(records.RunRecord, run, version=version, server=server, rounds=rounds)


def _round(round: Round) -> records.RoundRecord:
    failure = getattr(round, "failure", None)
    return _record(
        records.RoundRecord,
        round,
        record=round.record,
        failure=failure and _record(records.FailureRecord, failure),
    )


def _solution(solution: WorkedSolution, numbers: dict[int, int]) -> records.SolutionRecord:
    versions = {
        each.pk: _record(
            records.SolutionVersionRecord, each, question_version=numbers[each.question_version_id]
        )
        for each in solution.versions.all()
    }
    return _record(
        records.SolutionRecord,
        solution,
        question_version=numbers[solution.question_version_id],
        published=solution.published_id and versions[solution.published_id].number,
        versions=list(versions.values()),
    )


def _record(kind: type[R], row: Model, **given: Any) -> R:
    """Each field that is not given is the row's of the same name."""
    return kind(**{name: row.serializable_value(name) for name in kind.model_fields.keys() - given}, **given)
