"""What a model trained on CAFA3 makes of new sequences.

`python -m benchmarks.proteome [--reuse] [PART...]` prints the tables of docs/annotate.md. Models
are kept in benchmarks/results/models, from where `--reuse` takes them.
"""

import argparse
import re
import shutil
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from scipy import sparse

import guiltby
from benchmarks import RESULTS, data_folder, datasets, tasks
from benchmarks.timing import markdown
from guiltby.core.annotations import CURATED
from guiltby.core.arrays import binary, indicator, mask_of, positions, top_of_rows
from guiltby.core.jobs import parallel
from guiltby.core.ontology import ASPECT_NAMES
from guiltby.evidence.homology import homology
from guiltby.formats.annotations import read_annotations
from guiltby.formats.identifiers.lookup import find_proteins
from guiltby.measures.information import information_accretion
from guiltby.measures.splits import sha1_holdout
from guiltby.measures.summary import summarize
from guiltby.measures.truth import Truth
from guiltby.protocols.split import holdout

ARABIDOPSIS = 3702
FASTA, GAF = (
    "arabidopsis/swissprot_sequences.fasta.xz",
    "arabidopsis/goa_arabidopsis_2019-01.gaf.gz",
)
BANDS = {"no hit": 0, "under 30%": 1e-9, "30 to 50%": 0.3, "50 to 80%": 0.5, "80% up": 0.8}
FIGURES = "Proteins", "Fmax", "Naive", "Weighted Fmax", "Smin", "Calibration error", "Overstated"
ANIMAL = re.compile(
    r"leukocyte|lymphocyte|\b[TB] cell|macrophage|neuron|synap(se|tic)|axon\b|nervous system|muscle"
    r"|heart|blood|kidney|brain|imaginal disc|inflammatory|adaptive immun|^behavior"
)
"""Terms with such names, and all below them, count as animal-only."""
cafa3 = cache(tasks.cafa3)


def cafa_model(without: int = 0):
    folder = RESULTS / "models" / f"cafa3{f'-without-{without}' * bool(without)}"
    if not folder.exists():
        study = cafa3().study
        hidden = np.flatnonzero(study.evidence.taxa == without) if without else np.empty(0, int)
        guiltby.train(study.hide(hidden), folder)
    return guiltby.open_model(folder)


def nearest_identity(run) -> dict[str, float]:
    """Of each target's best significant hit."""
    hits = run.study.evidence.hits
    hits = hits.where((hits.query >= run.targets[0]) & (hits.evalue <= 1e-3))
    queries, best = np.unique(hits.query, return_index=True)
    return dict(zip(run.study.proteins[queries], hits.identity[best].tolist(), strict=True))


def figures(run, truth: Truth, information) -> list:
    """Overstated is the sum of the probabilities from 0.05 up, over the true pairs among them."""
    found = summarize(run.scores, truth, information=information)
    prior = run.prior[truth.terms]
    naive = sparse.csr_array(np.where(prior >= 0.01, prior, 0)[None])[np.zeros(len(truth), int)]
    bins, measured = found.reliability, found.figures()
    return [
        *(len(truth), measured["fmax"], summarize(naive, truth).curve.fmax),
        *(measured["wfmax"], f"{measured['smin']:.1f}", measured["calibration_error"]),
        f"{bins.pairs @ bins.predicted / (bins.pairs @ bins.observed):.2f}",
    ]


def of_rows(truth: Truth, rows) -> Truth:
    return replace(truth, proteins=truth.proteins[rows], matrix=truth.matrix[rows])


def by_identity(run, truths: dict[str, Truth], groups: dict[tuple[str, str], Truth]) -> str:
    identity = nearest_identity(run)
    information = information_accretion(run.study.ontology, run.study.curated)
    rows = []
    for aspect, truth in truths.items():
        band = np.digitize([identity.get(name, 0) for name in truth.proteins], [*BANDS.values()])
        parts = {group: each for (which, group), each in groups.items() if which == aspect}
        parts |= {name: of_rows(truth, band == i) for i, name in enumerate(BANDS, start=1)}
        for group, part in parts.items():
            if len(part):
                rows.append([ASPECT_NAMES[aspect], group, *figures(run, part, information)])
    return markdown(["Aspect", "Targets", *FIGURES], rows)


def arabidopsis_truth(study, ontology, among) -> dict[str, Truth]:
    """For the proteins `among` those of a study."""
    stated = read_annotations(data_folder() / GAF, ontology)
    places = find_proteins(stated.proteins, study)
    rows = np.flatnonzero(np.isin(places, among))
    merge = indicator(places[rows], rows, (len(study), len(places)))
    true = binary(merge @ stated.positives(CURATED))
    return {aspect: Truth.of(study.proteins, ontology, true, aspect) for aspect in "PFC"}


def animal_calls(run) -> list[list]:
    """Beside the run's calls, those from copying the terms of each protein's best hit."""
    study, ontology = run.study, run.study.ontology
    named = np.array([bool(ANIMAL.search(name)) for name in ontology.names])
    animal = ontology.ancestors @ named > 0
    hits = homology(study.evidence)
    best = top_of_rows(hits.where(hits.evalue <= 1e-3).matrix()[run.targets], 1)
    copied = ontology.most_specific(ontology.propagate(best @ study.curated)).nonzero()
    calls = {"`annotate`": (run.predictions.protein, run.predictions.term), "Best hit": copied}
    return [
        [name, len(terms), int(animal[terms].sum()), len(np.unique(proteins[animal[terms]]))]
        for name, (proteins, terms) in calls.items()
    ]


def arabidopsis() -> Iterator[str]:
    """No taxon is given."""
    run = guiltby.annotate(data_folder() / FASTA, cafa_model(ARABIDOPSIS))
    truths = arabidopsis_truth(run.study, run.study.ontology, run.targets)
    yield by_identity(run, truths, {(aspect, "all"): each for aspect, each in truths.items()})
    header = "Calls by", "Most specific terms", "Animal-only", "Proteins with one"
    yield markdown(header, animal_calls(run))


def arabidopsis_study(**more):
    """Its sequences, interactions and co-expression. Half of the proteins have no sequence."""
    with TemporaryDirectory() as scratch:
        return guiltby.read_study(
            sequences=data_folder() / FASTA,
            network=datasets.arabidopsis(Path(scratch)).network,
            ids=data_folder() / "arabidopsis/uniprot_to_agi.tsv.gz",
            **more,
        )


def spreading() -> Iterator[str]:
    """`predict --model` with every label hidden."""
    study, model, rows = arabidopsis_study(), cafa_model(ARABIDOPSIS), []
    truths = arabidopsis_truth(study, model.reference.ontology, np.arange(len(study)))
    targets = sorted({name for truth in truths.values() for name in truth.proteins})
    information = information_accretion(model.reference.ontology, model.reference.curated)
    for spread in (False, True):
        run = guiltby.predict(study, model=model, targets=targets, spread=spread)
        for aspect, truth in truths.items():
            sequenced = study.evidence.sequences[positions(truth.proteins, study.proteins)] != ""
            groups = {"all": slice(None), "with a sequence": sequenced, "without": ~sequenced}
            for group, chosen in groups.items():
                measured = figures(run, of_rows(truth, chosen), information)
                rows.append([ASPECT_NAMES[aspect], group, "yes" if spread else "no", *measured])
    yield markdown(["Aspect", "Targets", "Spread", *FIGURES], sorted(rows, key=lambda r: r[:2]))


def source() -> Iterator[str]:
    """`predict` with and without the model, on a holdout of Arabidopsis's own annotations."""
    go = data_folder() / "go/go-2019-01-27.obo.gz"
    study, rows = arabidopsis_study(annotations=data_folder() / GAF, ontology=go), []
    split = holdout(study, sha1_holdout(study.proteins))
    information = information_accretion(study.ontology, split.study.curated)
    for name, model in {"no": None, "yes": cafa_model(ARABIDOPSIS)}.items():
        targets = study.proteins[split.proteins()].tolist()
        run = guiltby.predict(split.study, model=model, targets=targets, aspects="P,F")
        for aspect in run.cutoffs:
            measured = figures(run, split.targets(aspect).truth, information)
            rows.append([ASPECT_NAMES[aspect], name, *measured])
    yield markdown(["Aspect", "Model", *FIGURES], sorted(rows, key=lambda row: row[0]))


def annotate_targets(model, targets, tool: str | None = None):
    """With the task's own hits, unless a `tool` is to search."""
    study = cafa3().study
    evidence = study.evidence
    with TemporaryDirectory() as scratch:
        headers = (f"{study.proteins[i]} OX={evidence.taxa[i]}" for i in targets)
        records = zip(headers, evidence.sequences[targets], strict=True)
        fasta, given = datasets.write_fasta(records, Path(scratch, "targets.fasta")), None
        if evidence.hits is not None and not tool:
            hits = evidence.hits.where(mask_of(targets, len(study))[evidence.hits.query])
            columns = {
                "query": study.proteins[hits.query].tolist(),
                "subject": study.proteins[hits.subject].tolist(),
                **{"pident": hits.identity, "length": hits.length},
                **{"evalue": hits.evalue, "bitscore": hits.bits},
            }
            pl.DataFrame(columns).write_csv(given := Path(scratch, "hits.tsv"), separator="\t")
        return guiltby.annotate(fasta, model, hits=given, search=tool)


def identity() -> Iterator[str]:
    """The bands hold the targets of both kinds."""
    split = cafa3()
    run = annotate_targets(cafa_model(), split.proteins())
    groups = {(each.aspect, each.group): each.truth for each in split.tests}
    together = {}
    for aspect in split.aspects:
        first, second = (each.truth for each in split.groups(aspect))
        matrix = sparse.vstack([first.matrix, second.matrix], format="csr")
        together[aspect] = Truth(np.r_[first.proteins, second.proteins], first.terms, matrix)
    yield by_identity(run, together, groups)


def tools() -> Iterator[str]:
    """The no-knowledge targets, with a model that was trained on DIAMOND's hits."""
    split, model = cafa3(), cafa_model()
    tests = [split.targets(aspect) for aspect in split.aspects]
    targets = np.unique(np.concatenate([each.proteins for each in tests]))
    information, rows = information_accretion(split.study.ontology, model.reference.curated), []
    for name, tool in {"diamond": None, "builtin": "builtin"}.items():
        run = annotate_targets(model, targets, tool)
        rows += [[ASPECT_NAMES[t.aspect], name, *figures(run, t.truth, information)] for t in tests]
    yield markdown(["Aspect", "Search", *FIGURES], rows)


PARTS = {part.__name__: part for part in (identity, tools, arabidopsis, spreading, source)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.proteome", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    parser.add_argument("--reuse", action="store_true", help="keep the models of an earlier run")
    parser.add_argument("--workers", type=int, help="cores to use; all by default")
    options = parser.parse_args()
    if not options.reuse:
        shutil.rmtree(RESULTS / "models", ignore_errors=True)
    with parallel(options.workers):
        for name in options.parts or PARTS:
            print(f"### {name}", *PARTS[name](), sep="\n\n", end="\n\n", flush=True)


if __name__ == "__main__":
    main()
