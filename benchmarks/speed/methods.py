"""One fit of each published method and baseline on all yeast process terms, hits given."""

from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks import tasks
from benchmarks.timing import Row, time_call
from guiltby.core.arrays import blocks
from guiltby.core.jobs import run_jobs
from guiltby.methods.registry import METHODS, make_method

# The ensemble has its own rows. BMRF and the elastic net would leave out the smallest terms.
SETTINGS = {name: {} for name in METHODS if name != "ensemble"}
SETTINGS |= {name: {"smallest": 1, "largest": 10**6} for name in ("bmrf", "elastic-net")}


def fit_and_score_all(name, study):
    """On fresh evidence, so that each method pays for what it derives, such as co-expression."""
    study = replace(study, evidence=replace(study.evidence))
    model = make_method(name, study.evidence, SETTINGS[name]).fit(study)
    pieces = blocks(np.arange(len(study)), len(study.labels.terms))
    return max(block.max() for block in run_jobs(model.score, pieces))


def measure() -> list[Row]:
    study = tasks.yeast_holdout().study.focus("P")
    size = f"{len(study.labels.terms):,} process terms, {len(study):,} proteins"
    return [
        Row(
            f"`{name}`, yeast, {size}",
            time_call(partial(fit_and_score_all, name, study))[1],
            target="2 minutes, 4 GB",
        )
        for name in SETTINGS
    ]
