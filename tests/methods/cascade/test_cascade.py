from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from guiltby.core.arrays import as_names, indicator
from guiltby.core.errors import GuiltbyError
from guiltby.core.evidence import Hits
from guiltby.evidence.networks import merged_network
from guiltby.evidence.pseaac import pseaac
from guiltby.measures.papers import false_wrong, label_order, order_accuracy
from guiltby.methods.cascade.method import Cascade
from guiltby.methods.cascade.stages import Homology, Interaction, Pseaac
from guiltby.methods.protocol import HoldsOut
from tests.studies import network_of, simulated, study_of

TRAINING = {0: "12", 1: "23", 2: "3"}


def hits_of(rows, size):
    """Rows are (query, subject, bits, E-value), all of 100 identical residues."""
    query, subject, bits, evalue = np.array(rows, dtype=float).T
    whole = np.ones(len(rows))
    return Hits(
        (size, size), query.astype(int), subject.astype(int), bits, whole, whole * 100, evalue
    )


@pytest.fixture(scope="module")
def study():
    return simulated(90, seed=1)


def test_worked_example():
    hits = hits_of([(3, 0, 100, 0), (3, 1, 60, 0), (3, 2, 50, 0)], 5)
    network = network_of([(4, 0, 0.9), (4, 2, 0.4), (3, 2, 1)], 5)
    model = Cascade(share=False).fit(study_of(5, TRAINING, hits=hits, networks=(network,)))
    queries = np.array([3, 4])
    scores = model.score(queries)
    assert_allclose(scores, [[100, 160, 110], [0.9, 0.9, 0.4]], atol=1e-5)
    details = model.decide(queries).details
    assert details["stage"].tolist() == [["homology"], ["interaction"]]
    assert details["order"].tolist() == [[3, 1, 2], [2, 1, 3]]
    order, truth = label_order(scores, model.labels.sizes), indicator([0, 1, 1], [2, 0, 1], (2, 3))
    assert order_accuracy(order, truth).tolist() == [0.5, 1, 0]
    assert false_wrong(order, truth).tolist() == [0]


def test_a_stage_answers_only_with_an_annotated_voter():
    # 3 has an unannotated hit, 4 a weak one, 5 is only hit by another, and 6's has no E-value.
    hits = hits_of([(3, 4, 90, 0), (4, 0, 20, 0.5), (0, 5, 90, 0), (6, 2, 90, np.nan)], 8)
    sequences = as_names(["MKVL" * 20] * 7 + ["XXX"])
    network = network_of([(3, 1), (4, 5)], 8)
    model = Cascade().fit(
        study_of(8, TRAINING, hits=hits, networks=(network,), sequences=sequences)
    )
    unknown = np.arange(3, 8)
    assert model.stage(unknown).tolist() == ["interaction", "pseaac", "pseaac", "homology", "none"]
    assert model.decide(unknown).called.sum(axis=1).tolist() == [2, 3, 3, 1, 0]
    counts = {"homology": 1, "interaction": 1, "pseaac": 2, "none": 1}
    assert model.describe() == {"unannotated_by_stage": counts}


def dense_weights(study, neighbours):
    vectors = pseaac(study.evidence).astype(float)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines = (vectors @ vectors.T) * (1 - np.eye(len(study))) * study.labels.known
    if neighbours:
        cosines *= cosines >= np.sort(cosines, axis=1)[:, [-min(neighbours, len(study))]]
    links = study.evidence.hits.matrix(), merged_network(study.evidence)
    return [each.toarray() * study.labels.known for each in links] + [cosines]


@pytest.mark.parametrize("share", [False, True])
@pytest.mark.parametrize("neighbours", [None, 5, 1000])
def test_each_stage_and_the_cascade_agree_with_dense_sums(study, share, neighbours):
    everyone, weights = np.arange(len(study)), dense_weights(study, neighbours)
    first = np.select([each.any(axis=1, keepdims=True) for each in weights], weights)
    methods = (
        Homology(),
        Interaction(),
        Pseaac(neighbours=neighbours),
        Cascade(neighbours=neighbours),
    )
    for method, each in zip(methods, [*weights, first], strict=True):
        expected = each @ study.labels.matrix.toarray()
        expected /= np.maximum(each.sum(axis=1, keepdims=True), 1e-30) if share else 1
        scores = replace(method, share=share).fit(study).score(everyone)
        assert_allclose(scores, expected, rtol=1e-5)


@pytest.mark.parametrize("method", [Cascade(), Interaction(), Pseaac(), Pseaac(neighbours=None)])
def test_held_out_scores_are_those_of_a_fit_without_the_protein(study, method):
    model = method.fit(study)
    for protein in np.flatnonzero(study.labels.known)[:6, None]:
        expected = method.fit(study.hide(protein)).score(protein)
        assert_allclose(model.held_out(protein), expected, rtol=1e-5)


def test_a_term_held_by_the_protein_alone_gets_exactly_no_vote(study):
    own = study_of(
        20, {i: [f"t{i:02}"] for i in range(20)}, sequences=study.evidence.sequences[:20]
    )
    assert not Pseaac(neighbours=None).fit(own).held_out(np.arange(20)).diagonal().any()


@pytest.mark.parametrize("method", [Cascade(identity=0.7), Cascade(augment=True)])
def test_no_held_out_scores_where_labels_choose_the_voters(study, method):
    assert not isinstance(method.fit(study), HoldsOut)


def test_of_redundant_sequences_only_the_longest_annotated_one_votes():
    sequences = as_names("A" * length for length in (100, 120, 300, 500))
    hits = hits_of([(0, 1, 200, 0), (3, 0, 50, 0), (3, 1, 50, 0), (3, 2, 50, 0)], 4)
    study, query = study_of(4, TRAINING, hits=hits, sequences=sequences), np.array([3])
    assert_array_equal(Homology(share=False).fit(study).score(query), [[50, 100, 100]])
    assert_array_equal(Homology(share=False, identity=0.7).fit(study).score(query), [[0, 50, 100]])
    with pytest.raises(GuiltbyError, match="--sequences"):
        Homology(identity=0.7).fit(study_of(4, TRAINING, hits=hits))
