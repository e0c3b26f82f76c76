import os
import signal
import socket
import time
from functools import partial
from importlib.metadata import version

import numpy as np
import pytest

import guiltby
from guiltby.core.errors import GuiltbyError
from guiltby.core.events import collecting_notices, notify
from guiltby.core.jobs import run_jobs, workers
from guiltby.evidence.homology import ALIGNERS
from guiltby.methods import predictor
from tests.clusters import dask_cluster, wait_until
from tests.studies import simulated
from tests.workflows import organism

pytest.importorskip("distributed")
from guiltby.workflows import cluster


@pytest.fixture(scope="module")
def dask():
    with dask_cluster(threads=2) as started:
        yield started


def test_what_jobs_share_is_sent_once(dask, monkeypatch):
    study, bound, sent = simulated(), np.ones(100_000), []
    submit = cluster.Client.submit

    def counting(client, function, *arguments, **options):
        sent.extend(len(each) for each in arguments if isinstance(each, bytes))
        return submit(client, function, *arguments, **options)

    def job(bound, fold):
        return bound.sum() + fold.evidence.networks[0].weights.nnz

    monkeypatch.setattr(cluster.Client, "submit", counting)
    folds = [study.hide(np.array([i])) for i in range(6)]
    with guiltby.resources(1, dask[0]):
        for _ in range(2):
            found = list(run_jobs(partial(job, bound), folds))
            assert found == [job(bound, fold) for fold in folds]
    assert len(sent) == 2 * len(folds) + len(["job", "evidence", "ontology"])
    assert sum(size > 50_000 for size in sent) == len(["job", "evidence"])


def test_wide_jobs_each_get_a_whole_worker(dask):
    with guiltby.resources(1, dask[0]):
        placed = set(run_jobs(lambda _: (os.getpid(), workers()), range(2), wide=True))
    assert placed == {(worker.pid, 2) for worker in dask[2]}


def test_a_workers_notices_and_errors_reach_the_user(dask):
    def job(line):
        notify(f"from process {os.getpid()}")
        if line:
            raise GuiltbyError("no good", path="file", line=line)

    with (
        pytest.raises(GuiltbyError, match=r"^file, line 3: no good$"),
        collecting_notices() as notices,
        guiltby.resources(1, dask[0]),
    ):
        list(run_jobs(job, [0, 3]))
    assert notices[0] in [f"from process {worker.pid}" for worker in dask[2]]


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("_CODE", "older", "a worker has another version"),
        ("version", lambda name: version(f"no-{name}"), "must be installed for the scheduler"),
    ],
)
def test_a_cluster_without_this_guiltby_is_refused(dask, monkeypatch, name, value, message):
    monkeypatch.setattr(cluster, name, value)
    with pytest.raises(GuiltbyError, match=message), guiltby.resources(1, dask[0]):
        list(run_jobs(abs, [1]))


def test_folds_are_measured_as_they_are_locally(dask):
    def figures():
        compared = guiltby.benchmark(simulated(), methods=["majority"], folds=3, bootstrap=0)
        return [outcome.figures for outcome in compared.outcomes]

    local = figures()
    with guiltby.resources(1, dask[0]):
        np.testing.assert_equal(figures(), local)


def test_killing_a_worker_mid_run_changes_no_score(dask, tmp_path, monkeypatch):
    address, _, processes = dask
    aligner, doomed = ALIGNERS["builtin"], processes[0].pid
    files = organism.write(tmp_path, "network", "sequences")
    monkeypatch.setattr(aligner, "shard_residues", 2000)
    monkeypatch.setattr(predictor, "BLOCK_CELLS", 600)

    def predict(name):
        monkeypatch.setenv("GUILTBY_CACHE", str(tmp_path / f"{name}-cache"))
        guiltby.predict(guiltby.read_study(**files, search="builtin"), tmp_path / name, aspects="F")
        return organism.scores(tmp_path / name)

    def align_or_die(queries, subjects):
        if os.getpid() == doomed:
            os.kill(doomed, signal.SIGKILL)
        time.sleep(0.05)
        return type(aligner).align(aligner, queries, subjects)

    local = predict("local")
    monkeypatch.setattr(aligner, "align", align_or_die)
    with guiltby.resources(1, address):
        assert predict("dask") == local
    assert [worker.poll() for worker in processes] == [-signal.SIGKILL, None]


def test_losing_the_scheduler_is_an_error_that_names_it(dask):
    address, scheduler, _ = dask
    with (
        pytest.raises(GuiltbyError, match=f"lost the Dask scheduler at {address}"),
        guiltby.resources(1, address),
    ):
        for _ in run_jobs(time.sleep, [0, 20]):
            scheduler.kill()
            wait_until(lambda: scheduler.poll() is not None)


def test_a_scheduler_that_is_not_there_is_an_error_that_names_it(monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = "tcp://{}:{}".format(*closed.getsockname())
        with pytest.raises(GuiltbyError, match=f"cannot reach .* {address}"):
            guiltby.resources(1, address).__enter__()
