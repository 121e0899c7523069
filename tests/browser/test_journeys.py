"""From a teacher's Word file to a trained model, by keyboard alone, with a clean console."""

import json
import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.browser.keyboard import Keyboard
from tests.browser.pages import PHONE
from tests.browser.worksheet import solver, word_file
from tests.server import PASSWORD
from tests.tiny_models import make_model  # noqa: F401

pytestmark = [pytest.mark.browser, pytest.mark.model, pytest.mark.timeout(1200)]

SLOW_MS = 400_000
THINGS = "pens nails eggs cups keys pins plums rolls beads coins cards limes socks bolts"
QUESTIONS = {
    "A crate holds 12 pears. How many are in 7 crates?": ("84", 12, 7, "+"),
    **{
        f"A box has {31 + n} {thing} and gets 18 more. How many {thing} are in it?": (49 + n, 31 + n, 18, "+")
        for n, thing in enumerate(THINGS.split())
    },
}
BETTER_STEP = "Pears times crates"


def start(keys, link):
    keys.page.goto(link)
    keys.fill("Your name", "Admin")
    keys.fill("Username", "admin")
    keys.fill("Password", PASSWORD)
    keys.fill("Password confirmation", PASSWORD)
    keys.submit("Create my account")


def import_and_solve(keys, audit, path):
    page = keys.page
    keys.follow(re.compile("^Import$"))
    keys.choose_file(page.locator("[type=file]"), word_file(QUESTIONS, path))
    keys.use(page.get_by_label("Add to"), "Home")
    expect(page.get_by_label("Its name")).to_be_visible()
    audit(page, "journey-import")
    keys.submit("Import 15 questions")
    keys.press("Solve all")
    expect(page.locator("#stage-solve")).to_contain_text("Nothing is left to solve", timeout=SLOW_MS)


def correct_and_publish(keys, audit):
    page, entries = keys.page, keys.page.locator("#entries > li")
    expect(entries.first).to_contain_text(re.compile("pears.*Disagrees with the key", re.DOTALL))
    keys.use(entries.first.get_by_role("link"))
    keys.press("Edit the step “Combine them”")
    expect(page.locator(":popover-open textarea")).to_be_focused()
    audit(page, "journey-editing")
    page.keyboard.type(f"{BETTER_STEP}\n")
    expect(page.locator(".changes")).to_contain_text("The answer was 19")
    audit(page, "journey-edited")
    keys.use(page.locator("#approve"))
    expect(entries).to_have_count(14)
    keys.press("Tick all that agree")
    keys.press("Approve ticked (14)")
    keys.press("Publish all approved")
    expect(page.locator("#stage-use")).to_contain_text("15 of 15 published")


def printed(keys, path, pdftotext):
    keys.follow(re.compile("^Print$"))
    keys.follow("Solutions")
    keys.page.pdf(path=path)
    return " ".join(subprocess.check_output([pdftotext, path, "-"], encoding="utf-8").split())


def allow_new_numbers(keys, review):
    keys.page.goto(review)
    keys.follow("Week 1")
    keys.follow("A crate holds")
    keys.follow("Open the worked solution")
    keys.follow("New numbers")
    keys.use(keys.page.get_by_label("Give this question with new numbers"), "Space")
    keys.submit("Save")


def assign(keys):
    """Returns the address at which students join, and the class's code."""
    keys.follow("Classes")
    keys.follow("New class")
    keys.fill("Name", "8B")
    keys.submit("Make the class")
    keys.follow("Show on the projector")
    invitation = keys.page.locator(".address").inner_text(), keys.page.locator("p.code").inner_text()
    keys.follow("Back to the class")
    keys.follow("Assignments")
    keys.follow("New assignment")
    keys.press("Tick all below")
    keys.fill("Title", "Friday")
    keys.submit("Assign")
    return invitation


def join(keys, audit, address, code):
    keys.page.goto(address)
    keys.fill("Class code", code)
    keys.submit("Next")
    keys.fill("Your name", "Anahita Silva")
    keys.fill("Choose a password", "red fox")
    keys.fill("Type it again", "red fox")
    audit(keys.page, "journey-joining")
    keys.submit("Join the class")
    keys.follow("Go to my work")


def answer(keys, text):
    keys.fill("Your answer", f"{text}\n")
    expect(keys.page.locator(".attempt").last).to_contain_text(text)


def get_stuck(keys, audit, provider):
    keys.follow("Question 1:")
    answer(keys, "19")
    keys.press("Give me a hint")
    expect(keys.page.locator(".hint")).to_have_count(1)
    audit(keys.page, "journey-hint")
    provider.script("Each crate holds the same number of pears. What could you do with equal groups?")
    keys.press("Chat")
    keys.fill("Message", "Why is it not 19?")
    keys.press("Send")
    expect(keys.page.locator(".reply")).to_contain_text("equal groups")
    audit(keys.page, "journey-chat")
    keys.press("Question")


def get_it_right_and_practise(keys, audit):
    answer(keys, "84")
    expect(keys.page.locator(".attempt.correct")).to_be_visible()
    audit(keys.page, "journey-right")
    keys.submit("Another like this")
    pears, crates = map(int, re.findall(r"\d+", keys.page.locator(".part .prose").first.inner_text()))
    assert (pears, crates) != (12, 7)
    answer(keys, str(pears * crates))
    expect(keys.page.locator(".attempt.correct")).to_be_visible()


def correct_a_key(keys, audit):
    keys.follow("Friday")
    keys.follow("Question 2", within=keys.page.locator("#grid thead"))
    keys.fill("Corrected key", "50\n")
    expect(keys.page.get_by_text("The worked solution needs approving again.")).to_be_visible()
    audit(keys.page, "journey-key")


def export_failures(keys):
    keys.follow("Failures")
    keys.follow("Training data")
    with keys.page.expect_download() as download:
        keys.use(keys.page.get_by_role("link", name="Download sft, all"))
    return [json.loads(line) for line in download.value.path().read_text().splitlines()]


def train(keys, audit, model):
    keys.follow("Failures")
    keys.follow("Train the model")
    keys.use(keys.page.locator("[name=model]"), "ControlOrMeta+a")
    keys.page.keyboard.type(str(model))
    keys.use(keys.page.get_by_text("Advanced"))
    for name, most in [("held_out", "1"), ("solved", "0")]:
        keys.use(keys.page.locator(f"[name={name}]"), "ControlOrMeta+a")
        keys.page.keyboard.type(most)
    keys.submit("Start training")
    audit(keys.page, "journey-training")
    expect(keys.page.locator("#finding")).to_contain_text("Too few questions to tell", timeout=SLOW_MS)
    expect(keys.page.locator("#figures")).to_contain_text("With")
    audit(keys.page, "journey-trained")


def test_the_three_journeys(installation, device, provider, audit, tmp_path, require_program, make_model):  # noqa: F811
    provider.default = solver(QUESTIONS, BETTER_STEP)
    installation.environment["XDG_CACHE_HOME"] = str(tmp_path / "cache")
    teacher = Keyboard(device({"viewport": {"width": 1440, "height": 900}}, console=True))
    student = Keyboard(device(PHONE, console=True))

    start(teacher, installation.start().setup_link)
    import_and_solve(teacher, audit, tmp_path / "Week 1.docx")
    review = teacher.page.url
    correct_and_publish(teacher, audit)
    solutions = printed(teacher, tmp_path / "solutions.pdf", require_program("pdftotext"))
    assert all(text in solutions for text in [*QUESTIONS, BETTER_STEP])
    allow_new_numbers(teacher, review)

    join(student, audit, *assign(teacher))
    get_stuck(student, audit, provider)
    teacher.follow("Anahita Silva", within=teacher.page.locator("#stuck"))
    expect(teacher.page.locator("main")).to_contain_text("Why is it not 19?")
    get_it_right_and_practise(student, audit)

    correct_a_key(teacher, audit)
    rows = export_failures(teacher)
    assert {"first * second" in row["messages"][-1]["content"] for row in rows} == {True}
    train(teacher, audit, make_model("llama", max_position_embeddings=4096))
    assert "Traceback" not in installation.log.read_text()
