"""The manual's links lead somewhere, and it names the commands and options that there are."""

import re
from pathlib import Path

import pytest
from typer.main import get_group

from tutor.cli import app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
OPTIONS = {
    name: {option for parameter in command.params for option in parameter.opts} | {"--help"}
    for name, command in get_group(app).commands.items()
}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_to_a_page_and_a_heading(page):
    for path, anchor in re.findall(
        r"\]\((?!http)([\w./-]*)(?:#([^)]+))?\)", page.read_text(encoding="utf-8")
    ):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


@each_page
def test_commands_and_their_options_exist(page):
    text = page.read_text(encoding="utf-8")
    for name, rest in re.findall(r"(?:^|[`/]|web )progtutor ([a-z][\w-]*)([^`#\n]*)", text, re.MULTILINE):
        assert set(re.findall(r"--[a-z][\w-]*", rest)) <= OPTIONS[name]


def test_every_command_has_a_section():
    headings = re.findall(r"^## (.+)", (ROOT / "docs/commands.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert set(OPTIONS) <= {name for heading in headings for name in heading.split(", ")}
