"""The pairs to export, and the views of them that formats need."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl
from scipy import sparse

from guiltby.core.arrays import Indices, Mask, Sparse, binary, row_of_each_entry
from guiltby.core.evidence import Network
from guiltby.core.study import Study


@dataclass(frozen=True, eq=False)
class Calls:
    study: Study
    matrix: Sparse
    """The study's proteins by all terms: probabilities, and 1 for known pairs if they are wanted."""
    implied: Sparse
    """The same with the ancestors of every call, new or not, but no root."""
    proteins: Indices
    """Those that the user asked for, if any."""
    networks: tuple[Network, ...] = ()
    reasons: pl.DataFrame | None = None
    """`protein`, `term`, and what the run's own table says about the pair."""

    def only(self, terms: Mask) -> Self:
        """Map to a slim: each call counts for the given terms at or above it."""
        kept = Sparse(self.implied.multiply(terms))
        kept.eliminate_zeros()
        return replace(self, matrix=kept, implied=kept)

    @property
    def specific(self) -> Sparse:
        """The calls that no other call of the protein implies."""
        ontology, called = self.study.ontology, binary(self.matrix)
        above = ontology.ancestors - sparse.eye_array(len(ontology), dtype=np.float32)
        return Sparse(self.matrix.multiply(called > called @ above))

    def rows(self, matrix: Sparse) -> pl.DataFrame:
        """`protein`, `symbol`, `aspect`, `term`, `name` and `probability`, in order of the ids.

        `row` and `column` are their places in the study.
        """
        study, ontology, matrix = self.study, self.study.ontology, matrix.sorted_indices()
        row, column = row_of_each_entry(matrix), matrix.indices
        text = {
            "protein": (study.proteins, row),
            "symbol": (study.display_names, row),
            "aspect": (ontology.aspects, column),
            "term": (ontology.ids, column),
            "name": (ontology.names, column),
        }
        return pl.DataFrame(
            [pl.Series(name, all_.tolist(), pl.String)[at] for name, (all_, at) in text.items()]
        ).with_columns(probability=matrix.data.astype(float).round(6), row=row, column=column)
