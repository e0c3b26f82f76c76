import json
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl
import pytest
from sklearn import metrics
from typer.testing import CliRunner

from guiltby import GuiltbyError, benchmark, evaluate
from guiltby.cli.app import app
from guiltby.core.arrays import mask_of
from guiltby.core.evidence import derived
from guiltby.core.jobs import parallel
from guiltby.methods.naive import Naive
from guiltby.methods.predictor import fit_predictor
from guiltby.methods.registry import make_method
from guiltby.protocols.folds import leave_one_out
from guiltby.protocols.outcome import PER_TERM
from tests.studies import simulated
from tests.workflows.cafa_cases import write_rows

HIDDEN = np.arange(0, 160, 3)
SHARED = "fmax", "wfmax", "smin", "auc", "average_precision", "micro_f1", "calibration_error"


@pytest.fixture(scope="module")
def study():
    """Its statements date from 2010, or one in three from 2020."""
    study = simulated(160, 6)
    later = np.random.default_rng(0).random(len(study.annotations)) < 1 / 3
    dated = replace(study.annotations, date=np.where(later, 20200101, 20100101))
    return replace(study, annotations=dated)


def figures(comparison, group=None):
    rows = [row for row in comparison.to_dict()["results"] if group in (None, row["targets"])]
    return {row["method"]: {name: row[name] for name in SHARED} for row in rows}


def evaluated(study, training, proteins, truth, **options):
    """Terms are ranked on every score, but the other measures see those from 0.01 up."""
    predictor = fit_predictor(make_method("genemania", study.evidence), training)
    scores = {"every": predictor.scores(proteins, 0), "listed": predictor.scores(proteins, 0.01)}
    found = evaluate(scores, truth=truth, train=training.annotations, bootstrap=0, **options)
    every, listed = (each["P"] for each in found.to_dict().values())
    expected = {name: (every if name in PER_TERM else listed)[name] for name in SHARED}
    return pytest.approx(expected, abs=1e-6)


def test_a_test_list_gives_what_evaluate_says_of_a_prediction_without_it(study):
    found = benchmark(study, methods="genemania", test=study.proteins[HIDDEN].tolist())
    truth = study.annotations.where(mask_of(HIDDEN, len(study))[study.annotations.protein])
    assert figures(found)["genemania"] == evaluated(study, study.hide(HIDDEN), HIDDEN, truth)
    assert any("have no annotation" in notice for notice in found.notices)


def test_partial_knowledge_gives_what_evaluate_says_with_known_terms(study):
    stated = study.annotations
    before = replace(study, annotations=stated.where(stated.date < 20150000))
    truth, known = stated.where(before.labels.known[stated.protein]), before.annotations
    expected = evaluated(study, before, np.arange(len(study)), truth, known=known)
    for given, options in ((study, {"date": "2015-01-01"}), (before, {"later": stated})):
        found = benchmark(given, methods="genemania", bootstrap=0, **options)
        assert figures(found, "partial knowledge")["genemania"] == expected


def test_leave_one_out_gives_the_scores_of_a_fit_without_each_protein(study):
    method, labels, by_fold = make_method("majority", study.evidence), study.labels, []
    for split in leave_one_out(study):
        rows = split.proteins()
        scores = [method.fit(study.hide(row)).score(row)[0] for row in rows[:, None]]
        by_fold.append(metrics.roc_auc_score(labels.matrix[rows].toarray(), scores))
    found = benchmark(study, methods="majority", leave_one_out=True, raw=True)
    assert figures(found)["majority"]["auc"] == pytest.approx(np.mean(by_fold), abs=1e-6)
    assert figures(found)["majority"]["fmax"] is None


def test_a_set_goes_on_without_a_method_that_cannot_leave_one_out(study):
    found = benchmark(study, methods=["baselines", "majority"], leave_one_out=True, bootstrap=0)
    assert list(figures(found)) == ["majority"]
    assert sum("left out" in notice for notice in found.notices) == 3


@dataclass
class Spy:
    seen: list = field(default_factory=list)
    derivations: list = field(default_factory=list)

    def fit(self, study):
        derived(lambda evidence: self.derivations.append(1))(study.evidence)
        self.study = study
        return self

    def score(self, proteins):
        self.seen.append(np.isin(proteins, self.study.annotations.protein))
        return Naive().fit(self.study).score(proteins)


@pytest.mark.parametrize(
    "protocol", [{"folds": 2, "repeats": 2}, {"homologues": True}, {"mask": 9}]
)
def test_a_method_sees_no_statement_about_a_protein_that_it_scores(study, protocol):
    hits, spy = study.evidence.hits, Spy()
    study = replace(study, evidence=replace(study.evidence, hits=hits.where(hits.bits > 350)))
    found = benchmark(study, methods=spy, raw=True, bootstrap=0, **protocol)
    assert not np.concatenate(spy.seen).any()
    assert spy.derivations == [1]
    assert figures(found, "all")["Spy"]["auc"] == 0.5


def test_methods_are_ranked_with_paired_gaps_on_any_number_of_workers(study):
    options = {"methods": ["naive", "majority", "twin=majority"], "folds": 2, "repeats": 2}
    first, twin, last = (found := benchmark(study, **options)).rows("P", "all")
    assert first["fmax_low"] < first["fmax"] < first["fmax_high"]
    assert first["fmax_sd"] > 0
    assert (twin["gap_low"], twin["gap_high"], twin["gap_p"]) == (0, 0, 1)
    assert last["method"] == "naive"
    assert last["gap_low"] < last["gap"] < last["gap_high"] < 0
    assert last["gap"] == pytest.approx(last["fmax"] - first["fmax"], abs=2e-6)
    with parallel(2):
        assert figures(benchmark(study, **options)) == figures(found)
    assert figures(benchmark(study, **options, seed=1)) != figures(found)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 3, "mask": 5}, "--folds and --mask are different protocols"),
        ({"date": "2015-01-01", "repeats": 2}, "--repeats and --homologues go with --folds"),
        ({"folds": 1}, "--folds must lie between 2 and"),
        ({"date": "soon"}, "YYYY-MM-DD"),
        ({"date": "2030-01-01"}, "process has no protein to test on"),
        ({"date": "2000-01-01"}, "process has 0 proteins left to train on"),
        ({"test": ["nobody"]}, "no protein to test on"),
        ({"aspects": "F"}, "unknown aspect 'F'"),
        ({"methods": "majorty"}, "did you mean 'majority'"),
        ({"methods": ["naive", "naive=degree"]}, "two methods are called 'naive'"),
        ({"methods": "=cmd()=naive"}, "label takes letters"),
        ({"methods": "baselines", "settings": {"ridge": 2}}, "METHOD.KEY=VALUE"),
        ({"methods": "genemania", "leave_one_out": True}, "genemania: .* use --folds"),
        ({"scores": {"naive": "a.tsv"}}, "both a method and --scores"),
        ({"scores": {"a": "a.tsv"}, "repeats": 2}, "needs {fold} in its path"),
    ],
)
def test_what_cannot_be_measured_is_refused_and_nothing_is_written(
    study, tmp_path, options, message
):
    with pytest.raises(GuiltbyError, match=message):
        benchmark(study, tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_an_outside_predictor_trains_on_exported_folds_and_is_ranked(study, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stated, names = study.annotations, study.proteins
    labels = zip(names[stated.protein], study.ontology.ids[stated.term], strict=True)
    write_rows(tmp_path / "labels.tsv", labels)
    edges = zip(
        *(names[side] for side in study.evidence.networks[0].weights.nonzero()), strict=True
    )
    write_rows(tmp_path / "net.tsv", edges)
    command = "benchmark --annotations labels.tsv --network net.tsv --folds 2 --out out"
    printed = CliRunner().invoke(app, f"{command} --export-folds", catch_exceptions=False).stdout
    assert printed.index("genemania") < printed.index("naive")

    def table(name):
        return pl.read_csv(f"out/{name}", separator="\t", has_header=False).rows()

    for fold in ("fold-1", "fold-2"):
        train, truth = table(f"{fold}.train.tsv"), table(f"{fold}.truth.tsv")
        targets = {name for (name,) in table(f"{fold}.targets.txt")}
        assert targets == {name for name, _ in truth}
        assert sorted(train + truth) == sorted(set(table("../labels.tsv")))
        assert not targets & {name for name, _ in train}
        write_rows(tmp_path / f"{fold}.tsv", [(*pair, 0.9) for pair in truth])
    again = f"{command} --scores oracle={{fold}}.tsv --method g=genemania --set g.ridge=2"
    assert "--force" in str(CliRunner().invoke(app, again).exception)
    before = json.loads((tmp_path / "out/benchmark.json").read_text())
    CliRunner().invoke(app, f"{again} --force", catch_exceptions=False)
    record = json.loads((tmp_path / "out/benchmark.json").read_text())
    assert record["splits"] == before["splits"]
    assert record["methods"]["g"]["parameters"]["ridge"] == 2
    rows = pl.read_csv("out/benchmark.tsv", separator="\t")
    assert rows.select("method", "fmax", "auc", "seconds").row(0) == ("oracle", 1, 1, None)
    assert rows["memory_mb"][1] > 0
    terms = pl.read_csv("out/terms.tsv", separator="\t").filter(method="g")
    assert terms["auc"].mean() == pytest.approx(rows["auc"][1], abs=1e-4)


def test_outside_scores_are_propagated_and_missing_targets_are_counted(study, tmp_path):
    stated = study.annotations.where(np.isin(study.annotations.protein, HIDDEN))
    names = study.proteins[stated.protein]
    rows = [(n, t, 0.8) for n, t in zip(names, study.ontology.ids[stated.term], strict=True)]
    path = write_rows(tmp_path / "a.tsv", [row for row in rows if row[0] != names[0]])
    found = benchmark(study, methods=[], scores={"a": path}, test=names.tolist(), bootstrap=0)
    (row,), size = found.rows("P", "all"), len(set(names))
    assert (row["precision"], row["recall"]) == pytest.approx((1, 1 - 1 / size), abs=1e-6)
    assert f"1 of {size} targets have no score" in found.notices[0]
