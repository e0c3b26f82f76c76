import json

import pytest

import guiltby
from guiltby.core.jobs import parallel
from guiltby.evidence import coexpression
from guiltby.methods.expansion import likeness
from tests.commands import refuses, succeeds
from tests.workflows import organism
from tests.workflows.organism import IDS, as_options

MODULE = [IDS[i] for i in range(organism.LONERS[0]) if organism.module(i) == 2]
GENES = MODULE[:15]


def listing(folder, names):
    (folder / "genes.txt").write_text("\n".join(names) + "\n")
    return folder / "genes.txt"


def test_a_network_alone_finds_the_rest_of_a_module(tmp_path):
    files = organism.write(tmp_path, "network", annotations=None, ontology=None)
    out, genes = tmp_path / "out", listing(tmp_path, GENES)
    printed, _ = succeeds("expand", genes, *as_options(files), "--out", out)
    rows, record = organism.table(out, "ranking.tsv"), json.loads((out / "run.json").read_text())
    new = [row for row in rows if row["listed"] == "no"]
    assert {row["protein"] for row in rows} == set(IDS[: organism.LONERS[0]])
    assert [int(row["rank"]) for row in new[:50]] == list(range(1, 51))
    assert sum(row["protein"] in MODULE for row in new[:20]) >= 17
    assert any(gene in new[0]["evidence"] for gene in GENES)
    assert new[0]["protein"] in printed
    assert record["genes"] == GENES
    assert record["coherence"]["beyond_chance"]
    assert [each["role"] for each in record["inputs"]] == ["genes", "network"]
    assert {path.name for path in out.iterdir()} == {"ranking.tsv", "report.html", "run.json"}


@pytest.mark.parametrize("kind", organism.EVIDENCE)
def test_each_kind_of_evidence_will_do(tmp_path, kind):
    files = organism.write(tmp_path, kind, annotations=None, ontology=None)
    by_module = kind in ("network", "complexes", "localization", "expression")
    theme = organism.module if by_module else organism.family
    alike = [IDS[i] for i in range(organism.LONERS[0]) if theme(i) == 1]
    table = guiltby.expand(alike[::2], guiltby.read_study(**files), tmp_path / "out").to_frame()
    assert table.filter(listed="no")["protein"][:10].is_in(alike).sum() >= 8


def test_any_name_will_do_and_those_that_fail_are_reported(tmp_path, files):
    names = ["Gene", "gen2", organism.ORFS[8], IDS[14], IDS[14], "GEN20", "NOPE", "GEN298"]
    out = tmp_path / "out"
    _, notes = succeeds("expand", listing(tmp_path, names), *as_options(files), "--out", out)
    rows = {row["protein"]: row for row in organism.table(out, "ranking.tsv")}
    listed = {protein for protein, row in rows.items() if row["listed"] == "yes"}
    assert listed == {IDS[i] for i in (2, 8, 14, 20, 298)}
    assert "NOPE" in notes
    assert "have no evidence: GEN298" in notes
    assert list(rows)[-2:] == IDS[-2:]
    assert (rows[IDS[298]]["score"], rows[IDS[298]]["evidence"]) == ("", "no evidence")
    assert rows[IDS[organism.FORMULA]]["symbol"] == "'=1+1"


def test_neither_annotations_nor_order_nor_workers_change_the_ranking(tmp_path, monkeypatch):
    monkeypatch.setattr(likeness, "BLOCK_CELLS", 20_000)
    statements = [each for each in organism.STATEMENTS if each[0] not in organism.LONERS]
    first = organism.write(tmp_path / "a", "network", annotations=organism.gaf(statements))
    backwards = organism.EVIDENCE["network"][::-1]
    second = organism.write(tmp_path / "b", network=backwards, annotations=None, ontology=None)
    expected = guiltby.expand(GENES, guiltby.read_study(**first)).to_frame()
    with parallel(2):
        found = guiltby.expand(GENES[::-1], guiltby.read_study(**second)).to_frame()
    assert found.drop("symbol", "evidence").equals(expected.drop("symbol", "evidence"))


def test_coexpression_is_derived_once_for_the_same_numbers(tmp_path, monkeypatch):
    def ranked(rows):
        study = guiltby.read_study(**organism.write(tmp_path, expression=rows))
        return guiltby.expand(GENES, study).to_frame()

    calls, derive, rows = [], coexpression.mutual_ranks, organism.EVIDENCE["expression"]
    monkeypatch.setenv("GUILTBY_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(coexpression, "mutual_ranks", lambda *a: calls.append(a) or derive(*a))
    assert ranked(rows).equals(ranked(rows))
    assert len(calls) == 1
    ranked([[*rows[0][:-1], 9.5], *rows[1:]])
    assert len(calls) == 2


def test_earlier_results_are_kept_unless_forced(tmp_path, files):
    out = tmp_path / "out"
    command = "expand", listing(tmp_path, GENES), *as_options(files), "--out", out
    succeeds(*command)
    (out / "notes.txt").write_text("mine")
    listing(tmp_path, GENES[:5])
    assert "--force" in refuses(*command)
    assert json.loads((out / "run.json").read_text())["genes"] == GENES
    succeeds(*command, "--force")
    assert json.loads((out / "run.json").read_text())["genes"] == GENES[:5]
    assert (out / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("names", "kinds", "message"),
    [
        ([], ["network"], "genes.txt: is empty"),
        (["ACT1", "CDC28"], ["network"], "genes.txt: names no protein of the study"),
        ([*GENES[:2], "ACT1"], ["network"], "at least 3 genes with evidence, but has 2; --ids"),
        (IDS[:200], ["network"], "too few to compare"),
        (GENES, [], "expand needs evidence: give --network"),
    ],
)
def test_what_cannot_be_ranked_is_refused(tmp_path, names, kinds, message):
    options = as_options(organism.write(tmp_path, *kinds))
    assert message in refuses("expand", listing(tmp_path, names), *options, "--out", tmp_path / "o")
    assert not (tmp_path / "o").exists()
