import shlex
import subprocess
import sys

import guiltby
from guiltby.formats.run import CALLS, RUN_FILES
from guiltby.workflows.demo import EXAMPLE
from tests.commands import succeeds


def test_the_example_is_small_credited_and_read_whole():
    data = list(EXAMPLE.parent.glob("*.xz"))
    assert sum(file.stat().st_size for file in data) <= 3_000_000
    credits = (EXAMPLE.parent / "README.md").read_text()
    assert all(f"`{file.name}`" in credits for file in data)
    study = guiltby.read_study(EXAMPLE)
    assert len(study) == 3000
    assert len(study.files) == len(data)
    assert all(file.matched == file.ids for file in study.files if file.role != "ontology")


def test_the_demo_beats_the_baseline_and_answers_as_the_tutorial_says(tmp_path):
    command = sys.executable, "-m", "guiltby", "demo", "--out", (out := tmp_path / "my demo")
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert {file.name for file in out.iterdir()} == {*RUN_FILES} - {CALLS}
    run = guiltby.open_run(out)
    accuracy = {key: each["unknown"]["accuracy"] for key, each in run.record["aspects"].items()}
    assert [key for key, a in accuracy.items() if a["fmax"] > a["naive_fmax"] + 0.08] == [*"PFC"]
    assert guiltby.explain(run, "MED21", "GO:0006367").terms[0].status == "called"
    assert guiltby.explain(run, "MED21", "DNA repair").terms[0].status == "below-cutoff"
    hint = shlex.split(done.stdout.split("Ask why with: ")[1])
    assert run.to_frame()["name"][0] in succeeds(*hint[1:])[0]
