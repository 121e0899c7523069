"""Input past each limit is refused in words that name the limit, with little memory to spare."""

import asyncio
import sys
from contextlib import contextmanager

import psutil
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

import progressive
from notebooks_app.models import Image
from tests import oversized as big
from tests.oversized import MB
from tests.study import Lesson, words_of
from tutor import asgi
from tutor.importing.models import Upload

SPARE_BYTES = 400 * MB
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux caps a process's memory so.")

_WIDE_ROW = '<c number-columns-repeated="100"><p>Why?</p></c>'
_LONG_TABLE = '<table><table-row number-rows-repeated="40000"><c><p>Why?</p></c></table-row></table>'
_QUESTION = '<question type="essay"><questiontext><text>Why?</text></questiontext></question>'
TOO_MUCH, TOO_MANY = "200 MB", "20,000 questions"
FILES = {
    "large.csv": (lambda: bytes(20 * MB + 1), "larger than 20 MB"),
    "rows.csv": (lambda: b"Question,Answer\n" + b"Halve 8.,4\n" * 1_800_000, TOO_MANY),
    "columns.csv": (lambda: b"Question,Answer\n" + b"ab," * 6_500_000, "cells"),
    "cells.csv": (lambda: b"Question,Answer\n" + (b"a," * 5000 + b"\n") * 2000, "cells"),
    "lines.txt": (lambda: b"1. Why?\n" * 2_000_000, TOO_MANY),
    "lines.jsonl": (lambda: b'{"question":"Why?"}\n' * 1_000_000, TOO_MANY),
    "items.json": (lambda: b'[{"question":"Why?"},' + b"{}," * 6_500_000 + b"{}]", TOO_MANY),
    "questions.gift": (lambda: b"Halve 8{#4}\n\n" * 1_500_000, TOO_MANY),
    "questions.xml": (lambda: f"<quiz>{_QUESTION * 250_000}</quiz>".encode(), TOO_MANY),
    "tags.xml": (lambda: b"<quiz>" + b"<a/>x" * 3_900_000 + b"</quiz>", TOO_MUCH),
    "entities.xml": (big.entities, "entities"),
    "entities-16.xml": (lambda: big.entities("utf-16"), "entities"),
    "entities-16.docx": (lambda: big.docx([big.entities("utf-16")]), "entities|damaged"),
    "unpacks.docx": (lambda: big.docx_of(" ", 201), TOO_MUCH),
    "understated.docx": (lambda: big.understated(big.docx_of(" ", 450)), "damaged"),
    "bzip2.docx": (big.docx_in_bzip2, "damaged"),
    "tags.docx": (lambda: big.docx_of("<p/>", 199), TOO_MUCH),
    "attributes.docx": (lambda: big.docx_of('<p a="" b="" c="" d="" e="" f="" g=""/>', 100), TOO_MUCH),
    "utf-7.docx": (big.docx_in_utf7, "damaged"),
    "columns.ods": (lambda: big.ods(f"<table><table-row>{_WIDE_ROW * 150_000}</table-row></table>"), "cells"),
    "sheets.ods": (lambda: big.ods(_LONG_TABLE * 200), f"cells|{TOO_MANY}"),
    "strings.xlsx": (big.xlsx_of_one_long_string, TOO_MUCH),
    "unpacks.zip": (lambda: big.archive(big.repeated(" ", 201)), TOO_MUCH),
    "understated.zip": (lambda: big.understated(big.archive(big.repeated(" ", 450))), "damaged"),
    "lines.zip": (lambda: big.archive(big.repeated("{}\n", 199)), TOO_MANY),
    "one-line.zip": (lambda: big.archive(big.repeated(" ", 199, "{", "}")), "8 MB"),
}


@contextmanager
def memory_cap():
    process = psutil.Process()
    usual = process.rlimit(psutil.RLIMIT_DATA)
    process.rlimit(psutil.RLIMIT_DATA, (process.memory_info().data + SPARE_BYTES, usual[1]))
    try:
        yield
    finally:
        process.rlimit(psutil.RLIMIT_DATA, usual)


@pytest.fixture
def lesson(teacher, notebook, do_jobs, model):
    return Lesson(teacher, notebook, do_jobs)


def answer_to(client, path, **data):
    with memory_cap():
        return words_of(client.post(path, data, headers={"HX-Request": "true"}).text)


def test_the_cap_holds():
    with memory_cap(), pytest.raises(MemoryError):
        bytearray(2 * SPARE_BYTES)


@pytest.mark.parametrize("name", FILES)
@pytest.mark.slow
def test_file_past_a_limit_is_refused(name, client):
    make, words = FILES[name]
    said = answer_to(client, reverse("import"), file=SimpleUploadedFile(name, make()))
    assert not Upload.objects.exists()
    assert any(each in said for each in words.split("|")), said


@pytest.mark.parametrize("name", ["large.csv", "columns.csv", "sheets.ods", "strings.xlsx"])
def test_roster_past_a_limit_is_refused(name, client, lesson):
    make, words = FILES[name]
    path = reverse("roster", args=[lesson.classroom.pk])
    said = answer_to(client, path, file=SimpleUploadedFile(name, make()))
    assert any(each in said for each in words.split("|")), said


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: big.png(8_000, 8_000), "50 million pixels"),
        (lambda: big.png(30_000, 30_000), "50 million pixels"),
        (lambda: big.png(8, 8) + bytes(20 * MB), "up to 20 MB"),
        (lambda: b'<svg xmlns="http://www.w3.org/2000/svg"><script>1</script></svg>', "cannot be read"),
        (lambda: big.png(800, 800)[:60], "cannot be read"),
    ],
)
def test_image_that_is_too_large_or_is_no_picture_is_refused(make, words, client, notebook):
    image = SimpleUploadedFile("figure.png", make(), "image/png")
    assert words in answer_to(client, reverse("add-question", args=[notebook.pk]), text="Why?", images=image)
    assert not Image.objects.exists()


def test_text_past_a_limit_is_refused(client, lesson, question):
    item = lesson.set_crates()
    maya = lesson.enrol("Maya", "maya").open(item)
    boxes = [
        (client, reverse("add-question", args=[question.notebook_id]), "text", 10_000),
        (client, reverse("ask", args=[question.pk]), "message", 10_000),
        (client, reverse("save-note", args=[question.pk]), "text", 200_000),
        (maya.client, reverse("preview-note"), "text", 200_000),
        (maya.client, reverse("study-save-note", args=[item.pk]), "text", 200_000),
        (maya.client, reverse("study-ask", args=[maya.work_id]), "text", 10_000),
        (maya.client, reverse("study-answer", args=[maya.work_id]), "text", 1_000),
    ]
    for browser, path, field, limit in boxes:
        for length in (limit + 1, 9 * MB):
            assert f"{limit:,}" in answer_to(browser, path, **{field: "9" * length}, seen=maya.seen), path
        assert "10 MB" in answer_to(browser, path, **{field: "9" * 11 * MB}), path
    assert not maya.work.attempts.exists()


@pytest.mark.parametrize("depth", [51, 499])
def test_answer_nested_too_deeply_is_unreadable(depth):
    marked = progressive.mark("1", "(" * depth + "1" + ")" * depth)
    assert (marked.verdict, "50" in marked.reason) == ("unreadable", True)


@pytest.mark.parametrize(
    ("program", "words"),
    [
        pytest.param("1;" * 5 * MB, "20,000", id="length"),
        ("while (true) {}", "2 seconds"),
        ("const all = []; while (true) all.push('x'.repeat(2 ** 24).toUpperCase());", "256 MB"),
        ("while (true) console.log('x'.repeat(1000));", "64 KB"),
    ],
)
def test_program_past_a_limit_is_stopped(program, words):
    """The pool caps its own workers' memory."""
    assert words in progressive.execute(program).error.message


def answer_over_asgi(headers, megabytes, *, ends=False):
    """The status and the first part of the answer, which must come with no more than this sent."""
    headers = [(b"host", b"localhost"), *((name.encode(), text.encode()) for name, text in headers.items())]
    scope = {"type": "http", "method": "POST", "path": "/sign-in/", "headers": headers}
    read, answers = [], []

    async def receive():
        await asyncio.sleep(0 if len(read) < megabytes else 3600)
        read.append(MB)
        return {"type": "http.request", "body": bytes(MB), "more_body": not ends or len(read) < megabytes}

    async def send(message):
        answers.append(message)

    asyncio.run(asyncio.wait_for(asgi.application(scope, receive, send), 60))
    return answers[0]["status"], answers[1]["body"]


@pytest.mark.parametrize(("headers", "most_read"), [({"content-length": "9" * 12}, 0), ({}, 11)])
def test_endless_request_is_refused_without_being_stored(headers, most_read, transactional_db):
    status, page = answer_over_asgi(headers, most_read)
    assert (status, b"10 MB for text" in page) == (413, True)


def test_only_a_real_session_may_send_files(client, settings, transactional_db):
    def status(session):
        cookie = f"{settings.SESSION_COOKIE_NAME}={session}"
        headers = {"cookie": cookie, "content-type": "multipart/form-data; boundary=x"}
        return answer_over_asgi(headers, 12, ends=True)[0]

    # The second is read to its end, and only then refused, for its lack of a CSRF token.
    assert [status("x" * 32), status(client.session.session_key)] == [413, 403]
