"""The docs' shell examples. guiltby runs; what installs, serves or takes hours is only checked."""

import argparse
import os
import re
import runpy
import shlex
import subprocess
import tomllib
from importlib import import_module
from itertools import dropwhile
from pathlib import Path
from unittest.mock import patch

import pytest

from benchmarks.tasks import TASKS
from tests.commands import succeeds

ROOT = Path(__file__).parents[1]
EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
AS_IN_CI = "python3 -m venv", "pytest -n auto", "export GUILTBY_PROTEA=", ". .venv/bin/activate"


def statements(script):
    """Each loop whole, and each other command."""
    parts = re.findall(r"(?ms)^for .*?^done|^[^\n]+", script.replace("\\\n", " "))
    return [each.strip() for part in parts for each in part.split("&&")]


def words_of(statement):
    """Without a comment, settings of variables or the program's folder."""
    words = dropwhile(re.compile(r"[A-Z_]+=").match, shlex.split(statement, comments=True))
    return [next(words).removeprefix(".venv/bin/"), *words]


def run(statement, scheduler):
    """`scheduler` gives the loopback address that replaces the one in the docs."""
    match words := words_of(statement):
        case ["guiltby", *arguments]:
            if "--scheduler" in arguments:
                arguments[arguments.index("--scheduler") + 1] = scheduler()
            succeeds(*arguments)
        case ["for", *_]:
            path = f"{Path.cwd()}{os.pathsep}{os.environ['PATH']}"
            subprocess.run(["sh", "-ec", statement], env={"PATH": path}, check=True)
        case ["python", "-m", module, *arguments]:
            check_module(module, arguments)
        case ["dask", role, *arguments]:
            import_module(f"distributed.cli.dask_{role}").main.make_context(role, arguments)
        case ["pip", "install", *arguments] | ["uv", "pip", "install", *arguments]:
            _check_requirements(arguments)
        case _:
            assert " ".join(words).startswith(AS_IN_CI), f"nothing checks {statement!r}"


def check_module(module, arguments):
    """It exists, and `python -m benchmarks` takes these arguments. Nothing is measured."""
    if module != "benchmarks":
        assert (ROOT / module.replace(".", "/")).with_suffix(".py").is_file(), module
        return
    options = _parsed_by(module, arguments)
    for name in options.names:
        is_file = (ROOT / module / options.part / f"{name}.py").is_file()
        assert name in TASKS if options.part == "accuracy" else is_file, name


def _parsed_by(module, arguments):
    def parse_and_stop(parser, _=None):
        raise StopIteration(parse(parser, arguments))

    parse = argparse.ArgumentParser.parse_args
    with (
        patch.object(argparse.ArgumentParser, "parse_args", parse_and_stop),
        pytest.raises(StopIteration) as stop,
    ):
        runpy.run_path(str(ROOT / module / "__main__.py"), run_name="__main__")
    return stop.value.value


def _check_requirements(arguments):
    for word in arguments:
        if extras := re.fullmatch(r"\.\[(.*)\]", word):
            assert set(extras[1].split(",")) <= EXTRAS.keys()
        elif word[0] not in "./":
            assert word in (ROOT / ".ci/run").read_text().split()
