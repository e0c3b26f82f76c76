import hashlib
import json

import pytest
from typer.testing import CliRunner

from guiltby import GuiltbyError, fetch, predict, read_study
from guiltby.cli.app import app
from guiltby.core.events import collecting_notices
from guiltby.formats.study_file import gather_inputs
from guiltby.sources.organisms import MODEL_ORGANISMS, model_organism


def test_every_file_joins_the_same_proteins_wherever_the_folder_moves(tmp_path):
    fetch("Baker's yeast", out=tmp_path / "out", biogrid=True)
    study = read_study((tmp_path / "out").rename(tmp_path / "moved") / "study.toml")
    assert study.proteins.tolist() == [f"P{i:05}" for i in range(120)]
    assert study.labels.sizes.tolist() == [25] * 4
    links = {each.weights.nnz // 2: each.kind for each in study.evidence.networks}
    assert (links.keys(), links[30], links[20]) == ({116, 30, 20}, "physical", "genetic")
    assert study.evidence.groups[0].members.sum(axis=0).tolist() == [30] * 4
    assert {len(sequence) for sequence in study.evidence.sequences} == {60}


def test_predict_runs_the_study_unchanged(tmp_path):
    predict(fetch("yeast", out=tmp_path / "out").study_file, tmp_path / "run")
    rows = [row.split("\t") for row in (tmp_path / "run/predictions.tsv").read_text().splitlines()]
    unknown = {(row[0], row[3]) for row in rows[1:] if row[0] >= "P00100"}
    assert unknown == {(f"P{i:05}", f"GO:000000{i % 4}") for i in range(100, 120)}


def test_the_record_has_addresses_releases_and_checksums(services, tmp_path):
    fetched = fetch("yeast", out=tmp_path / "out", biogrid=True)
    record = json.loads((tmp_path / "out/fetch.json").read_text())
    assert record["organism"]["taxon"] == 559292
    assert fetched.to_frame().to_dicts() == record["files"]
    files = {each["kind"]: each for each in record["files"]}
    releases = [
        files[kind]["release"]
        for kind in ("ontology", "annotations", "domains", "string", "biogrid")
    ]
    assert releases == ["2026-09-01", "2026-09-02", "2026_03", "12.5", "5.0.261"]
    served = services.files[files["string"]["address"].removeprefix(services.base)]
    assert files["string"]["sha256"] == hashlib.sha256(served).hexdigest()


def test_each_name_of_a_model_organism_leads_to_it_alone():
    for organism in MODEL_ORGANISMS:
        for name in (*organism.names, *organism.taxa):
            assert model_organism(f" {name} ".upper()) is organism


@pytest.mark.parametrize("name", ["Mucor_fictus", "pin mould", 77, 70])
def test_other_species_come_through_uniprot_and_goa(tmp_path, name):
    with collecting_notices() as notices:
        fetched = fetch(name, out=tmp_path / "out", biogrid=True)
    assert (fetched.organism.taxon, fetched.organism.proteome) == (77, "UP000000077")
    for said in (
        "trains on all evidence",
        "all its entries",
        "STRING 12.5 does not",
        "BioGRID has no",
    ):
        assert any(said in notice for notice in notices)
    study = read_study(fetched.study_file)
    assert (len(study), study.labels.known.sum(), study.evidence.networks) == (600, 100, ())


@pytest.mark.parametrize(
    ("release", "annotations", "ontology"),
    [
        ("2012-01-01", "gene_association.sgd.gz", "go.obo"),
        ("2021-09-01", "sgd.gaf.gz", "go-basic.obo"),
        ("2026-06-19", "gaf/YEAST-uniprot.gaf.gz", "go-basic.obo"),
    ],
)
def test_a_dated_release_has_the_layout_of_its_day(
    services, tmp_path, release, annotations, ontology
):
    files, folder = services.files, f"/go-archive/{release}"
    files[f"{folder}/annotations/{annotations}"] = files.pop(
        "/go/annotations/gaf/YEAST-uniprot.gaf.gz"
    )
    files[f"{folder}/ontology/{ontology}"] = files.pop("/go/ontology/go-basic.obo")
    fetched = fetch("yeast", out=tmp_path / "out", go_release=release)
    assert fetched.downloads[0].release == release
    assert fetched.downloads[1].address.endswith(f"{release}/ontology/{ontology}")


def test_string_is_tried_without_its_species_list_and_under_another_taxon(services, tmp_path):
    assert gather_inputs(fetch(77, out=tmp_path / "a", string_taxon=4932).study_file).network
    del services.files["/string/species.v12.5.txt"]
    assert gather_inputs(fetch("yeast", out=tmp_path / "b", refresh=True).study_file).network
    assert not gather_inputs(fetch("yeast", out=tmp_path / "c", string=False).study_file).network


def test_swissprot_keeps_only_curated_statements_and_their_proteins(tmp_path):
    study = read_study(fetch("Swiss-Prot", out=tmp_path / "out").study_file)
    assert study.proteins.tolist() == ["P00001", "P00003"]
    assert study.evidence.sequences.tolist() == ["MKVLAAGIEWQRST", "MFFW"]
    assert study.evidence.taxa.tolist() == [9606, 559292]
    assert study.display_names.tolist() == ["ONE", "P00003"]
    assert study.ontology.ids[study.annotations.term].tolist() == ["GO:0000001", "GO:0000003"]
    assert study.annotations.code.tolist() == ["IDA", "HMP"]


def test_the_command_takes_a_mirror_a_local_file_and_a_single_address(services, tmp_path):
    files, mirror = services.files, services.base.replace("//", "//me:secret@")
    (tmp_path / "own.obo").write_bytes(files.pop("/go/ontology/go-basic.obo"))
    files["/renamed.gz"] = files.pop("/go/annotations/gaf/YEAST-uniprot.gaf.gz")
    services.files = {path.replace("/string/", "/mirror/"): body for path, body in files.items()}
    options = [
        *("--address", f"string={mirror}/mirror/", "--use", f"ontology={tmp_path}/own.obo"),
        *("--use", f"annotations={services.base}/renamed.gz", "--out", str(tmp_path / "out")),
    ]
    result = CliRunner().invoke(app, ["fetch", "Saccharomyces", "cerevisiae", *options])
    assert f"guiltby predict {tmp_path}/out/study.toml" in result.stdout
    assert (tmp_path / "out/string.links.txt.gz").exists()
    assert "secret" not in result.output + (tmp_path / "out/fetch.json").read_text()


def test_earlier_files_stop_it_before_any_download_and_others_stay(services, tmp_path):
    (tmp_path / "go.obo").write_text("mine")
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(GuiltbyError, match=r"go\.obo.*--force"):
        fetch("yeast", out=tmp_path)
    assert services.requests == []
    fetch("yeast", out=tmp_path, force=True)
    assert (tmp_path / "notes.txt").read_text() == "mine" != (tmp_path / "go.obo").read_text()


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("yest", {}, "did you mean 'yeast'"),
        (" ", {}, "name an organism"),
        ("Mucor", {}, "88 for Mucor falsus; 77 for Mucor fictus"),
        (88, {}, "GOA has no annotations of Mucor falsus"),
        (77, {"go_release": "2021-09-01"}, "--use annotations=FILE"),
        ("yeast", {"go_release": "2021-09-02"}, "404.*real GO releases"),
        ("yeast", {"go_release": "2021"}, "must look like 2021-09-01"),
        (
            "yeast",
            {"string_version": "11.5"},
            r"4932.protein.links.detailed.v11.5.txt.gz: status 404",
        ),
        ("yeast", {"biogrid_release": "4.4.226"}, "BIOGRID-4.4.226/BIOGRID-ALL-4.4.226.tab3.zip"),
        ("yeast", {"addresses": {"strng": "x"}}, "did you mean 'string'"),
        ("yeast", {"addresses": {"go": "mirror"}}, "must start with http"),
        ("yeast", {"use": {"gaf": "x"}}, "choices are: ontology, annotations"),
        ("yeast", {"use": {"ontology": "absent.obo"}}, "absent.obo: no such file"),
        ("yeast", {"use": {"ontology": __file__}}, "not the expected ontology file"),
        ("swissprot", {"biogrid": True}, "current release alone"),
    ],
)
def test_refusals_name_the_cause(tmp_path, name, options, message):
    with pytest.raises(GuiltbyError, match=message):
        fetch(name, out=tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()
