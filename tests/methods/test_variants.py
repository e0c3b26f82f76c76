"""The variants that need more than `--set` are reached from the command, on files."""

import json
import shutil
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from typer.testing import CliRunner

from guiltby.cli.app import app
from tests.studies import RESIDUES

SIZE, FAMILIES = 80, 4
LEAVES = ["01.01", "01.02", "02.01", "02.02"]
KNOWN = 64


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    """Four families with a class each. The last protein resembles nothing, and the fly has two."""
    monkeypatch.chdir(tmp_path)
    rng, family = np.random.default_rng(0), np.arange(SIZE) % FAMILIES

    def write(name, rows):
        (tmp_path / name).write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))

    def fasta(name, sequences):
        write(name, ([f">p{i}\n{''.join(each)}"] for i, each in enumerate(sequences)))

    founders = rng.choice(RESIDUES, (FAMILIES, 100))[family]
    sequences = np.where(
        rng.random(founders.shape) < 0.3, rng.choice(RESIDUES, (SIZE, 100)), founders
    )
    sequences[-1] = rng.choice(RESIDUES, 100)
    fasta("proteins.fa", sequences)
    fasta("fly.fa", sequences[[0, FAMILIES]])
    write("labels.tsv", ((f"p{i}", LEAVES[family[i]]) for i in range(KNOWN)))
    write("gold.tsv", ((f"p{i}", f"p{i + FAMILIES}") for i in range(SIZE - FAMILIES)))
    write("noise.tsv", ((f"p{i}", f"p{i + 1}") for i in range(SIZE - 1)))
    values = rng.normal(size=(FAMILIES, 12))[family] + rng.normal(0, 0.3, (SIZE, 12))
    write("arrays.tsv", ((f"p{i}", *row) for i, row in enumerate(values)))
    write("terms.txt", [["01.01"]])


def predicted(options):
    """What the model says of itself in the record, and its raw scores."""
    command = f"predict --annotations labels.tsv --out run --force --raw --min-score 0 {options}"
    result = CliRunner().invoke(app, command.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    (aspect,) = json.loads(Path("run/run.json").read_text())["aspects"].values()
    scores = pl.read_csv("run/scores.tsv.gz", separator="\t", has_header=False, infer_schema=False)
    return aspect["model"], {(protein, term): float(s) for protein, term, s in scores.rows()}


def test_epr_against_a_trusted_network():
    networks = "--network gold.tsv,trusted --network noise.tsv --expression arrays.tsv"
    model, _ = predicted(f"--method fcml --set epr=true {networks}")
    assert model["reliabilities"]["gold"] == 1
    assert model["reliabilities"]["noise"] == 0


def test_the_whole_ontology_votes_for_the_chosen_terms():
    options = "--method label-knn --expression arrays.tsv --terms terms.txt --set threshold=0"
    _, alone = predicted(f"{options} --set k=5")
    _, helped = predicted(f"{options} --set k=5 --set whole_ontology=true")
    assert {term for _, term in helped} == {"01.01"}
    sibling = "p65", "01.01"
    assert helped[sibling] > alone.get(sibling, 0) == 0


def test_co_evolution_from_another_species_fasta_file():
    options = "--network gold.tsv --sequences proteins.fa --set proteomes=fly.fa"
    model, _ = predicted(f"--method linkage-global {options} --set fewest_pairs=1")
    pairs = {table["stratum"]: table["pairs"] for table in model["tables"]}
    assert pairs == {"all": [60], "co-evolved": [1], "not co-evolved": [59]}


@pytest.mark.skipif(not shutil.which("psiblast"), reason="psiblast is not installed")
def test_the_cascade_on_psi_blast_names_the_stage_that_answered():
    predicted("--method cascade --sequences proteins.fa --search psiblast --set neighbours=none")
    calls = pl.read_csv("run/calls.tsv", separator="\t", infer_schema=False)
    assert set(calls.filter(protein="p64").select("term", "stage").rows()) == {
        ("01", "homology"),
        ("01.01", "homology"),
    }
    assert set(calls.filter(protein="p79")["stage"]) == {"pseaac"}
