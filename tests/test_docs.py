"""The README and the docs: their links lead somewhere, their options exist, their examples run."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.main import get_command

import guiltby
from guiltby.cli.app import app
from tests import docs_folder
from tests.commands import succeeds

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
OPTIONS = {
    name: {"--help", *(word for each in command.params for word in each.opts + each.secondary_opts)}
    for name, command in get_command(app).commands.items()
}
SHELLS = "sh", "console"
OF_OTHER_PROGRAMS = {"--very-sensitive", "--reuse"}


def each_page(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def blocks(page):
    return re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page.read_text())


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text())


def commands(script):
    """The arguments of each call of guiltby."""
    for line in re.split(r"\n|&&", script.replace("\\\n", " ")):
        if re.match(r"\s*(\S*/)?guiltby ", line):
            yield shlex.split(line, comments=True)[1:]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@each_page(PAGES)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_leads_to_every_page():
    linked = set(re.findall(r"\]\(docs/([^)#]+)", PAGES[0].read_text()))
    unlinked = {page.name for page in PAGES[1:]} - linked
    assert not unlinked


@each_page(PAGES)
def test_commands_and_options_exist(page):
    spans = re.findall(r"`([^`]+)`", prose(page))
    scripts = [script for language, script in blocks(page) if language in SHELLS]
    for name, *words in (each for text in spans + scripts for each in commands(text)):
        if name.islower() and name[0] != "-":
            assert set(re.findall(r"--[a-z][a-z-]*", " ".join(words))) <= OPTIONS[name]
    named = {word for span in spans if span[:2] == "--" for word in re.findall(r"--[a-z-]+", span)}
    unknown = named - OF_OTHER_PROGRAMS.union(*OPTIONS.values())
    assert not unknown


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs")
    docs_folder.fill(folder)
    guiltby.predict(folder / "study.toml", folder / "run")
    return folder


RUNNABLE = "tutorial", "reading-results", "commands", "exports", "python", "architecture"


@each_page([PAGES[0], *(ROOT / "docs" / f"{name}.md" for name in RUNNABLE)])
def test_examples_run(page, prepared, tmp_path, monkeypatch):
    folder, names = shutil.copytree(prepared, tmp_path / "work"), {"guiltby": guiltby}
    monkeypatch.chdir(folder)
    monkeypatch.setattr("guiltby.workflows.demo.EXAMPLE", prepared / "study.toml")
    if re.search(r"--out run\b", page.read_text()):
        shutil.rmtree(folder / "run")
    assert blocks(page)
    for language, code in blocks(page):
        if language == "toml":
            (folder / "study.toml").write_text(code)
        elif language in ("python", "py"):
            exec(compile(code, page.name, "exec"), names)
        for words in commands(code) if language in SHELLS else ():
            if words[0] == "fetch":
                # It needs the internet, so the cut stands in for what it downloads.
                shutil.copytree(prepared, words[words.index("--out") + 1])
            else:
                succeeds(*words)
