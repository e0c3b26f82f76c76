import gzip
import json
import os
import re
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from scipy import sparse
from typer.testing import CliRunner

from guiltby import GuiltbyError, Scores, evaluate
from guiltby.cli.app import app
from guiltby.core.arrays import row_counts
from guiltby.formats.annotations import read_annotations
from guiltby.formats.ontology import read_ontology
from guiltby.formats.scores import read_scores
from guiltby.measures.information import information_accretion
from tests.workflows.cafa_cases import ask_cafaeval, write_random_case, write_rows

SETTINGS = [
    {"prop": mode, "no_orphans": no_roots, "th_step": step}
    for mode in ("max", "fill")
    for no_roots, step in [(True, 0.01), (False, 0.01), (True, 0.05)]
]


@pytest.fixture(scope="module")
def case(tmp_path_factory):
    folder = tmp_path_factory.mktemp("case")
    write_random_case(folder, 0)
    return folder


def run(folder, scores="scores/a.tsv", **options):
    files = {"truth": folder / "truth.tsv", "ontology": folder / "go.obo", "ia": folder / "ia.tsv"}
    return evaluate({"a": folder / scores}, **(files | options))


def assert_agreement(folder, settings, **peer):
    for setting, expected in zip(settings, ask_cafaeval(folder, settings, **peer), strict=True):
        found = run(
            folder,
            propagation=setting["prop"],
            roots=not setting["no_orphans"],
            step=setting["th_step"],
            known=folder / setting["exclude"] if "exclude" in setting else None,
        ).to_dict()["a"]
        assert found.keys() == expected.keys()
        for aspect, figures in expected.items():
            assert {key: found[aspect][key] for key in figures} == pytest.approx(figures, abs=1e-6)


def test_agrees_with_cafaeval(case):
    assert_agreement(case, SETTINGS)


def test_agrees_with_cafaeval_protea_on_partial_knowledge(tmp_path, monkeypatch):
    if not os.environ.get("GUILTBY_PROTEA"):
        pytest.skip("GUILTBY_PROTEA is not set")
    write_random_case(tmp_path, 1, weightless=0)
    known = tmp_path / "known.tsv"
    before = run(tmp_path, known=known)
    # The fork leaves proteins with nothing new to find out of recall, but not out of precision.
    truth = [line.split() for line in (tmp_path / "truth.tsv").read_text().splitlines()]
    sought = [each.truth.proteins for each in before.summaries["a"].values()]
    kept = [(protein, term) for protein, term in truth if protein in sought[int(term[3]) - 1]]
    write_rows(tmp_path / "truth.tsv", kept)
    assert len(kept) < len(truth)
    assert run(tmp_path, known=known).to_dict() == before.to_dict()
    settings = [setting | {"exclude": "known.tsv"} for setting in SETTINGS]
    assert_agreement(tmp_path, settings[:3], package=os.environ["GUILTBY_PROTEA"])
    # Its sparse "fill" looks past scored children, and so differs from cafaeval's and its own.
    monkeypatch.setenv("CAFAEVAL_SPARSE", "0")
    assert_agreement(tmp_path, settings[3:], package=os.environ["GUILTBY_PROTEA"])


def test_agrees_with_cafaeval_on_the_cafa3_component_truth(data, tmp_path):
    text = gzip.decompress((data / "cafa/go-2016-08-03-reassembled.obo.gz").read_bytes()).decode()
    stanzas = [each for each in text.split("\n\n") if "namespace: cellular_component" in each]
    (tmp_path / "go.obo").write_text("\n\n".join(stanzas) + "\n")
    ontology = read_ontology(tmp_path / "go.obo")
    truth = read_annotations(data / "cafa/benchmark/leafonly_CCO.txt.gz", ontology, as_is=True)
    pairs = list(zip(truth.proteins[truth.protein], ontology.ids[truth.term], strict=True))[:400]
    rng, terms = np.random.default_rng(0), [term for _, term in pairs]
    guesses = [(protein, term) for protein, _ in pairs for term in rng.choice(terms, 8)]
    scores = [(*pair, rng.beta(2, 2)) for pair in pairs[::2]]
    write_rows(tmp_path / "scores/a.tsv", scores + [(*pair, rng.beta(1, 4)) for pair in guesses])
    write_rows(tmp_path / "truth.tsv", pairs)
    weights = information_accretion(ontology, truth.positives())
    write_rows(tmp_path / "ia.tsv", zip(ontology.ids, weights, strict=True))
    assert_agreement(tmp_path, SETTINGS[1::3])


def naive_fmax(folder, ontology, aspect, truth, lists):
    held = read_annotations(folder / "train_annotations.tsv.gz", ontology, as_is=True).positives()
    own = held.multiply(ontology.aspects == aspect).tocsr() > 0
    prior = own.sum(axis=0) / np.count_nonzero(row_counts(own))
    truth = read_annotations(truth, ontology, as_is=True)
    row = sparse.csr_array([prior * (prior >= 0.01)])
    naive = Scores(truth.proteins, ontology, row[np.zeros(len(truth.proteins), int)])
    for kind in (1, 2):
        targets = (folder / f"{lists}all_type{kind}.txt").read_text().split()
        listed = truth.where(np.isin(truth.proteins, targets)[truth.protein])
        yield evaluate(naive, truth=listed).summaries["scores 1"][aspect].curve.fmax


def test_reproduces_the_naive_figures_of_cafa3(data):
    folder = data / "cafa"
    ontology = read_ontology(folder / "go-2016-08-03-reassembled.obo.gz")
    expected = {"MFO": (0.347, 0.256), "BPO": (0.260, 0.363), "CCO": (0.554, 0.521)}
    for aspect, (name, figures) in zip("FPC", expected.items(), strict=True):
        truth = folder / f"benchmark/leafonly_{name}.txt.gz"
        found = naive_fmax(folder, ontology, aspect, truth, f"benchmark/{name.lower()}_")
        assert tuple(found) == pytest.approx(figures, abs=0.002)


def test_reproduces_the_published_naive_figures_of_cafa3_over_is_a_alone(data, tmp_path):
    folder = data / "cafa"
    text = gzip.decompress((folder / "go-2016-08-03-reassembled.obo.gz").read_bytes())
    (tmp_path / "go.obo").write_bytes(re.sub(rb"relationship: .*\n", b"", text))
    ontology = read_ontology(tmp_path / "go.obo")
    expected = {"MFO": (0.345, 0.255), "BPO": (0.260, 0.339), "CCO": (0.467, 0.416)}
    for aspect, (name, figures) in zip("FPC", expected.items(), strict=True):
        truth = folder / f"reference/truth_{name}.is_a.tsv.gz"
        found = naive_fmax(folder, ontology, aspect, truth, "reference/")
        assert tuple(found) == pytest.approx(figures, abs=0.002)


def test_the_command_prints_json_by_path_and_aspect(case, monkeypatch):
    monkeypatch.chdir(case)
    lines = (case / "scores/a.tsv").read_text().splitlines(keepends=True)
    (case / "worse.tsv").write_text("".join(lines[90:]))
    command = "evaluate ./scores/a.tsv worse.tsv --truth truth.tsv --ontology go.obo"
    printed = json.loads(CliRunner().invoke(app, f"{command} --train known.tsv --json").stdout)
    assert list(printed) == ["./scores/a.tsv", "worse.tsv"]
    first, second = (printed[name]["P"] for name in printed)
    assert first["fmax"] == run(case).to_dict()["a"]["P"]["fmax"]
    assert first["intervals"]["smin"][0] < first["smin"] < first["intervals"]["smin"][1]
    gap = second["against_first"]["wfmax"]
    assert gap["difference"] == second["wfmax"] - first["wfmax"] < gap["high"] < 0
    text = CliRunner().invoke(app, command).stdout
    assert f"{first['fmax']:.3f}" in text
    assert f"{second['fmax'] - first['fmax']:+.3f} (p 0.00" in text


def test_the_papers_measures_of_a_case_worked_by_hand(tmp_path):
    truth = write_rows(tmp_path / "truth.tsv", [("A", "01.01"), ("B", "02"), ("C", "03")])
    base = [("A", "02", 0.9), ("B", "01", 0.6), ("B", "02", 0.4)]
    new = [("A", "01.01", 0.8), ("B", "02", 0.7), ("C", "02", 0.6), ("C", "03", 0.2)]
    files = {
        name: write_rows(tmp_path / name, rows) for name, rows in {"a": base, "b": new}.items()
    }
    found = evaluate(files, truth=truth, papers=True)
    printed = json.loads(json.dumps(found.to_dict(), allow_nan=False))
    first, second = (printed[name]["all"]["papers"] for name in files)
    assert first["order_accuracy"] == [0, 1 / 3, 0, 0]
    assert (first["false_wrong"], second["false_wrong"]) == (["B"], ["C"])
    assert [second["rates"][rate][4] for rate in ("sensitivity", "specificity")] == [3 / 4] * 2
    assert second["rates_by_level"]["2"]["sensitivity"] == [1] * 8 + [0]
    assert second["permutation"]["p"] == pytest.approx(1 / 6, abs=0.02)
    assert second["auc_gain"]["all"]["mean"] == pytest.approx((0.75 + 0.5 + 0.5 + 0.5) / 4)
    assert (second["ranks"]["base_median"], second["ranks"]["new_median"]) == (2, 1)
    assert "Wilcoxon p" in str(found)


def test_objects_give_the_same_figures_as_files(case):
    ontology = read_ontology(case / "go.obo")
    truth = read_annotations(case / "truth.tsv", ontology)
    scores = read_scores(case / "scores/a.tsv", ontology, truth.proteins[::-1])
    found = evaluate({"a": scores}, truth=truth)
    assert found.to_dict() == run(case, ia=None).to_dict()
    assert found.to_frame().select("aspect", "smin").rows() == [(a, None) for a in "PFC"]
    with pytest.raises(GuiltbyError, match=r"outside \[0, 1\]"):
        evaluate(replace(scores, matrix=scores.matrix * 2), truth=truth)


def test_training_annotations_give_the_weights_that_their_file_would(case, tmp_path):
    ontology = read_ontology(case / "go.obo")
    held = read_annotations(case / "known.tsv", ontology).positives()
    weights = zip(ontology.ids, information_accretion(ontology, held), strict=True)
    trained = run(case, ia=None, train=case / "known.tsv")
    given = run(case, ia=write_rows(tmp_path / "ia.tsv", weights))
    assert trained.to_frame()["smin"].to_list() == pytest.approx(given.to_frame()["smin"].to_list())
    assert any("--known" in notice for notice in trained.notices)


@pytest.mark.parametrize(
    ("true", "scored", "precision", "recall"),
    [
        (["01.02.03"], ["01.02.04", "02"], 2 / 4, 2 / 3),
        (["kinase"], ["kinase", "ligase"], 1 / 2, 1),
    ],
)
def test_labels_imply_their_hierarchy_and_foreign_ones_are_wrong(
    tmp_path, true, scored, precision, recall
):
    truth = write_rows(tmp_path / "truth.tsv", [("YAL001C", term) for term in true])
    scores = write_rows(tmp_path / "scores.tsv", [("YAL001C", term, 0.5) for term in scored])
    found = evaluate(scores, truth=truth).to_dict()[str(scores)]["all"]
    assert (found["precision"], found["recall"]) == pytest.approx((precision, recall))


def test_plain_truth_keeps_protein_binding_and_a_gaf_keeps_curated_rows(tmp_path):
    binding, kinase, ligase = terms = "GO:0005515", "GO:0016301", "GO:0016874"
    scores = write_rows(tmp_path / "scores.tsv", [("P12345", kinase, 0.5)])
    plain = write_rows(tmp_path / "truth.tsv", [("P12345", term) for term in terms])
    rows = [(binding, "IPI"), (kinase, "IDA"), (ligase, "IEA")]
    gaf = [("DB", "P12345", "A1", "enables", t, "PMID:1", code, "", "F") for t, code in rows]
    gaf = write_rows(tmp_path / "truth.gaf", [("!gaf-version: 2.2",), *gaf])

    def recall(truth, **options):
        return evaluate(scores, truth=truth, flat=True, **options).to_frame()["recall"].item()

    assert [recall(plain), recall(gaf), recall(gaf, evidence="all")] == [1 / 3, 1, 1 / 2]
    with pytest.raises(GuiltbyError, match="--ontology"):
        evaluate(scores, truth=plain)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (pl.col("score") * 100, r"line 1: the score .* is outside \[0, 1\]"),
        ("x" + pl.col("protein"), "none of its proteins, such as xT0"),
        (pl.col("term").str.replace("GO:.", "GO:7"), "not in the ontology, such as GO:7"),
        (pl.col("score") * 0, "scores no protein"),
    ],
)
def test_scores_that_cannot_be_judged_are_refused(case, tmp_path, change, message):
    names = ["protein", "term", "score"]
    rows = pl.read_csv(case / "scores/a.tsv", separator="\t", has_header=False, new_columns=names)
    rows = rows.with_columns(change.alias(change.meta.root_names()[0]))
    with pytest.raises(GuiltbyError, match=message):
        run(case, write_rows(tmp_path / "bad.tsv", rows.rows()))


def test_whatever_lowers_the_figures_is_counted(case, tmp_path):
    rows = [("T000", "GO:1000005", 0.5), ("T001", "GO:1000006", 0.5), ("T000", "GO:7000000", 0.5)]
    scores = write_rows(tmp_path / "few.tsv", [*rows, ("T999", "GO:1000005", 0.5)])
    found = run(case, scores, ia=write_rows(tmp_path / "ia.tsv", [("GO:1000001", 1.5)]))
    notices, size = "\n".join(found.notices), len(found.summaries["a"]["F"].truth)
    assert "of 4 rows, left out 1 (another protein), 1 (term not in the ontology)" in notices
    assert f"{size} of the {size} proteins with a truth have no score (function)" in notices
    assert "true terms are not listed" in notices
