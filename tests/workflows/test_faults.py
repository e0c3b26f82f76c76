"""What goes wrong in the middle of a run. Signals and limits meet a real process."""

import os
import resource
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from unittest.mock import patch

import numpy as np
import psutil
import pytest

import guiltby
from guiltby.core.events import collecting_notices
from guiltby.evidence.homology import ALIGNERS
from guiltby.formats import cache
from guiltby.formats.atomic import atomic_outputs
from tests.clusters import process, wait_until
from tests.commands import refuses, succeeds
from tests.workflows import organism

pytestmark = pytest.mark.usefixtures("empty_cache")

# The which says when all its files but the report are staged, and waits there.
PAUSING = """
import time, guiltby.report.run as report, guiltby.cli.app as app
report.run_report = lambda run: (print("paused", flush=True), time.sleep(100))
app.main()
"""
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def out(finished, tmp_path):
    """A folder with an earlier run, and a file of the user's."""
    folder = shutil.copytree(finished, tmp_path / "out")
    (folder / "notes.txt").write_text("mine")
    return folder


@pytest.fixture
def predict(tmp_path, out):
    """The words of a quick command that searches, and replaces the run in `out`."""
    files = organism.as_options(organism.write(tmp_path / "inputs", "sequences"))
    options = "--method", "homology", "--aspect", "F", "--workers", 1, "--search", "builtin"
    return list(map(str, ["predict", *files, *options, "--out", out, "--force"]))


@pytest.fixture
def fake_diamond(tmp_path, monkeypatch):
    def install(script):
        program = tmp_path / "diamond"
        program.write_text(f'#!/bin/sh\n[ "$1" = version ] && echo 2 && exit\n{script}\n')
        program.chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
        return "--search", "diamond"

    return install


@contextmanager
def paused(words):
    with process(sys.executable, "-c", PAUSING, *words, text=True, **PIPES) as running:
        assert running.stdout.readline() == "paused\n", running.stderr.read()
        yield running


def test_ctrl_c_while_writing_leaves_the_earlier_run(predict, out):
    before = contents(out)
    with paused(predict) as running:
        running.send_signal(signal.SIGINT)
        assert running.wait(60) == 130
        said = running.stderr.read()
    assert said.splitlines()[-1].startswith("interrupted")
    assert "Traceback" not in said
    assert contents(out) == before


def test_a_polite_kill_stops_the_aligner_and_tidies_up(predict, out, fake_diamond, tmp_path):
    before, note = contents(out), tmp_path / "started"
    # It writes more than a pipe holds, so the note comes once the command is waiting for it.
    search = fake_diamond(f'seq 99999; echo "$$ $PWD" > "{note}"; exec sleep 100')
    with process(sys.executable, "-m", "guiltby", *predict, *search, **PIPES) as running:
        wait_until(lambda: note.exists() and note.read_text())
        pid, scratch = note.read_text().strip().split(" ", 1)
        aligner = psutil.Process(int(pid))
        running.terminate()
        assert running.wait(60) == 130
    wait_until(lambda: not aligner.is_running() or aligner.status() == psutil.STATUS_ZOMBIE, 30)
    assert not os.path.exists(scratch)  # noqa: PTH110
    assert contents(out) == before


def test_a_run_holds_its_folder_until_killed_and_the_next_one_tidies_up(predict, out, monkeypatch):
    before = contents(out)
    with paused(predict):
        assert "another run is writing here" in refuses(*predict)
    assert contents(out) == before | {".guiltby-partial": False}
    monkeypatch.setattr(ALIGNERS["builtin"], "align", None)  # The killed run's search is reused.
    succeeds(*predict)
    assert contents(out).keys() == before.keys()
    assert guiltby.open_run(out).record["method"] == "homology"
    scores = organism.scores(out)
    succeeds(*predict)
    assert organism.scores(out) == scores


@contextmanager
def room_for_files_of(size):
    """A write past `size` fails halfway, as one to a full disk does."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        # Python would keep a truncated copy of a module that it first imports in here.
        with patch.object(sys, "dont_write_bytecode", True):
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_full_disk_at_any_file_is_one_line_and_loses_nothing(predict, out):
    succeeds(*predict)
    before = contents(out)
    for size in sorted(len(each) for name, each in before.items() if name != "notes.txt"):
        with room_for_files_of(size - 50):
            message = refuses(*predict)
        assert message == f"error: {out}: File too large"
        assert contents(out) == before


@pytest.mark.parametrize("words", [["train"], ["benchmark", "--method", "naive"], ["expand"]])
def test_a_full_disk_leaves_nothing_of_the_other_commands(tmp_path, words):
    files = organism.as_options(organism.write(tmp_path, "sequences", "hits"))
    (genes := tmp_path / "genes").write_text("\n".join(organism.IDS[:9]))
    words = *words, *([genes] if words == ["expand"] else ["--aspect", "F"]), *files, "--out"
    succeeds(*words, tmp_path / "roomy")
    with room_for_files_of(2000):
        message = refuses(*words, tmp_path / "out")
    assert message == f"error: {tmp_path / 'out'}: File too large"
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(("kind", "name"), [("parquet", "a"), ("gmt", "a"), ("gaf", "a.gz")])
def test_a_full_disk_leaves_no_half_export(finished, tmp_path, kind, name):
    with room_for_files_of(100):
        message = refuses("export", finished, "--format", kind, "--out", tmp_path / name)
    assert message == f"error: {tmp_path / name}: File too large"
    assert not contents(tmp_path)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("echo 'Error: no memory' >&2; exit 3", "diamond failed with status 3 (Error: no memory)"),
        ("echo 0 0 99 100 80 0; kill -9 $$", "diamond failed with status -9"),
        ("echo 0 0 99", "diamond wrote something other than hits"),
    ],
)
def test_a_failing_aligner_is_named_and_not_cached(
    predict, out, fake_diamond, empty_cache, script, message
):
    before = contents(out)
    assert message in refuses(*predict, *fake_diamond(script))
    assert contents(out) == before
    assert not empty_cache.exists()


@pytest.mark.parametrize("damage", [lambda old: old[:-9], lambda old: old[:-9] + bytes(9)])
def test_a_damaged_cache_entry_is_made_anew(predict, out, empty_cache, damage):
    succeeds(*predict)
    (entry,) = empty_cache.glob("*/hits/*/*")
    scores, whole = organism.scores(out), entry.read_bytes()
    entry.write_bytes(damage(whole))
    succeeds(*predict)
    assert (organism.scores(out), entry.read_bytes()) == (scores, whole)


def test_a_run_does_without_a_cache_that_it_cannot_write(empty_cache):
    with collecting_notices() as notices, room_for_files_of(100):
        cache.store("kind", "key", np.zeros(100))
    assert "cannot write to the cache" in notices[0]
    assert not [path for path in empty_cache.rglob("*") if path.is_file()]


def test_runs_that_share_a_cache_never_see_half_an_entry():
    array = np.arange(300_000)

    def write_and_read(_):
        cache.store("kind", "key", array)
        return np.array_equal(cache.load("kind", "key"), array)

    with ThreadPoolExecutor(4) as runs:
        assert all(runs.map(write_and_read, range(40)))


def test_two_runs_at_once_share_a_cache(predict, out, tmp_path, empty_cache):
    command, other = (sys.executable, "-m", "guiltby", *predict), tmp_path / "other"
    with process(*command, **PIPES) as first, process(*command, "--out", other, **PIPES) as second:
        assert (first.wait(300), second.wait(300)) == (0, 0)
    assert organism.scores(out) == organism.scores(other)
    assert len(list(empty_cache.glob("*/hits/*/*"))) == 1


@pytest.mark.parametrize(
    "work",
    [
        *(partial(getattr(guiltby, name), "absent") for name in ("predict", "train", "benchmark")),
        *(partial(getattr(guiltby, name), "absent", "absent") for name in ("expand", "annotate")),
    ],
    ids=lambda work: work.func.__name__,
)
def test_a_folder_that_cannot_be_written_is_refused_before_any_reading(work, out):
    with pytest.raises(NotADirectoryError):
        work(out / "notes.txt" / "results")
    with (
        atomic_outputs(out, record="run.json", force=True),
        pytest.raises(guiltby.GuiltbyError, match="another run is writing here"),
    ):
        work(out, force=True)


def test_force_replaces_a_folder_of_results_whole(tmp_path):
    for name in ("first", "second"):
        with atomic_outputs(tmp_path, record="record", force=True) as folder:
            (folder / "figures").mkdir()
            (folder / "figures" / name).touch()
            (folder / "record").touch()
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["figures", "record", "second"]


def test_a_failed_first_run_leaves_no_folder(tmp_path):
    with pytest.raises(KeyError), atomic_outputs(tmp_path / "new", record="r", force=False):
        raise KeyError
    assert not (tmp_path / "new").exists()
