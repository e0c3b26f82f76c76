"""The ordered accuracies of Huang et al. (2016), on mouse GO and yeast FunCat."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks import data_folder, datasets
from benchmarks.tasks import study_of
from benchmarks.timing import markdown
from guiltby.core.annotations import CURATED
from guiltby.core.arrays import Floats, Indices, row_counts
from guiltby.core.inputs import Inputs, Source
from guiltby.core.study import Study
from guiltby.evidence.homology import homology, search
from guiltby.evidence.redundancy import representatives
from guiltby.measures.papers import false_wrong, label_order, order_accuracy
from guiltby.measures.per_term import mean_defined, term_auc
from guiltby.measures.splits import sha1_holdout
from guiltby.methods.cascade.method import Cascade
from guiltby.methods.cascade.stages import Homology, Interaction, Pseaac
from guiltby.methods.naive import Naive
from guiltby.protocols.folds import cross_validation

ORDERS = ("Acc1", "Acc2", "Acc3")
# Each method, with the paper's proteins and three accuracies.
METHODS = {
    "`homology`": (Homology(), "10,252: .876 / .713 / .516"),
    "`interaction`": (Interaction(), "10,539: .754 / .630 / .530"),
    "`pseaac`, all proteins vote": (Pseaac(neighbours=None), "12,478: .679 / .587 / .252"),
    "`pseaac`": (Pseaac(), ""),
    "`cascade`, all proteins vote": (Cascade(neighbours=None), "12,478: .846 / .681 / .500"),
    "`cascade`": (Cascade(), ""),
}
FREQUENCY_IN_PAPER = "12,478: .679 / .587 / .252"
# The paper's share of the proteins, first-order accuracy and false-wrong count.
STAGES = {"homology": "82%, .876, 658", "interaction": "15%, .715, 258", "pseaac": "3%, .694, 50"}
SPECIFIC = 0.01, 0.05
PSIBLAST_ONE_IN = 20


def mouse(folder: Path) -> Inputs:
    """Proteins with a sequence and a curated process."""
    sequences = datasets.fasta("mouse/swissprot_sequences.fasta.xz")
    sequences = {header.split("|")[1]: residues for header, residues in sequences}
    statements = datasets.gaf("mouse/goa_mouse_2019-01.gaf.gz").filter(
        pl.col("protein").is_in(list(sequences)), pl.nth(6).is_in(list(CURATED)), pl.nth(8) == "P"
    )
    proteins = statements["protein"].unique().sort()
    ids = datasets.table("mouse/id_map.tsv.gz").filter(pl.col("uniprot").is_in(proteins.to_list()))
    edges = datasets.headless("mouse/biogrid_entrez.tsv.gz", "a", "b")
    for end in "ab":
        edges = edges.join(ids.select(pl.col("entrez").alias(end), "uniprot"), on=end)
    records = ((protein, sequences[protein]) for protein in proteins)
    return Inputs(
        annotations=(datasets.write(statements, folder / "mouse.gaf"),),
        ontology=data_folder() / "go/go-2019-01-27.obo.gz",
        network=(Source(datasets.write(edges.drop("a", "b"), folder / "biogrid.tsv")),),
        sequences=(datasets.write_fasta(records, folder / "mouse.fasta"),),
    )


def yeast(folder: Path) -> Inputs:
    """FunCat's top classes, with sequences and STRING's experimental interactions."""
    evidence = replace(datasets.yeast(2020, ["string"], folder), domains=(), expression=())
    funcat = datasets.yeast_funcat(folder)
    return replace(evidence, annotations=funcat.annotations, ontology=funcat.ontology)


def nonredundant(study: Study) -> Study:
    """As in the paper, redundant proteins neither vote nor are tested."""
    evidence = study.evidence
    leader = representatives(evidence.sequences, homology(evidence), among=study.labels.known)
    kept = study.hide(np.flatnonzero(leader != np.arange(len(study))))
    print(f"Reduction at 0.7 keeps {kept.labels.known.sum():,} of {study.labels.known.sum():,}.\n")
    return kept


def tested(study: Study) -> Indices:
    return np.flatnonzero(row_counts(study.labels.matrix))


def accuracies(study: Study, proteins: Indices, scores: Floats) -> list[float]:
    order = label_order(scores, study.labels.sizes)[:, : len(ORDERS)]
    return order_accuracy(order, study.labels.matrix[proteins]).tolist()


def leave_one_out(study: Study) -> Iterator[list]:
    """Each method on the proteins that it can answer, beside the label frequency on those."""
    everyone, naive = tested(study), Naive().fit(study)
    by_frequency = accuracies(study, everyone, naive.score(everyone))
    yield ["Label frequency", f"{len(everyone):,}", *by_frequency, None, None, FREQUENCY_IN_PAPER]
    for name, (method, paper) in METHODS.items():
        model = method.fit(study)
        proteins = everyone[model.stage(everyone) != "none"]
        scores = model.held_out(proteins)
        baseline = accuracies(study, proteins, naive.score(proteins))[0]
        auc = mean_defined(term_auc(scores, study.labels.matrix[proteins]))
        yield [
            name,
            f"{len(proteins):,}",
            *accuracies(study, proteins, scores),
            baseline,
            auc,
            paper,
        ]


def stages(study: Study) -> Iterator[list]:
    """The cascade's stages, and what the interaction stage makes of the same proteins."""
    everyone, model, partners = tested(study), Cascade().fit(study), Interaction().fit(study)
    for name, paper in STAGES.items():
        proteins = everyone[model.stage(everyone) == name]
        if not len(proteins):
            continue
        scores = model.held_out(proteins)
        wrong = false_wrong(label_order(scores, study.labels.sizes), study.labels.matrix[proteins])
        first = accuracies(study, proteins, scores)[0]
        yield [
            name,
            f"{len(proteins):,}",
            f"{len(proteins) / len(everyone):.0%}",
            first,
            len(wrong),
            paper,
        ]
    both = everyone[(model.stage(everyone) == "homology") & (partners.stage(everyone) != "none")]
    first, second = (accuracies(study, both, each.held_out(both))[0] for each in (model, partners))
    lead = f"{first:.3f} against {second:.3f}"
    yield ["homology against interaction", f"{len(both):,}", None, lead, None, "leads by .11"]


def cross_validated(study: Study, **options) -> str:
    """Mean and standard deviation over five repeats of ten folds."""
    right, counted = np.zeros((5, len(ORDERS))), np.zeros((5, 1))
    for split in cross_validation(study, 10, repeats=5, **options):
        targets, labels = split.tests[0], split.study.labels
        order = label_order(Cascade().fit(split.study).score(targets.proteins), labels.sizes)
        truth = targets.truth.matrix[:, np.searchsorted(targets.truth.terms, labels.terms)]
        right[split.repeat] += len(targets) * order_accuracy(order[:, : len(ORDERS)], truth)
        counted[split.repeat] += len(targets)
    return " / ".join(f"{each.mean():.3f} ± {each.std(ddof=1):.3f}" for each in (right / counted).T)


def aligners(study: Study) -> Iterator[list]:
    """The homology stage with either aligner, for a sample of the annotated proteins."""
    known, sequences = tested(study), study.evidence.sequences
    sample = known[sha1_holdout(study.proteins[known], PSIBLAST_ONE_IN)]
    found = search(sequences[sample], sequences[known], tool="psiblast")
    found = replace(
        found, shape=(len(study),) * 2, query=sample[found.query], subject=known[found.subject]
    )
    for hits in (homology(study.evidence), found.where(found.query != found.subject)):
        model = Homology().fit(replace(study, evidence=replace(study.evidence, hits=hits)))
        answered = sample[model.stage(sample) != "none"]
        figures = accuracies(study, answered, model.held_out(answered))
        yield [hits.tool, f"{len(answered)} of {len(sample)}", *figures]


def report(title: str, study: Study, *, folds: bool = True) -> None:
    print(f"#### {title}: {len(study.labels.terms)} terms\n")
    header = "Leave-one-out", "Proteins", *ORDERS, "Frequency's Acc1", "Mean AUC", "Paper"
    print(markdown(header, leave_one_out(study)), end="\n\n")
    header = "Stage of the cascade", "Proteins", "Share", "Acc1", "False-wrong", "Paper"
    print(markdown(header, stages(study)), end="\n\n", flush=True)
    if folds:
        rows = [
            ["At random", cross_validated(study), ".843 ± .001 / .679 ± .001 / .500 ± .002"],
            ["Homologues together", cross_validated(study, homologues=True), None],
        ]
        print(markdown(("Ten folds", " / ".join(ORDERS), "Paper"), rows), end="\n\n", flush=True)


def main() -> None:
    print("### Cascade (Huang et al. 2016)\n")
    study = nonredundant(study_of(mouse).focus("P"))
    terms, prior = study.labels.terms, study.labels.prior
    report("Mouse, top processes", replace(study, wanted=terms[study.ontology.depth[terms] == 1]))
    specific = terms[(prior >= SPECIFIC[0]) & (prior <= SPECIFIC[1])]
    report("Mouse, processes of 1 to 5%", replace(study, wanted=specific), folds=False)
    study = nonredundant(study_of(yeast))
    report("Yeast, top FunCat classes", study)
    print(markdown(("Aligner", "Answered", *ORDERS), aligners(study)), end="\n\n")
