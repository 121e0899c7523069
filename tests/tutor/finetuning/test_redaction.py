import pytest

from tutor.accounts.models import User
from tutor.finetuning.redaction import Redactor


@pytest.fixture
def clean(db):
    for name in ("Zofia Okoro", "José Núñez", "Max Price", "Pupil 1"):
        User.objects.create(username=name.split()[0].lower(), name=name)
    return Redactor().clean


@pytest.mark.parametrize(
    "text", ["Zofia Okoro has 3.", "OKORO, Zofia: 3", "Zofia | Okoro | 3", "jose nunez: 3"]
)
def test_whole_name_goes_and_the_layout_stays(clean, text):
    cleaned = clean(text)
    assert not any(word in cleaned.lower() for word in ("zofia", "okoro", "jose", "nunez"))
    assert [sign for sign in cleaned if not sign.isalpha()] == [sign for sign in text if not sign.isalpha()]


def test_two_people_stay_two_and_each_keeps_one_stand_in(clean):
    first, second, again = clean("Zofia Okoro, José Núñez, Zofia Okoro").split(", ")
    assert first == again != second


@pytest.mark.parametrize(
    "text",
    [
        "Zofia has 3 pens @ 4.50 each.",
        "const sk_total_number_of_things = 2;",
        "const pupil = 1; // There is 1 pupil absent",
        "const answer = Math.max(price, 5) + gcd(max, price) + max - price;",
    ],
)
def test_ordinary_maths_is_left_alone(clean, text):
    assert clean(text) == text
