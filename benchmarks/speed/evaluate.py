"""`evaluate` beside cafaeval and cafaeval-protea: 2,000 proteins with 500 scores each, real GO.

cafaeval-protea shares cafaeval's import name. Install it with pyarrow into a folder of its own,
and name that folder in GUILTBY_PROTEA.
"""

import json
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from xopen import xopen

from benchmarks import data_folder
from benchmarks.datasets import write
from benchmarks.timing import GUILTBY, Row, time_command
from guiltby.core.annotations import CURATED
from guiltby.core.arrays import row_counts
from guiltby.core.jobs import workers
from guiltby.core.scores import Scores
from guiltby.formats.annotations import read_annotations
from guiltby.formats.ontology import read_ontology
from guiltby.measures.information import information_accretion

PROTEINS, TERMS = 2000, 500
NAMESPACES = {"biological_process": "P", "molecular_function": "F", "cellular_component": "C"}
WORK = f"`evaluate`, {PROTEINS:,} proteins x {TERMS} terms"


def write_case(folder: Path) -> None:
    """Swiss-Prot as the truth; scores for half of a protein's terms, and for random others."""
    with xopen(data_folder() / "go/go-2019-01-27.obo.gz", "rb") as source:
        (folder / "go.obo").write_bytes(source.read())
    ontology = read_ontology(folder / "go.obo")
    annotations = read_annotations(data_folder() / "cafa/train_annotations.tsv.gz", ontology)
    held, rng = annotations.positives(CURATED), np.random.default_rng(0)
    chosen = np.sort(rng.choice(np.flatnonzero(row_counts(held)), PROTEINS, replace=False))
    in_use, names, rows = np.unique(held.indices), annotations.proteins[chosen], []
    for name, true in zip(names, held[chosen].tolil().rows, strict=True):
        found = rng.permutation(true)[: min(len(true), TERMS) // 2]
        wrong = rng.choice(np.setdiff1d(in_use, true), TERMS - len(found), replace=False)
        score = np.r_[rng.beta(3, 2, len(found)), rng.beta(1, 8, len(wrong))]
        terms = ontology.ids[np.r_[found, wrong]].tolist()
        # The last digit keeps scores off the thresholds, where the peers round wrongly.
        score = (np.floor(score * 1000) / 1000 + 0.0005).round(4)
        rows.append(pl.DataFrame({"protein": name, "term": terms, "score": score}))
    (folder / "scores").mkdir()
    write(pl.concat(rows), folder / "scores/scores.tsv")
    leaves = Scores(names, ontology, ontology.most_specific(held[chosen]))
    write(leaves.to_frame().drop("score"), folder / "truth.tsv")
    weights = {"term": ontology.ids.tolist(), "ia": information_accretion(ontology, held)}
    write(pl.DataFrame(weights), folder / "ia.tsv")


def measure() -> list[Row]:
    peers = {"cafaeval 1.3.0": ("10x", os.environ)}
    if protea := os.environ.get("GUILTBY_PROTEA"):
        peers["cafaeval-protea"] = "3x", os.environ | {"PYTHONPATH": str(Path(protea).resolve())}
    with TemporaryDirectory() as scratch:
        folder, rows = Path(scratch), []
        write_case(folder)
        ours = "evaluate scores/scores.tsv --truth truth.tsv --ontology go.obo --ia ia.tsv"
        printed, cost = time_command([*GUILTBY, *ours.split(), "--roots", "--json"], cwd=folder)
        figures = json.loads(printed)["scores/scores.tsv"]
        theirs = f"-m cafaeval go.obo scores truth.tsv -ia ia.tsv -threads {workers()}"
        for peer, (factor, env) in peers.items():
            _, peer_cost = time_command([sys.executable, *theirs.split()], env=env, cwd=folder)
            gap = _largest_gap(figures, folder / "results/evaluation_all.tsv")
            note = f"{cost.memory / peer_cost.memory:.0%} of its memory; figures within {gap:.4f}"
            rows.append(Row(WORK, cost, peer, peer_cost, f"{factor}, 25% of the memory", note))
    return rows


def _largest_gap(figures: dict, table: Path) -> float:
    """Between our figures and those of a peer, which prints three decimals."""
    best = (
        pl.read_csv(table, separator="\t")
        .group_by("ns")
        .agg(fmax=pl.max("f"), wfmax=pl.max("f_w"), smin=pl.min("s_w"))
    )
    return max(
        abs(row[measure] - figures[NAMESPACES[row["ns"]]][measure])
        for row in best.iter_rows(named=True)
        for measure in ("fmax", "wfmax", "smin")
    )
