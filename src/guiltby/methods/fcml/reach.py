"""What reaches each protein from each term's members, worked out once for all proteins."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from guiltby.core.arrays import Floats, Indices, Sparse
from guiltby.methods.solvers import in_columns


@dataclass(frozen=True, eq=False)
class Reach:
    """In GO, a quarter of the terms have the very members of another, and share its row."""

    values: Floats
    """Distinct sets of members by proteins."""
    row: Indices
    """Each term's row of `values`."""

    @classmethod
    def of(cls, spread: Callable[[Floats], Floats], members: Sparse) -> Self:
        """`members` is terms by proteins, and `spread` maps a block of its transpose to another."""
        seen: dict[bytes, int] = {}
        keys = (members.indices[start:end].tobytes() for start, end in pairwise(members.indptr))
        first = [seen.setdefault(key, term) for term, key in enumerate(keys)]
        distinct, row = np.unique(np.array(first, int), return_inverse=True)
        values = in_columns(lambda terms: spread(members[terms].T.toarray(order="C")).T, distinct)
        return cls(values, row)

    def of_terms(self, terms: Indices) -> Floats:
        """`terms` by all proteins."""
        return self.values[self.row[terms]]

    def of_proteins(self, proteins: Indices) -> Floats:
        """`proteins` by all terms."""
        return self.values[:, proteins][self.row].T
