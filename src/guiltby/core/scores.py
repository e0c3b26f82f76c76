"""Scores for (protein, term) pairs."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from guiltby.core.arrays import Names, Sparse, row_of_each_entry
from guiltby.core.ontology import Ontology

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True, eq=False)
class Scores:
    proteins: Names
    ontology: Ontology
    matrix: Sparse
    """`proteins` by all the ontology's terms. A pair without an entry scores 0."""

    def __len__(self) -> int:
        return self.matrix.nnz

    def to_frame(self) -> "pl.DataFrame":
        """Columns protein, term and score. Call `.to_pandas()` on it for pandas."""
        import polars as pl

        proteins = pl.Series(self.proteins.tolist(), dtype=pl.String)
        terms = pl.Series(self.ontology.ids.tolist(), dtype=pl.String)
        return pl.DataFrame(
            {
                "protein": proteins.gather(row_of_each_entry(self.matrix)),
                "term": terms.gather(self.matrix.indices),
                "score": self.matrix.data,
            }
        )
