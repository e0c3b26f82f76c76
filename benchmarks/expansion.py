"""`expand` on yeast lists with and without a theme: `python -m benchmarks.expansion`.

A quarter of each themed list is withheld, and looked for among all proteins off the rest.
"""

from collections.abc import Iterator

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score

from benchmarks import datasets
from benchmarks.tasks import study_of
from benchmarks.timing import markdown
from guiltby.core.arrays import Indices, mask_of, positions
from guiltby.core.jobs import single_threaded_blas
from guiltby.core.study import Study
from guiltby.evidence.networks import degree_normalized, merged_network
from guiltby.methods.expansion.ranking import Ranking

LISTS = 30


def themed(study: Study, rng: np.random.Generator) -> Iterator[tuple[str, list[Indices]]]:
    path = "yeast/complexes/CYC2008_complex.tab.gz"
    rows = datasets.table(path, truncate_ragged_lines=True)
    complexes = rows.group_by("Complex", maintain_order=True).agg("ORF")["ORF"].to_list()
    complexes = [np.setdiff1d(positions(orfs, study.proteins), -1) for orfs in complexes]
    processes = study.curated[:, study.ontology.terms_of("P")].T.tolil().rows
    for name, lists, low, high in (
        ("CYC2008 complexes", complexes, 6, 100),
        ("GO processes", processes, 6, 30),
        ("GO processes", processes, 31, 300),
    ):
        fitting = [np.array(each) for each in lists if low <= len(each) <= high]
        chosen = rng.choice(len(fitting), LISTS, replace=False)
        yield f"{name} of {low} to {high}", [rng.permutation(fitting[i]) for i in chosen]


def row(study: Study, name: str, lists: list[Indices], *, withhold: bool) -> list:
    evidence, links = study.evidence, degree_normalized(merged_network(study.evidence))
    coherences, figures = [], []
    for genes in lists:
        genes = genes[evidence.covered[genes]]
        withheld, given = np.split(genes, [-(-len(genes) // 4) * withhold])
        ranking, listed = Ranking.of(evidence, np.sort(given)), mask_of(given, len(study))
        coherences.append((ranking.coherence.value, ranking.coherence.beyond_chance))
        truth, scores = mask_of(withheld, len(study))[~listed], (ranking.score, links @ listed)
        measures = (roc_auc_score, average_precision_score) if withhold else ()
        figures.append([measure(truth, each[~listed]) for measure in measures for each in scores])
    values, called = np.transpose(coherences)
    found = np.mean(figures, axis=0).tolist() or [None] * 4
    return [name, float(values.mean()), f"{called.sum():.0f} of {len(lists)}", *found]


def main() -> None:
    study, rng = study_of(datasets.yeast_2020), np.random.default_rng(0)
    degree = sum(each.weights.sum(axis=1, dtype=float) for each in study.evidence.networks)
    draws = {"Random, of 5 to 100": None, "The same, drawn by degree": degree / degree.sum()}
    with single_threaded_blas():
        rows = [row(study, name, lists, withhold=True) for name, lists in themed(study, rng)]
        for name, chances in draws.items():
            sizes = np.geomspace(5, 100, LISTS).astype(int)
            lists = [rng.choice(len(study), size, replace=False, p=chances) for size in sizes]
            rows.append(row(study, name, lists, withhold=False))
    header = "Lists", "Coherence", "Called coherent", "AUC", "A vote's", "Mean AP", "A vote's"
    print(markdown(header, rows))


if __name__ == "__main__":
    main()
