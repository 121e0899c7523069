import pytest

from tutor.accounts.models import User
from tutor.finetuning.redaction import Redactor


@pytest.fixture
def clean(db):
    for name in ("Zofia Okoro", "José Núñez", "Max Price", "Pupil 1", "Ana Maria Silva 7B", "Wei Tan"):
        User.objects.create(username=name.split()[0].lower(), name=name)
    User.objects.create(username="12000", name="Ida Marsh")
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
        "Find the max price, if a car costs 12000 and tan 45 = 1.",
        "const phone = 4155552671 - 212 - 555;",
    ],
)
def test_ordinary_maths_is_left_alone(clean, text):
    assert clean(text) == text


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("Zofia Okoro has 3. Zofia eats 1.", "Robin Morgan has 3. Robin eats 1."),
        ("Robin and Zofia Okoro", "Robin and Morgan Casey"),
        ("Ana Silva is in Mr Tan's class. Find tan 30.", "Robin Morgan is in Mr Casey's class. Find tan 30."),
        ("Ring 07911 123456.", "Ring [phone number]."),
    ],
)
def test_who_is_who_survives(clean, text, cleaned):
    assert clean(text) == cleaned


def test_question_program_and_key_are_cleaned_alike(clean):
    texts = [
        "Max Price has 3 and Zofia Okoro has 4. Who has fewer?",
        "const max = 3, zofiaHas = 4, price = 0;\n"
        'const answer = Math.max(max, price) < zofiaHas ? "Max" : "Zofia";',
        "Max",
    ]
    assert [*map(Redactor().for_texts(texts), texts)] == [
        "Robin Morgan has 3 and Casey Jamie has 4. Who has fewer?",
        "const max = 3, caseyHas = 4, price = 0;\n"
        'const answer = Math.max(max, price) < caseyHas ? "Robin" : "Casey";',
        "Robin",
    ]


def test_placeholder_for_a_key_is_not_taken_out_of_the_maths(db, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "12345678")
    assert Redactor().clean("Round 12345678.") == "Round 12345678."
