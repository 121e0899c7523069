"""A file as it arrives, and safe ways into it: as text, as a zip, as XML."""

import codecs
import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import cached_property
from pathlib import PureWindowsPath
from urllib.parse import unquote

import charset_normalizer
from django.utils.translation import gettext as _
from lxml import etree

from notebooks_app.refusal import Refusal
from progressive.limits import UNPACKED_BYTES, UPLOAD_BYTES, UPLOAD_QUESTIONS

Element = etree._Element

OLD_OFFICE = b"\xd0\xcf\x11\xe0"

# Some 200 for each question. A tree takes far more memory than its text, so bytes alone are no guard.
_MOST_NODES = 200 * UPLOAD_QUESTIONS
_PIECE_BYTES = 2**20
# A spreadsheet can save all of its million rows, however few are filled.
_MOST_LINES = 2**21
_ENCODINGS = [
    "cp1252",
    "utf_16",
    "utf_16_le",
    "utf_16_be",
    "utf_32",
    "cp1250",
    "cp1251",
    "cp1253",
    "mac_roman",
]
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\xad\u200b\ufeff\ud800-\udfff]")


class Source:
    """The name only breaks ties: what a file is, is told from what it holds."""

    def __init__(self, name: str, data: bytes) -> None:
        check_size(len(data))
        path = PureWindowsPath(name)
        self.name, self.stem, self.suffix = path.name, path.stem, path.suffix.lower()
        self.data = data

    @cached_property
    def package(self) -> "Package":
        """Empty, unless the file is a zip."""
        return Package(self.data)

    @cached_property
    def text(self) -> str:
        """Empty, unless the file is text. Lines end in a line feed."""
        text = "" if self.package.names or self.data.startswith(OLD_OFFICE) else _decode(self.data)
        if len(_INVISIBLE.findall(text[:2000])) > 20 + len(text[:2000]) // 50:
            return ""
        text = tidy(text)
        if fenced := re.fullmatch(r"\s*```\w*\n(.*)\n```\s*", text, re.DOTALL):
            text = fenced[1]  # As a chat assistant gives it.
        if text.count("\n") > _MOST_LINES:
            raise too_much()
        return text


class Package:
    """A zip file, of which no more than the limit is ever unpacked."""

    def __init__(self, data: bytes) -> None:
        self._members: dict[str, zipfile.ZipInfo] = {}
        self._bytes_left, self._nodes_left = UNPACKED_BYTES, _MOST_NODES
        if not data.startswith(b"PK\x03\x04"):
            return
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except (zipfile.BadZipFile, ValueError, NotImplementedError):
            raise damaged() from None
        members = self._zip.infolist()
        if sum(member.file_size for member in members) > UNPACKED_BYTES:
            raise too_much()
        if any(member.flag_bits & 1 for member in members):
            raise protected()
        self._members = {member.filename.replace("\\", "/"): member for member in members}

    @property
    def names(self) -> frozenset[str]:
        return frozenset(self._members)

    def __contains__(self, name: str) -> bool:
        return name in self._members

    def read(self, name: str) -> bytes:
        return b"".join(self._pieces(name))

    def _pieces(self, name: str) -> Iterator[bytes]:
        member = self._members.get(name)
        if not member or member.compress_type not in {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            raise damaged()
        self._bytes_left -= member.file_size
        if self._bytes_left < 0:
            raise too_much()
        try:
            with self._zip.open(member) as stream:
                # With no size, all that is there would be unpacked, whatever the zip declares.
                while piece := stream.read(_PIECE_BYTES):
                    yield piece
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError):
            raise damaged() from None

    def xml(self, name: str) -> Element:
        data = io.BytesIO()
        for piece in self._pieces(name):
            self._nodes_left -= _nodes_in(piece)
            if self._nodes_left < 0:
                raise too_much()
            data.write(piece)
        try:
            return parse_xml(data.getvalue())
        except etree.XMLSyntaxError:
            raise damaged() from None

    def links(self, name: str) -> dict[str, tuple[str, str]]:
        """The kind and the name of each part that an Office part refers to, by the id that it uses."""
        folder, base = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{base}.rels")
        links = {}
        for link in self.xml(listing) if listing in self else ():
            target = posixpath.normpath(posixpath.join(folder, unquote(link.get("Target", "")))).lstrip("/")
            if target in self and link.get("TargetMode") != "External":
                links[link.get("Id", "")] = (link.get("Type", "").rpartition("/")[2], target)
        return links

    def linked(self, name: str, kind: str) -> str:
        """The first part of that kind that `name` refers to, or "". The package itself is named ""."""
        return next((target for found, target in self.links(name).values() if found == kind), "")


def parse_xml(data: bytes) -> Element:
    """Entities are refused and nothing is fetched. Raises `XMLSyntaxError`."""
    # Whatever it declares: in an encoding such as UTF-7, the tags could not be counted.
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode("utf-16", "replace").encode()
    if _nodes_in(data) > _MOST_NODES:
        raise too_much()
    entities = Refusal(_("This file defines XML entities, which are not read. Export it again."))
    if b"<!ENTITY" in data:
        raise entities
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    root = etree.fromstring(data, parser)
    if next(root.iter(etree.Entity), None) is not None:
        raise entities
    return root


def _nodes_in(xml: bytes) -> int:
    """No fewer than its tree would have: elements, runs of text, and two for each attribute."""
    return xml.count(b"<") - xml.count(b"</") + xml.count(b">") - xml.count(b"><") + 2 * xml.count(b"=")


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str, default: str = "") -> str:
    """In whichever namespace: Office has two sets of them, and ODF has many."""
    for key, value in () if element is None else element.items():
        if key.rpartition("}")[2] == name:
            return value
    return default


def whole_number(text: str, default: int = 0) -> int:
    return int(text) if re.fullmatch(r"-?[0-9]{1,9}", text) else default


def tidy(text: str) -> str:
    """One kind of line end and of space, and none of the characters that cannot be seen or stored."""
    text = re.sub("\r\n?|[\x0b\x0c\x85\u2028\u2029]", "\n", text)
    return _INVISIBLE.sub("", text).replace("\xa0", " ")


def check_size(size: int) -> None:
    if size > UPLOAD_BYTES:
        raise Refusal(
            _("This is larger than %s MB, which is the limit. Split it, or make its images smaller.")
            % (UPLOAD_BYTES // 2**20)
        )


def damaged() -> Refusal:
    return Refusal(_("This file is damaged or incomplete. Open it, save it again, and import the new copy."))


def protected() -> Refusal:
    return Refusal(_("This file is protected by a password. Save a copy without one, and import that."))


def too_much() -> Refusal:
    return Refusal(
        _("This file holds too much: the limits are %(size)s MB unpacked and %(count)s questions. Split it.")
        % {"size": UNPACKED_BYTES // 2**20, "count": f"{UPLOAD_QUESTIONS:,}"}
    )


def _decode(data: bytes) -> str:
    start = data[:4000].rstrip(b"\0")
    if not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) and start.count(0) <= len(start) // 10:
        try:
            return data.decode("utf-8-sig")
        except UnicodeDecodeError:
            if data.startswith(codecs.BOM_UTF8):
                return data.decode("utf-8-sig", "replace")
        # Excel for Mac's own encoding, in which a degree, a division sign, an apostrophe and é read as these.
        if re.search(r"\d¡(?![A-Z][a-z])|\d ?Ö ?\d|[a-z]Õ[a-z]|[a-z]{2}Ž", data.decode("cp1252", "replace")):
            return data.decode("mac_roman")
        # A few signs such as £, ² and × are too little for the detector, which takes them for noise.
        western = data.decode("cp1252", "replace")
        if not re.search(r"\ufffd|[À-ÖØ-öø-ÿ]{4}|[a-z][³¹¿£¥œŸŽ][a-z]{2}", western):
            return western
    best = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=0.6).best()
    return str(best) if best else ""
