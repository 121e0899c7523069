"""Keeps an evaluation's outcomes as they come, so that it goes on after an interruption."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from progressive.evaluation.measure import Method
from progressive.evaluation.outcome import Outcome
from progressive.evaluation.rows import Row
from progressive.ranking.verifier.folder import read_manifest
from progressive.records import from_json, to_json

VERSION = 1


class Journal:
    """Its file is named after all that can change a result, so another model or set-up never finds it."""

    def __init__(self, folder: Path, rows: Sequence[Row], method: Method, model: Sequence[str]) -> None:
        verifier = method.rules.verifier and read_manifest(Path(method.rules.verifier)).identity
        prompts = [
            file for file in files("progressive.prompts").iterdir() if file.name.endswith(("md", "toml"))
        ]
        texts = sorted(file.read_text(encoding="utf-8") for file in prompts)
        subject = [VERSION, repr(list(rows)), to_json(method), list(model), verifier, texts]
        folder.mkdir(parents=True, exist_ok=True)
        self._path = folder / f"{hashlib.sha256(json.dumps(subject).encode()).hexdigest()[:32]}.jsonl"

    def read(self) -> dict[int, Outcome]:
        """By the row's index. A line that was cut short is passed over, and its row is answered again."""
        outcomes = {}
        for line in self._path.read_bytes().splitlines() if self._path.exists() else []:
            with suppress(ValueError, KeyError, TypeError):
                entry = json.loads(line)
                outcomes[entry["row"]] = from_json(Outcome, entry["outcome"])
        return outcomes

    def add(self, index: int, outcome: Outcome) -> None:
        with self._path.open("a", encoding="utf-8") as file:
            # The line break comes first, to part this entry from one that was cut short.
            file.write("\n" + json.dumps({"version": VERSION, "row": index, "outcome": to_json(outcome)}))

    def discard(self) -> None:
        self._path.unlink(missing_ok=True)
