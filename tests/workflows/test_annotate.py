import json
import shutil
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from typer.testing import CliRunner

import guiltby
from guiltby import GuiltbyError
from guiltby.cli.app import app
from guiltby.core.jobs import parallel
from guiltby.formats.identifiers.lookup import find_protein
from tests.clusters import dask_cluster
from tests.studies import RESIDUES
from tests.workflows import kingdoms, organism
from tests.workflows.kingdoms import (
    CRESS,
    HUMAN,
    LEUKOCYTE,
    MOSS,
    T_CELL,
    activity,
    calls,
    name,
    pairs,
)

FAMILIES = 600
STORED = Path(__file__).parent / "model-format-1"
PLANT = [(CRESS, family) for family in range(90)]


@pytest.fixture(scope="module")
def training(tmp_path_factory):
    return kingdoms.training_files(tmp_path_factory.mktemp("training"), FAMILIES)


@pytest.fixture(scope="module")
def trained(training, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    return folder, guiltby.train(guiltby.read_study(**training), folder)


@pytest.fixture(scope="module")
def model(trained):
    return guiltby.open_model(trained[0])


@pytest.fixture
def annotate(model, tmp_path):
    def run(members, out=None, *, named=False, model=model, **options):
        fasta = kingdoms.fasta(tmp_path / "new.fasta", members, named=named)
        hits = kingdoms.hits(tmp_path / "hits.tsv", members, kingdoms.studied(FAMILIES))
        return guiltby.annotate(fasta, model, out, hits=hits, **options)

    return run


def test_a_new_proteome_gets_its_families_activities_and_the_usual_files(annotate, tmp_path):
    run = annotate(PLANT, tmp_path / "run")
    found = calls(run)
    right = [activity(family) in found.get(name(taxon, family), ()) for taxon, family in PLANT]
    assert np.mean(right) > 0.85
    assert organism.scores(tmp_path / "run") == pytest.approx(pairs(run), abs=1e-6)
    assert {row["protein"] for row in organism.table(tmp_path / "run")} == found.keys()
    assert (tmp_path / "run/report.html").exists()
    record = guiltby.open_run(tmp_path / "run").record
    assert (record["command"], record["counts"]["targets"]) == ("annotate", len(PLANT))
    assert record["model"]["counts"] == {"proteins": len(kingdoms.studied(FAMILIES)), "species": 4}


def test_a_model_gives_the_same_scores_before_and_after_storing(annotate, trained):
    assert pairs(annotate(PLANT, model=trained[1])) == pairs(annotate(PLANT, model=trained[0]))


def test_a_model_is_plain_data(trained):
    assert json.loads((trained[0] / "model.json").read_text())["format_version"] == 1
    for path in trained[0].glob("*.zip"):
        with ZipFile(path) as archive:
            for member in set(archive.namelist()) - {"index.json"}:
                assert np.load(archive.open(member), allow_pickle=False).dtype != object


def test_a_stored_model_of_format_1_gives_the_scores_it_gave():
    run = guiltby.annotate(STORED / "queries.fasta", STORED, hits=STORED / "hits.tsv")
    rows = (line.split("\t") for line in (STORED / "expected.tsv").read_text().splitlines()[1:])
    expected, found = {(protein, term): float(x) for protein, term, x in rows}, pairs(run)
    assert max(expected.values()) > 0.8
    for pair in expected.keys() | found.keys():
        assert found.get(pair, 0.01) == pytest.approx(expected.get(pair, 0.01), abs=0.005)


def test_scores_depend_on_neither_order_nor_workers(annotate):
    with parallel(2):
        backwards = pairs(annotate(PLANT[::-1]))
    assert backwards == pairs(annotate(PLANT))


@pytest.mark.parametrize("options", [{}, {"named": True}, {"taxon": MOSS}])
def test_a_plant_gets_no_leukocyte_terms_although_its_only_homologues_have_them(annotate, options):
    lonely = [f for _, f in PLANT if kingdoms.is_special(f) and f % 3 == 0]
    assert lonely
    assert not any(
        {T_CELL, LEUKOCYTE} & each for each in calls(annotate(PLANT, **options)).values()
    )
    in_a_cat = calls(annotate([(HUMAN, family) for _, family in PLANT], taxon=9685))
    assert all(T_CELL in in_a_cat[name(HUMAN, family)] for family in lonely)


def test_constraints_remove_a_term_and_those_below_it(annotate, tmp_path):
    rules = tmp_path / "only_in_taxon.tsv"
    rules.write_text(f"defined_class\ttaxon\n{LEUKOCYTE}\tNCBITaxon:10090\n")
    nodes = tmp_path / "nodes.dmp"
    nodes.write_text("".join(f"{taxon}\t|\t1\t|\tspecies\t|\n" for taxon in (1, 9606, 10090)))
    both = [(taxon, family) for taxon in kingdoms.ANIMALS for family in range(10)]
    free = pairs(annotate(both, named=True))
    bound = pairs(annotate(both, named=True, constraints=[rules, nodes]))
    lost = {(p, t) for p, t in free if p.startswith("s9606") and t in (LEUKOCYTE, T_CELL)}
    assert max(free[pair] for pair in lost) > 0.5
    assert bound == {pair: x for pair, x in free.items() if pair not in lost}
    with pytest.raises(GuiltbyError, match="give --taxon"):
        annotate(both, constraints=[rules, nodes])


def test_a_query_with_a_reference_id_is_new_and_has_its_twin_as_homologue(annotate, tmp_path):
    twin = name(HUMAN, 0)
    annotate([(HUMAN, 0)], tmp_path / "run")
    run = guiltby.open_run(tmp_path / "run")
    assert find_protein(twin, run.study) == run.targets[0]
    assert calls(run) == {twin: set(kingdoms.terms(HUMAN, 0))}
    assert set(run.predictions.knowledge) == {"none"}
    told = CliRunner().invoke(app, ["explain", str(tmp_path / "run"), twin, T_CELL]).output
    assert f"reference:{twin}" in told


def test_the_search_finds_homologues_and_an_orphan_gets_low_probabilities(model, tmp_path):
    fasta = kingdoms.fasta(tmp_path / "new.fasta", PLANT[:15], named=False)
    rng = np.random.default_rng(FAMILIES)  # Lower seeds give the families' ancestors.
    with fasta.open("a") as file:
        file.writelines(f">orphan{i}\n{''.join(rng.choice(RESIDUES, 90))}\n" for i in range(10))
    found = pairs(guiltby.annotate(fasta, model, search="builtin"))
    assert np.mean([found[name(*each), activity(each[1])] for each in PLANT[:15]]) > 0.8
    orphans = {pair: x for pair, x in found.items() if "orphan" in pair[0]}
    assert len({protein for protein, _ in orphans}) == 10
    assert max(orphans.values()) < 0.5


def test_isoforms_are_one_gene_with_the_longest_sequence(model, tmp_path):
    first, second = (kingdoms.sequence(CRESS, family) for family in (2, 17))
    fasta = tmp_path / "new.fasta"
    fasta.write_text(f">g1.t1\n{second[:60]}\n>g1.t2\n{first}\n>g2.t1\n{second}\n")
    run = guiltby.annotate(fasta, model, search="builtin")
    assert len(run.targets) == 2
    assert calls(run)["g1"] == {activity(2)}
    assert find_protein("g1.t1", run.study) == find_protein("g1", run.study) == run.targets[0]


def test_several_files_get_a_folder_each(trained, tmp_path):
    files = [kingdoms.fasta(tmp_path / f"{t}.faa", [(t, 2), (t, 5)]) for t in (CRESS, MOSS)]
    options = ["--model", trained[0], "--out", tmp_path / "out", "--search", "builtin"]
    command = ["annotate", *map(str, files + options)]
    assert CliRunner().invoke(app, command).exit_code == 0
    for taxon in (CRESS, MOSS):
        found = organism.terms_by_protein(organism.scores(tmp_path / f"out/{taxon}"))
        assert found.keys() == {name(taxon, 2), name(taxon, 5)}
    assert "--force" in str(CliRunner().invoke(app, command).exception)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (">a\nATGGCGTACGTAGCTAGCTAGCTAGCATCGATCG\n", "nucleotide"),
        (">a\nMKVLLAEW\n>a\nMKVLLAEF\n", "line 3: the id 'a' is used twice"),
        ("a\tGO:0008150\n", "not a FASTA"),
    ],
)
def test_a_bad_file_among_several_stops_before_any_work(model, tmp_path, text, message):
    good, bad = kingdoms.fasta(tmp_path / "good.fasta", PLANT[:2]), tmp_path / "bad.fasta"
    bad.write_text(text)
    with pytest.raises(GuiltbyError, match=message):
        guiltby.annotate(bad, model, tmp_path / "out")
    with pytest.raises(GuiltbyError, match=message):
        guiltby.annotate_each([good, bad], model, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_hits_of_other_proteins_are_refused(model, tmp_path):
    hits = kingdoms.hits(tmp_path / "hits.tsv", [(MOSS, 1)], kingdoms.studied(3))
    with pytest.raises(GuiltbyError, match="match those of the FASTA file"):
        guiltby.annotate(kingdoms.fasta(tmp_path / "new.fasta", PLANT), model, hits=hits)


def test_an_unusable_model_is_named(tmp_path):
    def opening(message):
        with pytest.raises(GuiltbyError, match=message):
            guiltby.open_model(tmp_path / "model")

    opening("is no finished model")
    shutil.copytree(STORED, tmp_path / "model")
    learnt, record = tmp_path / "model/learnt.zip", tmp_path / "model/model.json"
    learnt.write_bytes(learnt.read_bytes()[:-100])
    opening(r"learnt\.zip: is damaged")
    record.write_text(json.dumps(json.loads(record.read_text()) | {"format_version": 99}))
    opening("upgrade guiltby")


def test_training_keeps_only_annotated_sequences_and_says_what_it_leaves(tmp_path):
    files = organism.write(tmp_path, "sequences", "hits", "network")
    command = ["train", *organism.as_options(files), "--out", tmp_path / "model", "--aspect", "F"]
    assert CliRunner().invoke(app, list(map(str, command))).exit_code == 0
    model = guiltby.open_model(tmp_path / "model")
    assert list(model.reference.proteins) == organism.IDS[: len(organism.ANNOTATED)]
    notices = "\n".join(model.record["notices"])
    assert "leaves out: network" in notices
    assert "2 annotated proteins have no sequence" in notices
    with pytest.raises(GuiltbyError, match="the model has F, but not P"):
        guiltby.annotate(files["sequences"], model, aspects="P")
    with pytest.raises(GuiltbyError, match="--force"):
        guiltby.train(guiltby.read_study(**files), tmp_path / "model")
    with pytest.raises(GuiltbyError, match="give --sequences"):
        guiltby.train(guiltby.read_study(**files | {"sequences": None}))


def test_a_models_features_carry_over_to_proteins_without_homologues(tmp_path):
    files = organism.write(tmp_path, "sequences", "hits", "features")
    model = guiltby.train(guiltby.read_study(**files), aspects="F")
    rng, fasta = np.random.default_rng(0), tmp_path / "new.fasta"
    new = organism.UNKNOWN
    fasta.write_text(
        "".join(f">{organism.IDS[i]}\n{''.join(rng.choice(RESIDUES, 80))}\n" for i in new)
    )
    with pytest.raises(GuiltbyError, match="needs --features with the same 12 columns"):
        guiltby.annotate(fasta, model)
    run = guiltby.annotate(fasta, model, features=files["features"], search="builtin")
    assert list(run.study.proteins[run.targets]) == [organism.IDS[i] for i in new]
    found = pairs(run)
    right = [found.get((organism.IDS[i], organism.ACTIVITIES[organism.family(i)]), 0) for i in new]
    assert np.mean(right) > 2 / organism.MODULES


def test_a_model_embeds_new_sequences_itself(tmp_path):
    pytest.importorskip("torch")
    files = kingdoms.training_files(tmp_path, 20)
    guiltby.train(guiltby.read_study(**files), tmp_path / "model", esm="8M")
    fasta = kingdoms.fasta(tmp_path / "new.fasta", [(HUMAN, 3)])
    run = guiltby.annotate(fasta, tmp_path / "model", search="builtin")
    (table,) = run.study.evidence.profiles
    twin = list(run.study.proteins).index(f"reference:{name(HUMAN, 3)}")
    assert table.values.shape[1] == 320
    assert np.array_equal(table.values[-1], table.values[twin])
    assert "esm" in run.predictions.shares


def test_proteomes_annotated_on_a_cluster_get_the_same_scores(model, tmp_path):
    pytest.importorskip("distributed")
    files = [kingdoms.fasta(tmp_path / f"{t}.faa", [(t, 2), (t, 5)]) for t in (CRESS, MOSS)]
    with dask_cluster(workers=1) as (address, *_), guiltby.resources(1, address):
        folders = guiltby.annotate_each(files, model, tmp_path / "out", search="builtin")
    for fasta, folder in zip(files, folders, strict=True):
        here = pairs(guiltby.annotate(fasta, model, search="builtin"))
        assert pairs(guiltby.open_run(folder)) == here
        assert organism.scores(tmp_path / "out" / fasta.stem).keys() == here.keys()
