"""The README and the docs: their links lead somewhere, their options exist, their examples run."""

import ast
import inspect
import re
import shutil
import sys
from dataclasses import fields
from functools import partial
from unittest.mock import MagicMock

import numpy as np
import pytest
from typer.main import get_command

import guiltby
from guiltby.cli.app import app
from guiltby.methods.registry import METHODS
from tests import docs_folder, docs_shell
from tests.clusters import dask_cluster
from tests.commands import succeeds
from tests.docs_shell import ROOT
from tests.services import serving

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
OPTIONS = {
    name: {"--help", *(word for each in command.params for word in each.opts + each.secondary_opts)}
    for name, command in get_command(app).commands.items()
}
OF_OTHER_PROGRAMS = {"--very-sensitive", "--reuse"}


def each_page(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def blocks(page):
    return re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page.read_text())


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text())


def spans(page, pattern=""):
    """The code within its sentences and tables that starts so."""
    return [span for span in re.findall(r"`([^`]+)`", prose(page)) if re.match(pattern, span)]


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
def test_what_the_text_names_exists(page):
    for span in spans(page, "guiltby [a-z]"):
        assert set(re.findall(r"--[a-z-]+", span)) <= OPTIONS[span.split()[1]]
    named = {word for span in spans(page, "--") for word in re.findall(r"--[a-z-]+", span)}
    assert named <= OF_OTHER_PROGRAMS.union(*OPTIONS.values())
    for span in spans(page, "python -m "):
        module, *arguments = span.split()[2:]
        docs_shell.check_module(module, arguments)
    for span in spans(page, r"guiltby\.\w+\("):
        call = ast.parse(span, mode="eval").body
        signature = inspect.signature(getattr(guiltby, call.func.attr))
        signature.bind_partial(*call.args, **{each.arg: each.value for each in call.keywords})


@each_page([ROOT / "docs" / "methods.md", ROOT / "docs" / "papers.md"])
def test_parameters_exist(page):
    named = {key for span in spans(page, r"\w+=") for key in re.findall(r"(\w+)=", span)}
    assert named
    assert named <= {each.name for entry in METHODS.values() for each in fields(entry.method_class)}


def test_the_references_list_every_command_and_function():
    assert {span.split()[1] for span in spans(ROOT / "docs/commands.md", "guiltby [a-z]")} == {
        *OPTIONS
    }
    text = (ROOT / "docs/python.md").read_text()
    assert not [name for name in guiltby.__all__ if not re.search(rf"[`.]{name}\b", text)]


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs")
    docs_folder.fill(folder)
    guiltby.predict(folder / "study.toml", folder / "run")
    shutil.copy(folder / "run" / "scores.tsv.gz", folder)
    return folder


@pytest.fixture
def folder(prepared, tmp_path, monkeypatch):
    """Work in a copy, where the cut stands in for the example and for the public services."""
    monkeypatch.chdir(folder := shutil.copytree(prepared, tmp_path / "work"))
    monkeypatch.setattr("guiltby.workflows.demo.EXAMPLE", prepared / "study.toml")
    monkeypatch.setattr("guiltby.evidence.embeddings.embed", _count_residues)
    with serving(tmp_path / "cache") as services:
        docs_folder.publish(folder, services)
        yield folder


def _count_residues(sequences, model):
    """In place of ESM-2, whose weights are a download."""
    assert model in guiltby.evidence.embeddings.MODELS
    return np.array([[*map(each.count, "ACDEKLPS")] for each in sequences], np.float32)


@pytest.fixture
def scheduler():
    with dask_cluster(workers=1) as (address, *_):
        yield address


@each_page([page for page in PAGES if blocks(page)])
def test_examples_run(page, folder, request, monkeypatch):
    names, address = {"guiltby": guiltby}, partial(request.getfixturevalue, "scheduler")
    if re.search(r"--out run\b", page.read_text()):
        shutil.rmtree(folder / "run")
    if "SLURMCluster" in page.read_text():
        monkeypatch.setitem(sys.modules, "dask_jobqueue", jobqueue := MagicMock())
        jobqueue.SLURMCluster().__enter__().scheduler_address = address()
    for language, code in blocks(page):
        assert language in ("sh", "python", "toml", "text")
        if language == "sh":
            for statement in docs_shell.statements(code):
                docs_shell.run(statement, address)
        elif language == "python":
            exec(compile(code, page.name, "exec"), names)
        elif language == "toml":
            (folder / "study.toml").write_text(code)
            succeeds("inspect", "study.toml")
