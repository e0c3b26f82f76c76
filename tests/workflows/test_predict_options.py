"""The options and safe defaults of `predict`, through the command."""

import gzip
import json
import random
from dataclasses import dataclass

import numpy as np
import pytest
from threadpoolctl import threadpool_info

import guiltby
from guiltby.methods.naive import Naive
from guiltby.methods.registry import make_method
from tests.commands import refuses, succeeds
from tests.studies import simulated
from tests.workflows import organism as o
from tests.workflows.organism import IDS, KNOWN, as_options

QUICK = "--method", "majority"


def predict(files, out, *options):
    return succeeds("predict", *as_options(files), "--out", out, *options)


def refusal(files, out, *options):
    return refuses("predict", *as_options(files), "--out", out, *options)


def record(folder):
    return json.loads((folder / "run.json").read_text())


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.fixture(scope="module")
def quick(files, tmp_path_factory):
    folder = tmp_path_factory.mktemp("quick")
    predict(files, folder, *QUICK)
    return folder


def test_row_order_and_workers_change_no_byte(files, finished, tmp_path):
    shuffled = {kind: o.EVIDENCE[kind] for kind in ("network", "domains", "hits")}
    shuffled["network"] = [[b, a, weight] for a, b, weight in shuffled["network"]]
    shuffled["annotations"] = o.gaf()
    shuffled = {role: random.Random(1).sample(rows, len(rows)) for role, rows in shuffled.items()}
    other = o.write(tmp_path, **shuffled, ontology=o.ontology(list(o.TERMS)[::-1]))
    output, notes = predict(other, tmp_path / "run", "--workers", 3)
    for name in ("predictions.tsv", "scores.tsv.gz"):
        assert (tmp_path / "run" / name).read_bytes() == (finished / name).read_bytes()
    assert f"{len(o.table(finished))} predictions" in output and "flatters" in output
    assert "component has 30" in notes


def test_a_fit_has_one_blas_thread_whatever_the_workers():
    threads = set()

    class Watching(Naive):
        def fit(self, study):
            threads.update(p["num_threads"] for p in threadpool_info() if p["user_api"] == "blas")
            return super().fit(study)

    with guiltby.resources(workers=2):
        guiltby.predict(simulated(), method=Watching())
    assert threads == {1}


def test_another_seed_holds_out_other_proteins(files, quick, tmp_path):
    predict(files, tmp_path, *QUICK, "--seed", 1)
    assert o.scores(tmp_path) != o.scores(quick)


def test_min_score_0_writes_every_open_pair_in_the_models_order(files, finished, tmp_path):
    predict(files, tmp_path, "--aspect", "P", "--min-score", 0)
    scores, terms = o.scores(tmp_path), o.BRANCHES + o.PATHWAYS + o.STEPS
    assert scores.keys() == {(p, t) for p in IDS for t in terms} - KNOWN - o.FORBIDDEN
    assert 0 < min(scores.values()) < 0.01
    unknown = [scores[IDS[i], o.STEPS[1]] for i in o.UNKNOWN]
    assert len(set(unknown)) > 0.9 * len(unknown)
    listed = {pair: x for pair, x in o.scores(finished).items() if pair[1] in terms}
    assert {pair: scores[pair] for pair in listed} == pytest.approx(listed, abs=5.1e-5)
    assert o.table(tmp_path) == [row for row in o.table(finished) if row["aspect"] == "P"]


def test_a_higher_min_score_cuts_the_scores_but_not_the_table(files, quick, tmp_path):
    predict(files, tmp_path, *QUICK, "--min-score", 0.7)
    assert o.scores(tmp_path) == {pair: x for pair, x in o.scores(quick).items() if x >= 0.7} != {}
    assert o.table(tmp_path) == o.table(quick)


def test_raw_writes_the_papers_own_score_and_calls(files, quick, tmp_path):
    predict(files, tmp_path, *QUICK, "--raw")
    protein, term = IDS[250], o.STEPS[o.module(250)]
    links = [
        (b if a == protein else a, w) for a, b, w in o.EVIDENCE["network"] if protein in (a, b)
    ]
    votes = sum(weight for partner, weight in links if (partner, term) in KNOWN)
    assert o.scores(tmp_path)[protein, term] == pytest.approx(votes) and votes > 0
    assert o.scores(tmp_path).keys() == o.scores(quick).keys()
    calls = {(row["protein"], row["term"]) for row in o.table(tmp_path, "calls.tsv")}
    assert (protein, term) in calls and not calls & (KNOWN | o.FORBIDDEN)
    assert o.table(tmp_path) == o.table(quick)


@pytest.mark.parametrize("lowest", [0, 0.3])
def test_raw_scores_stay_with_their_pairs_over_many_blocks(run, tmp_path, monkeypatch, lowest):
    options = {"method": "majority", "aspects": "P", "targets": IDS[::3], "min_score": lowest}
    guiltby.predict(run.study, tmp_path / "plain", **options)
    monkeypatch.setattr("guiltby.methods.predictor.BLOCK_CELLS", 200)
    guiltby.predict(run.study, tmp_path / "raw", raw=True, **options)
    study, found = run.study.focus("P"), o.scores(tmp_path / "raw")
    votes = make_method("majority", study.evidence).fit(study).score(np.arange(len(study)))
    terms = study.ontology.ids[study.labels.terms].tolist()
    own = {(p, t): votes[IDS.index(p), terms.index(t)] for p, t in o.scores(tmp_path / "plain")}
    assert own and found == pytest.approx(own)


def test_targets_limit_the_output_but_not_the_evidence(files, finished, tmp_path):
    (tmp_path / "targets").write_text(f"{IDS[250]}\ngen241\n{o.ORFS[3]}\nstranger\n")
    _, notes = predict(files, tmp_path / "run", "--targets", tmp_path / "targets")
    wanted = {IDS[250], IDS[241], IDS[3]}
    assert o.scores(tmp_path / "run") == {
        k: x for k, x in o.scores(finished).items() if k[0] in wanted
    }
    assert o.table(tmp_path / "run") == [r for r in o.table(finished) if r["protein"] in wanted]
    assert "stranger" in notes and record(tmp_path / "run")["counts"]["targets"] == 3


def test_targets_without_evidence_give_an_empty_table(run, tmp_path):
    guiltby.predict(run.study, tmp_path, targets=[IDS[o.LONERS[0]]], aspects="F")
    assert o.table(tmp_path) == [] and record(tmp_path)["counts"]["without_evidence"] == 1
    assert (tmp_path / "predictions.tsv").read_text().startswith("protein\tsymbol")


def test_one_name_is_no_list_of_letters(run):
    with pytest.raises(guiltby.GuiltbyError, match=IDS[250]):
        guiltby.predict(run.study, targets=IDS[250])


def test_too_few_proteins_in_every_aspect_is_refused(files, tmp_path):
    assert "component has 30; --evidence" in refusal(files, tmp_path / "run", "--aspect", "C")
    assert "choices are: P, F, C" in refusal(files, tmp_path / "run", "--aspect", "P,X")
    assert not (tmp_path / "run").exists()


def test_electronic_annotations_train_only_if_asked_and_give_agreement(tmp_path):
    electronic = o.gaf((i, term, "IEA", negation) for i, term, _, negation in o.STATEMENTS)
    files = o.write(tmp_path, "network", annotations=electronic)
    assert "--evidence" in refusal(files, tmp_path / "run")
    output, _ = predict(files, tmp_path / "run", *QUICK, "--evidence", "all")
    assert "agreement" in output and record(tmp_path / "run")["accuracy_means"] == "agreement"


@pytest.mark.parametrize("command", [["train"], ["benchmark", "--method", "naive", "--folds", 2]])
def test_other_commands_say_too_when_their_figures_are_agreement(tmp_path, command):
    rows = o.gaf((i, t, "IEA" if i % 2 else "IDA", negation) for i, t, _, negation in o.STATEMENTS)
    files = as_options(o.write(tmp_path, "sequences", "hits", annotations=rows))
    words = *command, *files, "--aspect", "F", "--out", tmp_path / "out", "--force"
    assert "agreement" not in succeeds(*words)[1]
    assert "agreement" in succeeds(*words, "--evidence", "all")[1]


def test_an_annotation_tools_terms_count_as_electronic(tmp_path):
    header = ["#query", "seed_ortholog", "evalue", "score", "eggNOG_OGs", "GOs"]
    rows = [[IDS[i], "1.a", 1e-9, 90, "OG1@1|root", o.STEPS[o.module(i)]] for i in o.ANNOTATED]
    files = o.write(tmp_path, "network", annotations=[header, *rows])
    assert "--evidence" in refusal(files, tmp_path / "run")
    assert "agreement" in predict(files, tmp_path / "run", *QUICK, "--evidence", "all")[0]


def test_strings_channels_that_echo_the_labels_change_nothing(tmp_path):
    def scores(echo):
        channels = "neighborhood fusion cooccurence coexpression experimental database textmining"
        links = [(a, b, int(1000 * weight), 0) for a, b, weight in o.EVIDENCE["network"]]
        links += [(IDS[i], IDS[i + o.MODULES], 0, 900) for i in range(280) if echo]
        rows = [f"4932.{a} 4932.{b} 0 0 0 0 {x} {y} {y} {max(x, y)}" for a, b, x, y in links]
        text = "\n".join([f"protein1 protein2 {channels} combined_score", *rows, ""])
        predict(o.write(tmp_path, network=text), tmp_path / "run", *QUICK, "--force")
        return o.scores(tmp_path / "run")

    assert scores(echo=True) == scores(echo=False) != {}


def test_an_earlier_run_needs_force_and_other_files_stay(files, quick, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    predict(files, tmp_path, *QUICK, "--raw")
    before = contents(tmp_path)
    assert "--force" in refusal(files, tmp_path, *QUICK)
    assert "unknown method" in refusal(files, tmp_path, "--method", "magic", "--force")
    assert contents(tmp_path) == before
    predict(files, tmp_path, *QUICK, "--force")
    assert contents(tmp_path).keys() == {*contents(quick), "notes.txt"}
    assert o.scores(tmp_path) == o.scores(quick)
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_users_own_calls_file_is_no_part_of_a_run(files, tmp_path):
    (tmp_path / "calls.tsv").write_text("mine")
    predict(files, tmp_path, *QUICK)
    predict(files, tmp_path, *QUICK, "--force")
    assert (tmp_path / "calls.tsv").read_text() == "mine"
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "calls.tsv").write_text("mine")
    with pytest.raises(guiltby.GuiltbyError, match=r"already holds calls\.tsv"):
        guiltby.predict("absent.toml", tmp_path / "other", raw=True)


@pytest.mark.parametrize("role", ["annotations", "ontology", "network", "hits"])
@pytest.mark.parametrize("fault", ["missing", "empty", "truncated", "wrong kind"])
def test_a_bad_file_is_named_and_leaves_no_output(files, tmp_path, role, fault):
    content = {
        "empty": b"",
        "truncated": gzip.compress(files[role].read_bytes())[:-60],
        "wrong kind": b">Q10001\nMKVLAAGIVG\n>Q10002\nMKTAYIAKQR\n",
    }
    if fault in content:
        (tmp_path / "bad").write_bytes(content[fault])
    assert str(tmp_path / "bad") in refusal(files | {role: tmp_path / "bad"}, tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--min-score", "5"], "--min-score"),
        (["--min-score", "nan"], "--min-score"),
        (["--set", "trees"], "KEY=VALUE"),
        (["--set", "tree=5"], "trees"),
        (["--method", "pseaac"], "--sequences"),
    ],
)
def test_a_bad_option_is_explained(files, tmp_path, options, words):
    assert words in refusal(files, tmp_path / "run", *options)
    assert not (tmp_path / "run").exists()


@dataclass(frozen=True)
class SharedDomains:
    """A user's method, which is its own model."""

    fail_in: str = ""
    scores: np.ndarray | None = None

    def fit(self, study):
        if study.aspect == self.fail_in:
            raise ZeroDivisionError
        members = study.evidence.groups[0].members
        return SharedDomains(scores=(members @ members.T @ study.labels.matrix).toarray())

    def score(self, proteins):
        return self.scores[proteins]


def test_a_users_method_is_calibrated_on_held_out_proteins(run, tmp_path):
    own = guiltby.predict(run.study, tmp_path, method=SharedDomains())
    assert record(tmp_path)["method"] == "SharedDomains"
    called = {(row["protein"], row["term"]) for row in o.table(tmp_path) if row["aspect"] == "F"}
    assert called >= {(IDS[i], o.ACTIVITIES[o.family(i)]) for i in o.UNKNOWN}
    # Domains say nothing of process, although in-sample scores hold each protein's own label.
    accuracy = own.record["aspects"]["P"]["unknown"]["accuracy"]
    assert accuracy["fmax"] < accuracy["naive_fmax"] + 0.05


def test_a_failure_midway_leaves_the_earlier_run(run, tmp_path):
    guiltby.predict(run.study, tmp_path, method="naive")
    before = contents(tmp_path)
    with pytest.raises(ZeroDivisionError):
        guiltby.predict(run.study, tmp_path, method=SharedDomains(fail_in="F"), force=True)
    assert contents(tmp_path) == before
