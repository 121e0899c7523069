"""The commands, started as on most computers: with a umask that lets everyone read a new file."""

import json
import os
import stat

import pytest

from tests.server import fence

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions."),
]


@pytest.fixture
def data(installation):
    """A folder that was there before."""
    before = os.umask(0o022)
    (folder := installation.folder / "data").mkdir()
    yield folder
    os.umask(before)


def open_to_others(*tops):
    paths = [path for top in tops for path in (top, *top.rglob("*"))]
    return sorted(path.name for path in paths if path.stat().st_mode & 0o077)


def succeed(installation, *arguments):
    done = installation.run(*arguments)
    assert done.returncode == 0, done.stderr


def test_running_server_keeps_its_files_private_in_a_folder_that_has_other_uses(installation, data):
    (data / "timetable.txt").write_text("Not ours")
    installation.start()
    assert {"progtutor.sqlite3", "progtutor.sqlite3-wal", "secret-key"} <= {p.name for p in data.iterdir()}
    assert open_to_others(data) == ["data", "timetable.txt"]


def test_files_that_were_left_open_are_closed_by_any_command(installation, data, tmp_path):
    left = ["progtutor.sqlite3", "progtutor.sqlite3-wal", "progtutor.sqlite3-shm", "secret-key"]
    left += ["adapters/one/weights", "trainings/one/checkpoint", "verifier/model", "evaluations/a.jsonl"]
    for name in [*left, "backups/damaged-database-1/progtutor.sqlite3", "../elsewhere"]:
        (data / name).parent.mkdir(parents=True, exist_ok=True)
        (data / name).touch()
    (link := data / "adapters/link").symlink_to(tmp_path / "elsewhere")
    succeed(installation, "mark", "1", "1")
    link.unlink()
    assert open_to_others(data, tmp_path / "elsewhere") == ["elsewhere"]


def test_what_commands_write_is_private_even_over_an_open_file(installation, data, provider, tmp_path):
    (out := tmp_path / "out").mkdir()
    for name in ("old.csv", "old.jsonl", "old.zip", "results.csv"):
        (out / name).touch()
    (rows := tmp_path / "rows.jsonl").write_text(
        json.dumps({"question": "What is 6 times 7?", "answer": "42"})
    )
    provider.script(fence("const answer = 6 * 7;"))
    succeed(installation, "import", rows)
    succeed(installation, "export", "rows", "--out", out)
    succeed(installation, "export", "rows", "--out", out / "old.csv")
    succeed(
        installation, "export-training", "--format=sft", "--out", out / "old.jsonl", "--card", out / "card"
    )
    succeed(installation, "evaluate", rows, "--csv", out / "results.csv")
    (data / "adapters/one").mkdir(parents=True)
    (data / "adapters/one/weights").write_text("0")
    succeed(installation, "backup", out / "old.zip")
    succeed(installation, "restore", out / "old.zip", "--replace")
    assert (len(list(out.iterdir())), (data / "adapters/one/weights").read_text()) == (6, "0")
    assert open_to_others(data, out) == ["out"]


def test_pipe_that_is_named_as_the_output_keeps_its_permissions(installation, data, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe", 0o644)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    succeed(installation, "export-training", "--format=sft", "--out", pipe)
    os.close(reader)
    assert stat.S_IMODE(pipe.stat().st_mode) == 0o644
