"""In which other species each protein has an orthologue."""

from pathlib import Path

import numpy as np
from scipy import sparse

from guiltby.core.arrays import Indices, Names, Sparse, binary, indicator
from guiltby.core.errors import GuiltbyError
from guiltby.core.evidence import Evidence, Groups, Hits, derived
from guiltby.evidence.homology import search
from guiltby.formats.fasta import read_fasta


def best_subjects(hits: Hits, evalue: float) -> Indices:
    """Each query's subject of the highest bit score, the first among equals; -1 if it has none."""
    hits = hits.where(~(hits.evalue > evalue))
    hits = hits.where(np.lexsort((hits.subject, -hits.bits, hits.query)))
    queries, first = np.unique(hits.query, return_index=True)
    best = np.full(hits.shape[0], -1)
    best[queries] = hits.subject[first]
    return best


def reciprocal_best_hits(
    ours: Names, theirs: Names, *, evalue: float = 1e-10, tool: str = "auto"
) -> tuple[Indices, Indices]:
    """The positions, in two proteomes, of the sequences that are each other's best hit."""
    forward = best_subjects(search(ours, theirs, tool=tool), evalue)
    found = np.flatnonzero(forward >= 0)
    # Only the sequences that are somebody's best hit need the search back.
    candidates, slot = np.unique(forward[found], return_inverse=True)
    backward = best_subjects(search(theirs[candidates], ours, tool=tool), evalue)
    mutual = found[backward[slot] == found]
    return mutual, forward[mutual]


@derived
def conservation(
    evidence: Evidence, proteomes: tuple[str, ...] = (), evalue: float = 1e-10
) -> Sparse:
    """Proteins by other species, 0/1: from orthologue groups, then from FASTA files."""
    columns = [sparse.csr_array((len(evidence), 0), dtype=np.float32)]
    columns += map(_species_of_members, evidence.groups_of("orthologs"))
    columns += [_has_ortholog(evidence, Path(path), evalue) for path in proteomes]
    return sparse.hstack(columns, format="csr")


def _species_of_members(groups: Groups) -> Sparse:
    """A table that names no species counts as one."""
    unnamed = sparse.csr_array(np.ones((len(groups.labels), 1), np.float32))
    return binary(groups.members @ (unnamed if groups.species is None else groups.species))


def _has_ortholog(evidence: Evidence, path: Path, evalue: float) -> Sparse:
    if evidence.sequences is None:
        raise GuiltbyError("finding orthologues in this proteome needs --sequences", path=path)
    fasta = read_fasta(path)
    theirs = fasta.sequences[np.argsort(fasta.ids)]
    ours, _ = reciprocal_best_hits(evidence.sequences, theirs, evalue=evalue, tool=evidence.search)
    return indicator(ours, np.zeros_like(ours), (len(evidence), 1))
