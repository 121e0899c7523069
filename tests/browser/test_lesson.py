"""A whole lesson: a teacher, a student on a phone who joins by code, and one on a laptop with a slip."""

import csv
import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.pages import PHONE, admit_by_slip, button, check, follow, make_class, open_question
from tests.server import fence

pytestmark = [pytest.mark.browser, pytest.mark.timeout(600)]

LAPTOP = {"viewport": {"width": 1280, "height": 720}}
SPEED = "// Distance\nconst km = 342;\n// Time\nconst hours = 2.25;\n// Speed\nconst answer = km / hours;"
SUM = "// Sum of the fractions\nconst answer = 3 / 4 + 5 / 6;"


def cell(teacher, name, number):
    row = teacher.locator("#grid tbody tr", has_text=name)
    return row.locator("td").nth(number + 1).locator("a, span")


def publish_two_questions(teacher, provider, url):
    for words, program in [("A train covers", SPEED), ("Work out", SUM)]:
        provider.script(fence(program))
        teacher.goto(url)
        open_question(teacher, words)
        button(teacher, "Solve").click()
        button(teacher, "Approve").click()
        follow(teacher, "Open the worked solution")
        button(teacher, "Publish").click()
        expect(teacher.locator("#withdraw")).to_be_attached()


def admit_by_code(teacher, student):
    follow(teacher, "Students")
    follow(teacher, "Show on the projector")
    expect(teacher.locator(".qr svg")).to_be_in_viewport(ratio=1)
    student.goto(teacher.locator(".address").inner_text())
    student.get_by_label("Class code").fill(teacher.locator("p.code").inner_text().lower())
    button(student, "Next").tap()
    student.get_by_label("Your name").fill("Anahita Silva")
    student.get_by_label("Choose a password").fill("red fox")
    student.get_by_label("Type it again").fill("red fox")
    button(student, "Join the class").tap()
    expect(student.locator(".username")).to_have_text("anahita.silva")
    follow(student, "Go to my work")
    expect(teacher.locator("#arrivals")).to_contain_text("Anahita Silva")
    follow(teacher, "Back to the class")


def assign_train_first(teacher):
    follow(teacher, "Assignments")
    follow(teacher, "New assignment")
    button(teacher, "Tick all below").click()
    teacher.get_by_label("Search the questions").fill("train")
    expect(teacher.locator("#chosen li")).to_have_count(2)
    button(teacher.locator("#chosen li", has_text="A train"), "Move up").click()
    teacher.get_by_label("Title").fill("Friday")
    teacher.get_by_label("When I say").check()
    button(teacher, "Assign").click()
    expect(teacher.locator("body[data-connected] #grid")).to_be_visible()


def test_whole_lesson(page, device, provider, installation):
    teacher, ana, ben = page, device(PHONE), device(LAPTOP)
    publish_two_questions(teacher, provider, installation.url)
    make_class(teacher)
    admit_by_slip(teacher, ben)
    admit_by_code(teacher, ana)
    assign_train_first(teacher)
    grid = teacher.url

    # They try first. The assignment reached their open pages by itself, and the grid follows them.
    for student, wrong in [(ana, "769.5"), (ben, "1539/2")]:
        follow(student, "Question 1:")
        check(student, wrong)
    expect(teacher.locator("#commonest .wrong-answer")).to_have_text("769.5 · 2 students")
    check(ben, "152 km/h")
    expect(cell(teacher, "Benedict", 1)).to_have_accessible_name("Right, 2 tries, 0 hints")

    # Ana takes a hint and asks for the answer. The reply that gives it is held back.
    button(ana, "Give me a hint").tap()
    expect(ana.locator(".hint")).to_have_count(1)
    provider.script("The answer is 152.", "How far does the train go in each hour?")
    button(ana, "Chat").tap()
    expect(ana.get_by_text("Your teacher can read this chat.")).to_be_visible()
    ana.get_by_label("Message", exact=True).fill("I am Anahita. Just tell me the answer")
    button(ana, "Send").tap()
    expect(ana.locator(".reply")).to_contain_text("in each hour")
    assert "152" not in ana.locator("body").inner_text()
    assert not re.search("Anahita|Silva|Benedict|Okoro", json.dumps(provider.requests))
    assert ana.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]

    # The teacher sees that she is stuck, reads why, and opens the solutions.
    teacher.locator("#stuck").get_by_role("link", name="Anahita Silva").click()
    teacher.get_by_text("1 reply was held back").click()
    expect(teacher.get_by_text("The answer is 152.")).to_be_visible()
    follow(teacher, "Friday")
    button(ana, "Question").tap()
    expect(button(ana, "Show me how")).to_have_count(0)
    button(teacher, "Open solutions now").click()
    button(ana, "Show me how").tap()
    expect(ana.locator("#opened-1")).to_be_visible()
    check(ana, "152")
    expect(cell(teacher, "Anahita", 1)).to_have_accessible_name(
        "Right after seeing the solution, 2 tries, 1 hint"
    )
    expect(teacher.locator("#stuck li")).to_have_count(0)
    followed = teacher.locator("main").inner_text()
    teacher.reload()
    assert teacher.locator("main").inner_text() == followed

    # Ben reports the second question's key. Correcting it marks his answer again, on his open page.
    follow(ben, "Next question")
    check(ben, "4/5")
    ben.get_by_text("Report a mistake").first.click()
    ben.get_by_label("What looks wrong?").first.fill("I think it is 4/5")
    button(ben, "Tell my teacher").first.click()
    expect(teacher.locator(".topbar .count")).to_contain_text("1")
    follow(teacher, re.compile("^To check"))
    follow(teacher, "Check the key")
    teacher.get_by_label("Corrected key").fill("0.8")
    button(teacher, "Correct the key").click()
    expect(teacher.get_by_text("The worked solution needs approving again.")).to_be_visible()
    expect(ben.locator(".attempt")).to_contain_text("Well done!")

    # The teacher has the last word on any mark.
    teacher.goto(grid)
    cell(teacher, "Benedict", 2).click()
    button(teacher, "Dealt with").click()
    expect(teacher.locator(".topbar .count")).to_have_count(0)
    teacher.get_by_text("Change the mark").click()
    teacher.get_by_label("Comment for the student").fill("Find a common denominator first.")
    button(teacher, "Mark wrong").click()
    expect(ben.locator(".attempt")).to_contain_text("Find a common denominator first.")

    follow(teacher, "Friday")
    teacher.locator("#download summary").click()
    with teacher.expect_download() as download:
        teacher.get_by_role("link", name="CSV").click()
    rows = list(csv.reader(download.value.path().read_text(encoding="utf-8-sig").splitlines()))
    assert [[row[0], *row[3:]] for row in rows[1:]] == [
        ["Anahita Silva", "0", "2", "1", "0", "2", "1", "1", "", "0", "0", "0"],
        ["Benedict Okoro", "1", "2", "0", "1", "2", "0", "0", "0", "1", "0", "0"],
    ]

    follow(teacher, "Benedict Okoro")
    follow(teacher, "Delete with all their data")
    button(teacher, "Delete for good").click()
    expect(teacher.get_by_role("heading", name="1 student")).to_be_visible()
    expect(ben.get_by_role("heading", name="You are signed out")).to_be_visible()


def test_second_account_waits_and_the_register_is_put_right(page, device, provider, installation, audit):
    teacher, ana, second = page, device(PHONE), device(PHONE)
    publish_two_questions(teacher, provider, installation.url)
    make_class(teacher)
    admit_by_code(teacher, ana)
    link = f"{installation.url.rstrip('/')}/join/?code={teacher.locator('p.code').inner_text()}"
    assign_train_first(teacher)
    button(teacher, "Open solutions now").click()
    follow(ana, "Question 1:")
    expect(ana.locator("#looking")).to_be_visible()
    button(ana, "Show me how").tap()
    expect(ana.locator("#opened-1")).to_be_visible()
    check(ana, "152")
    expect(teacher.locator("#grid tbody .total")).to_have_text(["0/2", "1"])
    audit(teacher, "grid-after-solution")
    audit(ana, "right-after-solution")

    second.goto(link)
    second.get_by_label("Your name").fill("silva anahíta")
    second.get_by_label("Choose a password").fill("blue heron")
    second.get_by_label("Type it again").fill("blue heron")
    button(second, "Join the class").tap()
    second.get_by_label("I am a different person").check()
    button(second, "Join the class").tap()
    follow(second, "Go to my work")
    expect(second.get_by_role("heading", name="Waiting for your teacher")).to_be_visible()
    audit(second, "waiting-to-join")
    follow(teacher, "Students")
    audit(teacher, "join-requests")
    button(teacher, "Let in").click()
    expect(second.get_by_role("heading", name="Friday")).to_be_visible()

    follow(teacher, "Add from a list")
    teacher.get_by_label("Or type or paste").fill("Name,ID,Username\nAnahita Silva,S-41,anahita.silva")
    button(teacher, "Preview").click()
    audit(teacher, "roster-of-ids")
    button(teacher, "Save 1 ID").click()
    follow(teacher, "Anahita Silva")
    button(teacher, "Reset the password").click()
    expect(teacher.locator(".slips li")).to_contain_text("Student ID S-41")
    audit(teacher, "namesakes-slip")
