"""Long work on sequences, cut into pieces that can be cached and shared out."""

from collections.abc import Sequence

import numpy as np

from guiltby.core.arrays import Indices
from guiltby.core.events import notify
from guiltby.core.jobs import cores_for_jobs

_LONG_SECONDS = 30


def residues(sequences: Sequence[str]) -> int:
    return sum(map(len, sequences))


def cut(sequences: Sequence[str], limit: int) -> list[Indices]:
    """Runs of positions that hold about equally many residues, and about `limit` at most.

    >>> [shard.tolist() for shard in cut(["AAAA", "CC", "DD", "EEEE"], limit=4)]
    [[0], [1, 2], [3]]
    """
    if not len(sequences):
        return []
    ends = np.cumsum([len(sequence) for sequence in sequences])
    count = -(-ends[-1] // limit)
    shard = (ends - 1) * count // ends[-1]
    return np.split(np.arange(len(ends)), np.flatnonzero(np.diff(shard)) + 1)


def announce(work: str, cpu_seconds: float) -> None:
    """Say how long `work` will take, if it is worth saying."""
    cores = cores_for_jobs()
    minutes = cpu_seconds / cores / 60
    if minutes * 60 < _LONG_SECONDS:
        return
    time = f"{max(1, round(minutes))} min" if minutes < 120 else f"{round(minutes / 60)} h"
    notify(
        f"{work} takes roughly {time} on {cores} core{'s' * (cores > 1)}; finished parts are cached"
    )
