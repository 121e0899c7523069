"""The release's archive, imported into an installation that has never seen it."""

import json
from zipfile import ZipFile

import pytest

from notebooks_app.solutions.selectors import verified_version
from tests.released.files import ARCHIVE, holds
from tests.school import browser_of
from tests.study import words_of
from tutor.exporting.archive import restore_archive, write_archive
from tutor.workspace import review
from tutor.workspace.actions.drafts import publish_all
from tutor.workspace.actions.reviews import approve_round

# What each program gave in the release, and gives today.
MEANINGS = {"Round -2.5": ("-2", "-3"), "the median": ("25", "10"), "doubled 40": ("256", "1099511627776")}
DOUBTFUL = {"as x and y": "4", "full boxes": "17"}
# An import from elsewhere has no accounts to point to, numbers its own rows, and works out findings again.
RENEWED = {"id", "round_id", "edited_from", "group", "started_by", "judged_by", "approver", "findings"}


@pytest.fixture
def restored(teacher, do_jobs):
    restored = restore_archive(teacher, ARCHIVE.read_bytes())
    do_jobs()
    return restored


def lines_of(file):
    with ZipFile(file) as package:
        return [json.loads(line) for line in package.read("questions.jsonl").splitlines()]


def lasting(value):
    if isinstance(value, dict):
        return {name: lasting(each) for name, each in value.items() if name not in RENEWED | {"prompt"}}
    if isinstance(value, list):
        return [lasting(each) for each in value]
    return value.removesuffix(" (imported)") if isinstance(value, str) else value


def test_every_value_is_still_there_when_it_is_exported_again(restored, teacher, tmp_path):
    (tmp_path / "again.zip").write_bytes(write_archive(teacher, restored.notebook, private=True))
    released = lines_of(ARCHIVE)
    assert len(released) == 18
    for then, now in zip(released, lines_of(tmp_path / "again.zip"), strict=True):
        if then["tags"] == ["changed"]:
            assert now["runs"].pop()["origin"] == "recheck"
            assert (now["solution"].pop("published"), then["solution"].pop("published")) == (None, 1)
        for name in then:
            assert holds(lasting({name: now[name]}), lasting({name: then[name]})), (then["position"], name)
        for run_then, run_now in zip(then["runs"], now["runs"], strict=True):
            for old, new in zip(run_then["rounds"], run_now["rounds"], strict=True):
                assert old["record"]["prompt"][-1:] == new["record"]["prompt"][-1:]


def test_its_pages_show_its_work_and_the_work_can_go_on(restored, teacher):
    questions, browser = restored.notebook.questions, browser_of(teacher)
    pens, area = questions.get(text__contains="12 pens"), questions.get(part="a")
    assert (restored.notebook.name, restored.added) == ("Year 9 revision", 17)
    assert verified_version(pens).worked.hints[0] == "Start with the pens alone."
    assert (verified_version(area).key, pens.solution.variants_on) == ("24 cm²", True)
    assert verified_version(questions.get(sheet__isnull=False)).worked.answer.text == "7.15"
    assert "ask about VAT" in words_of(browser.get(f"/questions/{pens.pk}/").text)
    assert browser.get(f"/questions/{area.pk}/images/{area.figures[0]['digest']}/").content[1:4] == b"PNG"
    for question in questions.filter(deleted=None):
        for page in ("", "solution/", "solution/history/"):
            assert browser.get(f"/questions/{question.pk}/{page}", follow=True).status_code == 200
    approve_round(teacher, questions.get(text__contains="seeds").runs.get().rounds.get())
    assert questions.get(text__contains="seeds").solution.key == "12193263100103033184"


def test_a_solution_whose_program_means_something_else_now_waits_for_a_teacher(restored, teacher):
    notebook = restored.notebook
    assert any(note.endswith("wait under Review: question 11, 12, 13, 14, 15.") for note in restored.notes)
    publish_all(teacher, notebook)
    waiting = review.entries(teacher, list(review.queue(teacher, notebook)))

    def entry_of(words, released):
        entry = next(each for each in waiting if words in each.question.text)
        assert (verified_version(entry.question), entry.tickable) == (None, False)
        old_round = entry.question.runs.first().rounds.get()
        assert (old_round.answer["text"], old_round.approvable) == (released, False)
        return entry

    for words, released in DOUBTFUL.items():
        answer = entry_of(words, released).round.answer
        assert answer is None or answer["text"] != released
    for words, (released, today) in MEANINGS.items():
        approve_round(teacher, entry_of(words, released).round)
        assert notebook.questions.get(text__contains=words).solution.answer["text"] == today
