"""Similarity between terms, from the ancestors that they share."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from scipy import sparse

from guiltby.core.annotations import CURATED, Annotations
from guiltby.core.arrays import Floats, Indices, Sparse, binary, blocks, reciprocal, row_counts
from guiltby.core.errors import GuiltbyError
from guiltby.core.ontology import Ontology
from guiltby.core.study import Study
from guiltby.methods.linkage.levels import term_levels

_FAR = 1 << 12
"""More links than any path between two terms has."""


def lin_similarity(
    source: Study | Annotations, terms: Iterable[str], others: Iterable[str] | None = None
) -> Floats:
    """Lin's (1998) similarity of `terms` (rows) to `others` (columns; by default the same terms).

    It is twice the information of the rarest common ancestor, over the sum of the two terms' own.
    Frequencies are counted within each aspect, from a study's training annotations or from
    curated ones. A term scores 1 with itself; one that no protein has scores 0 with all others.

    >>> go = Ontology.from_links("rabc", [("a", "r"), ("b", "a"), ("c", "r")], kind="go")
    >>> names = np.array(["w", "x", "y", "z"], dtype=object)
    >>> annotations = Annotations.plain(names, go, np.arange(4), np.array([1, 2, 3, 3]))
    >>> lin_similarity(annotations, ["b"], ["a", "b", "c"]).round(2)
    array([[0.67, 1.  , 0.  ]], dtype=float32)
    """
    held = source.curated if isinstance(source, Study) else source.positives(CURATED)
    rows = _positions(source.ontology, terms)
    columns = rows if others is None else _positions(source.ontology, others)
    return lin(source.ontology, held, rows, columns)


def lin(ontology: Ontology, held: Sparse, rows: Indices, columns: Indices) -> Floats:
    """The same, for positions in the ontology and a propagated matrix of proteins by all terms."""
    information = _information(ontology, held)
    shared = np.zeros((len(rows), len(columns)), np.float32)
    ancestors = ontology.ancestors[rows], ontology.ancestors[columns]
    # The more informative ancestors come later, and overwrite the others.
    order = np.argsort(information)[np.count_nonzero(information == 0) :]
    for ancestor, cells, _, _ in _descendant_pairs(*ancestors, order):
        shared[cells] = 2 * information[ancestor]
    # A term that nobody has is infinitely informative, which makes its similarities zero.
    own = np.where(held.sum(axis=0) > 0, information, np.inf)
    for block in blocks(np.arange(len(rows)), len(columns)):
        ratios = shared[block] * reciprocal(own[rows[block], None] + own[columns])
        shared[block] = np.where(rows[block, None] == columns, 1, ratios)
    return shared


def path_similarity(ontology: Ontology, rows: Indices, columns: Indices) -> Floats:
    """Pekar and Staab's (2002) measure: d / (d + the links from both terms up to an ancestor).

    The ancestor is the deepest common one, d is its depth, and links are counted on longest paths.
    """
    depth = term_levels(ontology).astype(np.float32)
    best = np.zeros((len(rows), len(columns)), np.float32)
    climbs = _climbs(ontology, rows), _climbs(ontology, columns)
    for ancestor, cells, first, second in _descendant_pairs(*climbs, np.flatnonzero(depth)):
        # One number that orders ancestors by depth, and then by nearness.
        best[cells] = np.maximum(best[cells], depth[ancestor] * _FAR + 2 - first[:, None] - second)
    for block in blocks(np.arange(len(rows)), len(columns)):
        deepest = np.ceil(best[block] / _FAR)
        links = deepest * _FAR - best[block]
        best[block] = deepest * reciprocal(deepest + links)
    return best


def _positions(ontology: Ontology, terms: Iterable[str]) -> Indices:
    def position(term: str) -> int:
        live = (term,) if term in ontology.index else ontology.replacements.get(term, ())
        if len(live) != 1:
            raise GuiltbyError(f"{term!r} is not a current term of the ontology")
        return ontology.index[live[0]]

    return np.array([position(t) for t in ([terms] if isinstance(terms, str) else terms)], int)


def _information(ontology: Ontology, held: Sparse) -> Floats:
    """-log of each term's share of its aspect's known proteins; 0 for roots and unused terms."""
    sizes, information = held.sum(axis=0, dtype=np.float64), np.zeros(len(ontology), np.float32)
    for aspect in set(ontology.aspects):
        terms = ontology.terms_of(aspect)
        terms = terms[sizes[terms] > 0]
        information[terms] = np.log(np.count_nonzero(row_counts(held[:, terms])) / sizes[terms])
    return information


def _climbs(ontology: Ontology, terms: Indices) -> Sparse:
    """`terms` by all terms: one more than the links on the longest path up to each ancestor."""
    longest = front = sparse.eye_array(len(ontology), format="csr", dtype=np.float32)[terms]
    for links in range(1, ontology.depth[terms].max(initial=0) + 1):
        front = binary(front @ ontology.parents)
        longest = longest.maximum(front * (links + 1))
    return longest


def _descendant_pairs(
    first: Sparse, second: Sparse, order: Indices
) -> Iterator[tuple[int, Any, Floats, Floats]]:
    """For each ancestor in `order`: the block of pairs below it, and both sides' entries for it."""
    left, right = first.T.tocsr(), second.T.tocsr()
    for ancestor in order[(row_counts(left)[order] > 0) & (row_counts(right)[order] > 0)].tolist():
        one, other = (slice(*side.indptr[ancestor : ancestor + 2]) for side in (left, right))
        cells = left.indices[one, None], right.indices[other]
        yield ancestor, cells, left.data[one], right.data[other]
