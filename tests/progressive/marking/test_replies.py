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
        ("So she sold 72 clips in 2 months.", "72"),
        ("She reads 30 pages a day. She will finish in 4 days.", "4"),
        ("The answer is that after 3 weeks he has 40 dollars.", "40"),
        ("The answer is not 5, it is 6.", "6"),
        ("To find the answer: add 3 and 4. Then double it to get 14.", "14"),
        ("The area is 49π cm².", "49pi"),
        ("The answer is 49π square units.", "49pi"),
        ("It simplifies to 2√2.", "√8"),
        ("The side is $5\\sqrt{2}$.", "√50"),
        ("The sine is \\( \\frac{\\sqrt{3}}{2} \\).", "√3/2"),
        ("So the result is 2^10.", "1024"),
        ("They arrive at 3:45 pm.", "15:45"),
        ("The ratio is 2:3.", "2:3"),
        ("It takes 2 hours and 30 minutes.", "150 min"),
        ("So the solutions are x = 2 and x = -3.", "-3, 2"),
        ("The derivative is 3x^2 - 2x + 3.", "3x^2-2x+3"),
        ("That is 3 x 4 = 12.", "12"),
        ("Sam knows 10 digits of pi.", "10"),
        ("<think>The answer is 3.</think>It is 4.", "4"),
    ],
)
def test_the_stated_answer_is_found(reply, key):
    assert mark(key, final_answer(reply)).verdict is Verdict.CORRECT


@pytest.mark.parametrize("reply", ["", "I cannot work that out.", "The answer is", r"\boxed{}"])
def test_a_reply_with_no_answer_gives_none(reply):
    assert final_answer(reply) is None


@pytest.mark.parametrize("lead", ["The answer is", "The answer is either", "She must have"])
def test_a_hedge_is_kept_whole(lead):
    assert final_answer(f"{lead} 24 or 25.") == "24 or 25"
