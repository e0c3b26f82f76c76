"""`calls.tsv`: the yes/no decisions that a published system makes by its own rule."""

from pathlib import Path

import numpy as np
import polars as pl

from guiltby.core.arrays import Indices, blocks
from guiltby.methods.predictor import Predictor
from guiltby.methods.protocol import Decides


def write_paper_calls(predictor: Predictor, targets: Indices, path: Path) -> None:
    """Append the aspect's new calls, if the method has such a rule."""
    model, study, labels = predictor.model, predictor.study, predictor.study.labels
    if not isinstance(model, Decides):
        return
    for proteins in blocks(targets, len(labels.terms)):
        calls = model.decide(proteins)
        rows, columns = np.nonzero(calls.called & (predictor.closed(proteins).toarray() == 0))
        table = {
            "protein": study.proteins[proteins[rows]].astype(str),
            "term": study.ontology.ids[labels.terms[columns]].astype(str),
        }
        for name, values in calls.details.items():
            chosen = np.broadcast_to(values, calls.called.shape)[rows, columns]
            table[name] = chosen.astype(str) if chosen.dtype == object else chosen
        with path.open("ab") as file:
            pl.DataFrame(table).write_csv(file, separator="\t", include_header=not file.tell())
