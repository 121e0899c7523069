import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.server import Installation

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return Installation(tmp_path_factory.mktemp("site"))


def test_dry_run_reports_everything_and_two_imports_at_once_store_it_once(site):
    rows = (
        "Term 2\nQuestion;Answer\nTake 7. (a) Halve it. (b) Double it.;(a) 3,5 (b) 14\nHalve 3/2.;04-Mar\n;9"
    )
    (site.folder / "term.csv").write_text(rows, encoding="utf-16")
    (dry,) = site.json("import", "term.csv", "--dry-run")
    assert dry["questions"] == [
        {"question": "Take 7.\n\nHalve it.", "answer": "3.5"},
        {"question": "Take 7.\n\nDouble it.", "answer": "14"},
        {"question": "Halve 3/2.", "answer": ""},
    ]
    assert [(each["where"], "date" in each["reason"]) for each in dry["skipped"]] == [
        ("Row 5", False),
        ("Row 4", True),
    ]

    with ThreadPoolExecutor() as pool:
        results = [lines[0] for lines in pool.map(lambda _: site.json("import", "term.csv"), range(2))]
    assert sorted(len(result["questions"]) for result in results) == [0, 3]

    other = site.run("import", "term.csv", "--notebook", "Other").stdout
    assert "Check: Row 4: The key was left out." in other
    assert other.endswith('Imported 3 questions into "Other"; 1 skipped; 1 to check.\n')


def test_file_with_no_questions_fails_in_one_line(site):
    (site.folder / "none.csv").write_text("Question,Answer\n,9", encoding="utf-8")
    done = site.run("import", "none.csv", "--json")
    assert (done.returncode, json.loads(done.stdout)["questions"]) == (1, [])
    assert done.stderr == "Error: No questions were found in none.csv, so nothing was imported.\n"
    assert site.run("import", "missing.csv").stderr.startswith("Error: Cannot read missing.csv")
