"""Proteins, their evidence and their annotations, joined under one set of ids."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from guiltby.core.annotations import CURATED, Annotations, Labels
from guiltby.core.arrays import Indices, Mask, Names, Sparse, mask_of, row_counts
from guiltby.core.evidence import Evidence
from guiltby.core.ontology import ASPECT_NAMES, Ontology

FEWEST_PROTEINS = 50
"""An aspect with fewer annotated proteins is too small to learn from."""


@dataclass(frozen=True)
class FileReport:
    """What became of one input file."""

    path: str
    role: str
    """The option that named it, such as "network"."""
    format: str
    sha256: str
    rows: int
    ids: int = 0
    matched: int = 0
    """How many of its `ids` another file knows too."""
    dropped: Mapping[str, int] = field(default_factory=dict)
    """Rows left out, by reason."""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Study:
    """All that a method may see. A split is a study from which the hidden statements are gone."""

    evidence: Evidence
    annotations: Annotations
    codes: frozenset[str] = CURATED
    """The evidence codes to train on. Other statements are unreviewed: features, never truth."""
    aspect: str | None = None
    """The aspect that `labels` describes; see `focus`."""
    wanted: Indices | None = None
    """The only terms to predict; all by default."""
    symbols: Names | None = None
    aliases: Mapping[str, int] = field(default_factory=dict)
    """Every other name that leads to exactly one protein."""
    files: tuple[FileReport, ...] = ()

    def __len__(self) -> int:
        return len(self.evidence)

    @property
    def proteins(self) -> Names:
        return self.evidence.proteins

    @property
    def ontology(self) -> Ontology:
        return self.annotations.ontology

    @property
    def display_names(self) -> Names:
        """Each protein's symbol, or else its id."""
        if self.symbols is None:
            return self.proteins
        return np.where(self.symbols == "", self.proteins, self.symbols)

    @property
    def aspects(self) -> list[str]:
        present = set(self.ontology.aspects)
        return [aspect for aspect in ASPECT_NAMES if aspect in present]

    @property
    def learnt(self) -> Mask:
        """The statements that are trained on."""
        return self.annotations.with_codes(self.codes) & ~self.annotations.negated

    @property
    def curated(self) -> Sparse:
        """Proteins by all terms: the propagated training annotations, roots included."""
        return self.annotations.positives(self.codes)

    @cached_property
    def labels(self) -> Labels:
        """The training labels of the aspect in focus, or of the only aspect."""
        (aspect,) = [self.aspect] if self.aspect else self.aspects
        terms = self.ontology.terms_of(aspect)
        matrix = self.curated[:, terms]
        keep = matrix.sum(axis=0) > 0
        if self.wanted is not None:
            keep &= np.isin(terms, self.wanted)
        return Labels(matrix[:, keep].sorted_indices(), terms[keep], row_counts(matrix) > 0)

    def focus(self, aspect: str) -> Self:
        return replace(self, aspect=aspect)

    def hide(self, proteins: Indices) -> Self:
        """The same study without any statement about `proteins`, whose evidence stays."""
        hidden = mask_of(proteins, len(self))[self.annotations.protein]
        return replace(self, annotations=self.annotations.where(~hidden))
