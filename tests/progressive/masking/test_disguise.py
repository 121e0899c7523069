import re
from pathlib import Path

import pytest

from progressive.masking import Disguise, Person, Roster

HANDLES = {
    "Will Turner": "will.turner 12000",
    "Mark Osei": "x2 3a",
    "Max Price": "AB 250",
    "Min Park": "minp 20240117",
    "Wei Tan": "wtan S1234567",
    "Sin Yee Lau": "lau7",
    "Pi Patel": "1.5",
    "Ray Long": "2024",
    "Penny Black": "penny",
    "Miles Green": "100",
    "May Weeks": "may.w",
    "Ten Lee": "10",
    "Gram Parsons": "500g",
    "Grace Hope": "grace",
    "Bill Power": "bill",
    "An Do": "an.do",
    "Ben Hill": "ben",
    "Ed Case": "ed",
    "Rose Young": "rose",
    "Mrs Ada Bell": "admin",
    "Tom Reed": "tom",
    "Ruby Chance": "rchance",
    "Rod Cherry": "rcherry",
    "June Rain": "jrain",
    "Dot Lane": "dlane",
    "Pat Cash": "pcash",
    "Zoë Khan": "zoe.khan",
    "Maya Okafor": "x",
    "王小明": "7",
}
CLASS = Roster(Person(name, tuple(handles.split())) for name, handles in HANDLES.items())
LINES = (Path(__file__).parents[2] / "cases" / "masking.txt").read_text(encoding="utf-8").splitlines()
UNTOLD = pytest.mark.xfail(strict=True, reason="The words around it do not tell the name from the word.")
CASES = [
    pytest.param(line.removeprefix("!"), marks=[UNTOLD] if line.startswith("!") else [])
    for line in LINES
    if line and not line.startswith("#")
]


def sent(text, roster=CLASS, beside=""):
    return Disguise(roster, [text], beside).hide(text)


@pytest.mark.parametrize("message", CASES)
def test_people_and_phone_numbers_go_while_words_and_maths_stay(message):
    pieces = re.split("[«»]", message)
    kept = "(.+?)".join(map(re.escape, pieces[::2]))
    result = sent("".join(pieces))
    match = re.fullmatch(kept, result)
    assert match, result
    for private, stand_in in zip(pieces[1::2], match.groups(), strict=True):
        assert set(re.findall(r"\w+", private.lower())).isdisjoint(re.findall(r"\w+", stand_in.lower())), (
            result
        )


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Tom Reed has 5. Tom eats 2.", "Robin Morgan has 5. Robin eats 2."),
        ("max is 3 years older than ray. ray is 7", "robin is 3 years older than morgan. morgan is 7"),
        ("Tom has 3 and Robin has 4", "Morgan has 3 and Robin has 4"),
        ("My ID is 12000. A car costs 12000.", "My ID is [ID]. A car costs 12000."),
        ("我是王小明。", "我是Robin。"),
    ],
)
def test_one_person_stays_one_and_two_stay_two(typed, expected):
    assert sent(typed) == expected


def test_people_who_share_a_first_name_or_differ_by_an_accent_stay_apart():
    roster = Roster(map(Person, ["Tom Reed", "Tom Shah", "Zoë Khan", "Zoe Ford"]))
    people = sent("Tom Reed, Tom Shah, Zoë, Zoe", roster).split(", ")
    assert len(set(people)) == 4


def test_stand_in_is_no_name_from_a_later_text_or_the_question():
    texts = ["Maya has 3", "Morgan has 4"]
    disguise = Disguise(CLASS, texts, "Robin has 5")
    assert [*map(disguise.hide, texts)] == ["Casey has 3", "Morgan has 4"]


def test_person_in_the_question_stays_unless_the_student_means_someone_real():
    question = "Tom has 5 apples. How many will be left? [1 mark]"
    assert sent("Does Tom eat one?", beside=question) == "Does Tom eat one?"
    assert sent("Tom Reed told me", beside=question) == "Robin Morgan told me"
    assert sent("Will is stuck too. hi its mark", beside=question) == "Robin is stuck too. hi its morgan"


def test_reply_gets_the_real_names_back():
    disguise = Disguise(CLASS, ["Maya has 3 and tom has 4. 王小明"])
    assert disguise.restore("Robins share") == "Mayas share"
    assert disguise.restore("Add Robin's to Morgan's. 问Casey吧") == "Add Maya's to Tom's. 问王小明吧"


def test_doubtful_name_stays_only_where_the_question_is_about_that_word():
    assert sent("why miles") == "why robin"
    assert sent("why miles", beside="A car goes 60 miles.") == "why miles"
    question = "How many will be left? [1 mark]"
    assert (
        sent("will went home and mark fell over", beside=question) == "robin went home and morgan fell over"
    )


def test_whole_class_has_a_stand_in_each():
    names = [f"Zed{first}{second}" for first in "abcdef" for second in "abcdef"]
    hidden = sent(" ".join(names), Roster(map(Person, names))).split()
    assert len(set(hidden) - set(names)) == len(names)
