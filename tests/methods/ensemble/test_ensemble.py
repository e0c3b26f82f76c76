"""The ensemble as a whole, on studies whose truth is planted."""

from dataclasses import replace

import numpy as np
import pytest

from guiltby.core.annotations import Annotations
from guiltby.core.arrays import as_names, row_counts
from guiltby.core.evidence import Network
from guiltby.core.ontology import Ontology
from guiltby.measures.per_protein import protein_curve
from guiltby.measures.pooled import reliability
from guiltby.methods.ensemble.background import VIEWS
from guiltby.methods.ensemble.consultants import consult
from guiltby.methods.ensemble.method import Ensemble
from guiltby.methods.ensemble.tempering import tempered
from guiltby.methods.naive import Naive
from guiltby.methods.predictor import fit_predictor
from guiltby.methods.trials import without_newest
from tests.studies import simulated, study_of


@pytest.fixture(scope="module")
def study():
    return simulated(1200, 24, unknown=0)


def held_out(method, study):
    """A predictor that has not seen every fourth protein; their scores and their truth."""
    hidden = np.arange(0, len(study), 4)
    predictor = fit_predictor(method, study.hide(hidden))
    return predictor, predictor.scores(hidden).matrix, study.curated[hidden] * ~study.ontology.roots


def fmax(method, study):
    _, scores, truth = held_out(method, study)
    return protein_curve(scores, truth.tocsr() > 0).fmax


def test_it_is_accurate_and_calibrated_and_knows_how_accurate(study):
    predictor, scores, truth = held_out(Ensemble(), study)
    truth = (truth.tocsr() > 0).astype(np.float32)
    found = protein_curve(scores, truth).fmax
    assert found > fmax(Naive(), study) + 0.4
    assert predictor.assessment().curve.fmax == pytest.approx(found, abs=0.04)
    assert reliability(scores, truth).error < 0.04


@pytest.mark.parametrize("modules", [24, 200])
def test_with_shuffled_labels_its_accuracy_and_its_estimate_fall_to_naives(modules):
    study = simulated(1200, modules, unknown=0)
    shuffled = np.random.default_rng(0).permutation(len(study))[study.annotations.protein]
    study = replace(study, annotations=replace(study.annotations, protein=shuffled))
    predictor, scores, truth = held_out(Ensemble(), study)
    naive = fmax(Naive(), study)
    assert protein_curve(scores, truth.tocsr() > 0).fmax == pytest.approx(naive, abs=0.03)
    assert predictor.assessment().curve.fmax == pytest.approx(naive, abs=0.03)


def test_a_consulted_method_is_informative_but_has_not_seen_the_labels(study):
    def opinion_fmax(study):
        truth = (study.curated * ~study.ontology.roots).tocsr() > 0
        return protein_curve(consult("knn", study, 0).probabilities, truth).fmax

    shuffled = np.random.default_rng(0).permutation(len(study))[study.annotations.protein]
    noise = replace(study, annotations=replace(study.annotations, protein=shuffled))
    assert opinion_fmax(study) > opinion_fmax(noise) + 0.3
    assert opinion_fmax(noise) == pytest.approx(fmax(Naive(), noise), abs=0.03)
    model = Ensemble(consult=("knn",), trees=5).fit(study.hide(np.arange(20)))
    assert model.shares(np.arange(20), np.zeros(20, int)).by_source["knn"].any()


def test_a_random_network_changes_little(study):
    first, second = np.random.default_rng(0).integers(len(study), size=(2, 5000))
    noise = Network.from_edges("noise", first, second, np.ones(5000), size=len(study))
    evidence = replace(study.evidence, networks=(*study.evidence.networks, noise))
    noisy = fmax(Ensemble(), replace(study, evidence=evidence))
    assert noisy == pytest.approx(fmax(Ensemble(), study), abs=0.01)


def test_known_terms_lead_to_the_terms_that_go_with_them():
    pairs = {i: [f"first{i % 6}", f"second{i % 6}"] for i in range(300)}
    ring = np.arange(301)
    network = Network.from_edges("ring", ring, np.roll(ring, 1), np.ones(301), size=301)
    study = study_of(301, pairs | {300: ["first2"]}, networks=(network,))
    scores = fit_predictor(Ensemble(), study).scores(np.array([300])).to_frame()
    term, probability = scores.sort("score").row(-1)[1:]
    assert (term, probability > 0.5) == ("second2", True)


def test_an_electronic_annotation_is_a_feature_but_never_truth(study):
    statements = study.annotations
    doubled = {
        name: np.tile(getattr(statements, name), 2)
        for name in ("protein", "term", "negated", "date")
    }
    codes = np.repeat(["IDA", "IEA"], len(statements))
    both = replace(statements, **doubled, code=codes)
    unreviewed = np.arange(0, len(study), 4)
    both = both.where(~(np.isin(both.protein, unreviewed) & (both.code == "IDA")))
    predictor = fit_predictor(Ensemble(), replace(study, annotations=both))
    assert not predictor.study.labels.known[unreviewed].any()
    scores, truth = predictor.scores(unreviewed).matrix, study.curated[unreviewed]
    assert protein_curve(scores, (truth * ~study.ontology.roots).tocsr() > 0).fmax > 0.97


def test_a_rehearsal_hides_the_newest_terms_and_never_all():
    ontology = Ontology.from_links("abcd")
    protein, term = np.array([0, 0, 0, 1]), np.array([0, 1, 2, 3])
    statements = Annotations.plain(as_names(["p000000", "p000001"]), ontology, protein, term)
    dated = replace(statements, date=np.array([20050101, 20200101, 20100101, 20210101]))
    study = replace(study_of(2, {}, ontology=ontology), annotations=dated)
    earlier = without_newest(study, np.arange(2), np.random.default_rng(0))
    assert earlier.annotations.term.tolist() == [0, 2, 3]
    assert row_counts(earlier.curated).all()


@pytest.mark.parametrize("view", VIEWS)
def test_tempering_keeps_the_order_and_never_adds_confidence(view):
    odds = np.linspace(-12, 8, 200, dtype=np.float32)
    assert (np.diff(tempered(odds, 0.1, view)) > 0).all()
    assert (tempered(odds, 0.1, view) <= odds)[odds > 0].all()


def test_a_partners_other_annotations_count_though_it_has_no_term_to_vote_for():
    size, pairs = 1200, np.arange(600)
    network = Network.from_edges("pairs", pairs, pairs + 600, np.ones(600), size=size)
    terms = {i: [f"{'own' if i < 600 else 'partners'}{i % 6}"] for i in range(size)}
    study = study_of(size, terms, networks=(network,))
    codes = np.where(study.annotations.protein < 600, "IDA", "IEA")
    study = replace(study, annotations=replace(study.annotations, code=codes)).hide(pairs[:6])
    scores = fit_predictor(Ensemble(), study).probabilities(pairs[:6])
    assert study.ontology.ids[study.labels.terms[scores.argmax(axis=1)]].tolist() == [
        f"own{i}" for i in range(6)
    ]
    assert scores.max(axis=1).min() > 0.5
