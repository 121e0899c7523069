"""People take turns at one browser. The tests share one server, and each has students of its own."""

import json
import re
import sqlite3
from contextlib import closing

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.pages import button, check, follow, open_question
from tests.browser.study_class import running_school
from tests.provider import Provider
from tests.server import PASSWORD, wait_until

pytestmark = pytest.mark.browser
STUDENTS = [f"pupil{number}" for number in range(30)]
TEACHER, SECRET = "lovelace", "my private words £√"
SCREEN = {"viewport": {"width": 1440, "height": 900}}


@pytest.fixture(scope="module")
def model():
    with Provider() as provider:
        yield provider


@pytest.fixture(scope="module")
def school(tmp_path_factory, model):
    with running_school(tmp_path_factory.mktemp("school"), model, STUDENTS) as school:
        school.unused = iter(STUDENTS)
        yield school


@pytest.fixture
def ana(school):
    return next(school.unused)


@pytest.fixture
def ben(school):
    return next(school.unused)


@pytest.fixture
def tab(device):
    return device(SCREEN)


def sql(school, statement, *values):
    with closing(sqlite3.connect(school.folder / "data/progtutor.sqlite3", timeout=20)) as database, database:
        return database.execute(statement, values).fetchall()


def notes_of(school, username):
    query = "SELECT text FROM notebooks_app_note JOIN accounts_user u ON author_id = u.id WHERE username = ?"
    return [text for (text,) in sql(school, query, username) if text]


def fill_in_sign_in(page, username):
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(PASSWORD)
    button(page, "Sign in").click()
    expect(page.locator("body[data-connected]")).to_be_visible()


def sign_in(page, school, username):
    page.goto(f"{school.url}/sign-in/")
    fill_in_sign_in(page, username)
    return page


def sign_out(page):
    button(page, "Sign out").click()
    expect(page.get_by_label("Username")).to_be_visible()


def at_work(page, school, username):
    follow(sign_in(page, school, username), "Question 1:")
    return page


def notes(page):
    return page.get_by_label("Your notes on this question")


def type_unsaved(page):
    page.route("**/note/", lambda route: route.abort())
    notes(page).fill(SECRET)
    expect(page.locator("#note-status")).to_contain_text("Kept in this browser")


def hear_nothing(page):
    """As a tab that is asleep, on a network that blocks sockets."""
    page.route_web_socket(re.compile("/live/"), lambda socket: None)
    page.add_init_script(
        """for (const name of ["storage", "visibilitychange"])
             addEventListener(name, (event) => event.stopImmediatePropagation(), { capture: true })"""
    )


def expect_cleared(page):
    expect(page.get_by_role("heading", name="You are signed out")).to_be_visible()


def stored(page):
    return page.evaluate("JSON.stringify([{ ...localStorage }, { ...sessionStorage }])")


def test_note_typed_in_a_stale_tab_goes_to_its_author_and_not_to_the_next_student(school, tab, ana, ben):
    hear_nothing(tab)
    button(at_work(tab, school, ana), "Write").click()
    other = at_work(tab.context.new_page(), school, ben)
    with tab.expect_response("**/note/") as save:
        notes(tab).fill(SECRET)
    assert (save.value.status, notes_of(school, ben)) == (401, [])
    expect_cleared(tab)
    other.reload()
    expect(notes(other)).to_have_value("")
    assert "private words" not in stored(other)

    sign_in(other, school, ana)
    tab.reload()
    expect(notes(tab)).to_have_value(SECRET)
    assert (notes_of(school, ana), notes_of(school, ben)) == ([SECRET], [])


def test_stale_tab_does_not_show_the_next_students_work(school, tab, ana, ben):
    hear_nothing(tab)
    sign_in(tab, school, ana)
    sign_in(tab.context.new_page(), school, ben)
    with tab.expect_response(lambda response: "hx-current-url" in response.request.headers) as part:
        tab.evaluate("import('/static/pages/live.js').then((live) => live.refresh())")
    assert part.value.status == 401
    expect_cleared(tab)


def test_stale_form_is_refused_with_the_reason(school, tab, ana, ben):
    hear_nothing(tab)
    sign_in(tab, school, ana)
    other = sign_in(tab.context.new_page(), school, ben)
    button(tab, "Sign out").click()
    expect(tab.locator("main")).to_contain_text("Someone else has signed in")
    follow(other, "Question 1:")


def test_signing_out_clears_other_tabs_and_keeps_unsaved_words_for_their_author(school, tab, ana):
    check(at_work(tab, school, ana), "4321")
    type_unsaved(tab)
    tab.locator("#message").fill("half a message")
    other = tab.context.new_page()
    other.goto(school.url)
    sign_out(other)
    expect_cleared(tab)
    assert not re.search("4321<|private words|half a message", tab.content() + stored(tab))

    tab.close()
    at_work(other, school, ana)
    expect(notes(other)).to_have_value(SECRET)
    expect(other.locator("#message")).to_have_value("half a message")
    assert notes_of(school, ana) == [SECRET]


def test_reset_password_clears_the_page_and_the_next_student_starts_afresh(school, tab, device, ana, ben):
    type_unsaved(at_work(tab, school, ana))
    teacher = sign_in(device(SCREEN), school, TEACHER)
    query = (
        "SELECT m.id FROM classroom_membership m JOIN accounts_user u ON student_id = u.id WHERE username = ?"
    )
    [(membership,)] = sql(school, query, ana)
    teacher.goto(school.url + reverse("student", args=[membership]))
    teacher.evaluate(
        "(action) => document.querySelector(`form[action='${action}']`).submit()",
        reverse("reset-student", args=[membership]),
    )
    expect_cleared(tab)
    tab.unroute_all()
    tab.get_by_role("link", name="Sign in").click()
    fill_in_sign_in(tab, ben)
    follow(tab, "Question 1:")
    expect(notes(tab)).to_have_value("")
    assert (notes_of(school, ben), "private words" in stored(tab)) == ([], False)


def test_teachers_form_comes_back_after_her_sign_in_ran_out(school, tab):
    open_question(sign_in(tab, school, TEACHER), "A farm packs")
    tab.goto(f"{tab.url}edit/")
    tab.locator("#question-form [name=text]").fill(SECRET)
    sql(school, "UPDATE django_session SET expire_date = '2001-01-01'")
    expect_cleared(tab)
    assert "private words" not in stored(tab)
    tab.get_by_role("link", name="Sign in").click()
    fill_in_sign_in(tab, TEACHER)
    expect(tab.locator("#question-form [name=text]")).to_have_value(SECRET)
    expect(tab.locator(".toast")).to_contain_text("not saved yet")


def test_form_that_was_sent_just_after_her_sign_in_ran_out_comes_back(school, tab):
    hear_nothing(tab)
    follow(sign_in(tab, school, TEACHER), "Classes")
    follow(tab, "New class")
    tab.get_by_label("Name").fill(SECRET)
    # A request that was still on its way would learn of the expiry first, and clear the page.
    tab.wait_for_load_state("networkidle")
    sql(school, "UPDATE django_session SET expire_date = '2001-01-01'")
    button(tab, "Make the class").click()
    expect(tab.get_by_label("Username")).to_be_visible()
    assert "private words" not in stored(tab)
    fill_in_sign_in(tab, TEACHER)
    expect(tab.get_by_label("Name")).to_have_value(SECRET)


def test_page_that_the_browser_kept_in_memory_is_hidden_as_it_comes_back(school, tab, ana, ben):
    hear_nothing(tab)
    at_work(tab, school, ana)
    sign_in(tab.context.new_page(), school, ben)
    # Playwright turns the back-forward cache off, so this is the event that it would send.
    visibility = tab.evaluate(
        """() => {
             dispatchEvent(new PageTransitionEvent("pageshow", { persisted: true }));
             return getComputedStyle(document.querySelector("#note-text")).visibility;
           }"""
    )
    assert visibility == "hidden"
    expect_cleared(tab)


def test_unsaved_solution_waits_for_its_author_alone(school, tab, ben):
    open_question(sign_in(tab, school, TEACHER), "A farm packs")
    tab.goto(f"{tab.url}solution/")
    tab.route("**/save/", lambda route: route.abort())
    tab.get_by_label("Hint 1", exact=True).fill("my private words")
    expect(tab.locator("#saving")).to_contain_text("cannot be reached")
    other = sign_in(tab.context.new_page(), school, ben)
    expect_cleared(tab)
    assert "private words" not in stored(other)
    tab.unroute_all()
    sign_in(other, school, TEACHER)
    expect(tab.locator("#preview")).to_contain_text("my private words")


def test_back_after_signing_out_shows_nothing(school, tab):
    follow(sign_in(tab, school, TEACHER), "Classes")
    follow(tab, "Year 7")
    sign_out(tab)
    for _page in range(2):
        tab.go_back()
        expect(tab.get_by_label("Username")).to_be_visible()


def test_back_gives_typed_text_to_its_author_alone(school, tab, ana, ben):
    at_work(tab, school, ana).locator("#message").fill(SECRET)
    address = tab.url
    sign_out(tab)
    fill_in_sign_in(tab, ben)
    while tab.url != address:
        tab.go_back()
    expect(tab.locator("body[data-connected] .signed-in")).to_have_text(ben.title())
    expect(tab.locator("#message")).to_have_value("")

    follow(sign_in(tab, school, TEACHER), "Classes")
    follow(tab, "New class")
    tab.get_by_label("Name").fill("Half named")
    follow(tab, "Scores")
    tab.go_back()
    expect(tab.get_by_label("Name")).to_have_value("Half named")


def test_tab_goes_on_working_when_its_owner_signs_in_again_or_changes_password(school, tab, ana):
    at_work(tab, school, ana)
    other = sign_in(tab.context.new_page(), school, ana)
    check(tab, "12")
    follow(other, "Account")
    other.get_by_label("Old password").fill(PASSWORD)
    for name in ("new_password1", "new_password2"):
        other.locator(f"[name={name}]").fill("quite-another-77")
    other.locator("main form button").click()
    expect(other.locator(".toast")).to_contain_text("changed")
    notes(tab).fill(SECRET)
    wait_until(lambda: tab.wait_for_timeout(50) or notes_of(school, ana) == [SECRET])
    sign_out(tab)


def test_plain_drafts_of_the_first_release_are_locked_away_and_reach_their_author(school, tab, ana, ben):
    at_work(tab, school, ana)
    names = [
        tab.locator("#note").get_attribute("data-drafts") + "x",
        tab.locator("#message").get_attribute("data-draft"),
    ]
    sign_out(tab)
    note = json.dumps({"version": 1, "edits": [{"base": "", "text": SECRET}]})
    tab.evaluate(
        """([names, note]) => {
             localStorage.setItem(names[0], note);
             sessionStorage.setItem(names[1], "private words in the chat");
             sessionStorage.setItem("message:1:1", "a teacher's private words");
           }""",
        [names, note],
    )
    tab.reload()
    wait_until(lambda: "private words" not in stored(tab), 20)
    expect(notes(at_work(tab, school, ben))).to_have_value("")
    at_work(tab, school, ana)
    expect(notes(tab)).to_have_value(SECRET)
    expect(tab.locator("#message")).to_have_value("private words in the chat")


def test_cipher_gives_the_example_in_rfc_8439(school, tab):
    tab.goto(school.url)
    text = (
        "Ladies and Gentlemen of the class of '99: If I could offer you only one tip for the future, "
        "sunscreen would be it."
    )
    encrypted, differs, comes_back = tab.evaluate(
        """async ([key, nonce, text]) => {
             const { chacha20, encrypt, decrypt } = await import("/static/pages/cipher.js");
             const long = "√£😀".repeat(50_000);
             return [
               [...chacha20(key, nonce, new TextEncoder().encode(text))],
               encrypt(key, text) !== encrypt(key, text),
               decrypt(key, encrypt(key, long)) === long,
             ];
           }""",
        [bytes(range(32)).hex(), list(bytes.fromhex("000000000000004a00000000")), text],
    )
    ends = bytes(encrypted[:16]).hex(), bytes(encrypted[-18:]).hex()
    assert ends == ("6e2e359a2568f98041ba0728dd0d6981", "5af90bbf74a35be6b40b8eedf2785e42874d")
    assert (differs, comes_back) == (True, True)
