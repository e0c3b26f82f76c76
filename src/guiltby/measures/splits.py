"""Which proteins to hide. Every function returns sorted indices, whatever order it was given."""

import heapq
from collections.abc import Iterable, Sequence
from hashlib import sha1

import numpy as np

from guiltby.core.arrays import Indices, Mask


def kfold(indices: Indices, k: int, seed: int = 0) -> list[Indices]:
    """`k` random test folds of equal size, to within one; fewer if there are too few indices.

    >>> [len(fold) for fold in kfold(np.arange(7), 3)]
    [3, 2, 2]
    """
    shuffled = np.random.default_rng(seed).permutation(np.sort(indices))
    return [np.sort(shuffled[fold::k]) for fold in range(min(k, len(shuffled)))]


def cluster_folds(indices: Indices, clusters: Indices, k: int, seed: int = 0) -> list[Indices]:
    """Like `kfold`, but proteins of one cluster share a fold. `clusters` covers all proteins.

    Clusters go to the smallest fold so far, the largest first and otherwise at random.
    """
    indices = np.sort(indices)
    _, cluster, sizes = np.unique(clusters[indices], return_inverse=True, return_counts=True)
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    loads = [(0, fold) for fold in range(min(k, len(sizes)))]
    fold_of = np.empty(len(sizes), dtype=np.int64)
    for each in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        load, fold = loads[0]
        fold_of[each] = fold
        heapq.heapreplace(loads, (load + sizes[each], fold))
    return [indices[fold_of[cluster] == fold] for fold in range(len(loads))]


def sha1_holdout(names: Iterable[str], one_in: int = 5) -> Indices:
    """The positions of the names whose SHA-1 divides by `one_in`: a split anyone can repeat."""
    digests = (sha1(name.encode(), usedforsecurity=False).hexdigest() for name in names)
    return np.flatnonzero([int(digest, 16) % one_in == 0 for digest in digests])


def network_strata(indices: Indices, covered: Sequence[Mask]) -> dict[tuple[int, ...], Indices]:
    """Group proteins by the networks that hold them. Those in no network are left out.

    >>> network_strata(np.arange(4), [np.array([1, 1, 0, 0]) > 0, np.array([0, 1, 1, 0]) > 0])
    {(1,): array([2]), (0,): array([0]), (0, 1): array([1])}
    """
    indices = np.sort(indices)
    patterns, stratum = np.unique(np.column_stack(covered)[indices], axis=0, return_inverse=True)
    return {
        tuple(np.flatnonzero(pattern).tolist()): indices[stratum.ravel() == number]
        for number, pattern in enumerate(patterns)
        if pattern.any()
    }


def stratified_mask(strata: Iterable[Indices], size: int = 100, seed: int = 0) -> list[Indices]:
    """`size` random proteins of each stratum, or half of a small one (Kourmpetis et al. 2011)."""
    rng = np.random.default_rng(seed)
    return [
        np.sort(rng.choice(np.sort(stratum), min(size, len(stratum) // 2), replace=False))
        for stratum in strata
    ]
