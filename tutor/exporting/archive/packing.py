"""From the database to an archive."""

import re
from collections.abc import Iterator
from typing import Any, TypeVar

from django.db.models import Model, Prefetch, QuerySet

from notebooks_app.models import Image, Note, Notebook, Question, QuestionVersion, WorkedSolution
from notebooks_app.solutions.selectors import solution_of
from progressive import loop
from progressive.records import to_json
from tutor.accounts.models import User
from tutor.exporting.archive import records
from tutor.exporting.archive.container import pack
from tutor.exporting.choice import Choice, choose
from tutor.workspace.models import Explanation, Round, Run
from tutor.workspace.models.withdrawal import subject_from
from tutor.workspace.quoted_examples import QuotedExamples
from tutor.workspace.withdrawals import Withdrawn

R = TypeVar("R", bound=records.Record)


def write_archive(
    user: User | None, notebook: Notebook, choice: Choice | None = None, *, private: bool = False
) -> bytes:
    """A `private` one has the notes and explanations of `user`, and with no choice deleted questions."""
    going = notebook.questions.all() if private else notebook.questions.filter(deleted=None)
    if choice is not None and choice != Choice():
        going = going.filter(pk__in=[each.pk for each in choose(notebook, choice)])
    examples, withdrawn = QuotedExamples(going), Withdrawn()
    questions = [_question(each, examples) for each in _stored(going, user if private else None)]
    for question in questions:
        _add_withdrawals(question, withdrawn)
    digests = {f.digest for question in questions for each in question.versions for f in each.figures}
    manifest = _record(records.Manifest, notebook, format=records.FORMAT, version=records.VERSION)
    return pack(manifest, questions, Image.objects.in_bulk(digests).values())


def _stored(questions: QuerySet[Question], user: User | None) -> Iterator[Question]:
    author = user.pk if user else None
    return questions.prefetch_related(
        "tags",
        "solution__versions",
        "runs__version",
        "runs__rounds__failure",
        Prefetch("versions", QuestionVersion.objects.order_by("number")),
        Prefetch("notes", Note.objects.filter(author=author)),
        Prefetch("explanations", Explanation.objects.filter(asked_by=author)),
    ).iterator(chunk_size=500)


def _question(question: Question, examples: QuotedExamples) -> records.QuestionRecord:
    numbers = {version.pk: version.number for version in question.versions.all()}
    solution = solution_of(question)
    return _record(
        records.QuestionRecord,
        question,
        tags=[tag.name for tag in question.tags.all()],
        versions=[_record(records.WordingRecord, version) for version in question.versions.all()],
        notes=[_record(records.NoteRecord, note) for note in question.notes.all()],
        explanations=[_record(records.ExplanationRecord, each) for each in question.explanations.all()],
        runs=[_run(run, numbers[run.version_id], examples) for run in question.runs.all()],
        solution=solution and _solution(solution, numbers),
    )


def _run(run: Run, version: int, examples: QuotedExamples) -> records.RunRecord:
    # A server's address can hold a password or a key.
    server = re.sub(r"(?<=//)[^/]*@|\?.*", "", run.server)
    rounds = list(map(_round, run.rounds.all(), examples.state_of(run).rounds))
    return _record(records.RunRecord, run, version=version, server=server, rounds=rounds)


def _round(round: Round, record: loop.Round) -> records.RoundRecord:
    failure = getattr(round, "failure", None)
    return _record(
        records.RoundRecord,
        round,
        record=record,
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


def _add_withdrawals(question: records.QuestionRecord, withdrawn: Withdrawn) -> None:
    """Another installation learns from the failures what was turned down in other copies here."""
    now = question.versions[-1]
    asked = now.text, [*map(to_json, now.figures)], None if now.sheet is None else to_json(now.sheet)
    rounds = [round for run in question.runs for round in run.rounds]
    accepted = [round.record.program for round in rounds if round.record.accepted]
    programs = [each for each in accepted if withdrawn.is_turned_down(subject_from(*asked, each))]
    for failure in filter(None, (round.failure for round in rounds)):
        failure.withdrawn = tuple(dict.fromkeys([*failure.withdrawn, *programs]))


def _record(kind: type[R], row: Model, **given: Any) -> R:
    """Each field that is not given is the row's of the same name."""
    return kind(**{name: row.serializable_value(name) for name in kind.model_fields.keys() - given}, **given)
