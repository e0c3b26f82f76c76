import numpy as np
import pytest

from guiltby.measures.splits import (
    cluster_folds,
    kfold,
    network_strata,
    sha1_holdout,
    stratified_mask,
)


def as_lists(folds):
    return [fold.tolist() for fold in folds]


@pytest.mark.parametrize("seed", range(5))
def test_folds_partition_the_proteins_whatever_their_order(seed):
    rng = np.random.default_rng(seed)
    indices, clusters = rng.choice(300, 101, replace=False), rng.integers(60, size=300)
    for split in (kfold, lambda given, k, seed: cluster_folds(given, clusters, k, seed)):
        folds = split(indices, 4, seed)
        assert sorted(np.concatenate(folds)) == sorted(indices)
        assert np.ptp([len(fold) for fold in folds]) <= 1
        assert as_lists(split(indices[::-1], 4, seed)) == as_lists(folds)
        assert as_lists(split(indices, 4, seed + 1)) != as_lists(folds)


def test_a_cluster_stays_in_one_fold_and_no_fold_is_empty():
    clusters = np.array([0, 0, 0, 0, 1, 1, 2])
    assert as_lists(cluster_folds(np.arange(7), clusters, 2)) == [[0, 1, 2, 3], [4, 5, 6]]
    assert len(cluster_folds(np.arange(7), clusters, 5)) == 3
    assert len(kfold(np.arange(2), 5)) == 2


def test_the_holdout_follows_published_digests():
    # FIPS 180: SHA-1 of "abc" ends in 9d, and that of "" in 09.
    digests = 0xA9993E364706816ABA3E25717850C26C9CD0D89D, 0xDA39A3EE5E6B4B0D3255BFEF95601890AFD80709
    for one_in in range(2, 12):
        expected = [i for i, digest in enumerate(digests) if digest % one_in == 0]
        assert sha1_holdout(["abc", ""], one_in).tolist() == expected


def test_masking_takes_a_fixed_number_or_half_of_each_stratum():
    protein = np.arange(100)
    strata = network_strata(protein, [protein < 60, (protein >= 50) & (protein < 90)])
    assert {key: len(members) for key, members in strata.items()} == {
        (0,): 50,
        (1,): 30,
        (0, 1): 10,
    }
    masked = dict(zip(strata, stratified_mask(strata.values(), 12), strict=True))
    assert {key: len(members) for key, members in masked.items()} == {(0,): 12, (1,): 12, (0, 1): 5}
    assert all(set(masked[key]) <= set(strata[key]) for key in strata)
