"""Local against global prediction of Chen and Xu (2004), on yeast processes."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse

from benchmarks import data_folder, datasets
from benchmarks.tasks import study_of
from benchmarks.timing import markdown
from guiltby.core.arrays import Sparse, row_counts
from guiltby.core.inputs import Inputs, Source
from guiltby.core.study import Study
from guiltby.evidence.orthologs import conservation
from guiltby.measures.papers import TENTHS, call_rates, call_rates_by_level
from guiltby.methods.linkage.boltzmann import LinkageGlobal
from guiltby.methods.linkage.levels import term_levels
from guiltby.methods.linkage.local import LinkageLocal, LocalModel
from guiltby.methods.naive import Naive
from guiltby.methods.predictor import fit_predictor
from guiltby.methods.protocol import Method
from guiltby.protocols.compare import Contest
from guiltby.protocols.folds import cross_validation
from guiltby.protocols.split import Split

METHODS = {
    "Local, no strata": LinkageLocal(strata=False),
    "Local": LinkageLocal(),
    "Global": LinkageGlobal(),
    "Global, no cap": LinkageGlobal(cap=None),
}
TAXA = {"arabidopsis": "3702", "fly": "7227", "worm": "6239"}
CUTOFFS = (0.1, 0.5, 0.9)
LEVELS = (1, 2, 4, 6, 8, 10)
# The paper's unannotated proteins, of 2,280, with a prediction at each cut-off and level.
REACHED = (
    (1707, 1707, 1673, 1495, 680, 6),
    (1185, 1130, 949, 622, 103, 0),
    (897, 847, 627, 271, 14, 0),
)


def yeast(folder: Path) -> Inputs:
    """The paper's kinds of source. Only the labels and some two-hybrid pairs are much later."""

    def source(name: str, frame: pl.DataFrame, id_columns: int = 1) -> tuple[Source]:
        path = datasets.write_by_orf(frame, folder / f"{name}.tsv", id_columns=id_columns)
        return (Source(path, name),)

    orfs = datasets.yeast_orfs()["orf"].to_list()
    pairs = datasets.table("yeast/networks/y2h/Y2H-union-25.tsv.gz").select(pl.nth(0, 2))
    gavin = datasets.table("yeast/complexes/gavin2002_complexes.tsv.gz").select("orf", "complex")
    ho = datasets.table("yeast/complexes/ho2002_purifications.txt.gz")
    ho = [ho.select(orf=role, complex=pl.nth(0)) for role in ("bait", "prey")]
    places = datasets.table("yeast/localization/huh2003_gfp.tsv.gz", truncate_ragged_lines=True)
    compartments = places.columns[places.columns.index("ambiguous") + 1 :]
    places = places.unpivot(compartments, index="yORF").filter(value="T").drop("value")
    genes = datasets.table("yeast/orthologs/homologene_yeast_groups.tsv.gz")
    genes = genes.filter(pl.col("orf").is_in(orfs) | pl.col("taxon").is_in(TAXA.values()))
    genes = genes.select(pl.coalesce("orf", "entrez_id"), "hid", "taxon")
    return replace(
        datasets.yeast(2020, (), folder),
        domains=(),
        network=source("two-hybrid", pairs, 2),
        complexes=source("complexes", pl.concat([gavin, *ho])),
        localization=source("gfp", places),
        orthologs=(Source(datasets.write(genes, folder / "homologene.tsv")),),
    )


def reliabilities(method: Method, splits: list[Split], least: float) -> tuple[Sparse, Sparse]:
    """The paper's scores from `least` up, and the truth, over all the splits' targets."""
    scores, truth = [], []
    for split in splits:
        targets = split.targets("P")
        raw = fit_predictor(method, split.study).scores(targets.proteins, 0, raw=True)
        found = -(-targets.truth.align(raw)).expm1()
        scores.append(found * (found >= least))
        truth.append(targets.truth.matrix)
    return sparse.vstack(scores, format="csr"), sparse.vstack(truth, format="csr")


def edge_probabilities(model: LocalModel) -> Iterator[list]:
    columns = np.array(LEVELS) - 1
    yield ["Any two proteins", None, *model.background[columns]]
    for table in model.tables:
        for step in [0, 4] if table.kind == "expression" else [0]:
            bound = f", r from {table.bounds[step]}" * (table.kind == "expression")
            name = f"{table.source}, {table.stratum}{bound}"
            yield [name, f"{table.pairs[step]:,}", *table.probability[step, columns]]


def by_function(study: Study) -> Iterator[list]:
    splits = cross_validation(study, 10)
    levels = term_levels(study.ontology)[splits[0].targets("P").truth.terms]
    for name, method in METHODS.items():
        scores, truth = reliabilities(method, splits, TENTHS[0])
        by_level = call_rates_by_level(scores, truth, levels, cutoffs=CUTOFFS)
        for terms, rates in [("all", call_rates(scores, truth, cutoffs=CUTOFFS))] + [
            (f"level {k}", by_level[k]) for k in (1, 4, 8) if name == "Global"
        ]:
            both = zip(rates.sensitivity, rates.specificity, strict=True)
            yield [name, terms, *(f"{sn:.3f} / {sp:.3f}" for sn, sp in both)]


def by_protein(study: Study) -> Iterator[list]:
    """A quarter of the proteins hidden: the paper's measure, then Fmax after calibration."""
    split = cross_validation(study, 4)[0]
    contest = Contest([split], bootstrap=0)
    limited = {"Local, 10 partners": LinkageLocal(partners=10), "Label frequency": Naive()}
    for name, method in (METHODS | limited).items():
        figures = contest.run(name, method, "P")[0].figures
        scores, truth = reliabilities(method, [split], 1e-30)
        reached = f"{np.mean(row_counts(scores) > 0):.0%}"
        paper = [reached, *call_rates(scores, truth, cutoffs=CUTOFFS).accuracy]
        paper = [None] * len(paper) if isinstance(method, Naive) else paper
        yield [name, *paper, figures["fmax"], figures["average_precision"]]


def unannotated(study: Study, model: LocalModel) -> Iterator[list]:
    scores = model.reliability(np.flatnonzero(~study.labels.known))
    best = np.column_stack([scores[:, model.levels == k].max(axis=1) for k in LEVELS])
    for cutoff, paper in zip(CUTOFFS, REACHED, strict=True):
        shares = zip((best >= cutoff).mean(axis=0), paper, strict=True)
        yield [f"{cutoff}, of {len(best):,}", *(f"{a:.0%} ({b / 2280:.0%})" for a, b in shares)]


def restarts(study: Study) -> str:
    unknown = np.flatnonzero(~study.labels.known)
    methods = [LinkageGlobal(seed=seed) for seed in range(6)] + [LinkageGlobal(anneal=False)]
    first, *others = (method.fit(study).reliability(unknown) for method in methods)
    *starts, direct = (np.abs(each - first).max() for each in others)
    return f"Six starts differ by at most {max(starts):.2g}, and direct iteration by {direct:.2g}."


def reciprocal_hits(study: Study) -> str:
    proteomes = (str(data_folder() / "arabidopsis/swissprot_sequences.fasta.xz"),)
    found = conservation(study.evidence, proteomes, 1e-10)[:, [-1]].toarray().ravel() > 0
    genes = datasets.table("yeast/orthologs/homologene_yeast_groups.tsv.gz")
    shared = genes.filter((pl.col("taxon") == TAXA["arabidopsis"]).any().over("hid"))
    listed = np.isin(study.proteins, shared["orf"].drop_nulls().to_list())
    return (
        f"{found.sum():,} proteins have a reciprocal best hit in Arabidopsis; "
        f"HomoloGene lists {listed.sum():,}, of which {(found & listed).sum():,} are among them."
    )


def main() -> None:
    study = study_of(yeast).focus("P")
    model, levels = LinkageGlobal().fit(study), [f"Level {k}" for k in LEVELS]
    print("### Functional linkage (Chen and Xu 2004)\n")
    print(f"{study.labels.known.sum():,} annotated proteins, {len(model.levels):,} terms.\n")
    tables = {
        ("Chance of sharing a function", "Pairs", *levels): edge_probabilities(model),
        ("Ten folds", "Terms", *(f"SN / SP at {c}" for c in CUTOFFS)): by_function(study),
        ("75/25", "Reached", *(f"Correct at {c}" for c in CUTOFFS), "Fmax", "AP"): by_protein(
            study
        ),
        ("Unannotated proteins with a score of (paper)", *levels): unannotated(study, model),
    }
    for header, rows in tables.items():
        print(markdown(header, rows), end="\n\n", flush=True)
    print(restarts(study), reciprocal_hits(study), sep="\n\n", end="\n\n")
