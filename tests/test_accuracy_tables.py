from dataclasses import replace

import numpy as np
import pytest

from benchmarks import accuracy, accuracy_tables
from guiltby.protocols.split import holdout
from tests.studies import simulated


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run methods on a small task that stands in for a real one, and give the tables' rows."""
    study = simulated(160, 6)
    monkeypatch.setattr(accuracy, "RESULTS", tmp_path)
    monkeypatch.setattr(accuracy_tables, "OURS", "genemania")

    def run(*methods, hidden=3):
        accuracy.run_task("yeast-funcat", holdout(study, np.arange(0, 160, hidden)), methods)
        return accuracy.kept_results("yeast-funcat")

    return run


def rows(results):
    text = "\n".join(accuracy_tables.tables({"yeast-funcat": results}))
    return [line.strip("| ").split(" | ") for line in text.splitlines()]


def test_results_of_separate_runs_are_set_beside_the_targets_and_each_other(run):
    run("naive", "majority")
    results = run("genemania")
    (ours,), (rival,) = results["genemania"], results["majority"]
    lead = ours.figures["fmax"] - rival.figures["fmax"]
    (paired,) = (row for row in rows(results) if row[:2] == ["yeast-funcat", "P"])
    assert paired[3].endswith("`majority`")
    assert float(paired[4].split()[0]) == round(lead, 3)
    assert ["`klr`", "not run"] in rows(results)
    for f1, error, verdicts in [
        (0.56, 0.01, ["**missed**", "goal"]),
        (0.57, 0.03, ["met", "**missed**"]),
    ]:
        figures = ours.figures | {"micro_f1": f1, "calibration_error": error}
        table = rows(results | {"genemania": [replace(ours, figures=figures)]})
        assert [row[-1] for row in table if row[0] == "yeast-funcat"][:2] == verdicts


def test_results_on_other_targets_are_not_compared(run):
    run("majority")
    results = run("naive", hidden=4)
    assert results["naive"]
    assert not results["majority"]
