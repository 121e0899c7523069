"""The manual's examples run as they are printed, and give the values that it says."""

import ast
import re
import shlex
from pathlib import Path

import pytest

from tests.browser.worksheet import word_file
from tests.server import fence

ROOT = Path(__file__).parent.parent


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def examples(page):
    """The arguments of each command, with what may be left out left out."""
    for line in "".join(blocks(page, "sh")).splitlines():
        program, *arguments = shlex.split(re.sub(r" \[.*\](\.\.\.)?", "", line), comments=True)
        assert program == "progtutor"
        yield arguments


def model(body):
    asked = body["messages"][-1]["content"]
    if "food" in asked:
        return '=SUMIF(B2:B5,"food",C2:C5)'
    return fence("const answer = " + " * ".join(re.findall(r"\d+", asked.split("\n")[0].replace(",", ""))))


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_every_command_runs(installation, provider, tmp_path):
    provider.default = model
    (tmp_path / "tests").symlink_to(ROOT / "tests")
    (tmp_path / "program.js").write_text("const answer = 1 / 3;")
    (tmp_path / "week.csv").write_text("Item,Kind,Cost\nBread,food,2\nSoap,home,1\nRice,food,4\nBulb,home,3")
    for name in ("questions.docx", "Year 9.docx"):
        word_file({"What is 6 times 7?": ("42",), "What is 8 times 9?": ("72",)}, tmp_path / name)
    (tmp_path / "backups").mkdir()
    filled = {
        "NOTEBOOK": "Year 9",
        "failures|sft|dpo|kto": "sft",
        "/mnt/backups": "backups",
    }
    # These need a server, an account, a saved site or a local model, and have tests of their own.
    elsewhere = {"serve", "worker", "train", "train-verifier", "reset-password", "restore"}
    ran = set()
    for page in ("importing.md", "commands.md", "operating.md"):
        for name, *arguments in examples(page):
            if name not in elsewhere:
                done = installation.run(name, *(filled.get(each, each) for each in arguments))
                assert done.returncode == 0, (name, arguments, done.stderr)
                ran.add(name)
    assert {"solve", "formula", "execute", "mark", "evaluate", "import", "export", "backup"} <= ran


@pytest.mark.parametrize("page", ["commands.md", "programs.md"])
def test_python_gives_the_values_in_the_comments(page, provider, monkeypatch):
    provider.default = model
    monkeypatch.setenv("OPENAI_BASE_URL", provider.url)
    monkeypatch.setenv("PROGTUTOR_MODEL", "test-model")
    (block,) = blocks(page, "python")
    names, given, promised = {}, [], []
    for line in block.splitlines():
        code, _, value = line.partition("  # ")
        if value:
            given.append(eval(code, names))
            promised.append(ast.literal_eval(value))
        else:
            exec(code, names)
    assert given == promised != []
