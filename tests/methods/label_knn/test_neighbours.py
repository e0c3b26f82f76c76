import numpy as np
import pytest
from numpy.testing import assert_allclose

from guiltby.core.errors import GuiltbyError
from guiltby.methods.label_knn.knn import Knn
from guiltby.methods.label_knn.neighbours import similarity
from tests.methods.fcml.graphs import cosines
from tests.methods.label_knn.examples import QUERY, features, worked_example
from tests.studies import network_of, study_of


def test_worked_example():
    study = worked_example()
    model = Knn(k=2).fit(study)
    found = [(row.nonzero()[0] + 1).tolist() for row in model.weights.toarray()]
    assert found == [[3, 4], [4, 5], [1, 4], [2, 3], [2, 8], [7, 8], [6, 8], [5, 6], [2, 4]]
    assert_allclose(model.score(QUERY), [[0.984623, 0.993480, 0]], atol=1e-5)


def test_worked_h_confidence():
    edges = [(0, 2, 0.9), (0, 3, 0.5), (0, 5, 0.4), (1, 2, 0.6), (1, 4, 0.8), (1, 5, 0.7)]
    evidence = study_of(6, {0: "a"}, networks=(network_of(edges, 6),)).evidence
    found = similarity(evidence, "h-confidence", 1).nearest(np.ones(6, bool), 5)
    assert found[0, 1] == pytest.approx(0.476190, abs=1e-5)


@pytest.mark.parametrize(("measure", "k"), [("pearson", 20), ("h-confidence", 5), ("cosine", 10)])
def test_the_evidence_chooses_the_measure_which_agrees_with_its_formula(measure, k):
    rng, size = np.random.default_rng(0), 50
    edges = [(*rng.choice(size - 1, 2), rng.random()) for _ in range(120)]
    network, values = network_of([*edges, (0, size - 1, 1)], size), rng.normal(size=(size, 8))
    values[rng.random(values.shape) < 0.1] = np.nan
    filled = np.where(np.isnan(values), np.nanmean(values, axis=1, keepdims=True), values)
    links, evidence = network.weights.toarray().astype(float), {}
    if measure != "pearson":
        evidence["networks"] = (network,)
    if measure != "h-confidence":
        evidence["profiles"] = (features(values, "expression"),)
    joined, sums = np.hstack([links, 0.3 * filled]), links.sum(axis=1) + 1e-30
    expected = {
        "pearson": np.corrcoef(filled),
        "h-confidence": np.minimum(links[:, None], links).sum(axis=2)
        / np.maximum.outer(sums, sums),
        "cosine": cosines(joined[:, (joined != 0).sum(axis=0) > 1]),
    }[measure]
    study = study_of(size, dict.fromkeys(range(40), "a"), **evidence)
    expected = np.maximum(expected, 0) * (1 - np.eye(size)) * study.labels.known
    np.put_along_axis(expected, np.argsort(-expected, axis=1, kind="stable")[:, k:], 0, axis=1)
    assert_allclose(Knn(profile_weight=0.3).fit(study).weights.toarray(), expected, atol=1e-5)


def test_ties_go_by_protein_order():
    star = network_of([(0, leaf) for leaf in range(1, 6)], 6)
    study = study_of(6, dict.fromkeys(range(6), "a"), networks=(star,))
    assert Knn(k=2).fit(study).weights[[4]].indices.tolist() == [1, 2]


def test_constant_missing_and_opposite_profiles_have_no_neighbours():
    values = [[1, 2, 3], [1, 2, 4], [2, 2, 2], [np.nan] * 3, [3, 2, 1]]
    study = study_of(5, {0: "a"}, profiles=(features(values, "expression"),))
    assert (Knn().fit(study).score(np.arange(1, 5))[:, 0] != 0).tolist() == [1, 0, 0, 0]


def test_a_measure_names_the_evidence_that_it_lacks():
    with pytest.raises(GuiltbyError, match="--network"):
        Knn(similarity="h-confidence").fit(worked_example())
    with pytest.raises(GuiltbyError, match="--expression"):
        Knn(similarity="pearson").fit(study_of(2, {0: "a"}, networks=(network_of([(0, 1)], 2),)))
