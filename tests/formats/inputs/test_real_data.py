"""Whole data sets, as published. The counts are those of their own documentation."""

from importlib.resources import files

import pytest

from guiltby import read_study


def test_the_bundled_example():
    study = read_study(files("guiltby") / "example/study.toml")
    assert len(study) == study.evidence.networks[0].covered.sum() == 3000
    assert all(each.matched == each.ids for each in study.files)


def test_yeast_files_in_three_kinds_of_ids(data):
    yeast = data / "yeast"
    study = read_study(
        annotations=yeast / "annotations/goa-yeast-2020-03.gaf.gz",
        ontology=data / "go/go-basic-2021-12-15.obo.gz",
        network=[*yeast.glob("networks/string/*"), yeast / "networks/bionic/Costanzo-2016.txt.gz"],
        expression=yeast / "expression/gasch2000.tsv.gz",
        ids=yeast / "ids/orf_ids.tsv.gz",
    )
    assert (len(study.ontology), study.annotations.negated.sum()) == (43_789, 37)
    assert [each.rows for each in study.files[:4]] == [126_835, 2 * 176_303, 33_056, 6_152]
    assert study.evidence.networks[1].weights.nnz == 2 * 33_056
    assert min(each.matched / each.ids for each in study.files[:4]) > 0.95
    actin = study.aliases["YFL039C"]
    assert (study.proteins[actin], study.symbols[actin]) == ("P60010", "ACT1")


@pytest.mark.parametrize(
    ("organism", "network", "links", "reachable"),
    [("human", "ppi_weighted_entrez", 545_673, 17_098), ("mouse", "biogrid_entrez", 9_116, 4_066)],
)
def test_entrez_networks_join_through_many_to_many_maps(data, organism, network, links, reachable):
    study = read_study(
        annotations=data / organism / f"goa_{organism}_2019-01.gaf.gz",
        network=data / organism / f"{network}.tsv.gz",
        ids=data / organism / "id_map.tsv.gz",
        flat=True,
    )
    assert study.evidence.networks[0].weights.nnz == 2 * links
    assert 0.985 * reachable < study.files[1].matched <= 1.01 * reachable


def test_arabidopsis(data):
    folder = data / "arabidopsis"
    study = read_study(
        annotations=folder / "bmrf2011_go_bp.tsv.gz",
        network=[folder / f"bmrf2011_{name}.tsv.gz" for name in ("ppi", "coexpression")],
        domains=folder / "bmrf2011_interpro.tsv.gz",
        flat=True,
    )
    physical, coexpression = study.evidence.networks
    assert (physical.weights.nnz, coexpression.weights.nnz) == (2 * 70_700, 2 * 189_459)
    assert coexpression.kind == "coexpression"
    assert coexpression.weights.data.min() == pytest.approx(60**-0.5, rel=0.01)
    assert study.evidence.groups[0].members.nnz == 48_804
