"""What every registered method must do."""

import pickle
from dataclasses import dataclass, replace

import numpy as np
import pytest
from scipy import sparse

from guiltby.core.annotations import Annotations
from guiltby.core.arrays import mask_of
from guiltby.core.errors import GuiltbyError
from guiltby.core.evidence import Evidence
from guiltby.core.jobs import parallel
from guiltby.core.ontology import Ontology
from guiltby.measures.per_term import term_auc
from guiltby.methods.needs import Need
from guiltby.methods.predictor import fit_predictor
from guiltby.methods.protocol import HoldsOut
from guiltby.methods.registry import METHODS, make_method
from guiltby.protocols.split import holdout
from tests.studies import simulated

SIZE = 160
EVERYONE, HIDDEN = np.arange(SIZE), np.arange(0, SIZE, 4)
BLIND = {"naive", "degree"}


@pytest.fixture(params=METHODS)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def study():
    return simulated(SIZE, 6)


@pytest.fixture(scope="module")
def awkward(study):
    """Two components, ten proteins without evidence, and a term with one member, who has none."""
    evidence, part = study.evidence, np.where(EVERYONE < 10, EVERYONE + 2, EVERYONE % 2)
    seen, within = EVERYONE >= 10, part[:, None] == part

    def in_own_component(groups):
        sides = [groups.members.toarray() * (part == side)[:, None] for side in (0, 1)]
        labels = np.r_[groups.labels, groups.labels + "b"]
        return replace(groups, members=sparse.csr_array(np.hstack(sides)), labels=labels)

    evidence = replace(
        evidence,
        networks=tuple(
            replace(each, weights=sparse.csr_array(each.weights.toarray() * within))
            for each in evidence.networks
        ),
        groups=tuple(map(in_own_component, evidence.groups)),
        profiles=tuple(
            replace(each, values=np.where(seen[:, None], each.values, np.float32("nan")))
            for each in evidence.profiles
        ),
        sequences=np.where(seen, evidence.sequences, ""),
        hits=evidence.hits.where(within[evidence.hits.query, evidence.hits.subject]),
    )
    stated, rare = study.annotations, study.ontology.index["leaf5"]
    protein, term = (each[stated.term != rare] for each in (stated.protein, stated.term))
    stated = Annotations.plain(study.proteins, study.ontology, np.r_[protein, 0], np.r_[term, rare])
    return replace(study, evidence=evidence, annotations=stated)


def relabelled(study, proteins):
    """With other terms, codes and qualifiers for `proteins`, and nothing derived yet."""
    stated, rng = study.annotations, np.random.default_rng(1)
    theirs, size = mask_of(proteins, len(study))[stated.protein], len(stated)
    chance = theirs * rng.random(size)
    changed = replace(
        stated,
        term=np.where(theirs, rng.permutation(stated.term), stated.term),
        code=np.where((chance > 0.7) & (len(proteins) > 1), "IEA", stated.code),
        negated=(chance > 0.9) & (len(proteins) > 1),
    )
    assert (changed.positives(study.codes) != study.curated).nnz
    return replace(study, evidence=replace(study.evidence), annotations=changed)


def scores_when_hidden(method, study):
    """An earlier fit sees every label, as another fold's would."""
    method.fit(study)
    predictor = fit_predictor(method, holdout(study, HIDDEN).study)
    return predictor.model.score(HIDDEN), predictor.probabilities(HIDDEN)


def leaks(method, study):
    studies = replace(study, evidence=replace(study.evidence)), relabelled(study, HIDDEN)
    return not np.array_equal(*(scores_when_hidden(method, each) for each in studies))


def test_changing_hidden_labels_changes_no_score(name, study):
    assert not leaks(make_method(name, study.evidence), study)


def test_that_check_catches_labels_kept_with_the_evidence(study):
    @dataclass
    class Remembered:
        table: np.ndarray

        def score(self, proteins):
            return self.table[proteins]

    class Leaky:
        def fit(self, study):
            labels = study.evidence._derived.setdefault("labels", study.labels.matrix)
            return Remembered(labels.toarray())

    assert leaks(Leaky(), study)


def test_leave_one_out_scores_ignore_a_proteins_own_labels(study):
    protein, checked = study.annotations.protein[:1], []
    for name in METHODS:
        method = make_method(name, study.evidence)
        if isinstance(model := method.fit(study), HoldsOut):
            other = method.fit(relabelled(study, protein))
            np.testing.assert_allclose(
                model.held_out(protein), other.held_out(protein), atol=1e-6, err_msg=name
            )
            checked.append(name)
    assert {"majority", "knn", "homology"} <= set(checked)


def test_finds_planted_modules_the_same_way_on_any_number_of_workers(name, study):
    method, training = make_method(name, study.evidence), study.hide(HIDDEN)
    scores = method.fit(training).score(EVERYONE)
    with parallel(3):
        again = pickle.loads(pickle.dumps(method)).fit(pickle.loads(pickle.dumps(training)))
        pieces = [again.score(rows) for rows in (EVERYONE[:0:-1], EVERYONE[:1])]
    np.testing.assert_allclose(np.vstack(pieces)[::-1], scores, rtol=1e-5, atol=1e-6)
    tested = HIDDEN[study.labels.known[HIDDEN]]
    auc = term_auc(scores[tested], study.labels.matrix[tested]).mean()
    assert name in BLIND or auc > 0.55


def test_copes_with_isolated_proteins_components_and_a_term_of_one(name, awkward):
    labels = awkward.labels
    assert labels.sizes.min() == 1
    predictor = fit_predictor(make_method(name, awkward.evidence), awkward)
    assert np.isfinite(predictor.model.score(EVERYONE)).all()
    probabilities = predictor.probabilities(EVERYONE)
    assert probabilities.shape == labels.matrix.shape
    assert ((probabilities >= 0) & (probabilities <= 1)).all()
    child, parent = awkward.ontology.links_among(labels.terms).nonzero()
    assert (probabilities[:, child] <= probabilities[:, parent]).all()


def test_missing_evidence_is_refused_with_the_options_that_give_it(name, study):
    needs, nothing = METHODS[name].needs, Evidence(study.proteins)
    if not needs:
        assert make_method(name, nothing).fit(replace(study, evidence=nothing)).score(HIDDEN).any()
        return
    with pytest.raises(GuiltbyError, match=f"{name} needs evidence") as refusal:
        make_method(name, nothing)
    assert all(need.value in str(refusal.value) for need in needs)


def only(evidence, need):
    kind = need.name.lower()
    return Evidence(
        evidence.proteins,
        networks=evidence.networks if need is Need.NETWORK else (),
        groups=tuple(evidence.groups_of(kind)),
        profiles=tuple(evidence.profiles_of(kind)),
        sequences=evidence.sequences if need is Need.SEQUENCES else None,
        hits=evidence.hits if need is Need.HITS else None,
    )


def test_any_one_of_the_stated_needs_is_enough_even_for_flat_labels(name, study):
    flat = replace(study.annotations, ontology=Ontology.from_links(study.ontology.ids))
    for need in METHODS[name].needs:
        narrow = replace(study, evidence=only(study.evidence, need), annotations=flat)
        scores = make_method(name, narrow.evidence).fit(narrow).score(HIDDEN)
        assert scores.shape == (len(HIDDEN), len(narrow.labels.terms))
        assert np.isfinite(scores).all(), need
