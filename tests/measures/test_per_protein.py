import numpy as np
import pytest
from scipy import sparse

from guiltby.core.arrays import as_names, indicator
from guiltby.core.ontology import Ontology
from guiltby.core.scores import Scores
from guiltby.measures.bootstrap import resample
from guiltby.measures.information import information_accretion
from guiltby.measures.per_protein import protein_curve
from guiltby.measures.summary import summarize
from guiltby.measures.truth import Truth


def random_case(seed, signal=0.3, proteins=60):
    truth = np.random.default_rng(0).random((proteins, 12)) < 0.3
    truth[:, 0] = True
    noise = np.random.default_rng(seed).random((2, *truth.shape))
    scores = (noise[0] * (1 - signal) + signal * truth).round(2) * (noise[1] < 0.7)
    return scores, sparse.csr_array(truth, dtype=np.float32)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("parts", [100, 1000])
def test_a_score_meets_its_own_decimal_threshold_and_no_higher_one(dtype, parts):
    scores = (np.arange(1, parts) / parts).astype(dtype)[None]
    truth = sparse.csr_array(np.ones_like(scores))
    called = protein_curve(scores, truth, step=1 / parts).tallies.called[0]
    assert called.tolist() == list(range(parts - 1, 0, -1))
    just_below = protein_curve(np.nextafter(scores, 0), truth, step=1 / parts).tallies.called[0]
    assert (just_below == called - 1).all()


def test_curve_is_the_dense_formula():
    scores, truth = random_case(1)
    weights = np.arange(12) / 4
    curve, true = protein_curve(scores, truth, weights=weights), truth.toarray() > 0
    for i in (0, 5, 49, 90):
        calls = scores >= (i + 1) / 100
        called, correct, size = calls @ weights, (calls & true) @ weights, true @ weights
        assert curve.precision[i] == pytest.approx(
            np.mean(correct[called > 0] / called[called > 0])
        )
        assert curve.recall[i] == pytest.approx(np.sum(correct[size > 0] / size[size > 0]) / 60)
        assert curve.s[i] == pytest.approx(np.hypot(*np.mean([called, size] - correct, axis=1)))


def test_a_bootstrap_round_is_the_curve_of_the_drawn_proteins():
    scores, truth = random_case(2)
    rounds = resample(protein_curve(scores, truth), rounds=3, seed=5)
    rows = np.random.default_rng(5).integers(60, size=60)
    drawn = protein_curve(scores[rows], truth[rows])
    assert (rounds["fmax"][0], rounds["smin"][0]) == pytest.approx((drawn.fmax, drawn.smin))


def test_paired_comparison_tells_a_better_predictor_from_an_equal_one():
    truth = Truth(as_names(map(str, range(200))), np.arange(12), random_case(0, proteins=200)[1])
    weak, twin, strong = (
        summarize(sparse.csr_array(random_case(seed, signal, 200)[0]), truth, bootstrap=200)
        for seed, signal in [(1, 0.2), (2, 0.2), (3, 0.6)]
    )
    low, high = weak.intervals()["fmax"]
    assert low < weak.curve.fmax < high
    gain = strong.against(weak)["fmax"]
    assert 0 < gain.low < gain.difference < gain.high
    assert gain.p < 0.01 < 0.05 < twin.against(weak)["fmax"].p
    assert weak.against(weak)["fmax"].p == 1


def test_scores_are_aligned_by_name_and_unscored_proteins_lower_recall():
    ontology = Ontology.from_links("abr", [("a", "r"), ("b", "r")], kind="go")
    annotated = ontology.propagate(indicator([0, 1, 2], [0, 1, 2], (3, 3)))
    truth = Truth.of(as_names(["x", "y", "root only"]), ontology, annotated, "P")
    scores = Scores(as_names("zy"), ontology, sparse.csr_array([[0.9, 0, 1], [0, 0.8, 1]]))
    figures = summarize(scores, truth).figures()
    assert [figures[k] for k in ("proteins", "precision", "recall", "coverage")] == [2, 1, 0.5, 0.5]


def test_information_accretion_conditions_on_all_parents():
    links = [("a", "r"), ("b", "r"), ("c", "a"), ("c", "b"), ("d", "c")]
    ontology = Ontology.from_links("abcdr", links, kind="go")
    annotated = ontology.propagate(indicator([0, 1, 1, 2, 3], [2, 0, 1, 0, 4], (5, 5)))
    expected = np.log2([5 / 4, 5 / 3, 3 / 2, 2 / 1, 1])
    assert information_accretion(ontology, annotated) == pytest.approx(expected)


def test_flat_labels_carry_the_information_of_their_frequency():
    annotated = indicator([0, 1, 2, 2], [0, 0, 0, 1], (4, 2))
    assert information_accretion(Ontology.from_links("ab"), annotated) == pytest.approx([0, 1])
