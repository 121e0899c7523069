import pytest

from notebooks_app.actions.notebooks import add_notebook
from notebooks_app.actions.questions import add_question
from notebooks_app.drafts import Draft
from notebooks_app.models import Question
from notebooks_app.starter import add_starter_notebook
from progressive.marking import Form, MarkingSettings, read_answer


@pytest.fixture
def listed(client, notebook):
    return lambda **query: [
        q.text for q in client.get(f"/notebooks/{notebook.pk}/list/", query).context["page"]
    ]


@pytest.fixture
def submit(client, notebook):
    def submit(path=f"/notebooks/{notebook.pk}/add/", **fields):
        return client.post(
            path, {"text": "Why?", "notebook": notebook.pk, "rounding_from_text": "on", **fields}
        )

    return submit


def test_question_is_added_with_its_key_tags_and_marking(submit):
    submit(
        key="3/4",
        tags="Fractions, year  7,fractions,",
        required_form="lowest_terms",
        other_answers="75%\r\n\r\n",
    )
    question = Question.objects.get()
    assert [tag.name for tag in question.tags.all()] == ["fractions", "year 7"]
    assert question.marking_in_force == MarkingSettings(
        required_form=Form.LOWEST_TERMS, other_answers=("75%",)
    )


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"text": " "}, "required"),
        ({"text": "y" * 10_001}, "limit is 10,000"),
        ({"key": "3 +* 4"}, "cannot be read"),
        ({"key": "1" * 1_001}, "limit is 1,000"),
        ({"tolerance": "a bit"}, "number or a percentage"),
        ({"decimal_places": "2", "significant_figures": "3"}, "not both"),
        ({"tags": "t" * 51}, "50 characters"),
    ],
)
def test_bad_question_is_refused_and_what_was_typed_stays(submit, fields, problem):
    page = submit(**fields).text
    assert problem in page
    assert all(value in page for value in fields.values())
    assert not Question.objects.exists()


def test_only_a_change_of_wording_makes_a_version(submit, question, teacher):
    path, other = f"/questions/{question.pk}/edit/", add_notebook(teacher, "Other")
    submit(path, text=question.text, tags="new", notebook=other.pk)
    assert (other.questions.get().version, question.tags.get().name) == (1, "new")
    submit(path, text=question.text, key="42")
    assert [version.key for version in question.versions.order_by("number")] == ["", "42"]


def test_rounding_that_the_text_asks_for_is_proposed_and_can_be_declined(submit):
    text = "Find 2/3 to 3 decimal places."
    assert "rounded to 3 decimal places" in submit("/questions/preview/", text=text).text
    submit(text=text)
    submit(text=text, rounding_from_text="")
    submit(text=text, significant_figures="1")
    assert [question.marking_in_force.decimal_places for question in Question.objects.all()] == [
        3,
        None,
        None,
    ]


def test_preview_shows_how_answers_are_read_and_marked(submit, teacher):
    page = submit("/questions/preview/", key="3/4", try_answer="6/8", required_form="lowest_terms").text
    assert page.count("<mfrac>") == 2
    assert "lowest terms" in page
    assert "<mark>" in submit("/questions/preview/", key="3 + * 4").text
    german = add_notebook(teacher, "Komma", decimal_comma=True)
    assert "Correct." in submit("/questions/preview/", notebook=german.pk, key="7/2", try_answer="3,5").text


def test_list_is_filtered_by_words_tag_and_status(listed, notebook, teacher, solve, question):
    add_question(notebook, Draft("Area of a circle", tags=("geometry",)))
    add_question(add_notebook(teacher, "Other"), Draft("Circle theorems"))
    solve("const answer = 6 * 7;")
    assert listed(search="CIRCLE") == ["Area of a circle", "Circle theorems"]
    assert (
        listed(search="circle geom") == listed(tag="geometry") == listed(status="new") == ["Area of a circle"]
    )
    assert listed(status="waiting") == [question.text]
    assert listed(search="%") == []


def test_questions_are_reordered(listed, notebook, press):
    a, b, c, d = (add_question(notebook, Draft(text)) for text in "abcd")
    press(f"/questions/{a.pk}/move/", target=c.pk)
    assert listed() == list("bcad")
    press(f"/questions/{d.pk}/move/", direction="up")
    press(f"/questions/{b.pk}/move/", direction="up")
    press(f"/questions/{c.pk}/move/", direction="down")
    assert listed() == list("bdca")


def test_deleted_question_comes_back_in_its_place_with_its_runs(listed, notebook, client, question, solve):
    add_question(notebook, Draft("Second"))
    solve("const answer = 6 * 7;")
    page = client.post(f"/questions/{question.pk}/delete/", follow=True).text
    assert f"/questions/{question.pk}/restore/" in page
    assert listed() == ["Second"]
    assert question.text in client.get("/deleted/").text
    assert 'data-answer="42"' in client.post(f"/questions/{question.pk}/restore/", follow=True).text
    assert listed() == [question.text, "Second"]


def test_deleted_notebook_comes_back(client, notebook, question):
    assert "You have no notebooks" in client.post(f"/notebooks/{notebook.pk}/delete/", follow=True).text
    assert client.get(f"/questions/{question.pk}/").status_code == 404
    assert question.text in client.post(f"/notebooks/{notebook.pk}/restore/", follow=True).text


def test_long_list_opens_on_the_page_of_the_chosen_question(client, notebook, django_assert_max_num_queries):
    questions = [add_question(notebook, Draft(f"Number {n}", tags=("t",))) for n in range(60)]
    client.get(f"/notebooks/{notebook.pk}/")
    with django_assert_max_num_queries(24):
        page = client.get(f"/questions/{questions[55].pk}/").context["page"]
    assert list(page) == questions[50:]


def test_starter_keys_can_be_read(teacher):
    questions = add_starter_notebook(teacher).questions.all()
    assert len(questions) == 20
    assert [q.key for q in questions if q.key and read_answer(q.key).problem] == []


def test_stale_form_shows_both_wordings_before_it_replaces_one(submit, question):
    path = f"/questions/{question.pk}/edit/"
    submit(path, text="Reworded in one tab", version=1)
    page = submit(path, text="From the other tab", version=1).text
    assert all(
        part in page for part in ("Reworded in one tab", "From the other tab", 'name="version" value="2"')
    )
    assert Question.objects.get().text == "Reworded in one tab"
    submit(path, text="From the other tab", version=2)
    assert Question.objects.get().text == "From the other tab"


def test_decimal_comma_reopens_the_questions_that_it_changes(client, notebook, question):
    add_question(notebook, Draft("How many?", "1,250"))
    page = client.post(
        f"/notebooks/{notebook.pk}/edit/", {"name": "N", "decimal_comma": "on"}, follow=True
    ).text
    assert "1 question has a number that is now read differently" in page
    assert [each.version for each in Question.objects.all()] == [1, 2]
