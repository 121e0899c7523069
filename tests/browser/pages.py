"""Things that a teacher does on the way to what a test is about."""

from playwright.sync_api import expect

from tests.server import PASSWORD


def button(where, name):
    return where.get_by_role("button", name=name, exact=True)


def create_account(page, link, username):
    page.goto(link)
    page.get_by_label("Your name").fill(username.title())
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    button(page, "Create my account").click()
    expect(page.locator("body[data-connected] .questions")).to_be_visible()


def open_question(page, words):
    page.locator(".questions").get_by_role("link", name=words).click()
    expect(page.locator("body[data-connected] #asked")).to_contain_text(words)
