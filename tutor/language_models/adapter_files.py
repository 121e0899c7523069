"""An adapter's files are kept in the database, so that every worker has them and a backup holds them.

The engines read files, so each computer writes a copy into its own data folder when it first needs one.
"""

import os
import uuid
from functools import partial
from pathlib import Path

from progressive.backends.base import ModelUnavailable
from progressive.backends.local.adapters import FILES, is_whole
from tutor import data_folder
from tutor.language_models.models import Adapter, AdapterPiece

_PIECE_BYTES = 4 * 2**20


def store(name: str, model: str, folder: Path) -> Adapter:
    """Call it in a transaction."""
    adapter = Adapter.objects.create(name=name, model=model)
    for file in FILES:
        with (folder / file).open("rb") as source:
            for number, data in enumerate(iter(partial(source.read, _PIECE_BYTES), b"")):
                adapter.pieces.create(file=file, number=number, data=data)
    return adapter


def on_disk(name: str) -> Path:
    """The folder of this computer's copy. Raises `ModelUnavailable`."""
    folder = data_folder.adapter(name)
    if not is_whole(folder):
        data_folder.remove_all_but(folder.parent, Adapter.objects.values_list("name", flat=True))
        try:
            folder.mkdir(parents=True, exist_ok=True)
            for file in FILES:
                _write(name, folder / file)
        except OSError as error:
            raise ModelUnavailable(
                f"The adapter could not be written to {folder} ({error.strerror}). Check the disk."
            ) from error
    return folder


def _write(name: str, path: Path) -> None:
    """Several processes may do this at once, and any of them may be killed."""
    pieces = AdapterPiece.objects.filter(adapter__name=name, file=path.name).order_by("number")
    ids, unfinished = list(pieces.values_list("pk", flat=True)), path.with_name(f".{uuid.uuid4().hex}")
    try:
        with unfinished.open("wb") as file:
            for pk in ids:
                file.writelines(pieces.filter(pk=pk).values_list("data", flat=True))
            file.flush()
            os.fsync(file.fileno())
        if not pieces.exists():
            raise ModelUnavailable(f"The adapter {name} has been deleted. Try again.")
        if not path.exists():  # An engine may have it open by now.
            unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
