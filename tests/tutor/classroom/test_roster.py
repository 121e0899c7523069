import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from notebooks_app.formats.source import Source
from notebooks_app.formats.tables import xlsx_bytes
from notebooks_app.refusal import Refusal
from tests.school import enrol
from tests.study import words_of
from tutor.classroom.actions.classes import add_class
from tutor.classroom.roster.reading import read_roster

BOTH = ["Zoë Khan", "Ben Okoro"]


def read(data, name="class.csv"):
    return read_roster(Source(name, data.encode() if isinstance(data, str) else data))


@pytest.fixture
def upload(client, classroom):
    def upload(text, to=classroom):
        preview = client.post(
            f"/classes/{to.pk}/roster/", {"file": SimpleUploadedFile("a.csv", text.encode())}
        )
        client.post(f"/classes/{to.pk}/roster/add/", {"entries": preview.context["entries"]})
        return [each.outcome for each in preview.context["matches"]]

    return upload


@pytest.mark.parametrize(
    "data",
    [
        "Zoë Khan\nBen Okoro",
        "1. Zoë Khan\n\n2. Ben  Okoro\n",
        "Khan, Zoë\nOkoro, Ben",
        "Zoë,Khan\nBen,Okoro",
        "1\tZoë Khan\tzk@example.org\n2\tBen Okoro\tbo@example.org",
        "Student name\nKhan, Zoë\nOkoro, Ben",
        'Name,Form\n"Khan, Zoë",8B\n"Okoro, Ben",8B',
        "Students\n\nLast name;First name;Email\r\nKhan;Zoë;\r\nOkoro;Ben;b@example.org\r\n;;\r\n".encode(
            "cp1252"
        ),
        "Name\tVorname\nKhan\tZoë\nOkoro\tBen".encode("utf-16"),
        "Name,Surname\nZoë,Khan\nBen,Okoro",
        "Name,Surname\nZoë Khan,Khan\nBen Okoro,Okoro",
        "sep=;\nName;ID\nZoë Khan;1\nBen Okoro;2",
        xlsx_bytes(
            {"Read me": [["Hello"]], "8B": [["Forename", "Surname"], ["Zoë", "Khan"], ["Ben", "Okoro"]]}
        ),
    ],
)
def test_names_are_found_however_the_list_was_saved(data):
    assert [entry.name for entry in read(data).entries] == BOTH


def test_each_skipped_row_has_its_place_and_reason():
    roster = read(f"Name,ID\nZoë Khan,7\n,8\nOkoro, Ben,9\n{'x' * 151},10\nCy Lee,1.2E+11\n#REF!,12")
    assert [entry.school_id for entry in roster.entries] == ["7"]
    expected = [(3, "no name"), (4, "more cells"), (5, "too long"), (6, "spoilt"), (7, "no name")]
    for skipped, (number, reason) in zip(roster.skipped, expected, strict=True):
        assert skipped.where.startswith(f"Row {number},")
        assert reason in skipped.reason


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        ("\n", "empty"),
        ("Name\n", "No names"),
        ("Student ID\n1001", "No column has the heading"),
        (b"%PDF-1.7 words", "Save it as CSV"),
        (b"PK\x03\x04 cut short", "damaged"),
        ("Ana, Ben, Cy", "one name on each line"),
        ("Ana\n" * 501, "more than 500"),
    ],
)
def test_file_without_a_class_in_it_says_what_to_do(data, problem):
    with pytest.raises(Refusal, match=problem):
        read(data)


def test_preview_adds_no_one_and_confirming_twice_adds_once(client, classroom):
    preview = client.post(f"/classes/{classroom.pk}/roster/", {"names": "\n".join(BOTH)})
    assert not classroom.memberships.exists()
    for _press in range(2):
        client.post(f"/classes/{classroom.pk}/roster/add/", {"entries": preview.context["entries"]})
    slips = re.findall(
        r"<dd>([\w.]+)</dd>.*?<dd>(.*?)</dd>",
        client.get(f"/classes/{classroom.pk}/students/slips/").text,
        re.S,
    )
    assert [username for username, _password in slips] == ["ben.okoro", "zoe.khan"]
    for username, password in slips:
        assert Client().post("/sign-in/", {"username": username, "password": password}).url == "/study/"


def test_namesakes_both_join_and_neither_joins_again(upload, ana):
    assert upload("SILVA, Ana\nAna Silva\nBen Okoro") == ["present", "new", "new"]
    assert upload("Ben Okoro\nAna Silva\nAna Silva") == ["present"] * 3


def test_ids_tell_namesakes_from_repeated_rows(upload, classroom):
    assert upload("Name,ID\nAna Silva,007\nAna Silva,8\nAna Silva,007") == ["new", "new", "repeated"]
    assert upload("Name,ID\nAna Silva,9\nAna Silva,7.0") == ["new", "present"]


def test_own_student_keeps_one_account_across_classes(upload, teacher, ana):
    club = add_class(teacher, "Club")
    upload("Name,ID\nBen Okoro,1")
    rows = "Name,ID,Username\nAna Silva,,ana.silva\nBen Okoro,1,\nCy Lee,1,"
    assert upload(rows, to=club) == ["known", "known", "new"]
    assert upload(rows, to=club) == ["present"] * 3


def test_roster_cannot_take_over_anyone_elses_account(upload, classroom, colleague):
    theirs = enrol(add_class(colleague, "Chess"), "Ana Silva")
    rows = f"Name,Username\nAna Silva,{theirs.username}\nColleague,colleague"
    assert (upload(rows), upload(rows)) == (["new"] * 2, ["present"] * 2)
    assert {place.student.username for place in classroom.memberships.all()} == {"ana.silva2", "colleague2"}


def ids_in(classroom):
    return dict(classroom.memberships.values_list("student__username", "school_id"))


def test_list_that_only_adds_ids_can_be_saved(client, upload, classroom, ana, ben):
    rows = "Name,ID\nAna Silva,007\nBen Okoro,8"
    assert "Save 2 IDs" in client.post(f"/classes/{classroom.pk}/roster/", {"names": rows}).text
    assert upload(rows) == ["gets_id"] * 2
    assert upload("Name,ID\nAna Silva,7") == ["present"]
    assert ids_in(classroom) == {"ana.silva": "007", "ben.okoro": "8"}


def test_id_is_not_guessed_between_namesakes(upload, classroom, ana):
    enrol(classroom, "Ana Silva")
    assert upload("Name,ID\nAna Silva,1\nAna Silva,2") == ["present"] * 2
    assert set(ids_in(classroom).values()) == {""}
    assert upload("Name,ID,Username\nAna Silva,1,ana.silva2\nAna Silva,2,") == ["gets_id"] * 2
    assert ids_in(classroom) == {"ana.silva": "2", "ana.silva2": "1"}


def test_slips_of_namesakes_say_which_is_whose(client, upload, classroom):
    upload("Name,ID\nAna Silva,S-9\nBen Okoro,\nAna Silva,S-4\nBen Okoro,\nCy Lee,")
    page = client.get(f"/classes/{classroom.pk}/students/slips/").text
    slips = [words_of(slip) for slip in re.findall(r"<li>(.*?Password.*?)</li>", page, re.S)]
    for slip, (mark, username) in zip(
        slips,
        [
            ("Student ID S-9", "ana.silva"),
            ("Student ID S-4", "ana.silva2"),
            ("Number 1 of 2", "ben.okoro"),
            ("Number 2 of 2", "ben.okoro2"),
            ("Cy Lee 8B Go to", "cy.lee"),
        ],
        strict=True,
    ):
        assert (mark in slip, f"Username {username} " in slip) == (True, True)


@pytest.mark.parametrize(
    ("typed", "listed"), [("Mary Ann ONeil", "Mary-Ann O’Neil"), ("Soren Laska", "Søren Łaska")]
)
def test_id_reaches_a_student_who_typed_their_name_more_plainly(upload, classroom, typed, listed):
    student = enrol(classroom, typed)
    assert upload(f"Name,ID\n{listed},12") == ["gets_id"]
    assert list(classroom.memberships.values_list("student", "school_id")) == [(student.pk, "12")]


def test_preview_says_how_to_correct_an_id_without_making_a_second_account(client, upload, classroom):
    upload("Name,ID\nCy Doe,51")
    file = SimpleUploadedFile("a.csv", b"Name,ID\nCy Doe,15")
    assert (
        "cy.doe has this name and the ID 51"
        in client.post(f"/classes/{classroom.pk}/roster/", {"file": file}).text
    )
    upload("Name,ID,Username\nCy Doe,15,cy.doe")
    assert classroom.memberships.get().school_id == "15"
