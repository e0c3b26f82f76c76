"""The pairs to export, and the views of them that formats need."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from guiltby.core.arrays import Indices, Mask, Sparse, kept, row_of_each_entry
from guiltby.core.run import Run
from guiltby.core.study import Study
from guiltby.formats.annotations.terms import worth_listing


@dataclass(frozen=True, eq=False)
class Calls:
    run: Run
    matrix: Sparse
    """All proteins by all terms: probabilities, and 1 for known pairs if they are wanted."""
    terms: Mask
    """Those that may be written: a slim's, or all but the roots."""
    proteins: Indices
    """Those that the user asked for, or else the run's targets."""
    taxon: int | None = None

    @property
    def study(self) -> Study:
        return self.run.study

    @property
    def implied(self) -> Sparse:
        """0/1: the calls and their ancestors, new or not."""
        closed = self.study.ontology.propagate(self.matrix)
        return kept(closed, self.terms[closed.indices])

    @cached_property
    def specific(self) -> Sparse:
        return worth_listing(self.matrix, self.study.ontology)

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
        ).with_columns(probability=matrix.data.astype(float).round(4), row=row, column=column)
