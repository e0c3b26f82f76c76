"""The data behind a page's table and its view of each protein, cut to a size that opens."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from guiltby.core.arrays import Floats, Indices, Mask, Sparse, indicator, mask_of, scale_rows
from guiltby.core.study import Study
from guiltby.core.trails import Trail
from guiltby.report.packing import Rounded, packed

MOST_BYTES = 19_000_000
MOST_ROWS = 250_000
DECIMALS = 4


@dataclass(frozen=True)
class Embedded:
    table: str
    details: str
    """Unpacked only when a protein is opened, so that the table need not wait."""
    rows: int
    whole: bool
    """Otherwise only the first `rows` and their proteins are there."""


@dataclass(frozen=True)
class Listing:
    """Pairs of a protein and a term, the most important first."""

    study: Study
    targets: Indices
    trails: Sequence[Trail]
    protein: Indices
    term: Indices
    columns: Mapping[str, np.ndarray]
    shares: Mapping[str, Floats]
    prior: Floats
    probabilities: Sparse | None = None
    """Proteins by terms, for the terms above the listed ones."""

    def embedded(self) -> Embedded:
        rows, whole = min(len(self.protein), MOST_ROWS), len(self.protein) <= MOST_ROWS
        while True:
            table, details = self._packed(rows, self.targets if whole else self.protein[:rows])
            excess = (len(table) + len(details)) / MOST_BYTES
            if excess <= 1:
                return Embedded(table, details, rows, whole)
            # Later rows add few proteins, so size falls more slowly than their number.
            rows, whole = int(rows * 0.9 / excess**2), False

    def _packed(self, rows: int, shown: Indices) -> tuple[str, str]:
        study, ontology = self.study, self.study.ontology
        protein, term = self.protein[:rows], self.term[:rows]
        opened = mask_of(shown, len(study))
        ties, involved = self._ties(opened)
        proteins, statements = np.flatnonzero(involved), study.annotations
        stated = statements.where(involved[statements.protein] & ~statements.negated)
        used = mask_of(np.r_[term, stated.term], len(ontology))
        terms = np.flatnonzero(used @ ontology.ancestors)
        codes, code = np.unique(stated.code, return_inverse=True)
        table = {
            "proteins": {
                "id": study.proteins[proteins],
                "symbol": study.display_names[proteins],
                "aliases": self._aliases(proteins, opened),
                "opens": opened[proteins],
            },
            "terms": {
                "id": ontology.ids[terms],
                "name": ontology.names[terms],
                "aspect": ontology.aspects[terms],
                "prior": Rounded(self.prior[terms], DECIMALS),
            },
            "rows": {
                "protein": np.searchsorted(proteins, protein),
                "term": np.searchsorted(terms, term),
                **{name: _column(values[:rows]) for name, values in self.columns.items()},
            },
        }
        details: dict[str, Any] = {
            "shares": [[name, Rounded(each[:rows], 3)] for name, each in self.shares.items()],
            "trails": [
                {
                    "source": trail.source,
                    "kind": trail.kind,
                    "groups": None if trail.groups is None else trail.groups[columns],
                    "ties": Rounded(each[proteins][:, columns], 2),
                }
                for trail, each in zip(self.trails, ties, strict=True)
                for columns in [proteins if trail.groups is None else np.unique(each.indices)]
            ],
            "codes": [{"name": each, "trained": each in study.codes} for each in codes.tolist()],
            # A statement's column stands for both its term and its code.
            "statements": Rounded(
                indicator(
                    np.searchsorted(proteins, stated.protein),
                    np.searchsorted(terms, stated.term) * len(codes) + code,
                    (len(proteins), len(terms) * len(codes)),
                ),
                0,
            ),
            "parents": Rounded(ontology.parents[terms][:, terms], 0),
            "roots": ontology.roots[terms],
        }
        if self.probabilities is not None:
            implied = ontology.propagate(indicator(protein, term, self.probabilities.shape))
            implied.sort_indices()
            details["implied"] = Rounded((self.probabilities * implied)[proteins][:, terms], 2)
        return packed(table), packed(details)

    def _ties(self, opened: Mask) -> tuple[list[Sparse], Mask]:
        """Each trail as far as the `opened` proteins need it, and everyone whom it reaches."""
        needed, involved = [], opened.copy()
        for trail in self.trails:
            ties = scale_rows(trail.ties, opened)
            ties.eliminate_zeros()
            reached = mask_of(ties.indices, ties.shape[1])
            if trail.groups is None:
                involved |= reached
            else:
                ties = Sparse(trail.ties * reached)
                ties.eliminate_zeros()
                involved |= ties.sum(axis=1) > 0
            needed.append(ties)
        return needed, involved

    def _aliases(self, proteins: Indices, opened: Mask) -> list[list[str]]:
        names: list[list[str]] = [[] for _ in opened]
        for name, protein in self.study.aliases.items():
            if opened[protein]:
                names[protein].append(name)
        return [names[protein] for protein in proteins]


def _column(values: np.ndarray) -> np.ndarray | Rounded:
    return Rounded(values, DECIMALS) if values.dtype.kind == "f" else values
