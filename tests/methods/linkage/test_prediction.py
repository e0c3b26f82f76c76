import json
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from guiltby.core.arrays import indicator
from guiltby.core.events import collecting_notices
from guiltby.core.ontology import Ontology
from guiltby.measures.papers import call_rates
from guiltby.methods.linkage.annealing import anneal, couplings
from guiltby.methods.linkage.boltzmann import LinkageGlobal
from guiltby.methods.linkage.levels import term_levels
from guiltby.methods.linkage.links import Links
from guiltby.methods.linkage.local import LinkageLocal, LocalModel
from tests.studies import simulated, study_of

TWO_LEVELS = Ontology.from_links(["E", "F", "G"], [("F", "E"), ("G", "E")], kind="funcat")
CHAIN = {(0, 1): (0.8, 0.5)}, {(1, 2): (0.6, 0.4)}
CLIQUE = dict.fromkeys([(0, 1), *combinations(range(1, 21), 2)], (0.3, 0.3))


def graph(size, labels, *sources, limit=None):
    """A local model and the links to unannotated proteins; sources map pairs to (P1, P2)."""
    labels = study_of(size, labels, ontology=TWO_LEVELS).labels
    probability = np.array([chances for source in sources for chances in source.values()])
    rows = np.split(np.arange(len(probability)), np.cumsum([len(each) for each in sources])[:-1])
    pairs = [(*np.array(list(each)).T, row) for each, row in zip(sources, rows, strict=True)]
    known, unknown = (
        Links.towards(m, pairs, probability, limit) for m in (labels.known, ~labels.known)
    )
    return LocalModel(labels, term_levels(TWO_LEVELS)[labels.terms], known, (), None, 0.5), unknown


def spread(graph, **options):
    return LinkageGlobal(**options).spread(*graph, TWO_LEVELS)


def of_f(model, *proteins):
    return model.reliability(np.array(proteins))[:, 1]


def test_worked_example_of_three_partners():
    edges = {(0, 3): (0.9, 0.5), (1, 3): (0.9, 0.4), (2, 3): (0.9, 0.3)}
    model, _ = graph(4, dict.fromkeys(range(3), "F"), edges)
    assert of_f(model, 3) == pytest.approx(0.79)
    limited, _ = graph(4, dict.fromkeys(range(3), "F"), edges, {(2, 3): (0.9, 0.1)}, limit=2)
    assert of_f(limited, 3) == pytest.approx(1 - 0.5 * 0.6 * 0.9)


@pytest.mark.parametrize("cap", [None, 0.5])
def test_worked_example_of_the_chain(cap):
    chain = graph(3, {0: "F"}, *CHAIN)
    assert_allclose(of_f(chain[0], 1, 2), [0.5, 0], atol=1e-5)
    assert_allclose(of_f(spread(chain, cap=cap), 1, 2), [0.543478, 0.217391], atol=1e-5)


@pytest.mark.parametrize("start", list(product([0, 1], repeat=2)))
def test_the_chain_switches_on_at_the_same_beta_from_any_start(start):
    local, unknown = graph(3, {0: "F"}, *CHAIN)
    field, weights = couplings(local.annotated).sum(axis=1)[1:], couplings(unknown)[1:, 1:]
    assert_allclose([field[0], weights[0, 1]], [1.3, 1.0])
    schedule = {"threshold": 0.8, "tolerance": 1e-8, "sweeps": 200}
    since = anneal(field, weights, np.array(start), 0.1 * 2.0 ** np.arange(14), **schedule)
    assert since.tolist() == [1.6, 1.6]


@pytest.mark.parametrize(
    ("cap", "expected"), [(None, (0.999195, 0.99885)), (0.5, (0.305269, 0.015109))]
)
def test_worked_example_of_the_clique(cap, expected):
    assert_allclose(of_f(spread(graph(21, {0: "F"}, CLIQUE), cap=cap), 1, 20), expected, atol=1e-5)


def test_worked_example_of_sensitivity_and_specificity():
    truth = indicator([0, 0, 1, 1, 1], [0, 1, 0, 1, 2], (2, 4))
    rates = call_rates(np.array([[1.0, 0, 1, 1], [1, 0, 0, 0]]), truth, cutoffs=[0.5])
    assert (rates.sensitivity[0], rates.specificity[0]) == (0.4, 0.5)


def test_scores_keep_their_order_where_reliability_rounds_to_one():
    # Each of 0 and 1 has hundreds of all but certain partners, annotated or not.
    edges = [(i, j) for i in range(3) for j in range(3 + (i == 0), 300)]
    sure = dict.fromkeys(edges, (0.999, 0.999))
    local, _ = graph(300, dict.fromkeys(range(3, 300), "F"), sure)
    for model in (local, spread(graph(300, {2: "F"}, sure), cap=None)):
        assert of_f(model, 0, 1).tolist() == [1, 1]
        fewer, more = model.score(np.array([0, 1]))[:, 1]
        assert fewer < more < np.inf


def by_the_formulas(chances, labels, levels, method):
    """Anneal states and scores together. `chances` is sources by proteins by proteins by levels."""
    known, scores = labels.known, labels.matrix.toarray().astype(float)
    weights = (1 - (1 - chances).prod(axis=0)).sum(axis=2)
    total = chances[:, :, ~known].sum(axis=(0, 2))[None, :, None]
    scale = np.minimum(1, (method.cap or np.inf) / np.maximum(total, 1e-12))
    capped = (chances * np.where(known[:, None], 1, scale))[..., levels - 1]

    def noisy_or(i, among):
        return 1 - (1 - capped[:, i] * scores * among[:, None]).prod(axis=(0, 1))

    unknown, state = np.flatnonzero(~known), known.copy()
    state[unknown] = np.random.default_rng(method.seed).integers(2, size=len(unknown))
    delta = state.astype(float)
    for i in unknown[state[unknown]]:
        scores[i] = noisy_or(i, known)
    for beta in method.beta * 2.0 ** np.arange(method.doublings + 1):
        for _ in range(method.sweeps):
            before = np.column_stack([scores, delta * state])
            for i in unknown:
                delta[i] = 1 / (1 + np.exp(-beta * weights[i] @ (delta * state)))
                state[i] = delta[i] > method.threshold
                scores[i] = noisy_or(i, state) * state[i]
            if np.abs(np.column_stack([scores, delta * state]) - before).max() < 1e-8:
                break
    local, everything = (
        [noisy_or(i, among) for i in range(len(known))] for among in (known, state)
    )
    everything = np.array(everything) * state[:, None]
    everything[:, 0] = everything.max(axis=1)
    return local, everything, state


@pytest.mark.parametrize("options", [{}, {"cap": None}, {"doublings": 3}])
@pytest.mark.parametrize("seed", range(3))
def test_agrees_with_the_dense_formulas(seed, options):
    rng, chances, sources = np.random.default_rng(seed), np.zeros((3, 24, 24, 2)), []
    pairs = list(combinations(range(22), 2))
    for source in chances:
        sources.append(
            {(i, j): np.sort(rng.random(2))[::-1] * 0.7 for i, j in rng.choice(pairs, 18)}
        )
        for (i, j), both in sources[-1].items():
            source[i, j] = source[j, i] = both
    local, unknown = graph(24, dict(enumerate(["F", "G", "E", "FG", "F", "G"])), *sources)
    method, everyone = LinkageGlobal(seed=seed, **options), np.arange(24)
    near, far, state = by_the_formulas(chances, local.labels, local.levels, method)
    model = method.spread(local, unknown, TWO_LEVELS)
    assert_allclose(local.reliability(everyone), near, atol=1e-6)
    assert_allclose(model.reliability(everyone), far, atol=1e-5)
    assert_array_equal(model.on, state)


def test_restarts_and_direct_iteration_give_the_same_scores():
    study = simulated(unknown=0.6)
    methods = LinkageGlobal(), LinkageGlobal(seed=1), LinkageGlobal(anneal=False), LinkageLocal()
    first, restart, direct, local = (m.fit(study).score(np.arange(len(study))) for m in methods)
    assert_array_equal(first, restart)
    assert_array_equal(first, direct)
    assert (first >= local).all() and (first > local).any()


def test_too_few_sweeps_are_reported():
    with collecting_notices() as notices:
        spread(graph(21, {0: "F"}, CLIQUE), sweeps=2)
    assert notices == ["linkage-global had not converged after 2 sweeps"]


@pytest.mark.parametrize("method", [LinkageLocal(cutoff=0.9), LinkageGlobal(cutoff=0.9)])
def test_calls_descriptions_and_wanted_terms(method):
    study, some = simulated(80), np.arange(30)
    model = method.fit(study)
    calls = model.decide(some)
    assert_array_equal(calls.called, calls.details["reliability"] >= 0.9)
    assert calls.details["level"].tolist() == [1] * 3 + [2] * 8
    described = json.loads(json.dumps(model.describe()))
    assert {table["kind"] for table in described["tables"]} == {"binary", "complex", "expression"}
    one_leaf = method.fit(replace(study, wanted=study.labels.terms[-1:]))
    assert_allclose(one_leaf.score(some), model.score(some)[:, -1:], atol=1e-6)
