import pytest

from notebooks_app.selectors import note_text
from tutor.workspace.models import Explanation


@pytest.fixture
def save(press, question):
    return lambda base, text, status=200: press(
        f"/questions/{question.pk}/note/", status, base=base, text=text
    )


def test_stale_tab_does_not_overwrite(save):
    save("", "shared\n")
    save("shared\n", "from one\nshared\n")
    assert save("shared\n", "shared\nfrom two").json() == {"text": "from one\nshared\nfrom two"}


def test_white_space_is_kept(save):
    assert save("", "\n  indented \n\n").json() == {"text": "\n  indented \n\n"}


def test_note_holds_200000_characters_and_refuses_more(save, teacher, question):
    full = "𝑥" * 200_000
    save("", full)
    assert "200,000" in save(full, full + "x", status=409).text
    assert "200,000" in save("", "from another tab", status=409).text
    assert note_text(teacher, question) == full


def test_program_answer_and_explanation_are_added_to_the_notes(solve, save, press, model, teacher, question):
    save("", "Mine.")
    round = solve("// Six sevens\nconst answer = 6 * 7;").rounds.get()
    model.script("Because it is.")
    press(f"/questions/{question.pk}/explain/")
    press(f"/rounds/{round.pk}/keep-answer/")
    press(f"/rounds/{round.pk}/keep-program/")
    press(f"/explanations/{Explanation.objects.get().pk}/keep/")
    assert note_text(teacher, question).split("\n\n") == [
        "Mine.",
        "1. Six sevens: $6 \\times 7 = 42$",
        "**Answer:** 42",
        "```javascript\n// Six sevens\nconst answer = 6 * 7;\n```",
        "Because it is.\n",
    ]
