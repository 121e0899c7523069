"""Files that hold, or would unpack to, far more than the limits allow. Each is made a piece at a time."""

import io
import itertools
import json
import struct
import zlib
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

MB = 2**20
_LINK = '<Relationship Id="{0}" Type="x/{0}" Target="{1}"/>'
_MANIFEST = {"format": "progtutor-notebook", "version": 1, "name": "Big", "decimal_comma": False}


def repeated(piece, megabytes, start="", end=""):
    block = (piece * (MB // len(piece))).encode()
    return itertools.chain([start.encode()], itertools.repeat(block, megabytes), [end.encode()])


def zipped(members, method=ZIP_DEFLATED):
    with ZipFile(file := io.BytesIO(), "w", method, compresslevel=1) as package:
        for name, content in members.items():
            with package.open(name, "w") as member:
                member.writelines([content.encode()] if isinstance(content, str) else content)
    return file.getvalue()


def understated(data):
    """The last member claims to have 1,000 bytes."""
    at = data.rindex(b"PK\x01\x02") + 24
    return data[:at] + struct.pack("<I", 1000) + data[at + 4 :]


def _links(**targets):
    return f"<Relationships>{''.join(_LINK.format(*each) for each in targets.items())}</Relationships>"


def docx(document, method=ZIP_DEFLATED):
    links = _links(officeDocument="word/document.xml")
    return zipped({"_rels/.rels": links, "word/document.xml": document}, method)


def docx_of(piece, megabytes, method=ZIP_DEFLATED):
    return docx(repeated(piece, megabytes, "<document><body>", "</body></document>"), method)


def docx_in_utf7():
    """Its angle brackets are not the bytes that they usually are."""
    start = '<?xml version="1.0" encoding="UTF-7"?><document><body>'
    return docx(repeated("+ADw-p/+AD4-", 100, start, "</body></document>"))


def docx_in_bzip2():
    return docx_of(" ", 2, ZIP_BZIP2)


def ods(tables):
    content = f"<a><body><spreadsheet>{tables}</spreadsheet></body></a>"
    return zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content})


def xlsx_of_one_long_string():
    """Every cell refers to it."""
    row = "<row>" + '<c t="s"><v>0</v></c>' * 2 + "</row>"
    return zipped(
        {
            "_rels/.rels": _links(officeDocument="workbook.xml"),
            "_rels/workbook.xml.rels": _links(worksheet="sheet.xml", sharedStrings="strings.xml"),
            "workbook.xml": '<workbook><sheets><sheet name="A" id="worksheet"/></sheets></workbook>',
            "strings.xml": repeated("Why? ", 5, "<sst><si><t>", "</t></si></sst>"),
            "sheet.xml": f"<worksheet><sheetData>{row * 19_000}</sheetData></worksheet>",
        }
    )


def archive(questions):
    manifest = json.dumps(_MANIFEST | {"created": "2026-01-01T00:00:00Z"})
    return zipped({"progtutor.json": manifest, "questions.jsonl": questions})


def entities(encoding="utf-8"):
    levels = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))
    return f'<?xml version="1.0"?><!DOCTYPE quiz [<!ENTITY e0 "ha">{levels}]><quiz>&e9;</quiz>'.encode(
        encoding
    )


def png(width, height):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(bytes((width // 8 + 1) * height), 1))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")
