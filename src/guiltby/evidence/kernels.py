"""Each source as one vector a protein, such that similar proteins have a high cosine."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from guiltby.core.arrays import Floats, Sparse, kept, reciprocal, scale_columns, unit_rows
from guiltby.core.evidence import Evidence, derived
from guiltby.evidence.coexpression import coexpression, standardized
from guiltby.evidence.composition import EMPHASIS, composition
from guiltby.evidence.diffusion import diffusion_coordinates
from guiltby.evidence.homology import homology
from guiltby.evidence.networks import degree_normalized
from guiltby.evidence.relatives import Relatives

HOMOLOGY, COMPOSITION, DIFFUSION = "homology", "composition", "network context"
SPECIES = "species"
WEAKEST_HIT = 0.01
WIDEST = 320


@dataclass(frozen=True, eq=False)
class Kernel:
    source: str
    rows: Sparse | Floats
    """Of unit length if they are to give cosines, and zero for a protein that the source lacks."""
    directional: bool = False
    """Columns are proteins, and a protein is judged without the hits that others have to it.
    It then looks the same in training as a sequence that arrives later."""

    @property
    def is_sparse(self) -> bool:
        return sparse.issparse(self.rows)


@derived
def links(evidence: Evidence) -> dict[str, Sparse]:
    """By source: the weights of direct links in networks and co-expression."""
    expressed = [coexpression(evidence, each) for each in evidence.profiles_of("expression")]
    return {network.name: network.weights for network in (*evidence.networks, *expressed)}


@derived
def homologues(evidence: Evidence) -> tuple[Sparse, Sparse] | None:
    """Bit scores and identities of significant hits, whichever way round they were found."""
    if evidence.sequences is None and evidence.hits is None:
        return None
    hits = homology(evidence)
    hits = hits.where(~(hits.evalue > WEAKEST_HIT))
    identity = _identity(hits.identity, hits.length, hits.bits)
    return _both_ways(hits.matrix(), evidence), _both_ways(hits.matrix(identity), evidence)


def _both_ways(hits: Sparse, evidence: Evidence) -> Sparse:
    """A newcomer's hits stay its own, so that newcomers do not change each other's scores."""
    mutual = kept(hits, np.arange(hits.nnz) < hits.indptr[evidence.established])
    return hits.maximum(mutual.T).tocsr()


@derived
def relatives(evidence: Evidence) -> Relatives | None:
    """None unless the established proteins come from several species."""
    taxa, hits = evidence.taxa, homologues(evidence)
    if taxa is None or np.count_nonzero(np.unique(taxa[: evidence.established])) < 2:
        return None
    return Relatives.of(taxa, evidence.established, hits[0] if hits else None)


def _identity(identity: Floats, length: Floats, bits: Floats) -> Floats:
    """Identity, discounted for short alignments; from the bit score where it is not given."""
    discounted = identity * length / (length + 50)
    return np.where(np.isnan(discounted), bits / (bits + 300), discounted)


@derived
def kernels(evidence: Evidence) -> tuple[Kernel, ...]:
    """Sparse kernels first, then dense ones."""
    networks, established = links(evidence), evidence.established
    found = [Kernel(name, _neighbourhoods(weights)) for name, weights in networks.items()]
    found += [Kernel(each.name, _rare_groups(each.members)) for each in evidence.groups]
    if hits := homologues(evidence):
        found.append(Kernel(HOMOLOGY, _hit_profiles(hits[0]), directional=True))
        found.append(Kernel(HOMOLOGY, _families(evidence), directional=True))
    if fused := [weights for weights in networks.values() if weights.nnz]:
        fused += [hits[1]] if hits else []
        groups = [each.members for each in evidence.groups]
        found.append(Kernel(DIFFUSION, _unit(diffusion_coordinates(fused, groups))))
    for each in evidence.profiles:
        expressed = each.kind == "expression"
        rows = standardized(each.values) if expressed else _scaled(each.values, established)
        found.append(Kernel(each.name, _unit(_narrowed(rows, established))))
    if evidence.sequences is not None:
        rows = _scaled(composition(evidence.sequences), established) * EMPHASIS
        found.append(Kernel(COMPOSITION, _unit(rows)))
    if kin := relatives(evidence):
        found.append(Kernel(SPECIES, kin.main_species()))
    return tuple(found)


def _neighbourhoods(weights: Sparse) -> Sparse:
    """A protein counts among its own partners, so that a direct link is a similarity too."""
    rows = degree_normalized(weights)
    return unit_rows((rows + sparse.diags_array(rows.max(axis=1).toarray())).tocsr())


def _rare_groups(members: Sparse) -> Sparse:
    sizes = members.sum(axis=0)
    rarity = np.log1p(members.shape[0] / np.maximum(sizes, 1)) * (sizes > 1)
    return unit_rows(scale_columns(members, rarity))


def _hit_profiles(bits: Sparse) -> Sparse:
    itself = np.maximum(bits.max(axis=1).toarray(), 300) * (np.diff(bits.indptr) > 0)
    rows = (bits + sparse.diags_array(itself.astype(np.float32))).tocsr()
    # Of the row, as a newcomer's column is empty; for the others, the two sums are equal.
    family = bits.sum(axis=1)
    return unit_rows(scale_columns(rows, 1 / np.sqrt(family + 300)))


def _families(evidence: Evidence) -> Sparse:
    """Like the hit profiles, but all sure hits count alike, and doubtful ones count a little."""
    hits = homology(evidence)
    sure = _both_ways(hits.matrix(np.clip(hits.bits / 25 - 1, 0.05, 1)), evidence)
    rows = (sure + sparse.diags_array(np.diff(sure.indptr) > 0, dtype=np.float32)).tocsr()
    return unit_rows(scale_columns(rows, 1 / np.sqrt(sure.sum(axis=1) + 1)))


def _scaled(values: Floats, established: int) -> Floats:
    """Columns of mean 0 and variance 1, in which a missing value is 0."""
    present = ~np.isnan(values)
    weight = reciprocal(present[:established].sum(axis=0))
    mean = np.nansum(values[:established], axis=0, dtype=np.float64) * weight
    centred = np.where(present, values - mean.astype(np.float32), 0)
    spread = np.sqrt(np.square(centred[:established]).sum(axis=0) * weight)
    return centred * reciprocal(spread).astype(np.float32)


def _narrowed(rows: Floats, established: int) -> Floats:
    """The leading principal components of a very wide table."""
    return rows if rows.shape[1] <= WIDEST else rows @ leading_axes(rows[:established], WIDEST)


def leading_axes(rows: Sparse | Floats, count: int) -> Floats:
    """Columns by at most `count` orthonormal axes, which hold most of the rows' length."""
    sample = rows[:: max(1, rows.shape[0] // 10_000)]
    axes = np.random.default_rng(0).standard_normal((rows.shape[1], count), dtype=np.float32)
    for _ in range(3):
        axes = np.linalg.qr(sample.T @ (sample @ axes)).Q
    return axes


def _unit(rows: Floats) -> Floats:
    return (rows * reciprocal(np.linalg.norm(rows, axis=1, keepdims=True))).astype(np.float32)
