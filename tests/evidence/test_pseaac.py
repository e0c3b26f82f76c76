import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from guiltby.core.arrays import as_names
from guiltby.core.events import collecting_notices
from guiltby.evidence.pseaac import FACTORS, pseaac, pseudo_composition
from tests.studies import RESIDUES, study_of

TABLE = np.array(list(FACTORS.values()))


def by_the_formula(sequence, lags, weight):
    values = (TABLE / TABLE.std(axis=0))[np.searchsorted(RESIDUES, list(sequence))]
    theta = np.zeros((lags, 5))
    for k in range(1, min(lags + 1, len(sequence))):
        theta[k - 1] = ((values[:-k] - values[k:]) ** 2).mean(axis=0)
    frequencies = [sequence.count(residue) / len(sequence) for residue in RESIDUES]
    return np.r_[frequencies, (weight * theta / (1 + weight * theta.sum(axis=0))).T.ravel()]


def test_the_factors_have_the_known_spread():
    spread = [0.978724, 0.978701, 2.127250, 0.963078, 1.560344]
    assert_allclose(TABLE.std(axis=0), spread, atol=1e-5)


def test_worked_example_with_two_lags():
    first, second = pseudo_composition(["MKVLAAGK", "MKILSAGR"], lags=2)
    shares = dict.fromkeys("AK", 0.25) | dict.fromkeys("GLMV", 0.125)
    assert_array_equal(first[:20], [shares.get(residue, 0) for residue in RESIDUES])
    assert_allclose(first[20::2], [0.255967, 0.205521, 0.042868, 0.080625, 0.093412], atol=1e-5)
    assert_allclose(first[21::2], [0.211578, 0.191312, 0.087786, 0.214890, 0.170815], atol=1e-5)
    cosine = first @ second / np.linalg.norm(first) / np.linalg.norm(second)
    assert cosine == pytest.approx(0.817525, abs=1e-5)


def test_worked_example_with_the_defaults():
    (vector,) = pseudo_composition(["".join(RESIDUES) * 3])
    assert len(vector) == 270
    assert vector.sum() == pytest.approx(5.690781, abs=1e-5)
    assert_allclose(vector[[20, 39, 269]], [0.021417, 0, 0.019639], atol=1e-5)


def test_agrees_with_the_plain_formula_and_mentions_short_sequences():
    rng = np.random.default_rng(0)
    sequences = ["".join(rng.choice(RESIDUES, size)) for size in (1, 2, 7, 8, 9, 200)]
    with collecting_notices() as notices:
        found = pseudo_composition(sequences, lags=8, weight=0.3)
    assert_allclose(found, [by_the_formula(each, 8, 0.3) for each in sequences], atol=1e-6)
    assert notices == ["PseAAC: sequences of at most 8 residues lack the longest lags (4)"]


def test_case_and_odd_letters_do_not_count():
    clean, odd, nothing = pseudo_composition(["MKVLAAGK", "mkXvl-aaügk*", "XXU*"], lags=2)
    assert_array_equal(clean, odd)
    assert not nothing.any()
    assert pseudo_composition([]).shape == (0, 270)


def test_proteins_without_a_sequence_get_zeros():
    evidence = study_of(2, {0: "a"}, sequences=as_names(["", "MKVLAAGK"])).evidence
    assert pseaac(evidence, lags=2).any(axis=1).tolist() == [False, True]
