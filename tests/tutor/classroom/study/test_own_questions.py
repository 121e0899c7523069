import json

import pytest

from notebooks_app.models import Question
from tests.provider import Refuse
from tests.server import fence
from tests.study import CRATES, KEY, PROGRAM, words_of
from tutor.classroom.models import OwnQuestion
from tutor.classroom.study.resemblance import Gist
from tutor.finetuning.models import Failure
from tutor.workspace.models import Run

SWEETS = "Tom has 12 sweets and Maya has 5 times as many. How many has Maya?"


@pytest.fixture
def path(lesson):
    lesson.allow(own_questions_allowed=True)
    return f"/study/classes/{lesson.classroom.pk}/own/"


@pytest.fixture
def ask(path, maya):
    def ask(text, status=204):
        response = maya.post(f"{path}ask/", status, text=text)
        maya.do_jobs()
        return words_of(maya.client.get(path).text if status == 204 else response.text)

    return ask


def test_it_is_off_by_default(lesson, maya):
    assert "own question" not in maya.client.get("/study/").text
    maya.post(f"/study/classes/{lesson.classroom.pk}/own/ask/", 404, text=SWEETS)


def test_it_goes_through_the_loop_and_is_shown_without_names_sent_or_program(ask, path, tom, model):
    program = "// Robin's sweets\nconst hiddenName = 12;\n// Morgan's sweets\nconst answer = hiddenName * 5;"
    model.script(fence("const answer = twelve * 5;"), fence(program))
    page = ask(SWEETS)
    assert "Not checked by a teacher" in page
    assert "Maya's sweets 12 × 5 = 60 Answer 60" in page
    assert "29 messages left" in page
    assert "hiddenName" not in page
    assert "Robin has 12 sweets and Morgan has" in json.dumps(model.requests)
    assert "Maya" not in json.dumps(model.requests)
    assert "sweets" not in tom.client.get(path).text


def test_number_that_is_a_classmates_id_reaches_the_model(lesson, ask, model):
    lesson.enrol("Will Tan", "x2")
    lesson.classroom.memberships.update(school_id="12000")
    model.script(fence("const answer = 12000 * 2;"))
    ask("A car costs 12000 pounds. What will it cost x2? Will is stuck too, text 07911 123456")
    asked = "A car costs 12000 pounds. What will it cost x2? Robin is stuck too, text [phone number]"
    assert asked in model.requests[0]["messages"][-1]["content"]


def test_its_failures_stay_out_of_the_queue_and_training_data(ask, model, client):
    model.default = fence("const answer = twelve;")
    assert "could not work this one out" in ask(SWEETS)
    assert len(model.requests) == 3
    assert (Run.objects.count(), Failure.objects.count(), Question.objects.count()) == (0, 0, 1)
    assert "sweets" not in client.get("/failures/").text


def test_outage_is_free_and_it_can_be_asked_again(ask, path, maya, model):
    model.script(Refuse(401, "Bad key sk-secret"), fence("const answer = 12 * 5;"))
    page = ask(SWEETS)
    assert "30 messages left" in page
    assert "sk-secret" not in page
    maya.post(f"/study/own/{OwnQuestion.objects.get().pk}/again/")
    maya.do_jobs()
    assert OwnQuestion.objects.get().answer == "60"


def test_it_shares_the_allowance_with_the_chat(lesson, ask, maya):
    lesson.allow(daily_messages=1)
    maya.press("ask", text="Help")
    assert "all of today's messages" in ask(SWEETS, 409)


def test_assigned_question_is_refused_until_its_answer_is_known(ask, maya, model):
    assert "a question your teacher set" in ask(CRATES, 409)
    assert model.requests == []
    maya.answer(KEY)
    model.script(fence(PROGRAM))
    assert f"Answer {KEY}" in ask(CRATES)


@pytest.mark.parametrize(
    ("disguised", "program"),
    [
        ("What is 347 times 29, less 100, less 86?", "const answer = 347 * 29 - 100 - 86;"),
        ("Double 347 times 29 less 100 less 86", "const a = 347 * 29 - 100 - 86;\nconst answer = a * 2;"),
    ],
)
def test_disguised_assigned_question_does_not_get_its_answer(ask, model, disguised, program):
    model.script(fence(program))
    page = ask(disguised)
    assert "too close to work that your teacher set" in page
    assert KEY not in page


@pytest.mark.parametrize(
    ("assigned", "typed", "is_copy"),
    [
        (CRATES, "347*29-186", True),
        (CRATES, "Una granja llena 347 cajas con 29 huevos. Se rompen 186. ¿Cuántos quedan?", True),
        (CRATES, "three hundred and forty-seven times twenty-nine minus one hundred and eighty-six", True),
        (CRATES, "3\u200b47 x29 - １８６", True),
        (CRATES, CRATES.replace("347", "52"), False),
        ("Factorise $x^2 + 5x + 6$.", "factorise x² + 5x + 6", True),
        (r"Work out $\frac{3}{4}$ of 1{,}200.", "3/4 of 1200", True),
        ("Find the area of a circle of radius 5 cm.", "circle area, radius 5", True),
        ("Find the area of a circle of radius 5 cm.", "What is 5 times 18?", False),
        ("Name the triangle whose sides are all equal.", "name a triangle whose sides are all equal", True),
        ("Name the triangle whose sides are all equal.", "How many sides has a hexagon?", False),
    ],
)
def test_copy_is_known_by_its_numbers_and_words(assigned, typed, is_copy):
    assert Gist.of(typed).copies(Gist.of(assigned)) is is_copy
