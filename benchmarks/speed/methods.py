"""Each published method and baseline at its defaults, on the process terms of four studies."""

from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.speed._sizes import SIMULATED, WRITERS, Size, sample, size_named
from benchmarks.timing import GUILTBY, grid_cell, markdown
from guiltby.core.arrays import Indices, blocks
from guiltby.core.jobs import run_jobs, workers
from guiltby.core.study import Study
from guiltby.methods.protocol import Method, Prepares
from guiltby.methods.registry import METHODS, make_method

LIMIT = 60
SCORED = {"Human": 2048, SIMULATED: 256}
TERM_BY_TERM, FEW_TERMS = ("functional-flow", "klr", "bmrf", "linkage-global"), 512
NOTE = (
    "Wall time and peak memory of one fit and its scores, in a process of its own that also holds "
    f"the study. All proteins are scored, but {SCORED['Human']:,} of human and {SCORED[SIMULATED]} "
    f"of the simulation. *For {FEW_TERMS} of the terms: these methods work out each term for every "
    "protein, so time and memory grow in step with the terms. The last column is the whole of "
    "`predict --method NAME --aspect P`. An empty cell lacks the method's evidence."
)


def fit_and_score(method: Method, study: Study, proteins: Indices) -> float:
    model = method.fit(study)
    if isinstance(model, Prepares):
        model.prepare(proteins)
    pieces = blocks(proteins, len(study.labels.terms))
    return max(block.max() for block in run_jobs(model.score, pieces))


def with_few_terms(study: Study, count: int = FEW_TERMS) -> Study:
    return replace(study, wanted=sample(study.labels.terms, count))


def in_python(name: str, size: Size) -> str:
    if not METHODS[name].can_run(size.study.evidence):
        return ""
    few = size.name == SIMULATED and name in TERM_BY_TERM
    study = with_few_terms(size.study) if few else size.study
    proteins = sample(np.arange(len(study)), SCORED.get(size.name, len(study)))
    work = partial(fit_and_score, make_method(name, study.evidence), study, proteins)
    return grid_cell(f"{name}, {size.name}", work, LIMIT) + "*" * few


def as_command(name: str, size: Size) -> str:
    options = "--method", name, "--aspect", "P", "--out", size.folder / name, "--workers", workers()
    return grid_cell(f"{name}, command", [*GUILTBY, "predict", size.file, *options], LIMIT)


def measure() -> list[str]:
    """The ensemble is timed by `commands` and `scale`."""
    names = [name for name in METHODS if name != "ensemble"]
    sizes = [size_named(name) for name in WRITERS]
    example, rows = sizes[0], []
    # Its evidence is a copy, so that each method pays for what it derives.
    trifle = with_few_terms(replace(example.study, evidence=replace(example.study.evidence)), 50)
    for name in names:
        # Compiles the method's loops.
        fit_and_score(make_method(name, trifle.evidence), trifle, np.arange(2))
        cells = [in_python(name, size) for size in sizes]
        rows.append([f"`{name}`", *cells, as_command(name, example)])
    return [markdown(["Method", *sizes, "Example, as a command"], rows), NOTE]
