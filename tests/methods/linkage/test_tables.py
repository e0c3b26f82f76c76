from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from guiltby.core.arrays import as_names, indicator
from guiltby.core.evidence import Groups, Profiles
from guiltby.core.ontology import Ontology
from guiltby.methods.linkage import levels
from guiltby.methods.linkage.edges import expression_edges
from guiltby.methods.linkage.levels import Similarity, term_levels
from guiltby.methods.linkage.local import LinkageLocal
from guiltby.methods.linkage.tables import smoothed
from tests.studies import network_of, simulated, study_of


def indices_of(links, term):
    """Every path from the root, written as the numbers of the children."""
    paths = [] if term != "root" else [()]
    for parent in (parent for child, parent in links if child == term):
        number = [child for child, above in links if above == parent].index(term) + 1
        paths += [(*path, number) for path in indices_of(links, parent)]
    return paths


def shared_prefix(a, b):
    return max(k for k in range(len(a) + 1) if a[:k] == b[:k])


def similarity_of(links, labels):
    ontology = Ontology.from_links(sorted({t for link in links for t in link}), links, kind="go")
    study = study_of(len(labels), dict(enumerate(labels)), ontology=ontology)
    return Similarity.of(study.labels, ontology)


def groups_of(kind, members, size, species=None):
    cells = np.array([(p, g) for g, group in enumerate(members) for p in group]).T
    names = as_names(map(str, range(len(members))))
    return Groups(kind, indicator(*cells, (size, len(members))), names, kind, species)


def test_worked_example_of_indices():
    links = [("T1", "root"), ("T2", "root"), ("T3", "T1"), ("T4", "T1"), ("T5", "T2")]
    links += [("T3", "T5"), ("T6", "T3")]
    assert indices_of(links, "T3") == [(1, 1), (2, 1, 1)]
    assert indices_of(links, "T6") == [(1, 1, 1), (2, 1, 1, 1)]
    similarity = similarity_of(links, [["T6"], ["T3"], ["T4"], ["T5"]])
    assert similarity.between(np.array([0, 0, 2]), np.array([1, 2, 3])).tolist() == [3, 1, 0]


@pytest.mark.parametrize("seed", range(3))
def test_similarity_is_the_longest_shared_prefix_of_listed_paths(seed):
    rng = np.random.default_rng(seed)
    terms = ["root", *(f"t{i}" for i in range(14))]
    links = [(terms[i], terms[j]) for i in range(1, 15) for j in set(rng.integers(i, size=2))]
    labels = rng.choice(terms[1:], (12, 2)).tolist()
    paths = [[path for term in held for path in indices_of(links, term)] for held in labels]
    pairs = list(combinations(range(12), 2))
    expected = [max(shared_prefix(a, b) for a in paths[i] for b in paths[j]) for i, j in pairs]
    similarity = similarity_of(links, labels)
    assert similarity.between(*np.array(pairs).T).tolist() == expected
    shares = [np.mean(np.array(expected) >= k) for k in range(1, similarity.deepest + 1)]
    assert_allclose(similarity.background(), shares)


def test_the_sampled_background_is_near_the_exact_one(monkeypatch):
    study = simulated()
    similarity = Similarity.of(study.labels, study.ontology)
    exact = similarity.background()
    monkeypatch.setattr(levels, "SAMPLED_PAIRS", 15_000)
    assert 0 < np.abs(similarity.background() - exact).max() < 0.015


def test_top_classes_without_a_root_are_at_level_one():
    funcat = Ontology.from_links(["01", "01.02"], [("01.02", "01")], kind="funcat")
    assert term_levels(funcat).tolist() == [1, 2]


def test_worked_example_of_smoothing():
    curve = smoothed(np.array([[0.2], [0.4], [0.3], [0.6]]), np.array([100, 50, 30, 10]))
    assert_allclose(curve.ravel(), [0.2, 0.3625, 0.3625, 0.6])


def test_an_empty_bin_takes_the_bin_below_or_else_above():
    curve = smoothed(np.array([[0], [0.2], [0], [0.5], [0]]), np.array([0, 9, 0, 9, 0]))
    assert_allclose(curve.ravel(), [0.2, 0.2, 0.2, 0.5, 0.5])


def test_expression_pairs_are_those_of_pearson_after_filling_by_condition():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(40, 6)) + np.arange(6) / 3
    values[rng.random(values.shape) < 0.08] = values[:2] = np.nan
    r = np.corrcoef(np.where(np.isnan(values), np.nanmean(values, axis=0), values)[2:])
    expected = {
        (i + 2, j + 2): (r[i, j] - 0.7) // 0.05 for i, j in np.argwhere(np.triu(r, 1) >= 0.7)
    }
    profiles = Profiles("m", np.column_stack([values, values[:, 0] * np.nan]).astype(np.float32))
    edges = expression_edges(study_of(40, {0: "a"}).evidence, profiles, 0.7, 0.05)
    assert (
        dict(zip(zip(edges.first, edges.second, strict=True), edges.bin, strict=True)) == expected
    )
    assert edges.bounds.tolist() == [0.7, 0.75, 0.8, 0.85, 0.9, 0.95]


def summary(method, study):
    tables = method.fit(study).tables
    return {t.stratum: (t.pairs.sum(), round(t.probability[-1, 0], 3)) for t in tables}


def test_complex_pairs_count_once_and_only_between_annotated_proteins():
    complexes = groups_of("complexes", [[0, 1, 2, 3], [0, 1]], 4)
    study = study_of(4, {0: "a", 1: "a", 2: "b"}, groups=(complexes,))
    assert summary(LinkageLocal(), study) == {"all": (3, 0.333)}
    assert summary(LinkageLocal(largest_complex=3), study) == {"all": (1, 0.999)}


def test_co_evolution_needs_the_same_species_and_small_strata_fall_back():
    orthologs = groups_of("orthologs", [[0], [1], [2]], 5, indicator([0, 1, 2], [0, 0, 1], (3, 2)))
    network = network_of([(0, 1), (1, 2), (2, 3), (0, 3), (1, 3)], 5)
    study = study_of(5, dict(enumerate("aabb")), networks=(network,), groups=(orthologs,))
    everything = {"all": (5, 0.4)}
    for options, strata in [
        ({}, {"co-evolved": (1, 0.999), "not co-evolved": (4, 0.25)}),
        ({"same_species": False}, {"co-evolved": (2, 0.5), "not co-evolved": (3, 0.333)}),
        ({"fewest_pairs": 2}, {"not co-evolved": (4, 0.25)}),
        ({"strata": False}, {}),
    ]:
        assert (
            summary(replace(LinkageLocal(fewest_pairs=1), **options), study) == everything | strata
        )


def test_pairs_of_unknown_localization_take_the_curve_of_all_pairs():
    profiles = Profiles("m", np.tile(np.float32([1, 2, 4]), (6, 1)))
    places = groups_of("localization", [[0, 1, 4], [2]], 6)
    study = study_of(6, dict(enumerate("aabb")), profiles=(profiles,), groups=(places,))
    method = LinkageLocal(fewest_pairs=1)
    strata = {"shared compartment": (1, 0.999), "different compartments": (2, 0)}
    assert summary(method, study) == {"all": (6, 0.333), **strata}
    expected = [[1 - 0.001**2, 1 / 3], [5 / 9, 5 / 9]]
    assert_allclose(method.fit(study).reliability(np.array([4, 5])), expected, rtol=1e-6)


def test_weights_get_bins_and_pooled_networks_count_a_pair_once():
    weighted = network_of([(0, 1, 0.9), (2, 3, 0.9), (0, 2, 0.2), (1, 3, 0.2)], 4)
    study = study_of(
        4, dict(enumerate("aabb")), networks=(weighted, network_of([(0, 1), (0, 3)], 4))
    )
    binned, plain = LinkageLocal().fit(study).tables
    assert_array_equal(binned.probability, [[0], [0.999]])
    assert_array_equal(plain.probability, [[0.5]])
    assert summary(LinkageLocal(pool=True), study) == {"all": (5, 0.4)}


def test_a_source_without_annotated_pairs_is_no_better_than_chance():
    study = study_of(4, dict(enumerate("aab")), networks=(network_of([(0, 3)], 4),))
    assert summary(LinkageLocal(), study) == {"all": (0, 0.333)}
