"""`train` on CAFA3, and `annotate` of 20,000 mammalian sequences beside the DIAMOND search alone.

Both start from an empty cache. To time only `annotate`, name a trained model in GUILTBY_MODEL.
"""

import os
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import datasets
from benchmarks.timing import GUILTBY, Row, time_command
from guiltby.core.jobs import workers
from guiltby.evidence.search.diamond import Diamond
from guiltby.formats.study_file import write_study_file
from guiltby.workflows.model import open_model

SEQUENCES = 20_000


def write_training_set(folder: Path) -> Path:
    inputs, taxa = datasets.cafa3(folder)
    records = datasets.fasta(inputs.sequences[0].resolve())
    named = ((f"{name} OX={taxa[name]}", residues) for name, residues in records)
    sequences = datasets.write_fasta(named, folder / "training.fasta")
    write_study_file(folder / "study.toml", replace(inputs, sequences=(sequences,), hits=()))
    return folder / "study.toml"


def measure() -> list[Row]:
    with TemporaryDirectory() as scratch:
        folder, rows = Path(scratch), []
        env = os.environ | {"GUILTBY_CACHE": str(folder / "cache")}
        shared = "--search", "diamond", "--workers", workers()
        model = os.environ.get("GUILTBY_MODEL")
        if not model:
            model, study = folder / "model", write_training_set(folder)
            _, cost = time_command([*GUILTBY, "train", study, "--out", model, *shared], env=env)
            rows.append(Row("`train`, CAFA3, with its search", cost, target="15 minutes, 8 GB"))

        both = (
            datasets.fasta(f"{name}/swissprot_sequences.fasta.xz") for name in ("human", "mouse")
        )
        records = list(islice(chain(*both), SEQUENCES))
        queries = datasets.write_fasta(records, folder / "queries.fasta")
        reference = enumerate(open_model(model).reference.evidence.sequences)
        subjects = datasets.write_fasta(reference, folder / "reference.fasta")
        search = (
            f"diamond blastp {Diamond.settings} --threads {workers()} --quiet --ignore-warnings"
        )
        files = "--query", queries, "--db", subjects, "--out", folder / "hits.tsv"
        _, peer_cost = time_command([*search.split(), *files])
        ours = "annotate", queries, "--model", model, "--out", folder / "run"
        _, cost = time_command([*GUILTBY, *ours, *shared], env=env)
    work = f"`annotate`, {len(records):,} sequences, CAFA3 model"
    note = f"{cost.wall / peer_cost.wall:.2f}x its time"
    return [*rows, Row(work, cost, "The DIAMOND search alone", peer_cost, "within 1.3x", note)]
