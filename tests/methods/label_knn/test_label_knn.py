from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import mannwhitneyu

from guiltby.core.events import collecting_notices
from guiltby.measures.papers import compare_ranks
from guiltby.measures.per_term import term_auc
from guiltby.methods.label_knn.gest import Gest
from guiltby.methods.label_knn.knn import Knn
from guiltby.methods.label_knn.label_knn import LabelKnn
from guiltby.methods.label_knn.semantic import lin_similarity
from tests.methods.label_knn.examples import (
    QUERY,
    climbs,
    features,
    pk_ts,
    random_study,
    worked_example,
)
from tests.studies import study_of


def test_worked_example():
    model = LabelKnn(k=2).fit(worked_example())
    assert_allclose(model.thresholds, [[0.35, 0.35, 1]])
    assert_allclose(model.score(QUERY), [[1.379144, 1.384483, 0]], atol=1e-5)
    assert model.similar[0, 1] == pytest.approx(0.397109, abs=1e-5)
    assert model.describe()["fed_terms"] == {
        "a1": {"threshold": 0.35, "by": ["a2"]},
        "a2": {"threshold": 0.35, "by": ["a1"]},
    }


@pytest.mark.parametrize(("threshold", "auc"), [(0, [0.5, 0.533333, 1]), (1, [0.25, 0.466667, 1])])
def test_worked_leave_one_out(threshold, auc):
    study, known = worked_example(), np.arange(8)
    scores = LabelKnn(k=2, threshold=threshold).fit(study).score(known)
    assert_allclose(term_auc(scores, study.labels.matrix[known]), auc, atol=1e-5)


def test_worked_gest():
    assert_allclose(
        Gest(k=2).fit(worked_example()).score(QUERY), [[1.315783, 1.321688, 0]], atol=1e-5
    )


def test_worked_rollback():
    found = compare_ranks(np.array([403, 392, 17, 50, 120, 8]), np.array([3, 9, 1, 60, 20, 13]))
    assert (found.base_median, found.new_median, found.statistic, found.p) == (85, 11, 3, 0.15625)
    assert found.top_hits[100] == (3, 6)


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize("holdout", [0, 0.4])
def test_agrees_with_trying_every_threshold(whole, holdout):
    study = random_study(1)
    sources, ids = (replace(study, wanted=None) if whole else study).labels, study.ontology.ids
    similar = lin_similarity(study, ids[sources.terms], ids[study.labels.terms])
    model = LabelKnn(whole_ontology=whole, holdout=holdout, rounds=2, k=30).fit(study)
    expected = np.zeros(study.labels.matrix.shape)
    for neighbours in model.neighbours:
        votes = neighbours.toarray().astype(float) @ sources.matrix.toarray()
        judges = study.labels.known & (neighbours.sum(axis=0) == 0 if holdout else True)
        assert judges.sum() == (20 if holdout else 50)
        for column, has in enumerate(study.labels.matrix.toarray().T > 0):
            weights = similar[:, column]
            tries = [votes @ (weights * (weights >= t / 20 - 1e-6)) for t in range(20, -1, -1)]
            if has[judges].any() and not has[judges].all():
                scores = np.round(tries, 9)
                wins = mannwhitneyu(
                    scores[:, judges & has], scores[:, judges & ~has], axis=1, method="asymptotic"
                )[0]
                expected[:, column] += tries[wins.argmax()]
            else:
                expected[:, column] += neighbours @ has
    assert_allclose(model.score(np.arange(len(study))), expected / len(model.neighbours), rtol=1e-5)


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize("measure", ["pk-ts", "sb-ts"])
def test_gest_agrees_with_its_definition(whole, measure):
    study = random_study(2, size=36)
    ontology, sources = study.ontology, (replace(study, wanted=None) if whole else study).labels
    above = [climbs(ontology, term) for term in range(len(ontology))]

    def alike(a, b):
        return pk_ts(ontology, a, b) if measure == "pk-ts" or a in above[b] or b in above[a] else 0

    nearest = []
    for row in sources.matrix.toarray():
        own = sources.terms[row > 0]
        own = [a for a in own if not any(a != b and a in above[b] for b in own)]
        nearest.append([max((alike(a, b) for a in own), default=0) for b in study.labels.terms])
    scores = Gest(whole_ontology=whole, measure=measure).fit(study).score(np.arange(len(study)))
    assert_allclose(scores, Knn().fit(study).weights @ np.array(nearest), atol=1e-5)


@pytest.mark.parametrize("method", [Knn(), Gest(whole_ontology=True)])
def test_held_out_is_a_refit(method):
    study, protein = random_study(3), np.array([5])
    refit = method.fit(study.hide(protein)).score(protein)
    assert_allclose(method.fit(study).held_out(protein), refit, atol=1e-6)


@pytest.mark.parametrize("method", [LabelKnn(), Gest()])
def test_flat_labels_fall_back_to_plain_knn_and_say_so(method):
    study = study_of(3, {0: "a", 1: "b"}, profiles=(features([[1, 0], [1, 1], [2, 1]]),))
    with collecting_notices() as notices:
        scores = method.fit(study).score(np.arange(3))
    assert_array_equal(scores, Knn().fit(study).score(np.arange(3)))
    assert "plain knn" in notices[0]
