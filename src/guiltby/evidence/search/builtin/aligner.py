"""The steps of the built-in search, in order."""

from collections.abc import Sequence

import numpy as np

from guiltby.core.arrays import Floats, Indices
from guiltby.evidence.search.aligner import ALIGNMENT, MAX_EVALUE, MAX_HITS
from guiltby.evidence.search.builtin import gapped, scoring, seeds
from guiltby.evidence.search.builtin.strand import Strand, strand_of

_CHANCE_ANCHORS = 100
"""How many stretches a query has by chance above the score that makes an anchor."""
# Each round of alignment: the pairs a query may bring, its drop in score, the E-value to reach.
_ROUNDS = ((3 * MAX_HITS, 38, 30 * MAX_EVALUE), (MAX_HITS, 140, MAX_EVALUE))


class Builtin:
    name = "builtin"
    settings = f"{MAX_EVALUE} {MAX_HITS}"
    # The index of a shard's seeds then about fits in the processor's cache.
    shard_residues = 600_000
    wide = False

    def version(self) -> str:
        return "1"

    def cpu_seconds(self, query_residues: int, subject_residues: int) -> float:
        return query_residues * (2e-6 + 1e-12 * subject_residues)

    def prepare(self, subjects: Sequence[str]) -> Strand:
        return strand_of(subjects)

    def align(self, queries: Sequence[str], subjects: Strand) -> np.ndarray:
        strand, residues = strand_of(queries), int(subjects.lengths.sum())
        bias = np.zeros(len(strand.letters), np.int8)
        for span in strand.spans():
            scoring.composition_bias(strand.letters[span], bias[span])
        lowest = scoring.ungapped_score(strand.lengths * residues / _CHANCE_ANCHORS)
        anchors = seeds.anchors(strand, bias, subjects, lowest)
        pair = anchors[:, 0] * len(subjects.starts) + anchors[:, 1]
        anchors = anchors[_best(pair, anchors[:, 2], 1)]
        for most, drop, highest in _ROUNDS:
            anchors = anchors[_best(anchors[:, 0], anchors[:, 2], most)]
            anchors[:, 2], identities, length = gapped.extend(strand, bias, subjects, anchors, drop)
            query, subject, score = anchors.T[:3]
            sizes = strand.lengths[query], subjects.lengths[subject]
            evalue = scoring.evalues(score, *sizes, residues)
            anchors = anchors[kept := evalue <= highest]
        identity = identities / length.clip(min=1)
        columns = [query, subject, scoring.bit_scores(score), identity, length, evalue]
        return np.asarray(np.rec.fromarrays(columns, ALIGNMENT)[kept]).view(ALIGNMENT)


def _best(group: Indices, score: Floats, count: int) -> Indices:
    """The rows with the `count` highest scores of each group. Of equals, the first win."""
    order = np.lexsort((-score, group))
    rank = np.arange(len(order)) - np.searchsorted(group[order], group[order])
    return order[rank < count]
