"""The accuracy tasks. Each gives a `Split`: a training study, and targets with their truth.

Sequence hits come from a cached search, unless GUILTBY_HITS names a folder that holds
`yeast.tsv`, `human.tsv` and `cafa.tsv` in BLAST's tabular form.
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from benchmarks import data_folder, datasets
from guiltby.core.arrays import positions
from guiltby.core.inputs import Inputs
from guiltby.core.study import Study
from guiltby.evidence.homology import homology
from guiltby.formats.study import annotations_for, load_study
from guiltby.formats.study_file import write_study_file
from guiltby.measures.splits import sha1_holdout
from guiltby.protocols.split import Split, holdout, judged
from guiltby.protocols.time_split import LIMITED_KNOWLEDGE, NO_KNOWLEDGE, time_split

Dataset = Callable[[Path], Inputs]


def study_of(dataset: Dataset) -> Study:
    """A whole data set with nothing hidden, as in `study_of(datasets.yeast_2020)`."""
    with TemporaryDirectory() as folder:
        return load_study(dataset(Path(folder)))


def _holdout(study: Study) -> Split:
    return holdout(study, sha1_holdout(study.proteins))


def _future(study: Study, later: Callable[[Path], Path]) -> Split:
    with TemporaryDirectory() as folder:
        return time_split(study, annotations_for(study, later(Path(folder))))


def yeast_holdout() -> Split:
    return _holdout(study_of(datasets.yeast_2020))


def yeast_future() -> Split:
    return _future(study_of(datasets.yeast_2011), lambda folder: datasets.yeast_gaf(2020, folder))


def yeast_funcat() -> Split:
    return _holdout(study_of(datasets.yeast_funcat))


def arabidopsis() -> Split:
    study = study_of(datasets.arabidopsis)
    sizes = study.curated.sum(axis=0)
    return _holdout(replace(study, wanted=np.flatnonzero((sizes >= 10) & (sizes <= 3000))))


def human_holdout() -> Split:
    return _holdout(study_of(datasets.human))


def human_future() -> Split:
    return _future(study_of(datasets.human), datasets.human_2022)


def cafa3() -> Split:
    """The main group is the no-knowledge targets. The truth keeps protein binding, as published."""
    with TemporaryDirectory() as folder:
        inputs, taxa = datasets.cafa3(Path(folder))
        study = load_study(inputs)
    taxon = np.array([taxa.get(protein, 0) for protein in study.proteins])
    study = replace(study, evidence=replace(study.evidence, taxa=taxon))
    official, tests = data_folder() / "cafa/benchmark", []
    for aspect, name in {"P": "bpo", "F": "mfo", "C": "cco"}.items():
        leaves = official / f"leafonly_{name.upper()}.txt.gz"
        truth = annotations_for(study, leaves, as_is=True).positives()
        groups = {}
        for group, kind in {NO_KNOWLEDGE: 1, LIMITED_KNOWLEDGE: 2}.items():
            listed = (official / f"{name}_all_type{kind}.txt").read_text().split()
            groups[group] = np.setdiff1d(positions(listed, study.proteins), -1)
        tests += judged(study, aspect, groups, truth)
    return Split(study, tuple(tests))


TASKS = {
    task.__name__.replace("_", "-"): task
    for task in (
        *(yeast_holdout, yeast_future, yeast_funcat, arabidopsis, cafa3),
        *(human_holdout, human_future),
    )
}


def write_holdout(dataset: Dataset, folder: Path) -> Path:
    """Write the training side of a holdout task, hits included, and give its `study.toml`.

    `dataset` is `datasets.yeast_2020` or `datasets.human`. The hidden statements go to
    `hidden.gaf`, and their proteins to `targets.txt`.
    """
    folder.mkdir(parents=True, exist_ok=True)
    inputs = dataset(folder)
    statements = datasets.gaf(inputs.annotations[0].resolve())
    proteins = statements["protein"].unique().sort()
    targets = proteins.gather(sha1_holdout(proteins))
    hidden = pl.col("protein").is_in(targets.to_list())
    datasets.write(targets.to_frame(), folder / "targets.txt")
    datasets.write(statements.filter(hidden), folder / "hidden.gaf")
    training = datasets.write(statements.filter(~hidden), folder / "training.gaf")
    hits = inputs.hits or (_write_hits(load_study(inputs), folder / "hits.tsv"),)
    write_study_file(folder / "study.toml", replace(inputs, annotations=(training,), hits=hits))
    return folder / "study.toml"


def _write_hits(study: Study, path: Path) -> Path:
    hits, names = homology(study.evidence), pl.Series(study.proteins.tolist())
    columns = [names[hits.query], names[hits.subject], hits.identity * 100, hits.length.astype(int)]
    # BLAST's columns 5 to 10 place the alignment, which nothing here reads.
    columns += [*[np.zeros(len(hits.query), int)] * 6, hits.evalue, hits.bits]
    return datasets.write(pl.DataFrame({str(i): each for i, each in enumerate(columns)}), path)
