"""Protocols that hide some of today's annotations."""

from dataclasses import replace

import numpy as np
from scipy.sparse.csgraph import connected_components

from guiltby.core.arrays import Indices, indicator, mask_of, row_counts
from guiltby.core.errors import GuiltbyError
from guiltby.core.events import notify
from guiltby.core.study import Study
from guiltby.evidence.homology import homology
from guiltby.evidence.networks import all_networks
from guiltby.measures.splits import cluster_folds, kfold, network_strata, stratified_mask
from guiltby.protocols.split import Split, holdout

HOMOLOGOUS_EVALUE = 1e-3
HOMOLOGOUS_IDENTITY = 0.3
CALIBRATION_FOLDS = 5


def annotated(study: Study) -> Indices:
    """The proteins with a training term in any aspect."""
    return np.flatnonzero(row_counts(study.curated[:, np.flatnonzero(~study.ontology.roots)]))


def cross_validation(
    study: Study, folds: int = 5, *, repeats: int = 1, homologues: bool = False, seed: int = 0
) -> list[Split]:
    """Each annotated protein is tested once a repeat. With `homologues`, families stay whole."""
    proteins = annotated(study)
    if not 2 <= folds <= len(proteins):
        raise GuiltbyError(f"--folds must lie between 2 and {len(proteins):,}, but is {folds}")
    family = families(study, proteins) if homologues else None
    if family is not None:
        sizes = np.unique(family[proteins], return_counts=True)[1]
        if len(sizes) < folds:
            raise GuiltbyError(f"{len(sizes)} families of homologues cannot fill {folds} folds")
        if sizes.max() > len(proteins) / folds:
            notify(f"one family of homologues has {sizes.max():,} proteins, so folds are uneven")
    splits = []
    for repeat in range(repeats):
        drawn = _seed_of(seed, repeat)
        if family is None:
            parts = kfold(proteins, folds, drawn)
        else:
            parts = cluster_folds(proteins, family, folds, drawn)
        for number, part in enumerate(parts, start=1):
            name = f"repeat-{repeat + 1}-" * (repeats > 1) + f"fold-{number}"
            splits.append(replace(holdout(study, part), name=name, repeat=repeat))
    return splits


def families(study: Study, proteins: Indices) -> Indices:
    """A number for each protein, shared by those of `proteins` that a chain of homology joins.

    Homologues have a significant hit, in which 30% of the shorter sequence is identical. What
    a source of hits does not say is taken to be met.
    """
    hits, among = homology(study.evidence), mask_of(proteins, len(study))
    identity, sequences = hits.identity, study.evidence.sequences
    if sequences is not None:
        lengths = np.array([len(sequence) for sequence in sequences])
        shorter = np.minimum(lengths[hits.query], lengths[hits.subject])
        identity = identity * np.fmin(hits.length / np.maximum(shorter, 1), 1)
    distant = (hits.evalue > HOMOLOGOUS_EVALUE) | (identity < HOMOLOGOUS_IDENTITY)
    close = hits.where(among[hits.query] & among[hits.subject] & ~distant)
    links = indicator(close.query, close.subject, hits.shape)
    return connected_components(links, directed=False)[1]


def leave_one_out(study: Study, *, seed: int = 0) -> list[Split]:
    """Scores come from one model of everything; folds only keep the calibration honest."""
    splits = cross_validation(study, CALIBRATION_FOLDS, seed=seed)
    return [replace(split, whole=study) for split in splits]


def masked_by_network(study: Study, size: int = 100, *, seed: int = 0) -> Split:
    """Hide `size` proteins for each combination of networks, and judge each such stratum too."""
    networks = all_networks(study.evidence)
    if not networks:
        raise GuiltbyError("--mask needs evidence: give --network or --expression or --complexes")
    strata = network_strata(annotated(study), [network.covered for network in networks])
    names = ["in " + " + ".join(networks[i].name for i in stratum) for stratum in strata]
    masked = stratified_mask(strata.values(), size, seed)
    hidden = np.concatenate([np.empty(0, np.int64), *masked])
    return holdout(study, hidden, dict(zip(names, masked, strict=True)))


def _seed_of(seed: int, repeat: int) -> int:
    # Not the seed itself, from which methods draw their own inner folds.
    return int(np.random.SeedSequence([seed, repeat, 1]).generate_state(1)[0])
