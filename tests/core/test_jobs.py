import json
import os
import signal
import subprocess
import sys
import time
from threading import Barrier, Event, main_thread

import pytest
from threadpoolctl import threadpool_info

from guiltby.core.events import collecting_notices, notify
from guiltby.core.jobs import parallel, run_jobs, workers


def test_jobs_run_side_by_side_and_answer_in_order():
    meeting = Barrier(3, timeout=60)

    def job(item):
        meeting.wait()
        notify("from a thread")
        return -item

    with parallel(3), collecting_notices() as notices:
        assert list(run_jobs(job, range(12))) == [-item for item in range(12)]
    assert notices == ["from a thread"]


@pytest.mark.parametrize(("items", "wide", "share"), [(2, False, 3), (9, False, 1), (2, True, 6)])
def test_jobs_share_out_the_cores_and_blas_keeps_to_one(items, wide, share):
    def job(_):
        blas = {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}
        return workers(), blas

    with parallel(6):
        assert list(run_jobs(job, range(items), wide=wide)) == [(share, {1})] * items


def test_a_failure_stops_the_later_jobs():
    started = []

    def job(item):
        started.append(item)
        return 1 / item

    with parallel(2), pytest.raises(ZeroDivisionError):
        list(run_jobs(job, range(1000)))
    assert len(started) <= 5


POOLS = """
import json, guiltby, numpy
with guiltby.resources(workers=1):
    import lightgbm, polars, scipy.linalg, threadpoolctl
    pools = [pool["num_threads"] for pool in threadpoolctl.threadpool_info()]
    print(json.dumps([polars.thread_pool_size(), *pools]))
"""


def test_workers_bounds_libraries_whenever_they_are_loaded():
    names = "POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"
    environment = os.environ | dict.fromkeys(names, "4")
    pools = json.loads(subprocess.check_output([sys.executable, "-c", POOLS], env=environment))
    assert len(pools) >= 3
    assert set(pools) == {1}


@pytest.fixture
def ctrl_c_as_under_polars():
    """Its handler makes waits resume. A shell's background jobs would ignore the signal."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.siginterrupt(signal.SIGINT, False)
    yield
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_does_not_wait_for_the_running_jobs(ctrl_c_as_under_polars):
    released, timed_out = Event(), []

    def job(item):
        if item == 0:
            time.sleep(0.1)
            signal.pthread_kill(main_thread().ident, signal.SIGINT)
        timed_out.append(not released.wait(20))

    with parallel(2), pytest.raises(KeyboardInterrupt):
        list(run_jobs(job, range(2)))
    assert not timed_out
    released.set()
