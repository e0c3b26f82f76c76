"""Exports, read by the programs that they are for."""

import gzip
import json
import subprocess
import sys

import openpyxl
import polars as pl
import pytest

import guiltby
from tests.commands import refuses, succeeds
from tests.workflows import organism as o
from tests.workflows.cafa_cases import ask_cafaeval, write_rows
from tests.workflows.organism import IDS, KNOWN, TERMS, above, terms_by_protein

# In a process of its own, as goatools leaves files open and warns.
_GOATOOLS = """
import json, sys
from goatools.anno.gaf_reader import GafReader
from goatools.anno.idtogos_reader import IdToGosReader
from goatools.go_enrichment import GOEnrichmentStudy
from goatools.obo_parser import GODag
dag, (population, chosen) = GODag(sys.argv[1]), json.loads(sys.argv[2])
gaf, answers = GafReader("calls.gaf", godag=dag), []
for reader in gaf, IdToGosReader("calls.txt", godag=dag):
    terms = reader.get_id2gos_nss()
    pairs = [(protein, term) for protein in terms for term in terms[protein]]
    found = GOEnrichmentStudy(population, terms, dag, methods=["bonferroni"]).run_study(chosen)
    answers.append([pairs, [r.GO for r in found if r.p_bonferroni < 0.01 and r.enrichment == "e"]])
print(json.dumps([gaf.chk_associations("faults.txt"), answers]))
"""


@pytest.fixture
def export(finished, tmp_path):
    def export(format, *options, name="out"):
        succeeds("export", finished, "--format", format, "--out", tmp_path / name, *options)
        return tmp_path / name

    return export


@pytest.fixture(scope="module")
def listed(finished):
    return {(row["protein"], row["term"]) for row in o.table(finished)}


def cells(path):
    return [line.split("\t") for line in path.read_text().splitlines()]


def with_ancestors(pairs):
    return {(p, each) for p, term in pairs for each in above(term) - {*o.ROOTS.values()}}


def gene_sets(path):
    return {(protein, term) for term, _, *proteins in cells(path) for protein in proteins}


def test_goatools_reads_the_gaf_and_its_own_form_and_finds_the_module(export, files, listed):
    folder = export("gaf", name="calls.gaf").parent
    export("goatools", name="calls.txt")
    lists = [[IDS[i] for i in o.UNKNOWN], [IDS[i] for i in o.UNKNOWN if o.module(i) == 2]]
    command = [sys.executable, "-c", _GOATOOLS, files["ontology"], json.dumps(lists)]
    printed = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True).stdout
    valid, answers = json.loads(printed.splitlines()[-1])
    assert valid
    for pairs, enriched in answers:
        assert set(map(tuple, pairs)) == listed
        assert {o.STEPS[2], o.PATHWAYS[2]} <= set(enriched) <= above(o.STEPS[2])


def test_the_gaf_is_version_2_2_and_electronic(export, listed, files):
    rows = cells(path := export("gaf"))
    assert rows[0] == ["!gaf-version: 2.2"]
    described = {(len(r), r[0], r[3], r[6], r[8], r[12]) for r in rows if r[0][0] != "!"}
    assert described == {
        (17, "UniProtKB", relation, "IEA", aspect, "taxon:4932")
        for aspect, relation in {"P": "involved_in", "F": "enables"}.items()
    }
    assert len(guiltby.read_study(annotations=path, ontology=files["ontology"]).annotations) == len(
        listed
    )
    assert "taxon:4932" not in export("gaf", "--taxon", 7, "--force").read_text()


def test_cafaeval_reads_the_scores_and_the_submission(export, finished, tmp_path):
    (tmp_path / "go.obo").write_text(o.ontology())
    # One truth in three is another module's, so that the figures are not simply 1.
    truth = [(IDS[i], o.STEPS[o.module(i + (i % 9 < 3))]) for i in o.UNKNOWN]
    write_rows(tmp_path / "truth.tsv", truth)
    write_rows(tmp_path / "ia.tsv", [(term, 1) for term in TERMS])
    submission = export("cafa")
    for name, content in {
        "submission": submission.read_bytes(),
        "scores": gzip.decompress((finished / "scores.tsv.gz").read_bytes()),
    }.items():
        scores = tmp_path / "scores" / "a.txt"
        scores.parent.mkdir(exist_ok=True)
        scores.write_bytes(content)
        (theirs,) = ask_cafaeval(tmp_path, [{"no_orphans": True, "th_step": 0.01}])
        ours = guiltby.evaluate(
            {name: scores}, truth=tmp_path / "truth.tsv", ontology=tmp_path / "go.obo"
        )
        assert theirs["P"]["fmax"] == pytest.approx(ours.to_dict()[name]["P"]["fmax"], abs=0.005)
        assert 0.5 < theirs["P"]["fmax"] < 0.9


def test_a_submission_has_every_score_to_two_decimals(export, finished):
    author, model, *rows, end = cells(export("cafa"))
    assert (author, model, end) == (["AUTHOR guiltby"], ["MODEL 1"], ["END"])
    assert {len(score) for *_, score in rows} == {4}
    written = {(protein, term): float(score) for protein, term, score in rows}
    assert written == pytest.approx(o.scores(finished), abs=0.00501)


def test_a_submission_keeps_each_proteins_best_terms(export, finished, monkeypatch):
    monkeypatch.setattr("guiltby.formats.exports.submissions._CAFA_TERMS", 2)
    _, _, *rows, _ = cells(export("cafa", "--protein", IDS[250]))
    own = {term: x for (protein, term), x in o.scores(finished).items() if protein == IDS[250]}
    assert [own[term] for _, term, _ in rows] == sorted(own.values(), reverse=True)[:2]


def test_enrichment_tables_hold_the_rows_of_the_run(export, listed):
    topgo = {protein: set(terms.split(", ")) for protein, terms in cells(export("topgo"))}
    assert topgo == terms_by_protein(listed)
    assert gene_sets(export("gmt", "--force")) == with_ancestors(listed)
    header, *rows = cells(export("clusterprofiler", "--force"))
    assert header == ["term", "gene", "name"]
    assert sorted(rows) == sorted([t, p, TERMS[t][1]] for p, t in with_ancestors(listed))
    assert gene_sets(export("gmt", "--with-known", "--force")) == with_ancestors(listed | KNOWN)


@pytest.mark.parametrize("lowest", [0.01, 0.9])
def test_a_cut_replaces_the_cutoffs_but_still_needs_evidence(export, finished, lowest):
    table = pl.read_parquet(export("parquet", "--min-probability", lowest))
    loners = {IDS[i] for i in o.LONERS}
    expected = {k: x for k, x in o.scores(finished).items() if x >= lowest and k[0] not in loners}
    assert {(p, t): x for p, t, x in table["protein", "term", "probability"].rows()} == expected
    leaves = expected.keys() - {(p, TERMS[t][2]) for p, t in expected}
    assert set(table.filter("most_specific")["protein", "term"].rows()) == leaves


def test_a_slim_keeps_its_terms_at_or_above_each_call(export, listed, tmp_path):
    slim = [*o.ROOTS.values(), o.BRANCHES[0], o.PATHWAYS[0], o.PATHWAYS[1]]
    (tmp_path / "slim.obo").write_text(o.ontology(slim))
    mapped = {(p, term) for p, term in with_ancestors(listed) if term in slim}
    assert gene_sets(export("gmt", "--slim", tmp_path / "slim.obo")) == mapped
    (tmp_path / "slim.txt").write_text("\n".join(slim))
    assert gene_sets(export("gmt", "--slim", tmp_path / "slim.txt", "--force")) == mapped
    rows = cells(export("goatools", "--slim", tmp_path / "slim.obo", "--force"))
    assert dict(rows)[IDS[252]] == o.PATHWAYS[0] and dict(rows)[IDS[254]] == o.BRANCHES[0]


def test_a_workbook_is_the_table_and_its_names_stay_text(export, run):
    sheet = openpyxl.load_workbook(export("excel", name="out.xlsx")).active
    header, *rows = sheet.values
    table = pl.DataFrame(rows, list(header), orient="row")
    assert table.drop("known").equals(run.to_frame())
    formulas = [c for row in sheet.iter_rows() for c in row if str(c.value).startswith("=")]
    assert {(c.value, c.data_type) for c in formulas} == {("=1+1", "s"), ("=SUM(A1:A9)", "s")}


def test_a_neighbourhood_has_the_links_of_the_files(export):
    elements = json.loads(export("cytoscape", "--protein", "gen241").read_text())["elements"]
    nodes = {node["data"]["id"]: node["data"] for node in elements["nodes"]}
    edges = [edge["data"] for edge in elements["edges"]]
    assert {edge[end] for edge in edges for end in ("source", "target")} == nodes.keys()
    drawn = [
        [e["source"], e["target"], e["weight"]] for e in edges if e["interaction"] == "network"
    ]
    assert sorted(drawn) == [row for row in o.EVIDENCE["network"] if {*row[:2]} <= nodes.keys()]
    step = o.STEPS[o.module(241)]
    assert [name for name, node in nodes.items() if node["queried"]] == [IDS[241]]
    supporters = {name for name, node in nodes.items() if TERMS[step][1] in node["supports"]}
    assert supporters == {name for name in nodes if (name, step) in KNOWN} != set()


def test_one_protein_compressed(export, listed):
    text = gzip.decompress(export("goatools", "--protein", "GEN241", name="a.gz").read_bytes())
    assert text.decode() == f"{IDS[241]}\t{';'.join(sorted(terms_by_protein(listed)[IDS[241]]))}\n"


@pytest.mark.parametrize("format", ["gaf", "gmt", "topgo", "clusterprofiler", "parquet", "excel"])
def test_nothing_to_export_is_said(finished, tmp_path, format):
    options = "--format", format, "--protein", IDS[o.LONERS[0]]
    _, notes = succeeds("export", finished, "--out", tmp_path / "out.xlsx", *options)
    assert "no call is left" in notes


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["gff"], "did you mean 'gaf'"),
        (["gaf", "--with-known"], "--with-known"),
        (["gaf", "--min-probability", "50"], "between 0.01 and 1"),
        (["cytoscape"], "--protein"),
        (["cytoscape", "--protein", IDS[o.LONERS[0]]], "no link"),
        (["excel"], ".xlsx"),
        (["gmt", "--slim", "absent.obo"], "absent.obo"),
    ],
)
def test_a_refusal_leaves_no_file(finished, tmp_path, options, words):
    assert words in refuses("export", finished, "--out", tmp_path / "out", "--format", *options)
    assert not list(tmp_path.iterdir())


def test_a_file_is_replaced_only_with_force(finished, tmp_path):
    (tmp_path / "out").write_text("mine")
    assert "--force" in refuses("export", finished, "--format", "gmt", "--out", tmp_path / "out")
    assert (tmp_path / "out").read_text() == "mine"


def test_flat_labels_go_only_where_they_fit(tmp_path):
    annotations = [[IDS[i], f"role {o.module(i)}, roughly"] for i in o.ANNOTATED]
    study = guiltby.read_study(
        **o.write(tmp_path, "network", annotations=annotations, ontology=None)
    )
    run = guiltby.predict(study, method="majority")
    for format in ("gaf", "topgo"):
        with pytest.raises(guiltby.GuiltbyError, match="try gmt"):
            guiltby.export(run, tmp_path / "out", format=format)
    sets = gene_sets(guiltby.export(run, tmp_path / "out", format="gmt"))
    assert sets == set(run.to_frame()["protein", "term"].rows()) != set()
