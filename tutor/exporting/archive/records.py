"""What an archive holds. A field has the name of the model's field that it carries.

These are the file format. A field that is added needs a default, so that older archives open, and a new
`VERSION` if there has been a release since the last, so that older releases refuse what they would lose.
"""

from datetime import UTC, datetime
from typing import Annotated, Literal, Self, TypeVar
from uuid import UUID

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, FailFast, Field, model_validator

from notebooks_app.models import Figure
from progressive import limits, loop
from progressive.backends.base import Message, Reply
from progressive.marking import MarkingSettings
from progressive.marking.settings import check_precision
from progressive.program.editing import StepEdit
from progressive.program.execution import Execution, Value
from progressive.solutions.script import Script
from progressive.solutions.variants import VariantSettings
from progressive.spreadsheets import Table
from progressive.teacher_checks import Checks
from tutor.workspace.models import Explanation, Run

FORMAT = "progtutor-notebook"
VERSION = 2

T = TypeVar("T")
Several = Annotated[tuple[T, ...], FailFast()]
Moment = Annotated[
    AwareDatetime, Field(gt=datetime(1970, 1, 1, tzinfo=UTC), lt=datetime(9000, 1, 1, tzinfo=UTC))
]
Number = Annotated[int, Field(ge=1, le=10**9)]
Identifier = Annotated[int, Field(ge=1, lt=2**63)]
Name = Annotated[str, Field(max_length=200)]
ModelName = Annotated[str, Field(max_length=500)]
# A part's text holds its opening too.
QuestionText = Annotated[str, Field(max_length=2 * limits.QUESTION_CHARS + 2)]


def _usable(settings: MarkingSettings) -> MarkingSettings:
    _require(not check_precision(settings), "The rounding or the tolerance is not valid")
    return settings


Marking = Annotated[MarkingSettings, AfterValidator(_usable)]


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Label(BaseModel):
    """What every version's manifest starts with."""

    format: Literal["progtutor-notebook"]
    version: Number


class Manifest(Label, Record):
    name: Annotated[Name, Field(min_length=1)]
    decimal_comma: bool
    created: Moment


class WordingRecord(Record):
    number: Number
    created: Moment
    text: Annotated[QuestionText, Field(min_length=1)]
    stem: QuestionText
    figures: Annotated[Several[Figure], Field(max_length=100)]
    key: Annotated[str, Field(max_length=limits.FORMULA_CHARS)]
    old_key: Annotated[str, Field(max_length=limits.FORMULA_CHARS)] = ""
    marking: Marking
    rounding_from_text: bool
    sheet: Annotated[Table, AfterValidator(lambda table: Table.of(table.rows))] | None = None

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        _require(not self.stem or self.text.startswith(f"{self.stem}\n\n"), "The text lacks its stem")
        _require(self.sheet is not None or len(self.key) <= limits.ANSWER_CHARS, "The key is too long")
        return self


class NoteRecord(Record):
    text: Annotated[str, Field(max_length=limits.NOTE_CHARS)]
    updated: Moment


class ExplanationRecord(Record):
    created: Moment
    asked: str
    prompt: Several[Message]
    status: Explanation.Status
    reason: str
    model: ModelName
    reply: Reply | None


class FailureRecord(Record):
    kind: Annotated[str, Field(max_length=30)]
    created: Moment
    dismissed: Moment | None = None
    withdrawn: Several[str] = ()


class RoundRecord(Record):
    """`id` is what `round_id` and `edited_from` refer to. Users are their numbers where it was written."""

    id: Identifier
    created: Moment
    record: loop.Round
    judged_by: Identifier | None
    judged: Moment | None
    failure: FailureRecord | None

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        round = self.record
        _require(round.ran == bool(round.execution and round.execution.answer), "An answer has no execution")
        _require(round.ran or round.judgment is None, "A round with no answer has a judgment")
        if ranking := round.ranking:
            _require(0 <= ranking.chosen < len(ranking.candidates), "The chosen program is missing")
            _require(all(each.count > 0 for each in ranking.candidates), "A program was never written")
        _require(
            not round.execution or round.ran != bool(round.execution.error), "An execution has no result"
        )
        return self


class RunRecord(Record):
    version: Number
    started_by: Identifier | None
    created: Moment
    origin: Run.Origin
    edited_from: Identifier | None
    edit: StepEdit | None
    asked: str
    rules: loop.Rules
    checks: Checks = Checks()
    marking: Marking
    model: ModelName
    engine: ModelName
    server: ModelName
    adapter: Annotated[str, Field(max_length=50)] = ""
    status: loop.Status
    reason: str
    rounds: Annotated[Several[RoundRecord], Field(max_length=1000)]

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        _require(_counted([round.record.number for round in self.rounds]), "The rounds are out of order")
        _require(all(round.record.execution for round in self.rounds[:-1]), "An earlier round did not run")
        return self

    @property
    def state(self) -> loop.State:
        rounds = tuple(round.record for round in self.rounds)
        return loop.State(self.rules, self.status, rounds, self.reason, self.edit)


class ApprovalRecord(Record):
    question_version: Number
    marking: Marking
    program: Annotated[str, Field(max_length=limits.PROGRAM_CHARS)]
    execution: Execution | None
    answer: Value | None
    model: ModelName
    round_id: Identifier | None
    approver: Identifier | None
    approver_name: Name
    approved: Moment
    wording: Script

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        given = {bool(self.program), self.execution is not None, self.answer is not None}
        _require(len(given) == 1, "A program, its execution and its answer go together")
        _require(all((step.source or 0) >= 0 for step in self.wording.steps), "A step's source is negative")
        return self


class SolutionVersionRecord(ApprovalRecord):
    number: Number
    created: Moment
    was_published: bool
    author_name: Name


class SolutionRecord(ApprovalRecord):
    """`published` is the number of one of its `versions`."""

    revision: Number
    edited: bool
    held: bool = False
    published: Number | None
    variants_on: bool
    variants: VariantSettings
    versions: Several[SolutionVersionRecord]

    @model_validator(mode="after")
    def _has_its_versions(self) -> Self:
        _require(_counted([version.number for version in self.versions]), "The versions are out of order")
        signed = {version.number for version in self.versions if version.was_published}
        _require(self.published in {None, *signed}, "The published version is missing")
        return self

    @property
    def approvals(self) -> tuple[ApprovalRecord, ...]:
        return (self, *self.versions)


class QuestionRecord(Record):
    """The last of its `versions` is its wording now. Parts of one question have the same `group`."""

    position: Annotated[int, Field(ge=0, le=10**9)]
    group: UUID | None
    part: Annotated[str, Field(max_length=10)]
    by_hand: bool
    checks: Checks = Checks()
    created: Moment
    deleted: Moment | None
    tags: Annotated[Several[Annotated[str, Field(min_length=1, max_length=50)]], Field(max_length=100)]
    versions: Annotated[Several[WordingRecord], Field(min_length=1)]
    notes: Annotated[Several[NoteRecord], Field(max_length=1)]
    explanations: Several[ExplanationRecord]
    runs: Several[RunRecord]
    solution: SolutionRecord | None

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        _require(_counted([version.number for version in self.versions]), "The versions are out of order")
        approvals = self.solution.approvals if self.solution else ()
        cited = [*(run.version for run in self.runs), *(each.question_version for each in approvals)]
        _require(max(cited, default=1) <= len(self.versions), "A version of the question is missing")
        return self


def _counted(numbers: list[int]) -> bool:
    return numbers == list(range(1, len(numbers) + 1))


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise ValueError(fault)
