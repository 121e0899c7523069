"""The exports, as JSON Lines. `docs/formats.md` describes their rows."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace

from progressive.backends.base import Message
from progressive.records import to_json
from progressive.training.building import prompts_of
from progressive.training.rows import Row, Shape, rows
from progressive.training.split import Split, split_of
from tutor.accounts.models import User
from tutor.finetuning.identities import identities
from tutor.finetuning.lessons import ApprovedExamples, lessons
from tutor.finetuning.models import Failure
from tutor.finetuning.redaction import Redactor
from tutor.finetuning.selectors import failures as selectors
from tutor.workspace.models import Round
from tutor.workspace.quoted_examples import QuotedExamples

FAILURES = "failures"
FORMATS = (FAILURES, *(shape.value for shape in Shape))
FORMAT_VERSION = 1

Conversation = Callable[[Round], list[object]]


def lines(format: str, split: Split, user: User | None = None) -> Iterator[str]:
    if format == FAILURES:
        found = _failure_rows(split, user)
    else:
        found = rows(Shape(format), (each for lesson in lessons(split, user) for each in lesson.examples))
    # ASCII alone, so that the file reads the same under any console's encoding.
    return (json.dumps(row) + "\n" for row in found)


def _failure_rows(split: Split, user: User | None) -> Iterator[Row]:
    entries = {entry.id: entry for entry in selectors.each_once(selectors.entries(user))}
    identity_of = identities(selectors.failed_questions(user))
    redactor, approved = Redactor(), ApprovedExamples(user)
    quoted = QuotedExamples(selectors.questions(user))

    def conversation(round: Round) -> list[object]:
        prompt = round.record.prompt
        if prompt and split is Split.TRAIN:
            # As it was sent, it may hold the solution of a held-out question.
            problem = replace(round.run.problem, examples=approved.still_fit(round.run))
            prompt = prompts_of(round.run.state, problem)[round.number]
        elif prompt:
            prompt = quoted.state_of(round.run).rounds[round.number - 1].prompt
        return [*map(to_json, (*prompt, Message("assistant", round.record.reply.text)))] if prompt else []

    stored = selectors.failures(user).select_related("round__run__version")
    stored = stored.prefetch_related(
        *("round__run__rounds", "round__edits__rounds", "round__edits__version"),
        "round__run__question__runs__rounds",
    )
    for failure in stored.iterator(chunk_size=200):
        entry, run = entries.get(failure.pk), failure.round.run
        identity = identity_of.get(run.question_id)
        if entry and identity and split.holds(identity):
            row = _row(failure, entry, split_of(identity), conversation)
            states = (each.state for each in run.question.runs.all())
            clean = redactor.for_texts(_texts_in(row), run.problem.text, states)
            yield {name: _cleaned(value, clean) for name, value in row.items()}


def _row(failure: Failure, entry: selectors.Entry, split: Split, conversation: Conversation) -> Row:
    run, round, fixed, target = failure.round.run, failure.round.record, failure.corrected_by, entry.target
    error = round.execution.error if round.execution else None
    return {
        "version": FORMAT_VERSION,
        "id": failure.pk,
        "created": failure.created.isoformat(),
        "kind": failure.kind,
        "standing": entry.standing.value,
        "split": split.value,
        "question": run.version.text,
        "key": run.version.key or None,
        "model": run.model,
        "run": run.pk,
        "run_status": run.status,
        "round": round.number,
        "messages": conversation(failure.round),
        "program": round.program or None,
        "answer": round.answer.text if round.answer else None,
        "error": str(error) if error else " ".join(check.message for check in round.failed_checks) or None,
        "judgment": round.judgment and to_json(round.judgment),
        "step_edits": [
            {
                **edited.edit,
                "messages": conversation(edited),
                "program": edited.program or None,
                "answer": edited.record.answer and edited.record.answer.text,
                "accepted": edited.record.accepted if edited.judgment else None,
            }
            for edited in failure.continuations
        ],
        "correction": fixed
        and {
            "round": fixed.number,
            "program": fixed.program,
            "answer": fixed.answer and fixed.answer.text,
            "accepted": fixed.judgment.accepted if fixed.judgment else None,
        },
        "target": target
        and {
            "program": target.program,
            "answer": target.answer,
            "origin": target.origin.value,
            "approved": target.approved,
        },
    }


def _texts_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(each)


def _cleaned(value: object, clean: Callable[[str], str]) -> object:
    if isinstance(value, dict):
        return {name: _cleaned(each, clean) for name, each in value.items()}
    if isinstance(value, list):
        return [_cleaned(each, clean) for each in value]
    return clean(value) if isinstance(value, str) else value
