"""Small studies for tests: written out by hand, or simulated with planted modules."""

import numpy as np

from guiltby.core.annotations import Annotations
from guiltby.core.arrays import as_names, indicator, positions
from guiltby.core.evidence import Evidence, Groups, Hits, Network, Profiles
from guiltby.core.ontology import Ontology
from guiltby.core.study import Study

RESIDUES = np.array(list("ACDEFGHIKLMNPQRSTVWY"))


def network_of(edges, size, name="net"):
    """Edges are (i, j) or (i, j, weight), counted from 0."""
    first, second, weight = np.array([(*edge, 1)[:3] for edge in edges], dtype=float).T
    return Network.from_edges(name, first.astype(int), second.astype(int), weight, size=size)


def study_of(size, labels, *, ontology=None, **evidence):
    """`labels` maps a protein's number to its terms, which are flat without an ontology."""
    proteins = as_names(f"p{i:06}" for i in range(size))
    pairs = [(protein, term) for protein, terms in labels.items() for term in terms]
    ontology = ontology or Ontology.from_links(sorted({term for _, term in pairs}))
    protein = np.array([protein for protein, _ in pairs], dtype=int)
    term = positions([term for _, term in pairs], ontology.ids)
    return Study(
        Evidence(proteins, **evidence), Annotations.plain(proteins, ontology, protein, term)
    )


def simulated(size=240, modules=8, *, seed=0, unknown=0.2):
    """Every kind of evidence, each a noisy view of modules that are the leaves of a small GO."""
    rng = np.random.default_rng(seed)
    module = rng.integers(modules, size=size)
    links = [(f"leaf{m}", f"branch{m % 3}") for m in range(modules)]
    links += [(f"branch{b}", "root") for b in range(3)]
    ontology = Ontology.from_links(sorted({t for link in links for t in link}), links, kind="go")

    def noisy():
        return np.where(rng.random(size) < 0.25, rng.integers(modules, size=size), module)

    def pairs(per_protein):
        view, first = noisy(), rng.integers(size, size=size * per_protein)
        second = np.array([rng.choice(np.flatnonzero(view == view[i])) for i in first])
        second = np.where(rng.random(len(first)) < 0.3, rng.permutation(second), second)
        return np.unique(np.column_stack([first, second])[first != second], axis=0).T

    def groups(kind, per_module):
        group = noisy() * per_module + rng.integers(per_module, size=size)
        members = indicator(np.arange(size), group, (size, modules * per_module))
        return Groups(kind, members, as_names(f"{kind}{g}" for g in range(members.shape[1])), kind)

    def profiles(kind):
        values = rng.normal(size=(modules, 16))[noisy()] + rng.normal(0, 0.6, (size, 16))
        return Profiles(kind, values.astype(np.float32), kind)

    first, second = pairs(4)
    query, subject = pairs(1)
    bits = rng.uniform(50, 400, len(query))
    composition = rng.dirichlet(np.full(20, 5), modules)[noisy()]
    second_term = np.where(rng.random(size) < 0.3, rng.integers(modules, size=size), module)
    known = np.flatnonzero(rng.random(size) >= unknown)
    return study_of(
        size,
        {i: [f"leaf{module[i]}", f"leaf{second_term[i]}"] for i in known},
        ontology=ontology,
        networks=(
            Network.from_edges("net", first, second, rng.uniform(0.3, 1, len(first)), size=size),
        ),
        groups=(
            groups("domains", 3),
            groups("complexes", 6),
            groups("localization", 1),
            groups("orthologs", 8),
        ),
        profiles=(profiles("expression"), profiles("features")),
        sequences=as_names("".join(rng.choice(RESIDUES, 120, p=p)) for p in composition),
        hits=Hits((size, size), query, subject, bits, bits / 500, bits * 0 + 100, 2.0**-bits),
    )
