"""Other predictors: the folds that they train on, and the scores that they bring back."""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path

import numpy as np

from guiltby.core.arrays import Sparse, indicator, row_counts
from guiltby.core.errors import GuiltbyError
from guiltby.core.events import notify
from guiltby.core.ontology import ASPECT_NAMES
from guiltby.core.scores import Scores
from guiltby.formats.files import InputFile
from guiltby.formats.scores import OTHER_PROTEIN, read_scores, write_rows
from guiltby.measures.truth import by_name
from guiltby.protocols.split import Split

PLACEHOLDER = "{fold}"


def fingerprint(splits: Sequence[Split]) -> str:
    """The same for two runs just when they test the same proteins in the same folds."""
    names = ("\t".join([split.name, *split.study.proteins[split.proteins()]]) for split in splits)
    return sha256("\n".join(names).encode()).hexdigest()


def export_split(split: Split, folder: Path) -> None:
    """Write the training labels as they were stated, the targets, and their most specific terms."""
    study, ontology = split.study, split.study.ontology
    stated = study.annotations.where(study.learnt)
    shape = len(study), len(ontology)
    true = [
        indicator(each.proteins[row], each.truth.terms[column], shape)
        for each in split.tests
        for row, column in [each.truth.matrix.nonzero()]
    ]
    tables: dict[str, Sparse] = {
        "train": indicator(stated.protein, stated.term, shape),
        "truth": ontology.most_specific(ontology.propagate(sum(true[1:], true[0]))),
    }
    for name, matrix in tables.items():
        pairs = Scores(study.proteins, ontology, matrix.sorted_indices()).to_frame().drop("score")
        write_rows(folder / f"{split.name}.{name}.tsv", [pairs])
    targets = "".join(f"{name}\n" for name in study.proteins[split.proteins()])
    (folder / f"{split.name}.targets.txt").write_text(targets, encoding="utf-8")


def read_outside(pattern: str, splits: Sequence[Split]) -> dict[str, Scores]:
    """Each split's scores, from a file of its own if `pattern` holds `{fold}`, else from one."""
    if PLACEHOLDER not in pattern and splits[-1].repeat:
        raise GuiltbyError(f"with --repeats, --scores needs {PLACEHOLDER} in its path")
    served: dict[str, list[Split]] = {}
    for split in splits:
        served.setdefault(pattern.replace(PLACEHOLDER, split.name), []).append(split)
    found: dict[str, Scores] = {}
    for path, group in served.items():
        study, file = group[0].study, InputFile.of(path, "scores")
        targets = study.proteins[np.concatenate([split.proteins() for split in group])]
        scores = read_scores(file, study.ontology, targets)
        for reason, rows in file.dropped.items():
            if rows and reason != OTHER_PROTEIN:
                notify(f"{path}: of {file.rows:,} rows, left out {rows:,} ({reason})")
        found |= {split.name: scores for split in group}
    return found


def count_unscored(
    label: str, scores: Mapping[str, Scores], splits: Sequence[Split], aspect: str
) -> None:
    """Say how many targets have no score in the aspect, if any has none."""
    counts: list[int] = []
    for split in splits:
        found, targets = scores[split.name], split.study.proteins[split.proteins(aspect)]
        matrix = found.matrix[:, found.ontology.terms_of(aspect)]
        counts.extend(row_counts(by_name(matrix, found.proteins, targets)))
    if unscored := counts.count(0):
        notify(
            f"{label}: {unscored:,} of {len(counts):,} targets have no score "
            f"({ASPECT_NAMES[aspect]}); were the folds exported with these inputs and this --seed?"
        )
