"""The zip file around the records. All that is read from one is checked here."""

import io
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _
from pydantic import BaseModel, ValidationError

from notebooks_app.images import check_image
from notebooks_app.models import Image
from notebooks_app.refusal import Refusal
from progressive.limits import UNPACKED_BYTES, UPLOAD_BYTES, UPLOAD_QUESTIONS
from tutor.exporting.archive.records import VERSION, Label, Manifest, QuestionRecord

SUFFIX = ".progtutor.zip"

_MANIFEST, _QUESTIONS, _SEAL = "progtutor.json", "questions.jsonl", "seal.txt"
_RECORD_BYTES = 8 * 2**20
_UNREADABLE = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError)

M = TypeVar("M", bound=BaseModel)


@dataclass(frozen=True)
class Archive:
    """It is `sealed` if this installation wrote it, and nothing in it has been changed since."""

    manifest: Manifest
    questions: list[QuestionRecord]
    images: dict[str, Image]
    sealed: bool


def pack(manifest: Manifest, questions: Iterable[QuestionRecord], images: Iterable[Image]) -> bytes:
    """Raises `Refusal` rather than write an archive that could not be imported."""
    head = manifest.model_dump_json(indent=2).encode()
    lines = [question.model_dump_json().encode() + b"\n" for question in questions]
    body, file = b"".join(lines), io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as package:
        package.writestr(_MANIFEST, head)
        package.writestr(_QUESTIONS, body)
        package.writestr(_SEAL, _seal(head, body))
        for image in images:
            package.writestr(_image_path(image), bytes(image.data))
    if (
        file.tell() > UPLOAD_BYTES
        or len(lines) > UPLOAD_QUESTIONS
        or max(map(len, lines), default=0) > _RECORD_BYTES
        or sum(member.file_size for member in package.infolist()) > UNPACKED_BYTES
    ):
        raise Refusal(
            _(
                "This archive would be too large to import again. %s Export the questions in ranges, such "
                "as 1-200: they import back into one notebook."
            )
            % _limits()
        )
    return file.getvalue()


def is_archive(data: bytes) -> bool:
    try:
        with ZipFile(io.BytesIO(data)) as package:
            return _folder(package) is not None
    except _UNREADABLE:
        return False


def unpack(data: bytes) -> Archive:
    """Raises `Refusal`."""
    if len(data) > UPLOAD_BYTES:
        raise _too_large()
    try:
        with ZipFile(io.BytesIO(data)) as package:
            return _unpack(package)
    except _UNREADABLE:
        raise _damaged(_("It cannot be unzipped.")) from None


def _unpack(package: ZipFile) -> Archive:
    folder = _folder(package)
    if folder is None:
        raise Refusal(_("This is not a ProgTutor archive. Choose the file whose name ends in %s.") % SUFFIX)
    if sum(member.file_size for member in package.infolist()) > UNPACKED_BYTES:
        raise _too_large()
    members = {name.removeprefix(folder): package.getinfo(name) for name in package.namelist()}

    def read(name: str) -> bytes:
        if name not in members:
            raise _damaged(_("%s is missing.") % name[:100])
        # zipfile unpacks other methods whole, whatever size the member claims to have.
        if members[name].compress_type not in {ZIP_STORED, ZIP_DEFLATED}:
            raise BadZipFile
        with package.open(members[name]) as member:
            return member.read(members[name].file_size)

    head = read(_MANIFEST)
    if _parse(Label, head, _MANIFEST).version > VERSION:
        raise Refusal(_("This archive is from a newer ProgTutor. Update this one, then import it again."))
    manifest, body = _parse(Manifest, head, _MANIFEST), read(_QUESTIONS)
    if body.count(b"\n") > UPLOAD_QUESTIONS:
        raise _too_large()
    questions = [
        _parse(QuestionRecord, line, _("%(file)s, line %(line)s") % {"file": _QUESTIONS, "line": number})
        for number, line in enumerate(body.split(b"\n"), 1)
        if line.strip()
    ]
    images = {}
    for digest in {f.digest for question in questions for each in question.versions for f in each.figures}:
        path = f"images/{digest}.jpg" if f"images/{digest}.jpg" in members else f"images/{digest}.png"
        images[digest] = check_image(read(path))
        if images[digest].digest != digest:
            raise _damaged(_("%s has been changed.") % path[:100])
    sealed = _SEAL in members and constant_time_compare(read(_SEAL), _seal(head, body))
    return Archive(manifest, questions, images, sealed)


def _folder(package: ZipFile) -> str | None:
    """Safari unzips a download, and zipping it again puts its files in a folder."""
    found = (name for name in package.namelist() if name.split("/", 1)[-1] == _MANIFEST)
    return next((name.removesuffix(_MANIFEST) for name in found), None)


def _parse(kind: type[M], text: bytes, where: str) -> M:
    if len(text) > _RECORD_BYTES:
        raise _too_large()
    try:
        return kind.model_validate_json(text)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        path = ".".join(map(str, first["loc"]))[:100]
        fault = first["msg"].removeprefix("Value error, ").rstrip(".")
        raise _damaged(": ".join(filter(None, [where, path, fault])) + ".") from None


def _seal(head: bytes, body: bytes) -> str:
    """The records name the images by their digests, so this covers those too."""
    return salted_hmac("archive", head + b"\0" + body, algorithm="sha256").hexdigest()


def _image_path(image: Image) -> str:
    return f"images/{image.digest}.{'jpg' if image.content_type == 'image/jpeg' else 'png'}"


def _limits() -> str:
    return _(
        "An archive can have up to %(packed)s MB, %(unpacked)s MB once unzipped, %(count)s questions, and "
        "%(record)s MB for one question's history."
    ) % {
        "packed": UPLOAD_BYTES // 2**20,
        "unpacked": UNPACKED_BYTES // 2**20,
        "count": f"{UPLOAD_QUESTIONS:,}",
        "record": _RECORD_BYTES // 2**20,
    }


def _too_large() -> Refusal:
    return Refusal(_("This archive is too large. %s Export it again in several parts.") % _limits())


def _damaged(detail: str) -> Refusal:
    return Refusal(_("This archive is damaged, so nothing was imported. Export it again. %s") % detail)
