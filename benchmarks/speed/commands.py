"""Each command on the process terms of four studies, as a command and as a call in Python."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import guiltby
from benchmarks.speed._sizes import SIMULATED, WRITERS, Size, sample, size_named
from benchmarks.timing import GUILTBY, grid_cell, markdown
from guiltby.core.arrays import Indices
from guiltby.core.jobs import workers
from guiltby.formats.study_file import gather_inputs

LIMIT = 120
LISTED, TESTED, TARGETS = 30, 1000, 20_000
FLAGS = {"aspects": "aspect", "methods": "method"}
PARALLEL = ("predict", "expand", "benchmark", "train", "annotate")
NOTE = (
    "Wall time and peak memory. A call in Python writes the same files, from a study that is "
    f"already read. `expand` starts from about {LISTED} genes, `benchmark` tests `majority` on "
    f"{TESTED:,} proteins, and `annotate` takes the study's own sequences, hits given. The "
    f"simulation has no sequences, and its run is of `majority` for {TARGETS:,} targets."
)

Call = tuple[list[Any], dict[str, Any]]


def calls(size: Size) -> dict[str, Call]:
    """Each command's arguments and options, in an order in which they find their inputs."""
    study, labels, inputs = size.study, size.study.labels, gather_inputs(size.file)
    run, model = size.folder / "run", size.folder / "model"

    def listed(name: str, proteins: Indices) -> Path:
        (size.folder / name).write_text("\n".join(study.proteins[proteins]))
        return size.folder / name

    def into(name: str) -> dict[str, Any]:
        return {"out": size.folder / name, "force": True}

    targets, light = np.arange(len(study)), {}
    if size.name == SIMULATED:
        targets = sample(targets, TARGETS)
        light = {"method": "majority", "targets": listed("targets", targets)}
    genes = labels.matrix[:, [abs(labels.sizes - LISTED).argmin()]].nonzero()[0]
    test = listed("tested", sample(np.flatnonzero(labels.known), TESTED))
    truth = {"truth": inputs.annotations[0], "ontology": inputs.ontology}
    processes = {"aspects": "P"}
    found: dict[str, Call] = {
        "inspect": ([size.file], {}),
        "predict": ([size.file], processes | into(run.name) | light),
        "explain": ([run, study.proteins[targets[labels.known[targets]][0]]], {}),
        "export": ([run], {"format": "gmt"} | into("terms.gmt")),
        "evaluate": ([run / "scores.tsv.gz"], truth),
        "expand": ([listed("genes", genes), size.file], into("expansion")),
        "benchmark": (
            [size.file],
            processes | into("test") | {"methods": "majority", "test": test},
        ),
    }
    if inputs.sequences:
        given = {"model": model, "hits": inputs.hits[0]}
        found["train"] = [size.file], processes | into(model.name)
        found["annotate"] = [inputs.sequences[0]], given | into("annotated")
    return found


def both_ways(name: str, call: Call, size: Size) -> tuple[str, str]:
    (arguments, options), label = call, f"{name}, {size.name}"
    words = [*GUILTBY, name, *arguments, *["--workers", workers()] * (name in PARALLEL)]
    for option, value in options.items():
        words += [f"--{FLAGS.get(option, option)}", *[value] * (value is not True)]
    if name != "inspect":
        arguments = [size.study if each == size.file else each for each in arguments]
    function = partial(getattr(guiltby, name), *arguments, **options)
    return grid_cell(label, words, LIMIT), grid_cell(f"{label}, in Python", function, LIMIT)


def measure() -> list[str]:
    sizes = [size_named(name) for name in WRITERS]
    cells = [{n: both_ways(n, call, size) for n, call in calls(size).items()} for size in sizes]
    rows = [
        [work, *(column[name][way] if name in column else "" for column in cells)]
        for name in cells[0]
        for way, work in enumerate((f"`{name}`", "in Python"))
    ]
    rows.append(["`methods`", grid_cell("methods", [*GUILTBY, "methods"], LIMIT), "", "", ""])
    return [markdown(["Command", *sizes], rows), NOTE]
