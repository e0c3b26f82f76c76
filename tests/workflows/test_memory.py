import pytest

import guiltby
from guiltby.workflows.memory import cgroup_limits, memory_needed
from tests.studies import network_of, simulated, study_of
from tests.workflows import organism


@pytest.mark.parametrize("work", ["predict", "train", "benchmark"])
def test_a_study_that_cannot_fit_is_refused_with_the_estimate(work, tmp_path, monkeypatch):
    monkeypatch.setenv("GUILTBY_MEMORY", "0.1")
    with pytest.raises(guiltby.GuiltbyError, match=r"need at least 0\.\d GB .* but 0\.1 GB is"):
        getattr(guiltby, work)(simulated(), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_refusal_comes_before_the_embeddings(tmp_path, monkeypatch):
    monkeypatch.setenv("GUILTBY_MEMORY", "0.1")
    with pytest.raises(guiltby.GuiltbyError, match="need at least"):
        guiltby.read_study(**organism.write(tmp_path, "sequences"), esm=str(tmp_path / "absent"))


def test_the_estimate_grows_with_proteins_and_links():
    small, large = (study_of(size, {0: ["a"]}) for size in (10, 100))
    linked = study_of(100, {0: ["a"]}, networks=(network_of([(0, 1)], 100),))
    assert memory_needed(small) < memory_needed(large) < memory_needed(linked)


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/slurm/job/step", {"slurm/job/step/memory.max": "max", "slurm/job/memory.max": 500}),
        ("0::/", {"memory.max": 500}),
        ("5:cpu:/a\n4:memory:/docker/id", {"memory/memory.limit_in_bytes": 500}),
    ],
)
def test_a_limit_anywhere_above_the_process_counts(tmp_path, membership, files):
    assert not list(cgroup_limits(tmp_path))
    files = {f"sys/fs/cgroup/{name}": value for name, value in files.items()}
    for name, value in (files | {"proc/self/cgroup": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{value}\n")
    assert list(cgroup_limits(tmp_path)) == [500]
