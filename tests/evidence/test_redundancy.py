import numpy as np
import pytest

from guiltby.core.arrays import as_names
from guiltby.core.errors import GuiltbyError
from guiltby.core.evidence import Hits
from guiltby.evidence.redundancy import representatives


def clustered(lengths, identical, **options):
    """`identical` maps a (query, subject) pair to its identical residues, of 125 aligned."""
    query, subject = np.array(list(identical)).T
    share, ones = np.float32(list(identical.values())) / 125, np.ones(len(identical), np.float32)
    hits = Hits((len(lengths),) * 2, query, subject, ones, share, 125 * ones, 0 * ones)
    return representatives(as_names("A" * n for n in lengths), hits, **options).tolist()


def test_identity_is_a_share_of_the_shorter_sequence_and_includes_the_threshold():
    assert clustered([100, 900], {(1, 0): 70}) == [1, 1]
    assert clustered([100, 900], {(1, 0): 69}) == [0, 1]


def test_a_member_represents_nobody():
    assert clustered([120, 110, 100], {(0, 1): 100, (1, 2): 100}) == [0, 0, 2]


def test_proteins_left_out_stand_alone():
    among = np.array([False, True, True, True])
    pairs = {(0, 1): 100, (1, 2): 100, (3, 1): 100}
    assert clustered([120, 110, 100, 0], pairs, among=among) == [0, 1, 1, 3]


@pytest.mark.parametrize("seed", range(5))
def test_agrees_with_the_plain_procedure(seed):
    rng = np.random.default_rng(seed)
    lengths = rng.integers(125, 135, 40)
    pairs = {(i, j): rng.integers(70, 125) for i, j in rng.integers(40, size=(90, 2)) if i != j}
    leaders, expected = [], list(range(40))
    for i in sorted(range(40), key=lambda i: (-lengths[i], i)):
        best = {j: max(pairs.get((i, j), 0), pairs.get((j, i), 0)) for j in leaders}
        expected[i] = next((j for j in leaders if best[j] / lengths[i] >= 0.7), i)
        leaders += [i] * (expected[i] == i)
    assert clustered(lengths, pairs) == expected


def test_hits_without_identities_are_refused():
    with pytest.raises(GuiltbyError, match="identity and length"):
        clustered([100, 100], {(0, 1): np.nan})
