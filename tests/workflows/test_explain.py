import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

import guiltby
from guiltby import GuiltbyError, explain
from tests.commands import refuses, succeeds
from tests.workflows import organism as o
from tests.workflows.organism import ACTIVITIES, IDS, KNOWN, PATHWAYS, STEPS

NEW = 250
STEP, ACTIVITY = STEPS[o.module(NEW)], ACTIVITIES[o.family(NEW)]


def verdict(run, protein, term):
    (found,) = explain(run, IDS[protein], term).terms
    return found


def reason(found, source):
    (reason,) = [each for each in found.reasons if each.source == source]
    return reason


def partners(protein):
    links = [(a, b, w) for a, b, w in o.EVIDENCE["network"] if IDS[protein] in (a, b)]
    return {(b if a == IDS[protein] else a): weight for a, b, weight in links}


@pytest.mark.parametrize("method", ["ensemble", "majority", "naive"])
def test_the_parts_add_up_to_the_probability_in_the_table(run, tmp_path, finished, method):
    if method != "ensemble":
        guiltby.predict(run.study, finished := tmp_path, method=method)
    reopened, rows = guiltby.open_run(finished), o.table(finished)
    found = reopened.predictions
    assert found.baseline + sum(found.shares.values()) == pytest.approx(found.probability, abs=1e-5)
    for row in rows[:: len(rows) // 5]:
        (each,) = explain(reopened, row["protein"], row["term"]).terms
        assert each.status == "called"
        assert each.shares_from == ("model" if method == "ensemble" else "votes")
        total = each.baseline + sum(reason.share or 0 for reason in each.reasons)
        assert total == pytest.approx(float(row["probability"]), abs=1e-4)


def test_removing_the_named_evidence_lowers_the_probability_and_other_evidence_does_not(
    run, tmp_path
):
    before = {term: verdict(run, NEW, term) for term in (STEP, ACTIVITY)}
    assert before[STEP].reasons[0].source == "network"
    named = {partner.protein for partner in reason(before[STEP], "network").partners}
    cut = [row for row in o.EVIDENCE["network"] if not (IDS[NEW] in row and named & {*row})]
    study = guiltby.read_study(**o.write(tmp_path, "domains", "hits", network=cut))
    after = guiltby.predict(study, targets=[IDS[NEW]])
    assert (verdict(after, NEW, STEP).probability or 0) < before[STEP].probability - 0.2
    assert verdict(after, NEW, ACTIVITY).probability > before[ACTIVITY].probability - 0.05


def test_partners_are_those_in_the_files_with_their_weights_and_annotations(finished):
    network = reason(verdict(finished, NEW, PATHWAYS[o.module(NEW)]), "network")
    annotated = {p: w for p, w in partners(NEW).items() if (p, o.ROOTS["P"]) in KNOWN}
    speaking = {p: w for p, w in annotated.items() if (p, PATHWAYS[o.module(NEW)]) in KNOWN}
    assert network.heard == len(annotated)
    assert {each.protein: each.weight for each in network.partners} == speaking != {}
    assert [each.weight for each in network.partners] == sorted(speaking.values(), reverse=True)
    for partner in network.partners:
        i = IDS.index(partner.protein)
        stated = {t: [code] for j, t, code, _ in o.STATEMENTS if j == i and o.TERMS[t][0] == "P"}
        assert {each.term: each.codes for each in partner.annotations} == stated
        assert partner.symbol == o.SYMBOLS[i]


def test_a_domain_counts_its_other_annotated_members(finished):
    found, domain = verdict(finished, NEW, ACTIVITY), dict(o.EVIDENCE["domains"])[IDS[NEW]]
    members = [p for p, d in o.EVIDENCE["domains"] if d == domain and (p, ACTIVITY) in KNOWN]
    (group,) = reason(found, "domains").groups
    assert (group.group, group.supporting, group.annotated) == (domain, len(members), len(members))
    assert group.examples == [o.SYMBOLS[IDS.index(member)] for member in members[:3]]
    assert reason(found, "homology").partners


def test_a_called_ancestor_names_the_calls_that_imply_it(finished):
    found = verdict(finished, NEW, o.BRANCHES[o.module(NEW) % 2])
    assert found.status == "implied" and [call.term for call in found.implied_by] == [STEP]
    assert found.probability == o.scores(finished)[IDS[NEW], found.term]


def test_why_not_gives_the_figures_the_silent_partners_and_the_nearest_call(finished, run):
    sibling = STEPS[(o.module(NEW) + 2) % o.MODULES]
    found = verdict(finished, NEW, sibling)
    assert found.status == "below-cutoff"
    assert found.probability == o.scores(finished).get((IDS[NEW], sibling))
    assert found.cutoff == pytest.approx(run.record["aspects"]["P"]["unknown"]["cutoff"])
    assert found.prior == round(sum(t == sibling for _, t in KNOWN) / 242, 4)
    assert found.nearest.term == o.BRANCHES[o.module(NEW) % 2]
    network = reason(found, "network")
    assert (
        network.heard > len(network.partners) == sum((p, sibling) in KNOWN for p in partners(NEW))
    )
    assert verdict(finished, NEW, STEPS[(o.module(NEW) + 1) % o.MODULES]).nearest is None


@pytest.mark.parametrize(
    ("protein", "term", "status", "words"),
    [
        (30, o.BRANCHES[0], "known", "step of pathway 0 (GO:0000110) [IMP]"),
        (o.DENIED, STEPS[0], "denied", "NOT: pathway 0 (GO:0000100) [IDA]"),
        (NEW, o.UNUSED, "not-trained", "no training protein has it"),
        (NEW, o.NUCLEUS, "aspect-skipped", "30 annotated proteins"),
        (NEW, o.ROOTS["P"], "root", "root"),
        (o.LONERS[0], ACTIVITY, "no-evidence", "no evidence"),
        (o.SUGGESTED, STEPS[o.module(o.SUGGESTED)], "called", "unreviewed annotation says so"),
    ],
)
def test_each_cause_is_told(finished, protein, term, status, words):
    found = explain(finished, IDS[protein], term)
    assert found.terms[0].status == status and words in str(found)


def test_what_the_options_left_out_is_told(run):
    wanted = np.array([run.study.ontology.index[term] for term in STEPS])
    study = replace(run.study, wanted=wanted)
    narrow = guiltby.predict(study, method="majority", aspects="P", targets=[IDS[NEW]])
    assert verdict(narrow, NEW + 1, STEP).status == "not-a-target"
    assert "not chosen" in verdict(narrow, NEW, ACTIVITY).summary
    assert "--terms" in verdict(narrow, NEW, PATHWAYS[0]).summary


def test_bare_protein_binding_is_called_but_neither_listed_nor_exported(tmp_path):
    # Every activity is a kind of protein binding, and the network cannot tell which.
    obo = o.ontology().replace(f"is_a: {o.ROOTS['F']}", f"is_a: {o.BINDING}", o.MODULES)
    study = guiltby.read_study(**o.write(tmp_path, "network", ontology=obo))
    run = guiltby.predict(study, method="naive", aspects="F")
    assert verdict(run, NEW, o.BINDING).status == "uninformative"
    assert not len(run.predictions) and "Nothing new in function" in str(explain(run, IDS[NEW]))
    assert guiltby.export(run, tmp_path / "out", format="goatools").read_text() == ""


@pytest.mark.parametrize(
    "name", ["Q10031", "GEN30", "gen30", "YAL031W", "4932.YAL031W", "Q10031-2"]
)
def test_any_name_finds_the_protein(finished, name):
    assert explain(finished, name).protein == IDS[30]


@pytest.mark.parametrize(
    ("name", "term"),
    [
        *((name, STEPS[0]) for name in (o.SECONDARY, "Step of  pathway 0", "go_0000110", "110")),
        (o.REPLACED, STEPS[1]),
    ],
)
def test_any_name_finds_the_term(finished, name, term):
    assert verdict(finished, NEW, name).term == term


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["GEM30"], "did you mean 'GEN30'"),
        (["GEN30", "unused"], "no term 'unused'"),
        (["GEN30", "step of pathwy 3"], "did you mean 'step of pathway 3'"),
        (["GEN30", o.OBSOLETE], "obsolete"),
    ],
)
def test_a_wrong_name_gets_a_hint(finished, words, message):
    assert message in refuses("explain", finished, *words)


def test_a_name_of_two_things_is_refused_with_both(run):
    symbols, ontology = run.study.symbols.copy(), run.study.ontology
    symbols[[1, 2]] = "TWIN"
    names = np.where(np.isin(ontology.ids, STEPS[:2]), "twin", ontology.names)
    annotations = replace(run.study.annotations, ontology=replace(ontology, names=names))
    twins = replace(run, study=replace(run.study, symbols=symbols, annotations=annotations))
    with pytest.raises(GuiltbyError, match=f"{IDS[1]} or {IDS[2]}"):
        explain(twins, "twin")
    with pytest.raises(GuiltbyError, match=f"{STEPS[0]} or {STEPS[1]}"):
        explain(twins, IDS[1], "twin")


def test_the_command_needs_only_the_folder_and_agrees_with_python(run, finished, tmp_path):
    moved = shutil.copytree(finished, tmp_path / "moved")
    printed = json.loads(succeeds("explain", moved, IDS[NEW], "--json")[0])
    assert printed == json.loads(json.dumps(explain(run, IDS[NEW]).to_dict(), allow_nan=False))
    listed = [row["term"] for row in o.table(finished) if row["protein"] == IDS[NEW]]
    assert [each["term"] for each in printed["terms"]] == listed
    text, _ = succeeds("explain", moved, IDS[NEW], *o.TERMS[STEP][1].split())
    best = reason(verdict(run, NEW, STEP), "network").partners[0]
    assert f"{best.symbol} ({best.protein}), weight {best.weight:.2f}" in text
