import pytest

from progressive.marking import Verdict, final_answer, mark


@pytest.mark.parametrize(
    ("reply", "key"),
    [
        ("The answer is $1,234.", "1234"),
        ("3 + 4 = 7\nAnswer: 3/4", "3/4"),
        (r"So it is $\boxed{\frac{3}{4}}$, as 3 of the 4 are red.", "3/4"),
        ("She makes 9 * 2 = 18.\n#### 18", "18"),
        ("First 5, then 6. So she has **72** clips.", "72"),
        ("**Final answer:** 12.5%", "12.5%"),
        ("The final answer is:\n\n$$2\\sqrt{3}$$", "√12"),
        ("The answer is 18 dollars for the 9 eggs.", "18"),
        ("The answer is 9 * 2 = 18.", "18"),
        ("The answer is 5. Wait, that is wrong. The answer is 6.", "6"),
        ("The answer is x = 2 or x = 3.", "3, 2"),
        ("The answer is -4, since 3 - 7 = -4 and not 4.", "-4"),
        ("The answer is yes.", "yes"),
        ("The answer is as follows:\n3 * 4 = 12", "12"),
        ("The answer is 1.5 hours.", "90 minutes"),
        ("It drops from 3 to -12 degrees.", "-12"),
        ("She has 20-5", "5"),
        ("In all that is $2.5 million.", "2500000"),
        ("The total is 1,234,567.89.", "1234567.89"),
        ("The area is 54 cm^2.", "54"),
        ("That leaves 2 1/2 pies.", "2.5"),
        ("It is about 2.96 × 10^14.", "2.96e14"),
        ("The chance is 25%.", "1/4"),
        ("<think>The answer is 3.</think>It is 4.", "4"),
    ],
)
def test_the_stated_answer_is_found(reply, key):
    assert mark(key, final_answer(reply)).verdict is Verdict.CORRECT


@pytest.mark.parametrize("reply", ["", "I cannot work that out.", "The answer is", r"\boxed{}"])
def test_a_reply_with_no_answer_gives_none(reply):
    assert final_answer(reply) is None


def test_a_hedge_is_kept_whole():
    assert final_answer("The answer is 24 or 25.") == "24 or 25"
