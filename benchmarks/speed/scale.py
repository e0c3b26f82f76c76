"""`predict` on a simulated study, and on one ten times as large."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.simulation import write_simulation
from benchmarks.timing import GUILTBY, Row, time_command
from guiltby.core.jobs import workers


def measure() -> list[Row]:
    costs = []
    for size in (20_000, 200_000):
        with TemporaryDirectory() as scratch:
            study, out = write_simulation(size, Path(scratch)), Path(scratch, "run")
            options = "--aspect", "P", "--out", out, "--workers", workers()
            costs.append(time_command([*GUILTBY, "predict", study, *options])[1])
    small, large = costs
    work = "`predict`, simulated 200,000 proteins, 5 million edges, process terms"
    note = f"{large.wall / small.wall:.1f}x its time"
    return [Row(work, large, "A tenth of the size", small, "at most 15x, 16 GB", note)]
