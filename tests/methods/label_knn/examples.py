"""The worked example, and random studies on an ontology in which terms have several parents."""

from dataclasses import replace

import numpy as np

from guiltby.core.evidence import Profiles
from guiltby.core.ontology import Ontology
from tests.studies import study_of

QUERY = np.array([8])


def features(values, kind="features"):
    return Profiles(kind, np.array(values, dtype=np.float32), kind)


def worked_example():
    links = [("A", "R"), ("B", "R"), ("a1", "A"), ("a2", "A"), ("b1", "B")]
    ontology = Ontology.from_links(["R", "A", "B", "a1", "a2", "b1"], links, kind="go")
    labels = {i: [term] for i, term in enumerate(["a1"] * 2 + ["a2"] * 3 + ["b1"] * 3)}
    values = [[9, 1], [6, 5], [8, 2], [7, 3], [5, 7], [2, 8], [1, 9], [3, 7], [7, 4]]
    study = study_of(9, labels, ontology=ontology, profiles=(features(values),))
    return replace(study, wanted=np.array([3, 4, 5]))


def random_study(seed, size=60, terms=25):
    """Every term is in use, and a third of them are wanted."""
    rng = np.random.default_rng(seed)
    ids = [f"GO:{term:07}" for term in range(terms)]
    links = [(ids[t], ids[p]) for t in range(1, terms) for p in rng.integers(t, size=1 + t % 2)]
    labels = {i: [ids[1 + i % (terms - 1)], *rng.choice(ids[1:], i % 2)] for i in range(size - 10)}
    ontology = Ontology.from_links(ids, links, kind="go")
    study = study_of(size, labels, ontology=ontology, profiles=(features(rng.random((size, 5))),))
    return replace(study, wanted=np.arange(2, terms, 3))


def climbs(ontology, term):
    """Each ancestor, with the links on the longest path up to it."""
    found = {term: 0}
    for parent in ontology.parents[[term]].indices:
        for ancestor, links in climbs(ontology, parent).items():
            found[ancestor] = max(found.get(ancestor, 0), links + 1)
    return found


def pk_ts(ontology, first, second):
    one, other = climbs(ontology, first), climbs(ontology, second)
    depth, links = max((climbs(ontology, c)[0], -one[c] - other[c]) for c in one if c in other)
    return depth / (depth - links)
