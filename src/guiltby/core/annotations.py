"""Statements that a protein has, or lacks, a term."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from guiltby.core.arrays import Floats, Indices, Mask, Names, Sparse, binary, indicator
from guiltby.core.ontology import Ontology

PLAIN = "plain"
"""The code of a row from a table without evidence codes, which counts as curated."""
EXPERIMENTAL = frozenset({"EXP", "IDA", "IPI", "IMP", "IGI", "IEP"})
HIGH_THROUGHPUT = frozenset({"HTP", "HDA", "HMP", "HGI", "HEP"})
CURATED = EXPERIMENTAL | HIGH_THROUGHPUT | {"TAS", "IC", PLAIN}


@dataclass(frozen=True, eq=False)
class Annotations:
    """One entry a statement, as its file made it: not propagated, and pairs may repeat."""

    COLUMNS: ClassVar = "protein", "term", "code", "negated", "date"

    proteins: Names
    ontology: Ontology
    protein: Indices
    term: Indices
    code: np.ndarray
    """Evidence codes, as fixed-width strings."""
    negated: Mask
    date: Indices
    """YYYYMMDD, or 0 where the file has none."""

    @classmethod
    def plain(cls, proteins: Names, ontology: Ontology, protein: Indices, term: Indices) -> Self:
        """Curated, positive, undated statements."""
        size = len(protein)
        code, negated, date = np.full(size, PLAIN), np.zeros(size, bool), np.zeros(size, np.int32)
        return cls(proteins, ontology, protein, term, code, negated, date)

    def __len__(self) -> int:
        return len(self.protein)

    def where(self, keep: Mask) -> Self:
        return replace(self, **{name: getattr(self, name)[keep] for name in self.COLUMNS})

    def with_codes(self, codes: Collection[str]) -> Mask:
        return np.isin(self.code, list(codes))

    def positives(self, codes: Collection[str] | None = None) -> Sparse:
        """Proteins by all terms, 0/1, propagated up to and including the roots."""
        key = None if codes is None else frozenset(codes)
        if key not in self._positives:
            keep = ~self.negated if codes is None else ~self.negated & self.with_codes(codes)
            self._positives[key] = self.ontology.propagate(self.cells(keep)).sorted_indices()
        return self._positives[key]

    @cached_property
    def _positives(self) -> dict[frozenset[str] | None, Sparse]:
        """Kept, since every aspect of a study asks for the same."""
        return {}

    def negatives(self) -> Sparse:
        """Proteins by all terms, 0/1: each NOT statement, and every term below it."""
        return binary(self.cells(self.negated) @ self.ontology.ancestors.T)

    def cells(self, keep: Mask) -> Sparse:
        """Proteins by all terms, 0/1: the chosen statements, not propagated."""
        shape = len(self.proteins), len(self.ontology)
        return indicator(self.protein[keep], self.term[keep], shape)


@dataclass(frozen=True, eq=False)
class Labels:
    """What a method learns from: the propagated training terms of one aspect."""

    matrix: Sparse
    """Proteins by `terms`, 0/1 in float32. The rows of unknown proteins are empty."""
    terms: Indices
    """Each column's position in the ontology. No roots, and no term that nobody has."""
    known: Mask
    """Proteins with a term in this aspect. The others are unknown, and never negatives."""

    @cached_property
    def sizes(self) -> Floats:
        return self.matrix.sum(axis=0)

    @cached_property
    def prior(self) -> Floats:
        """Each term's share of the known proteins."""
        return self.sizes / max(int(self.known.sum()), 1)
