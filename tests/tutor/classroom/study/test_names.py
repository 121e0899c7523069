import pytest

from tutor.classroom.study.names import Disguise

NAMES = [
    *("Maya Okafor", "maya.okafor", "Tom Reed", "tomr7", "Will Tan", "will", "José Núñez", "20240117"),
    *("Ms Ada Lovelace", "admin", "Max Long", "7", "x", "王小明", "Anne-Marie O'Neill", "Robin Shah"),
]


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("I am Maya Okafor and I am stuck", "I am Morgan and I am stuck"),
        ("MAYA here, maya's sum is 4", "Morgan here, Morgan's sum is 4"),
        ("my login is maya.okafor or tomr7", "my login is Morgan or Casey"),
        ("jose nunez got 12, and so did Núñez", "Morgan got 12, and so did Casey"),
        ("Ms Lovelace said to halve it", "Ms Morgan said to halve it"),
        ("I copied from Will", "I copied from Morgan"),
        ("Will thinks so. will said 5", "Morgan thinks so. Morgan said 5"),
        ("hi im will, help", "hi im Morgan, help"),
        ("my name is max", "my name is Morgan"),
        ("mr tan showed us", "mr Morgan showed us"),
        ("will tan is next to me", "Morgan is next to me"),
        ("my number is 20240117", "my number is Morgan"),
        ("write to m.ok@school.example please", "write to Morgan please"),
        ("我是王小明。", "我是Morgan。"),
        ("Anne-Marie and O'Neill", "Morgan-Casey and O'Jamie"),
        ("Morgan sits by Maya", "Morgan sits by Casey"),
    ],
)
def test_names_are_replaced(typed, sent):
    assert Disguise(NAMES).hide(typed) == sent


@pytest.mark.parametrize(
    "typed",
    [
        "How long will it take? Will you help me?",
        "tan 45 = 1, so max(x, 7) = 7",
        "Tan(x) is the max height. Long is fine",
        "7x = 202401170",
        "tomorrow is the Mayan new year",
    ],
)
def test_words_and_maths_that_look_like_names_stay(typed):
    assert Disguise(NAMES).hide(typed) == typed


def test_person_in_the_question_stays_unless_the_student_means_someone_real():
    disguise = Disguise(NAMES, "Tom has 5 apples.")
    assert disguise.hide("Does Tom eat one?") == "Does Tom eat one?"
    assert disguise.hide("Tom Reed told me. My name is Tom") == "Morgan told me. My name is Casey"


def test_reply_gets_the_real_names_back():
    disguise = Disguise(NAMES)
    assert disguise.hide("Maya has 3 and Tom has 4") == "Morgan has 3 and Casey has 4"
    assert disguise.restore("Add Morgan's to casey's.") == "Add Maya's to Tom's."


def test_whole_class_has_a_stand_in_each():
    names = [f"Zed{first}{second}" for first in "abcdef" for second in "abcdef"]
    hidden = Disguise(names).hide(" ".join(names)).split()
    assert len(set(hidden) - set(names)) == len(names)
