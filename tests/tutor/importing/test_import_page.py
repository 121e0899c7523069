import re
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from notebooks_app.actions.notebooks import add_notebook, delete
from notebooks_app.actions.questions import add_question, edit_question
from notebooks_app.drafts import Draft
from notebooks_app.models import Image, Note, Notebook, Question, Tag
from tests.teachers_files import WORKSHEET, worksheet
from tutor.exporting.archive import write_archive
from tutor.importing.models import KEPT_FOR, Upload


@pytest.fixture
def upload(client):
    def upload(content, name="Term 2.csv"):
        data = content.encode() if isinstance(content, str) else content
        return client.post("/import/", {"file": SimpleUploadedFile(name, data)}).url

    return upload


@pytest.fixture
def bring_in(client, upload):
    def bring_in(rows, notebook):
        url = upload(f"Question;Answer\n{rows}")
        preview = client.get(url, {"notebook": notebook.pk})
        client.post(f"{url}confirm/", {"notebook": notebook.pk})
        return preview.context["plan"]

    return bring_in


def stored(notebook):
    return list(notebook.questions.filter(deleted=None).values_list("text", "key"))


def test_nothing_is_stored_until_the_preview_is_confirmed(client, upload, teacher):
    url = upload(worksheet(), "Year_9.docx")
    preview = client.get(url).text
    assert ("<mfrac>" in preview, "Import 6 questions" in preview) == (True, True)
    image = client.get(re.search(r'<img src="(/import/[^"]+)"', preview)[1])
    assert (image["Content-Type"], Question.objects.count(), Image.objects.count()) == ("image/png", 0, 0)

    done = client.post(f"{url}confirm/", follow=True)
    notebook = Notebook.objects.get(owner=teacher, name="Year 9")
    assert (stored(notebook), "Imported 6 questions." in done.text) == (WORKSHEET, True)
    assert notebook.questions.exclude(group=None).values("group").order_by().distinct().count() == 1
    assert (Image.objects.count(), Upload.objects.count()) == (1, 0)
    assert "2m + 1 and 2n + 1" in Note.objects.get(author=teacher, question__by_hand=True).text
    assert "This preview has closed" in client.post(f"{url}confirm/").text


def test_second_import_makes_no_duplicates_and_no_second_notebook(client, upload):
    for _ in range(2):
        client.post(f"{upload(worksheet(), 'Year 9.docx')}confirm/")
    assert stored(Notebook.objects.get()) == WORKSHEET


def test_question_that_was_edited_is_no_new_question_but_a_deleted_one_is(bring_in, notebook):
    bring_in("Halve 9.;4.5\nHalve 8.;4", notebook)
    first, second = notebook.questions.all()
    edit_question(first, Draft("What is half of 9?", "4.5"), notebook, key_holds=True)
    delete(second)
    bring_in("Halve  9.;4.5\nHalve 8.;4", notebook)
    assert stored(notebook) == [("What is half of 9?", "4.5"), ("Halve 8.", "4")]


def test_other_key_is_reported_and_a_missing_one_is_filled_in(bring_in, notebook):
    bring_in("Halve 9.;4.5\nHalve 3/2.;04-Mar", notebook)
    plan = bring_in("Halve 9.;5\nHalve 3/2.;3/4\nHalve 3/2.;1", notebook)
    assert stored(notebook) == [("Halve 9.", "4.5"), ("Halve 3/2.", "3/4")]
    assert [each.where for each in plan.skipped] == ["Row 2", "Row 4"]
    assert "“4.5”, which stays. The file has “5”" in plan.skipped[0].reason


def test_same_words_in_two_questions_parts_are_both_kept_once(client, notebook):
    text = "1. (a) Halve 8.\n(b) Double your answer.\n2. (a) Halve 6.\n(b) Double your answer."
    for _ in range(2):
        client.post(f"{client.post('/import/', {'text': text}).url}confirm/", {"notebook": notebook.pk})
    assert [question.part for question in notebook.questions.all()] == ["a", "b", "a", "b"]


def test_keys_take_the_decimal_mark_of_their_notebook(client, upload, bring_in, notebook, teacher):
    bring_in("Halve 7.;3,5", notebook)
    bring_in("Halve 7.;3.5", commas := add_notebook(teacher, "Commas", decimal_comma=True))
    assert (stored(notebook), stored(commas)) == ([("Halve 7.", "3.5")], [("Halve 7.", "3,5")])
    client.post(f"{upload('Question;Answer' + chr(10) + 'Halve 7.;3,5')}confirm/", {"name": "New"})
    assert Notebook.objects.get(name="New").decimal_comma


def test_import_that_fails_leaves_nothing_and_can_be_tried_again(client, upload, monkeypatch):
    url = upload(worksheet(), "Year 9.docx")
    with monkeypatch.context() as patched:
        patched.setattr(Tag.objects, "bulk_create", lambda tags: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            client.post(f"{url}confirm/")
    assert [model.objects.count() for model in (Notebook, Question, Image, Upload)] == [0, 0, 0, 1]


def test_mapping_changes_the_preview_and_the_import(client, upload):
    url = upload("Question,Answer,Revised\nHalve 9.,4,4.5")
    mapping = {"column-0-1": "none", "column-0-2": "key", "column-0-0": "nonsense", "header-0": "x"}
    assert client.get(url, mapping).context["plan"].new[0].draft.key == "4.5"
    client.post(f"{url}confirm/", mapping)
    assert Question.objects.get().key == "4.5"


def test_preview_is_paginated_and_lists_what_is_skipped(client, upload):
    url = upload("Question,Answer\n" + "".join(f"Double {n}.,{2 * n}\n" for n in range(60)) + ",7")
    assert ("Double 59." in client.get(url).text, "Double 59." in client.get(url, {"page": 2}).text) == (
        False,
        True,
    )
    assert re.search(r"Row 62</p><p>There is an answer, “7”", client.get(url, {"show": "skipped"}).text)


def test_refusal_keeps_the_pasted_text_and_stores_nothing(client):
    response = client.post(
        "/import/", {"text": "1. Halve 9.", "file": SimpleUploadedFile("a.pdf", b"%PDF-1.7")}
    )
    assert ("A PDF cannot" in response.text, "1. Halve 9." in response.text) == (True, True)
    assert "Choose a file, or paste" in client.post("/import/", {"text": " "}).text
    assert not Upload.objects.exists()


def test_pasted_text_can_be_edited_again(client):
    client.post("/import/", {"text": "1. Halve 19."})
    assert "1. Halve 19." in client.get("/import/", {"edit": Upload.objects.get().pk}).text


def test_upload_is_its_owners_alone_and_expires(client, colleagues_client, colleague, upload):
    url = upload(worksheet())
    image = re.search(r'<img src="(/import/[^"]+)"', client.get(url).text)[1]
    assert {colleagues_client.get(path).status_code for path in (url, image)} == {404}
    assert colleagues_client.post(f"{url}confirm/").status_code == 404
    assert (
        client.post(f"{url}confirm/", {"notebook": add_notebook(colleague, "Theirs").pk}).status_code == 404
    )

    Upload.objects.update(created=timezone.now() - KEPT_FOR - timedelta(seconds=1))
    assert client.get(url).status_code == 404
    upload("1. Halve 9.", "next.txt")
    assert Upload.objects.get().name == "next.txt"


def test_archive_is_restored_once_through_the_same_preview(colleagues_client, colleague, teacher, notebook):
    add_question(notebook, Draft("Halve 9.", "4.5"))
    data = write_archive(teacher, notebook)
    for words in ("Import 1 question", "nothing new"):
        url = colleagues_client.post("/import/", {"file": SimpleUploadedFile("a.zip", data)}).url
        assert words in colleagues_client.get(url).text
        colleagues_client.post(f"{url}confirm/")
    assert stored(Notebook.objects.get(owner=colleague, name=notebook.name)) == [("Halve 9.", "4.5")]


def test_each_question_of_a_long_import_has_its_wording_as_version_one(bring_in, teacher):
    notebook = add_notebook(teacher, "Long")
    bring_in("\n".join(f"Halve {2 * n}.;{n}" for n in range(501)), notebook)
    versions = notebook.questions.values_list("versions__number", "versions__text", "versions__key")
    assert list(versions) == [(1, f"Halve {2 * n}.", str(n)) for n in range(501)]
