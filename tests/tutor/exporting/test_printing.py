import re

import pytest
from lxml import html

from notebooks_app.actions.questions import add_question
from notebooks_app.drafts import Draft
from notebooks_app.models import WorkedSolution
from tests.authoring import published
from tests.tutor.exporting.sample import PENS, STEM
from tutor.accounts.models import User
from tutor.classroom.models import Classroom, Membership


@pytest.fixture
def printed(client):
    def printed(notebook, **query):
        page = html.fromstring(client.get(f"/notebooks/{notebook.pk}/print/", query).text)
        return page.find_class("paper")

    return printed


def words(element):
    return " ".join(element.text_content().split())


def test_the_worksheet_groups_parts_and_gives_nothing_away(sample, printed, client):
    (sheet,) = printed(sample, title="Homework", space="large")
    assert " ".join(map(words, sheet.find_class("label"))) == "1. 2. 3. 4. (a) (b) (c) 5. 6. 7. 8."
    assert words(sheet).startswith("Homework Name Date 1. A pen costs $5")
    assert (words(sheet).count(STEM), "space-large" in sheet.classes) == (1, True)
    assert not re.search(
        "70|24 cm|multiple of 2", html.tostring(sheet, encoding=str).split("<img")[0] + words(sheet)
    )
    (image,) = sheet.iter("img")
    assert client.get(image.get("src"))["Content-Type"] == "image/png"


def test_the_key_and_the_solutions_are_sheets_of_their_own(sample, printed):
    (key,), (solutions,) = printed(sample, sheet="key"), printed(sample, sheet="solutions")
    assert "1. $70 2. 12193263100103033184" in words(key)
    assert "36.87 ± 0.05" in words(key)
    assert "rounded: 0.67" in words(key)
    assert "Only a draft" not in words(solutions)
    assert words(solutions).count("No verified solution yet.") == 6
    for sheet in (key, solutions):
        assert words(sheet).count("Checked by the teacher, not computed.") == 1


@pytest.fixture
def varying(notebook, teacher):
    text = "A pen costs $5 and a bag costs $10. What do 12 pens and a bag cost?"
    published(teacher, add_question(notebook, Draft(text, "70")), PENS, variants=True)
    add_question(notebook, Draft("What is 6 times 7?", "42"))
    return notebook


def test_each_copy_has_its_own_numbers_key_and_solution(varying, printed):
    sheets, keys, solutions = (printed(varying, copies=4, sheet=s) for s in ("worksheet", "key", "solutions"))
    givens = [tuple(map(int, re.findall(r"\d+", words(sheet.find_class("asked")[0])))) for sheet in sheets]
    assert len(set(givens)) == 4
    for number, (pen, bag, pens) in enumerate(givens):
        assert re.search(rf"Copy {number + 1} · Code \w+ 1. {pen * pens + bag} 2. 42$", words(keys[number]))
        assert f"{pen}×{pens}+{bag}={pen * pens + bag}" in words(solutions[number])
    other = printed(varying, copies=4, set=2)
    assert [words(each.find_class("asked")[0]) for each in other] != [
        words(s.find_class("asked")[0]) for s in sheets
    ]


def test_a_key_has_its_worksheets_code_only_while_it_has_the_same_numbers(varying, printed):
    def codes(sheet):
        return [
            re.search(r"Code (\w{4})", words(each))[1] for each in printed(varying, copies=2, sheet=sheet)
        ]

    handed_out = codes("worksheet")
    assert codes("key") == codes("solutions") == handed_out
    ranges = [{"start": 13, "text": "5", "low": "20", "high": "40"}]
    WorkedSolution.objects.update(variants={"ranges": ranges})
    assert set(codes("key")).isdisjoint(handed_out)


def test_a_student_keeps_their_numbers_when_the_class_changes(varying, printed, teacher, colleague):
    classroom = Classroom.objects.create(teacher=teacher, name="9B")
    assert printed(varying, classroom=classroom.pk) == []
    sheets = []
    for name in ("Zoe", "Abe"):
        student = User.objects.create(username=name, name=name, is_student=True)
        Membership.objects.create(classroom=classroom, student=student)
        sheets.append([*map(words, printed(varying, classroom=classroom.pk))])
    assert ("Name Abe Date" in sheets[1][0], sheets[1][1:]) == (True, sheets[0])
    Classroom.objects.update(teacher=colleague)
    assert printed(varying, classroom=classroom.pk) == []


def test_too_much_to_print_is_refused_with_the_limit(varying, client, monkeypatch):
    monkeypatch.setattr("tutor.exporting.copies.MOST_PRINTED", 5)
    assert "up to 5 print at once" in client.get(f"/notebooks/{varying.pk}/print/?copies=3").text
