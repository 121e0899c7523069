import html
import io
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from notebooks_app.actions.notebooks import add_notebook
from notebooks_app.actions.questions import add_question, add_questions, edit_question
from notebooks_app.drafts import Draft
from notebooks_app.images import check_image
from notebooks_app.models import Figure
from notebooks_app.parts import text_for_model
from notebooks_app.refusal import Refusal

STEM = "A pen costs 6 pence."


@pytest.fixture
def parts(notebook):
    words = {"a": "What do 7 pens cost?", "b": "What do 9 pens cost?", "c": "Double your answer to part (a)."}
    return add_questions(notebook, [Draft(text, stem=STEM, part=part) for part, text in words.items()])


def order(notebook):
    return [question.part or question.text for question in notebook.questions.all()]


def picture(kind="PNG", size=(4, 2), **options):
    Image.new("RGB", size, "red").save(data := io.BytesIO(), kind, **options)
    return data.getvalue()


def test_part_is_added_after_its_question_which_becomes_part_a(client, question, notebook):
    add_question(notebook, Draft("Last"))
    for text in ("And 6 times 8?", "And 6 times 9?"):
        data = {"stem": "Use the table.", "text": text, "notebook": notebook.pk}
        assert client.post(f"/questions/{question.pk}/add-part/", data).status_code == 302
    assert order(notebook) == ["a", "b", "c", "Last"]
    assert notebook.questions.first().text == "Use the table.\n\nWhat is 6 times 7?"


def test_changed_opening_reaches_every_part_and_a_changed_key_only_its_own(parts, notebook):
    edit_question(parts[0], Draft(parts[0].own_text, "42", stem=STEM), notebook)
    assert [question.version for question in notebook.questions.all()] == [2, 1, 1]
    edit_question(parts[1], Draft(parts[1].own_text, stem="A pen costs 8 pence."), notebook)
    assert {question.stem for question in notebook.questions.all()} == {"A pen costs 8 pence."}


def test_rewording_a_part_outdates_the_later_parts_that_build_on_it(parts, notebook):
    edit_question(parts[0], Draft("What do 8 pens cost?", stem=STEM), notebook)
    assert [question.version for question in notebook.questions.all()] == [2, 1, 2]


def test_part_with_no_numbers_is_solved_with_the_parts_before_it(notebook):
    words = {"a": "Un stylo coûte 6 €. Combien pour 7 ?", "b": "Et la moitié ?"}
    added = add_questions(notebook, [Draft(text, part=part) for part, text in words.items()])
    assert words["a"] in text_for_model(added[1])


def test_parts_move_together(parts, notebook, teacher, press):
    other = add_question(notebook, Draft("Other"))
    press(f"/questions/{parts[0].pk}/move/", direction="down")
    assert order(notebook) == ["Other", "a", "b", "c"]
    press(f"/questions/{other.pk}/move/", target=parts[1].pk)
    assert order(notebook) == ["a", "b", "c", "Other"]
    elsewhere = add_notebook(teacher, "Elsewhere")
    edit_question(parts[1], Draft.of(parts[1]), elsewhere)
    assert (order(notebook), order(elsewhere)) == (["Other"], ["a", "b", "c"])


def test_model_reads_earlier_parts_only_for_a_part_that_refers_back(parts, solve, model):
    solve("const answer = 6 * 9;", question=parts[1])
    solve("const answer = 6 * 7 * 2;", question=parts[2])
    alone, leaning = (request["messages"][-1]["content"] for request in model.requests)
    assert (STEM in alone, "7 pens" in alone, "(a) What do 7 pens cost?" in leaning) == (True, False, True)


def test_model_reads_what_an_image_shows(notebook, solve, model):
    question = add_question(notebook, Draft("Find the area.", figures=(Figure("a1", "A 6 by 7 rectangle"),)))
    solve("const answer = 6 * 7;", question=question)
    assert "A 6 by 7 rectangle" in model.requests[0]["messages"][-1]["content"]


def test_image_outlives_an_error_in_the_form_and_is_served_to_its_owner(client, colleagues_client, notebook):
    path, data = f"/notebooks/{notebook.pk}/add/", {"notebook": notebook.pk}
    refused = client.post(path, {**data, "images": SimpleUploadedFile("a.png", picture())})
    token = html.unescape(re.search(r'name="figure" value="([^"]+)"', refused.text)[1])
    client.post(path, {**data, "text": "Find the area.", "figure": token, "description": "A rectangle"})
    question = notebook.questions.get()
    [figure] = question.shown_figures
    address = f"/questions/{question.pk}/images/{figure.digest}/"
    assert f'src="{address}" alt="A rectangle"' in client.get(f"/questions/{question.pk}/").text
    assert (client.get(address).content, colleagues_client.get(address).status_code) == (picture(), 404)

    edit = {**data, "text": question.text, "figure": token, "description": "", "remove_figure": token}
    client.post(f"/questions/{question.pk}/edit/", edit)
    assert client.get(address).status_code == 404


@pytest.mark.parametrize("data", [b"", b"<svg onload='alert(1)'/>", picture()[:40]])
def test_file_that_is_no_picture_is_refused(data):
    with pytest.raises(Refusal, match="cannot be read"):
        check_image(data)


def test_photo_is_turned_upright_and_loses_its_cameras_notes():
    notes = Image.Exif()
    notes.update({0x0112: 6, 0x010F: "A camera"})
    image = check_image(picture("JPEG", exif=notes))
    assert (image.width, image.height, b"A camera" in image.data) == (2, 4, False)
    assert check_image(image.data).digest == image.digest
