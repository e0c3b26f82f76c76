"""What each source and each part of the ensemble is worth, on an inner split of the yeast task.

The split is a fifth of the task's training proteins, so choices made from it see no test label.
Name some variants to run only those.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks import tasks
from benchmarks.timing import markdown, time_call
from guiltby.core.arrays import values_at
from guiltby.core.evidence import Evidence, Network
from guiltby.evidence.kernels import kernels
from guiltby.measures.per_protein import protein_curve
from guiltby.methods.ensemble.method import Ensemble
from guiltby.protocols.compare import Contest
from guiltby.protocols.outcome import Outcome
from guiltby.protocols.split import Split, holdout

PUBLISHED = "fcml", "label-knn", "bmrf", "cascade", "linkage-local"
SEEDS = 3


def variants(evidence: Evidence) -> Iterator[tuple[str, Ensemble, Evidence]]:
    default, networks, size = Ensemble(), evidence.networks, len(evidence)
    yield "default", default, evidence
    yield "another seed", Ensemble(seed=1), evidence
    for kind in ("networks", "groups", "profiles"):
        for source in (sources := getattr(evidence, kind)):
            others = tuple(each for each in sources if each is not source)
            yield f"without {source.name}", default, replace(evidence, **{kind: others})
    yield "without sequences", default, replace(evidence, sequences=None, hits=None)
    ends = np.random.default_rng(0).integers(size, size=(2, networks[0].weights.nnz // 2))
    added = {
        "a random network": Network.from_edges("random", *ends, np.ones(len(ends[0])), size=size),
        f"a copy of {networks[0].name}": replace(networks[0], name="copy"),
    }
    for name, network in added.items():
        yield f"with {name}", default, replace(evidence, networks=(*networks, network))
    for name, value in {"trees": 0, "neighbours": 1, "candidates": 50}.items():
        yield f"{name}={value}", Ensemble(**{name: value}), evidence
    for name in PUBLISHED:
        yield f"consult={name}", Ensemble(consult=(name,)), evidence


def internals(split: Split, aspect: str) -> tuple[float, float, float]:
    """The candidates' share of the true pairs; Fmax of the local ridge, and of the exact one."""
    study, targets = split.study.focus(aspect), split.targets(aspect)
    labels, proteins = study.labels, targets.proteins
    truth = targets.truth.matrix[:, np.searchsorted(targets.truth.terms, labels.terms)]
    model = Ensemble(trees=0).fit(study, scored=proteins)
    candidates = model.block("bare", proteins).candidates(model.method.candidates)
    found = values_at(truth, np.arange(len(proteins))[:, None], candidates).sum()

    known = np.flatnonzero(labels.known)
    rows = [each.rows[np.r_[known, proteins]] for each in kernels(study.evidence)]
    products = (each @ each[: len(known)].T for each in rows)
    cosines = [each if isinstance(each, np.ndarray) else each.toarray() for each in products]
    among, between = np.split(model.mixture.combined(np.array(cosines)[None])[0], [len(known)])
    votes = np.linalg.solve(among + np.eye(len(known)), between.T).T
    exact = votes @ labels.matrix[known] - votes.sum(axis=1)[:, None] * labels.prior
    local = model.components.local.departures(proteins)
    fmax = (
        protein_curve(np.clip(each + labels.prior, 0, 1), truth).fmax for each in (local, exact)
    )
    return float(found / targets.truth.matrix.nnz), *fmax


def measured(name: str, method: Ensemble, evidence: Evidence, inner: Split) -> list[Outcome]:
    split = replace(inner, study=replace(inner.study, evidence=evidence))
    return [Contest([split], bootstrap=0).run(name, method, a)[0] for a in split.aspects]


def over_seeds(inner: Split) -> Iterator[tuple[str, str]]:
    """An added network changes Fmax about as much as a seed does, so one run cannot tell."""
    for name, _, evidence in variants(inner.study.evidence):
        if name == "default" or name.startswith("with "):
            runs = (measured(name, Ensemble(seed=seed), evidence, inner) for seed in range(SEEDS))
            fmax = np.mean([[each.figures["fmax"] for each in run] for run in runs], axis=0)
            yield name, " / ".join(f"{each:.4f}" for each in fmax)


def main(names: list[str]) -> None:
    study = tasks.yeast_holdout().study
    inner = holdout(study, np.flatnonzero(np.random.default_rng(0).random(len(study)) < 0.2))
    inner = replace(inner, tests=tuple(map(inner.targets, inner.aspects)))
    print(markdown(("Variant", "Fmax", "Mean AP", "CPU s"), []))
    for name, method, evidence in variants(study.evidence):
        if name in names or not names:
            outcomes, cost = time_call(partial(measured, name, method, evidence, inner))
            cells = (
                " / ".join(f"{each.figures[measure]:.3f}" for each in outcomes)
                for measure in ("fmax", "average_precision")
            )
            print(f"| {name} | {' | '.join(cells)} | {cost.cpu:.0f} |", flush=True)
    if "seeds" in names or not names:
        print("\n" + markdown(("Variant", f"Mean Fmax of {SEEDS} seeds"), list(over_seeds(inner))))
    if "internals" in names or not names:
        header = "Aspect", "True pairs among the candidates", "Local ridge", "Exact ridge"
        print("\n" + markdown(header, [(a, *internals(inner, a)) for a in inner.aspects]))


if __name__ == "__main__":
    main(sys.argv[1:])
