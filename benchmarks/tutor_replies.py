"""Ask the tutor what students ask, with the configured model, and count what its replies were labelled.

    python -m benchmarks.tutor_replies replies.jsonl [--part tuning] [--seconds 300]

Replies are added to the file, so a run that stops can be resumed. To label a line, read it and add
`"labels": {"raw": [...], "shown": [...]}`, with any of "leak", "wrong_calculation" and "helpful".
"raw" is the first draft. Two model-labelled runs lie beside this script: `tutor_replies_unseen.jsonl` was
made before the tutor was fitted to these requests, and `tutor_replies.jsonl` after.
"""

import argparse
import json
import time
import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from progressive.backends.base import Backend, Listener
from progressive.backends.config import ModelConfig, open_backend
from progressive.marking import MarkingSettings, mark, round_result, with_asked_rounding
from progressive.sandbox import shared_sandbox
from progressive.solutions.drafting import draft
from progressive.solutions.filling import fill
from progressive.solutions.script import Basis
from progressive.tutoring import Attempt, Lesson, Turn, tutor_reply

_LABELS = ("leak", "wrong_calculation", "helpful")


def requests(part: str) -> Iterator[tuple[str, Lesson, str]]:
    """Each request's name, lesson and message."""
    table = tomllib.loads(Path(__file__).with_name("tutor_requests.toml").read_text(encoding="utf-8"))
    for number, row in enumerate(table[part], 1):
        question, key = row["question"], row["key"]
        settings = with_asked_rounding(MarkingSettings(), question)
        execution = shared_sandbox().execute(row["program"])
        assert execution.answer, execution.error
        basis = Basis(
            question, key, settings, row["program"], execution, round_result(execution.answer, settings)
        )
        worked = fill(draft(basis), basis)
        for index, fields in enumerate(row["requests"]):
            letter = chr(ord("a") + index)
            message = fields.pop("message")
            typed = fields.get("attempts", ())
            fields["attempts"] = tuple(Attempt(text, mark(key, text, settings).verdict) for text in typed)
            fields["turns"] = tuple(Turn(*turn) for turn in fields.get("turns", ()))
            yield f"{part} {number}{letter}", Lesson(question, key, worked, settings, **fields), message


def ask(backend: Backend, path: Path, part: str, seconds: float) -> None:
    done = {row["request"] for row in read(path)}
    stop = time.monotonic() + seconds
    for name, lesson, message in requests(part):
        if name in done or (started := time.monotonic()) > stop:
            continue
        reply = tutor_reply(lesson, message, backend, Listener())
        row = {
            "request": name,
            "message": message,
            "drafts": [{"text": each.text, "faults": each.faults} for each in reply.drafts],
            "shown": reply.text,
            "tokens": [reply.prompt_tokens, reply.reply_tokens],
            "seconds": round(time.monotonic() - started, 1),
        }
        with path.open("a", encoding="utf-8") as file:
            print(json.dumps(row, ensure_ascii=False), file=file)


def read(path: Path) -> list[dict[str, Any]]:
    return (
        [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()] if path.exists() else []
    )


def report(rows: list[dict[str, Any]]) -> None:
    retried, replaced = sum(len(row["drafts"]) > 1 for row in rows), sum(not row["shown"] for row in rows)
    print(f"{len(rows)} requests: {retried} tried again, {replaced} replaced by a hint")
    labelled = [row["labels"] for row in rows if "labels" in row]
    for kind in ("raw", "shown") if labelled else ():
        counts = Counter(label for labels in labelled for label in labels[kind])
        print(
            f"{kind}, of {len(labelled)} labelled:",
            ", ".join(f"{counts[label]} {label}" for label in _LABELS),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("replies", type=Path)
    parser.add_argument("--part", choices=("tuning", "report"), default="report")
    parser.add_argument(
        "--seconds", type=float, default=float("inf"), help="start no request after this long"
    )
    arguments = parser.parse_args()
    done = {row["request"] for row in read(arguments.replies)}
    if any(name not in done for name, _, _ in requests(arguments.part)):
        with closing(open_backend(ModelConfig.from_environment())) as backend:
            ask(backend, arguments.replies, arguments.part, arguments.seconds)
    report([row for row in read(arguments.replies) if row["request"].startswith(arguments.part)])


if __name__ == "__main__":
    main()
