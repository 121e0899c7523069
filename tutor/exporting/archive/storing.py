"""From checked records to the database, with one insert for each table."""

from collections import defaultdict
from dataclasses import replace
from functools import cache
from typing import Any, TypeVar

from django.db import connection
from django.db.models import JSONField, Model
from django.utils.translation import gettext as _

from notebooks_app.models import (
    Note,
    Notebook,
    Question,
    QuestionVersion,
    SolutionVersion,
    Tag,
    WorkedSolution,
)
from progressive import score
from progressive.loop import Rules
from progressive.records import to_json
from tutor.accounts.models import User
from tutor.exporting.archive import records
from tutor.finetuning.models import Failure
from tutor.workspace.models import Explanation, Round, Run
from tutor.workspace.withdrawals import Withdrawn, doubt_in

# Each refers only to those before it. The few references that go the other way are filled in afterwards.
_TABLES: tuple[type[Model], ...] = (
    *(Question, QuestionVersion, Tag, Note, Explanation),
    *(Run, Round, Failure, WorkedSolution, SolutionVersion),
)
_BATCH = 500

M = TypeVar("M", bound=Model)


class Store:
    """The notes become the `reader`'s. Only a `sealed` archive is believed about who did what."""

    def __init__(self, reader: User | None, notebook: Notebook, *, sealed: bool) -> None:
        self._notebook, self._sealed = notebook, sealed
        self._reader = reader
        self._teachers = set(User.objects.filter(is_student=False).values_list("pk", flat=True))
        self._withdrawn = Withdrawn()
        self._rows: dict[type[Model], list[Any]] = defaultdict(list)
        self._links: list[tuple[Model, str, Model]] = []

    def rows(self, table: type[M]) -> list[M]:
        return self._rows[table]

    def add(self, record: records.QuestionRecord) -> None:
        wording = _columns(Question, record.versions[-1])
        question = Question(
            **wording | _columns(Question, record), notebook=self._notebook, version=len(record.versions)
        )
        self._rows[Question].append(question)
        self._rows[Tag] += [Tag(question=question, name=name) for name in {t.lower() for t in record.tags}]
        versions = [self._row(QuestionVersion, each, question=question) for each in record.versions]
        if self._reader:
            for note in record.notes:
                self._row(Note, note, question=question, author=self._reader)
            for each in record.explanations:
                explanation = self._row(Explanation, each, question=question, asked_by=self._reader)
                if each.status == Explanation.Status.WRITING:
                    explanation.status = Explanation.Status.STOPPED
        rounds: dict[int | None, Round] = {}
        for run in record.runs:
            self._add_run(run, versions[run.version - 1], rounds)
        if record.solution:
            self._add_solution(record.solution, versions, rounds)

    def save(self) -> None:
        for table in _TABLES:
            _insert(table, self._rows[table])
        linked: dict[tuple[type[Model], str], list[Model]] = defaultdict(list)
        for row, column, target in self._links:
            setattr(row, column, target.pk)
            linked[type(row), column].append(row)
        for (table, column), rows in linked.items():
            _update(table, rows, column)

    def _add_run(
        self, record: records.RunRecord, version: QuestionVersion, rounds: dict[int | None, Round]
    ) -> None:
        if record.rules.verifier and not self._sealed:
            # Going on with the run would load whatever that folder holds on this computer.
            record.rules = replace(record.rules, ranker=Rules().ranker, verifier="")
        state = record.state
        run = self._row(Run, record, question=version.question, version=version)
        run.doubt = doubt_in(run, state, self._withdrawn.is_turned_down)
        run.started_by_id = self._person(record.started_by)
        if run.scored:
            run.prog, run.vprog = score.prog(state), score.vprog(state)
        self._link(run, "edited_from_id", rounds.get(record.edited_from))
        for each in record.rounds:
            rounds[each.id] = round = self._row(Round, each, run=run, **to_json(each.record))
            round.judged_by_id = self._person(each.judged_by)
            if each.failure:
                self._row(Failure, each.failure, round=round)

    def _add_solution(
        self, record: records.SolutionRecord, wordings: list[QuestionVersion], rounds: dict[int | None, Round]
    ) -> None:
        def approval(table: type[M], each: records.ApprovalRecord, **columns: object) -> M:
            row = self._row(
                table,
                each,
                question_version=wordings[each.question_version - 1],
                approver_id=self._person(each.approver),
                approver_name=self._name(each.approver_name),
                round_id=None,
                **columns,
            )
            self._link(row, "round_id", rounds.get(each.round_id))
            return row

        solution = approval(WorkedSolution, record, question=wordings[0].question)
        for each in record.versions:
            version = approval(
                SolutionVersion, each, solution=solution, author_name=self._name(each.author_name)
            )
            if each.number == record.published:
                self._link(solution, "published_id", version)

    def _row(self, table: type[M], record: records.Record, /, **columns: object) -> M:
        row = table(**_columns(table, record) | columns)
        self._rows[table].append(row)
        return row

    def _link(self, row: Model, column: str, target: Model | None) -> None:
        if target is not None:
            self._links.append((row, column, target))

    def _person(self, number: int | None) -> int | None:
        return number if self._sealed and number in self._teachers else None

    def _name(self, name: str) -> str:
        mark = f" ({_('imported')})"
        return name if self._sealed else name.removesuffix(mark)[: 200 - len(mark)] + mark


def _columns(table: type[Model], record: records.Record) -> dict[str, object]:
    """The record's fields that are plain columns of the table."""
    columns = {}
    kinds: tuple[type, type] = table, type(record)
    for name, is_json in _shared_fields(*kinds):
        value = getattr(record, name)
        if is_json and value is not None:
            value = [*map(to_json, value)] if isinstance(value, tuple) else to_json(value)
        columns[name] = value
    return columns


@cache
def _shared_fields(table: type[Model], kind: type[records.Record]) -> list[tuple[str, bool]]:
    """Each one's name, and whether it holds JSON."""
    return [
        (field.name, isinstance(field, JSONField))
        for field in table._meta.concrete_fields
        if field.name in kind.model_fields and not (field.is_relation or field.primary_key)
    ]


def _insert(table: type[Model], rows: list[Model]) -> None:
    """An insert stamps its rows with the present time, so their own times are written afterwards."""
    stamped = [
        field.name
        for field in table._meta.concrete_fields
        if getattr(field, "auto_now", False) or getattr(field, "auto_now_add", False)
    ]
    times = [{name: getattr(row, name) for name in stamped} for row in rows]
    table._default_manager.bulk_create(rows, batch_size=_BATCH)
    for row, own in zip(rows, times, strict=True):
        vars(row).update(own)
    for name in stamped:
        _update(table, rows, name)


def _update(table: type[Model], rows: list[Model], name: str) -> None:
    """As `bulk_update`, which takes seconds to build its query for 10,000 rows while others wait to write."""
    field = next(each for each in table._meta.concrete_fields if each.attname == name)
    quoted_table, column = map(connection.ops.quote_name, (table._meta.db_table, str(field.column)))
    with connection.cursor() as cursor:
        database = cursor.db  # Each use of `connection` looks up the thread's own.
        cursor.executemany(
            f"UPDATE {quoted_table} SET {column} = %s WHERE id = %s",
            [(field.get_db_prep_save(getattr(row, name), database), row.pk) for row in rows],
        )
