"""What a default run writes, read back with plain Python."""

import hashlib
import json
from pathlib import Path

import pytest

import guiltby
from tests.workflows import organism as o
from tests.workflows.organism import IDS, KNOWN, TERMS, above


@pytest.fixture(scope="module")
def rows(finished):
    return o.table(finished)


@pytest.fixture(scope="module")
def scores(finished):
    return o.scores(finished)


@pytest.fixture(scope="module")
def record(finished):
    return json.loads((finished / "run.json").read_text())


def has_terms(protein, aspect):
    return (protein, o.ROOTS[aspect]) in KNOWN


def test_the_folder_holds_these_files_and_no_others(finished):
    names = {"predictions.tsv", "scores.tsv.gz", "report.html", "run.json", "details.zip"}
    assert {file.name for file in finished.iterdir()} == names


def test_the_columns_describe_each_pair(rows, scores):
    header = "protein symbol aspect term name probability prior knowledge evidence"
    assert list(rows[0]) == header.split()
    for row in rows:
        aspect, name, _ = TERMS[row["term"]]
        assert (row["aspect"], row["name"].lstrip("'")) == (aspect, name)
        assert float(row["probability"]) == scores[row["protein"], row["term"]]
        holders, annotated = (sum(t == x for _, t in KNOWN) for x in (row["term"], o.ROOTS[aspect]))
        assert float(row["prior"]) == round(holders / annotated, 4)
    symbols = {row["protein"]: row["symbol"] for row in rows}
    assert symbols[IDS[o.SUGGESTED]] == o.SYMBOLS[o.SUGGESTED]
    assert symbols[IDS[260]] == IDS[260]


def test_the_most_informative_come_first(rows):
    gains = [round(float(row["probability"]) - float(row["prior"]), 4) for row in rows]
    assert gains == sorted(gains, reverse=True) and gains[0] > gains[-1]


def test_rows_are_the_most_specific_terms_that_reach_the_cutoff(rows, scores, record):
    def reaches(protein, term):
        aspect = TERMS[term][0]
        group = "partial" if has_terms(protein, aspect) else "unknown"
        return scores[protein, term] >= record["aspects"][aspect][group]["cutoff"]

    called = {pair for pair in scores if reaches(*pair) and IDS.index(pair[0]) not in o.LONERS}
    implied = {(protein, each) for protein, term in called for each in above(term) - {term}}
    assert sorted((row["protein"], row["term"]) for row in rows) == sorted(called - implied)
    assert called & implied


def test_unknown_proteins_get_their_planted_terms(rows):
    called = o.terms_by_protein((row["protein"], row["term"]) for row in rows)
    right = [
        called.get(IDS[i]) == {o.STEPS[o.module(i)], o.ACTIVITIES[o.family(i)]} for i in o.UNKNOWN
    ]
    assert sum(right) > 0.8 * len(right)


def test_knowledge_says_what_was_known_before(rows):
    suggested = {(IDS[o.SUGGESTED], term) for term in above(o.STEPS[o.module(o.SUGGESTED)])}
    for row in rows:
        expected = "partial" if has_terms(row["protein"], row["aspect"]) else "none"
        electronic = (row["protein"], row["term"]) in suggested
        assert row["knowledge"] == ("electronic" if electronic else expected)
    assert {row["knowledge"] for row in rows} == {"none", "partial", "electronic"}


def test_evidence_names_the_source_that_tells_the_term(rows):
    for i in o.UNKNOWN[10:]:
        for row in (row for row in rows if row["protein"] == IDS[i]):
            if row["term"] == o.STEPS[o.module(i)]:
                assert row["evidence"].startswith("network: GEN")
            elif row["term"] == o.ACTIVITIES[o.family(i)]:
                assert row["evidence"].startswith((f"domains: PF000{o.family(i)}", "homology: GEN"))


def test_no_score_is_above_its_parents(scores):
    for (protein, term), score in scores.items():
        parent = TERMS[term][2]
        if parent not in o.ROOTS.values() and (protein, parent) not in KNOWN:
            assert 0.01 <= score <= scores[protein, parent] <= 1


def test_roots_and_known_or_denied_pairs_have_no_score(scores):
    assert not {term for _, term in scores} & {*o.ROOTS.values(), o.UNUSED, o.BINDING}
    assert not scores.keys() & (KNOWN | o.FORBIDDEN)
    # A NOT holds for the terms below it, and says nothing of those above.
    assert scores[IDS[o.DENIED], o.BRANCHES[o.module(o.DENIED) % 2]] > 0.5


def test_nd_electronic_not_and_bare_binding_are_no_training_labels(record):
    annotated = {aspect: each["annotated"] for aspect, each in record["aspects"].items()}
    assert annotated == {"P": len(o.ANNOTATED) + len(o.LONERS), "F": len(o.ANNOTATED)}
    assert record["evidence_codes"] == ["IDA", "IMP", "TAS"]


def test_proteins_without_evidence_are_counted_and_get_no_row(rows, record):
    listed = {row["protein"] for row in rows}
    assert not listed & {IDS[i] for i in o.LONERS}
    counts = {"proteins": o.SIZE, "targets": o.SIZE, "without_evidence": len(o.LONERS)}
    assert record["counts"] == counts | {"with_predictions": len(listed), "predictions": len(rows)}


def test_names_that_look_like_formulas_stay_text(rows, run):
    assert not [cell for row in rows for cell in row.values() if cell.startswith(tuple("=+-@"))]
    assert "'=1+1" in {row["symbol"] for row in rows}
    assert "'=SUM(A1:A9)" in {row["name"] for row in rows}
    assert "=1+1" in run.to_frame()["symbol"]


def test_the_record_says_how_the_run_was_made(record, files):
    assert (record["format"], record["format_version"]) == ("guiltby-run", 1)
    assert record["versions"]["guiltby"] == guiltby.__version__
    assert (record["method"], record["options"]["seed"]) == ("ensemble", 0)
    sums = {path: hashlib.sha256(path.read_bytes()).hexdigest() for path in files.values()}
    assert {Path(each["path"]): each["sha256"] for each in record["inputs"]} == sums
    assert record["accuracy_means"] == "accuracy"
    assert any("component has 30" in notice for notice in record["notices"])
    for aspect in record["aspects"].values():
        accuracy = aspect["unknown"]["accuracy"]
        assert accuracy["fmax"] > accuracy["naive_fmax"] + 0.2


def test_python_gives_the_values_of_the_files(run, rows, scores):
    frame = run.to_frame()
    assert frame.columns == list(rows[0])
    assert frame["probability"].to_list() == [float(row["probability"]) for row in rows]
    assert {(p, t): round(x, 4) for p, t, x in run.scores.to_frame().rows()} == scores
