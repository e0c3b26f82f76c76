"""The ensemble on the kinds of study that people have."""

import pytest

import guiltby
from tests.commands import succeeds
from tests.workflows import organism as o
from tests.workflows.organism import IDS

TELLS_PROCESS = "network", "complexes", "localization", "expression"


def share_found(run, planted):
    called = o.terms_by_protein(run.to_frame().select("protein", "term").rows())
    return sum(called.get(IDS[i]) == {planted(i)} for i in o.UNKNOWN) / len(o.UNKNOWN)


@pytest.mark.parametrize("kind", o.EVIDENCE)
def test_each_kind_of_evidence_works_alone(kind, tmp_path):
    aspect, terms, truth = ("P", o.STEPS, o.module)
    if kind not in TELLS_PROCESS:
        aspect, terms, truth = ("F", o.ACTIVITIES, o.family)
    study = guiltby.read_study(**o.write(tmp_path, kind), search="builtin")
    run = guiltby.predict(study, aspects=aspect, targets=[IDS[i] for i in o.UNKNOWN])
    assert share_found(run, lambda i: terms[truth(i)]) > 0.7
    source = {"hits": "homology", "sequences": "homology"}.get(kind, kind)
    assert run.to_frame()["evidence"].str.contains(source).mean() > 0.7


@pytest.mark.parametrize(
    ("label", "ancestors"),
    [
        (lambda i: f"0{o.module(i) % 2 + 1}.0{o.module(i)}", {"01", "02"}),
        (lambda i: f"role {o.module(i)}", set()),
    ],
    ids=["funcat", "flat"],
)
def test_labels_without_an_ontology(label, ancestors, tmp_path):
    annotations = [[IDS[i], label(i)] for i in o.ANNOTATED]
    files = o.write(tmp_path, "network", annotations=annotations, ontology=None)
    succeeds("predict", *o.as_options(files), "--out", tmp_path / "run")
    run = guiltby.open_run(tmp_path / "run")
    assert share_found(run, label) > 0.8
    assert set(run.to_frame()["aspect"]) == run.record["aspects"].keys() == {"all"}
    assert {term for _, term in o.scores(tmp_path / "run")} == {*map(label, range(6)), *ancestors}
    output, _ = succeeds("explain", tmp_path / "run", IDS[250], label(250))
    assert "Called." in output
