import numpy as np
import pytest

import guiltby
from tests.workflows import kingdoms, organism
from tests.workflows.kingdoms import CRESS, HUMAN, activity, calls, name, pairs


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    files = kingdoms.training_files(tmp_path_factory.mktemp("training"), 600)
    return guiltby.train(guiltby.read_study(**files))


def lab(folder, members, annotated=(), **more):
    folder.mkdir(exist_ok=True)
    files = {"sequences": kingdoms.fasta(folder / "lab.fasta", members), "search": "builtin"}
    if annotated:
        files["annotations"] = kingdoms.annotations(folder / "lab.tsv", annotated)
        files["ontology"] = kingdoms.ontology(folder / "go.obo")
    return guiltby.read_study(**files, **more)


def test_predict_learns_from_a_model_what_its_own_evidence_cannot_tell(model, tmp_path):
    members = [(CRESS, family) for family in range(240)]
    study, unknown = lab(tmp_path, members, members[::2]), members[1::2]
    found = [pairs(run := guiltby.predict(study, model=each)) for each in (None, model)]
    alone, helped = (
        np.mean([x.get((name(*m), activity(m[1])), 0) for m in unknown]) for x in found
    )
    assert alone < 0.3 < 0.7 < helped
    assert all(reasons.startswith("model") for reasons in run.predictions.evidence[:20])


def test_a_model_does_not_hand_a_study_its_own_labels_back(tmp_path):
    # No two of these are related, so only a leak could predict them.
    members = [(CRESS, family) for family in range(240)]
    strangers = [(HUMAN, family) for family in range(240, 360)]
    leaky = guiltby.train(lab(tmp_path / "all", members + strangers, members + strangers))
    run = guiltby.predict(lab(tmp_path / "own", members, members[:200]), model=leaky)
    accuracy = run.record["aspects"]["P"]["unknown"]["accuracy"]
    assert accuracy["fmax"] < accuracy["naive_fmax"] + 0.15
    assert "240 of the model's proteins" in run.record["notices"][0]
    whole = guiltby.predict(lab(tmp_path / "all", members + strangers, members), model=leaky)
    assert "the model is left out" in whole.record["notices"][0]


def test_without_annotations_predict_is_annotate_and_spreads_along_a_network(model, tmp_path):
    members = [(CRESS, family) for family in range(120)]
    links = [(name(*a), name(*b)) for a in members for b in members if a[1] // 15 == b[1] // 15]
    links += [("unsequenced", name(*each)) for each in members[:15]]
    (tmp_path / "links.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in links))
    study = lab(tmp_path, members, network=tmp_path / "links.tsv")
    plain = guiltby.predict(study, model=model, spread=False)
    annotated = pairs(guiltby.annotate(tmp_path / "lab.fasta", model, search="builtin"))
    assert {k: x for k, x in pairs(plain).items() if k[0] != "unsequenced"} == annotated
    assert "unsequenced" not in calls(plain)

    run = guiltby.predict(study, tmp_path / "run", model=model, spread=True)
    assert activity(0) in calls(run)["unsequenced"]
    reasons = {row["protein"]: row["evidence"] for row in organism.table(tmp_path / "run")[::-1]}
    assert reasons["unsequenced"].startswith("links")
    found = run.predictions
    assert found.baseline + sum(found.shares.values()) == pytest.approx(found.probability, abs=1e-3)


def test_a_network_that_says_nothing_is_not_spread_over(model, tmp_path):
    members, rng = [(CRESS, family) for family in range(120)], np.random.default_rng(0)
    lines = (f"{name(CRESS, a)}\t{name(CRESS, b)}\n" for a, b in rng.integers(120, size=(600, 2)))
    (tmp_path / "links.tsv").write_text("".join(lines))
    study = lab(tmp_path, members, network=tmp_path / "links.tsv")
    run = guiltby.predict(study, model=model, spread=True)
    assert run.record["aspects"]["P"]["model"]["spreading"]["links"] < 0.2
