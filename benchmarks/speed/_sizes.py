"""The four studies on which every method and command is timed, each written and read once."""

import atexit
import shutil
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import mkdtemp

import numpy as np

from benchmarks import datasets, tasks
from benchmarks.simulation import write_simulation
from guiltby.core.arrays import Indices
from guiltby.core.study import Study
from guiltby.workflows.demo import EXAMPLE
from guiltby.workflows.study import read_study

SIMULATED = "Simulated"
WRITERS = {
    "Example": lambda folder: EXAMPLE,
    "Yeast": lambda folder: tasks.write_holdout(datasets.yeast_2020, folder),
    "Human": lambda folder: tasks.write_holdout(datasets.human, folder),
    SIMULATED: lambda folder: write_simulation(200_000, folder),
}


@dataclass(frozen=True)
class Size:
    name: str
    file: Path
    study: Study
    """With its process terms in focus."""
    folder: Path
    """For outputs."""

    def __str__(self) -> str:
        return f"{self.name}: {len(self.study):,} proteins, {len(self.study.labels.terms):,} terms"


@cache
def size_named(name: str) -> Size:
    folder = Path(mkdtemp())
    atexit.register(shutil.rmtree, folder)
    file = WRITERS[name](folder)
    return Size(name, file, read_study(file).focus("P"), folder)


def sample(items: Indices, count: int) -> Indices:
    return np.sort(np.random.default_rng(0).permutation(items)[:count])
