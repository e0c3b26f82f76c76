"""What `--scheduler` costs: the same cores as Dask workers on loopback, beside the local run."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.timing import GUILTBY, Row, time_command
from guiltby.core.jobs import workers
from guiltby.workflows.demo import EXAMPLE
from tests.clusters import dask_cluster

WORK = "benchmark", EXAMPLE, "--method", "ensemble", "--aspect", "F", "--folds", "4", "--force"


def cpu_seconds(processes) -> float:
    return sum(sum(psutil.Process(each.pid).cpu_times()[:2]) for each in processes)


def measure() -> list[Row]:
    with TemporaryDirectory() as folder:
        command = [*GUILTBY, *WORK, "--workers", workers(), "--out"]
        _, local = time_command([*command, Path(folder, "local")])
        with dask_cluster(workers()) as (address, scheduler, started):
            before = cpu_seconds([scheduler, *started])
            _, cost = time_command([*command, Path(folder, "dask"), "--scheduler", address])
            cost = replace(cost, cpu=cost.cpu + cpu_seconds([scheduler, *started]) - before)
    work = f"`benchmark --scheduler`, 4 folds of the example, {len(started)} new workers"
    note = "CPU time includes the scheduler's and the workers'; memory does not"
    return [Row(work, cost, "the local run", local, note=note)]
