"""A spreadsheet question, from the teacher's file to a student's formula on a phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages import PHONE, admit_by_slip, button, check, follow, make_class
from tests.spreadsheet_questions import ALSO_RIGHT, FITS_ONLY_THE_EXAMPLE, KEY, TEXT, TYPED

pytestmark = [pytest.mark.browser, pytest.mark.timeout(600)]


def upload(teacher, name, data):
    teacher.get_by_label("Or take it from a CSV or XLSX file").set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": data}
    )


def write_question(teacher):
    teacher.get_by_role("link", name="Add a question").click()
    teacher.get_by_label("Question", exact=True).fill(TEXT)
    table = teacher.get_by_role("textbox", name="Table")
    expect(table).to_be_hidden()
    teacher.get_by_label("This is a spreadsheet question").check()
    table.fill("Mark\n7")
    upload(teacher, "scan.csv", b"%PDF-1.7")
    expect(teacher.locator("#table-fields")).to_contain_text("scan.csv: This is not a CSV or XLSX file")
    expect(table).to_have_value("Mark\n7")
    upload(teacher, "week.csv", TYPED.replace("\t", ",").encode())
    expect(table).to_have_value(TYPED)
    expect(teacher.locator("#table-preview [data-cell=A4]")).to_have_text("Apples")
    teacher.get_by_label("Key (optional)").fill('sumif(b2:b5; "food"; c2:c5)')
    expect(teacher.locator("#key-preview")).to_contain_text(f"{KEY} gives 7.15")
    expect(teacher.locator("#table-preview .read")).to_have_count(8)
    button(teacher, "Save").click()
    expect(teacher.locator("body[data-connected] #asked .key")).to_contain_text(KEY)


def solve_and_publish(teacher, provider):
    provider.script(f"```\n{FITS_ONLY_THE_EXAMPLE}\n```", f"```\n{ALSO_RIGHT}\n```")
    button(teacher, "Solve").click()
    expect(teacher.locator(".judgment.good")).to_be_visible()
    expect(teacher.locator(".round").first.locator(".read")).to_have_text(["2.4", "4.75"])
    expect(teacher.locator(".round").first).to_contain_text("Does not agree with the key.")
    button(teacher, "Use my formula").click()
    teacher.get_by_role("textbox", name="Your formula").fill('=round(sumif(b2:b5;"food";c2:c5);9)')
    button(teacher, "Run it").click()
    own = teacher.locator(".run", has=teacher.get_by_role("heading", name="Your formula"))
    expect(own.locator(".formula-bar")).to_have_text(f"=ROUND({KEY[1:]},9)")
    button(own, "Approve").click()
    follow(teacher, "Open the worked solution")
    button(teacher, "Publish").click()
    expect(teacher.locator("#withdraw")).to_be_attached()


def test_a_teacher_sets_a_spreadsheet_question_and_a_student_answers_it(page, device, provider):
    teacher, student = page, device(PHONE)
    write_question(teacher)
    solve_and_publish(teacher, provider)
    make_class(teacher)
    admit_by_slip(teacher, student)
    follow(teacher, "Assignments")
    follow(teacher, "New assignment")
    button(teacher, "Tick all below").click()
    teacher.get_by_label("Title").fill("Formulas")
    button(teacher, "Assign").click()

    follow(student, "Question 1:")
    answer = student.get_by_label("Your answer")
    answer.fill("=sum(")
    student.locator("[data-cell=C2]").tap()
    student.locator("[data-cell=C4]").tap()
    student.keyboard.type(")")
    expect(student.locator("#reading")).to_contain_text("=SUM(C2:C4) gives 10.25")
    expect(student.locator(".cells .read")).to_have_count(3)
    assert student.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]
    check(student, FITS_ONLY_THE_EXAMPLE)
    expect(student.locator(".attempt.incorrect")).to_have_count(1)
    check(student, '=sumifs(c:c;b:b;"food")')
    expect(student.locator(".attempt.correct")).to_be_visible()
