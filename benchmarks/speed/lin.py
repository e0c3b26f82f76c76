"""Lin similarity of 1,000 by 1,000 yeast process terms, beside goatools."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import datasets, tasks
from benchmarks.timing import Row, time_call
from guiltby import lin_similarity

TERMS = 1000


def goatools_inputs(study):
    """The same ontology and statements. Its `lin_sim` follows only `is_a`, so all links are."""
    from goatools.obo_parser import GODag

    ids, parents = study.ontology.ids, study.ontology.parents.tolil().rows
    with TemporaryDirectory() as folder, Path(folder, "go.obo").open("w") as file:
        print("format-version: 1.2\n", file=file)
        for term in np.flatnonzero(study.ontology.aspects == "P"):
            links = "".join(f"is_a: {parent}\n" for parent in ids[parents[term]])
            print(f"[Term]\nid: {ids[term]}\nnamespace: biological_process\n{links}", file=file)
        file.flush()
        dag = GODag(file.name, prt=None)
    statements, held = study.annotations, defaultdict(set)
    in_use = np.isin(statements.term, study.labels.terms) & ~statements.negated
    statements = statements.where(in_use & statements.with_codes(study.codes))
    for protein, term in zip(statements.protein, statements.term, strict=True):
        held[study.proteins[protein]].add(ids[term])
    return dag, held


def measure() -> list[Row]:
    from goatools.semantic import TermCounts, lin_sim

    study = tasks.study_of(datasets.yeast_2020).focus("P")
    drawn = np.random.default_rng(0).choice(study.labels.terms, (2, TERMS), replace=False)
    rows, columns = study.ontology.ids[drawn]
    # A fresh ontology, so that finding the ancestors is part of the work.
    annotations = replace(study.annotations, ontology=replace(study.ontology))
    ours, cost = time_call(lambda: lin_similarity(annotations, rows, columns))
    dag, held = goatools_inputs(study)

    def goatools():
        counts = TermCounts(dag, held)
        return [[lin_sim(row, column, dag, counts) for column in columns] for row in rows]

    theirs, peer_cost = time_call(goatools)
    note = f"both count the terms first; values differ by at most {abs(ours - theirs).max():.0e}"
    work = f"Lin similarity, {len(rows):,} x {len(columns):,} terms"
    return [Row(work, cost, "goatools", peer_cost, "100x", note)]
