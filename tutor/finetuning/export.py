"""The `failures` export. `docs/formats.md` describes its rows."""

import json
from collections.abc import Iterator

from django.db.models import QuerySet

from progressive.records import to_json
from tutor.finetuning.models import Failure

FORMAT_VERSION = 1


def failure_lines(failures: QuerySet[Failure]) -> Iterator[str]:
    # ASCII alone, so that the file reads the same under any console's encoding.
    return (json.dumps(_row(failure)) + "\n" for failure in failures.iterator(chunk_size=200))


def _row(failure: Failure) -> dict[str, object]:
    run, round, fixed = failure.round.run, failure.round.record, failure.corrected_by
    error = round.execution.error if round.execution else None
    return {
        "version": FORMAT_VERSION,
        "id": failure.pk,
        "created": failure.created.isoformat(),
        "kind": failure.kind,
        "question": run.version.text,
        "key": run.version.key or None,
        "model": run.model,
        "run": run.pk,
        "run_status": run.status,
        "round": round.number,
        "messages": [*map(to_json, round.prompt), {"role": "assistant", "content": round.reply.text}],
        "program": round.program or None,
        "answer": round.answer.text if round.answer else None,
        "error": str(error) if error else " ".join(check.message for check in round.failed_checks) or None,
        "judgment": round.judgment and to_json(round.judgment),
        "step_edits": [
            {
                **edited.edit,
                "messages": [*edited.prompt, {"role": "assistant", "content": edited.record.reply.text}],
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
    }
