"""A verifier's folder: a transformers classifier with its tokenizer, and `verifier.json`."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

FORMAT, VERSION = "progtutor-verifier", 1
MANIFEST = "verifier.json"
_FILES = ("config.json", "model.safetensors", "tokenizer_config.json")


class BadVerifier(ValueError):
    """The message says what to do."""


@dataclass(frozen=True)
class Manifest:
    """`identity` differs for every training. `losses` holds the mean loss of each epoch."""

    identity: str
    encoder: str
    max_tokens: int
    questions: int
    programs: int
    losses: tuple[float, ...]


def check_destination(folder: Path) -> None:
    """Training overwrites an older verifier, and nothing else."""
    try:
        taken = folder.exists() and not (folder / MANIFEST).is_file() and any(folder.iterdir())
    except OSError as error:
        raise BadVerifier(f"Cannot use {folder}: {error.strerror}. Give another folder.") from error
    if taken:
        raise BadVerifier(f"{folder} holds other files. Give a new or an empty folder.")


def write_manifest(folder: Path, manifest: Manifest) -> None:
    fields = {"format": FORMAT, "version": VERSION, **asdict(manifest)}
    (folder / MANIFEST).write_text(json.dumps(fields, indent=2) + "\n", encoding="utf-8")


def read_manifest(folder: Path) -> Manifest:
    from progressive.records import from_json  # Every command imports this module, and pydantic loads slowly.

    missing = BadVerifier(f"There is no whole verifier in {folder}. Make one with progtutor train-verifier.")
    try:
        fields = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
        if fields["format"] != FORMAT or not all((folder / name).is_file() for name in _FILES):
            raise missing
        newer = fields["version"] > VERSION
        if not newer:
            return from_json(Manifest, fields)
    except (OSError, ValueError, KeyError, TypeError):
        raise missing from None
    raise BadVerifier(f"The verifier in {folder} was made by a newer ProgTutor. Upgrade, or train it again.")
