import random

import numpy as np
import pytest

from guiltby import GuiltbyError, read_study
from guiltby.core.events import collecting_notices
from guiltby.formats.networks import string
from tests.formats import lab
from tests.formats.lab import IDS, ORFS, TABLES, links, write

CHANNELS = "neighborhood fusion cooccurence coexpression experimental database textmining"
STRING = f"protein1 protein2 {CHANNELS} combined_score\n"


def read(folder, content, settings="", **options):
    return read_study(network=f"{write(folder, net=content)['net']}{settings}", **options)


def chain(heading, weights):
    rows = [[f"A{i:03}", f"A{i + 1:03}", weight] for i, weight in enumerate(weights)]
    return [["a", "b", heading], *rows] if heading else rows


@pytest.mark.parametrize("space", [" ", "\xa0", "\u202f"])
def test_spaces_mark_thousands(tmp_path, space):
    rows = lab.text(chain("score", [f"1{space}000", f"2{space}000,0", 500]), ";")
    assert list(links(read(tmp_path, rows)).values()) == [0.5, 1, 0.25]


def test_a_point_that_may_mark_thousands_is_refused(tmp_path):
    with pytest.raises(GuiltbyError, match=r"'1\.000' may mark decimals or thousands"):
        read(tmp_path, lab.text(chain("score", ["1.000", "2.000", 500]), ";"))
    decimals = lab.text(chain("score", ["1.000", "2.000", "4.000"]), ";")
    assert list(links(read(tmp_path, decimals)).values()) == [0.25, 0.5, 1]


def test_weights_in_words_are_not_passed_over_in_silence(tmp_path):
    with collecting_notices() as notices:
        study = read(tmp_path, chain("confidence", ["high", "low", "high"]))
    assert set(links(study).values()) == {1}
    assert "column 3 (confidence) holds no numbers" in notices[0]


def test_a_pair_keeps_its_highest_weight_however_often_it_is_listed(tmp_path):
    rows = "A B 0.5\nB A 0.5\nB C 0.2\nC B 0.9\nC C 1.0\nC D 0\nA - 0.7\n"
    assert links(read(tmp_path, rows)) == {("A", "B"): 0.5, ("B", "C"): 0.9}


@pytest.mark.parametrize(
    ("heading", "settings", "values", "expected"),
    [
        ("score", "", [250, 500, 1000], [0.25, 0.5, 1]),
        ("mutual_rank", "", [1, 4, 16], [1, 0.5, 0.25]),
        ("", ",meaning=rank", [1, 4, 16], [1, 0.5, 0.25]),
        ("p-value", "", [1e-8, 1e-4, 1e-2], [1, 0.5, 0.25]),
        ("FDR", "", [1e-8, 1e-4, 1e-2], [1, 0.5, 0.25]),
        ("-log10(pvalue)", "", [8, 4, 2], [1, 0.5, 0.25]),
        ("distance", "", [0, 2, 6], [1, 0.5, 0.25]),
        ("epsilon", ",meaning=magnitude", [-1, 0.5, -0.25], [1, 0.5, 0.25]),
        ("epsilon", ",meaning=strength", [-1, 0.5, 0.25], [0.5, 0.25]),
        ("rank", ",meaning=none", [1, 4, 16], [1, 1, 1]),
        ("pubmed_id", "", [1234, 5678, 91011], [1, 1, 1]),
    ],
)
def test_the_meaning_of_a_weight(tmp_path, heading, settings, values, expected):
    study = read(tmp_path, chain(heading, values), settings)
    assert [weight for _, weight in sorted(links(study).items())] == expected


@pytest.mark.parametrize("heading", ["", "weight", "value"])
@pytest.mark.parametrize(
    ("values", "doubt"),
    [
        (np.arange(1, 61), "may be ranks"),
        (np.logspace(-30, -2, 60), "p-values"),
        (np.linspace(0.001, 0.05, 60), "p-values"),
        (np.linspace(-0.8, 0.8, 60), "go down to -0.8"),
    ],
)
def test_doubtful_weights_are_not_taken_as_strengths(tmp_path, heading, values, doubt):
    with pytest.raises(GuiltbyError, match=rf"{doubt}.*meaning=rank"):
        read(tmp_path, chain(heading, values))


@pytest.mark.parametrize("row", ["{} pp {} {}", "{}\t{}\tY2H\t{}", "{} {} {{'weight': {}}}"])
def test_a_weight_after_something_else(tmp_path, row):
    rows = [[row.format(*each)] for each in [("A1", "B1", 0.5), ("A1", "C1", 0.25)]]
    assert links(read(tmp_path, rows)) == {("A1", "B1"): 0.5, ("A1", "C1"): 0.25}


def test_years_are_no_weights(tmp_path):
    with pytest.raises(GuiltbyError, match="look like years"):
        read(tmp_path, chain("", [2001, 2015, 2020]))


def test_tiny_numbers_survive_a_workbook(tmp_path):
    study = read(tmp_path, lab.workbook(chain("pvalue", ["1e-16", "1e-12", "1e-4"])))
    assert sorted(links(study).values()) == [0.25, 0.75, 1]


def test_columns_are_found_by_heading_or_named(tmp_path):
    rows = "id,bait,bait name,prey,prey name,score,z\n1,A1,x,B1,y,0.5,0.25\n2,A1,x,C1,z,0.7,0.5\n"
    assert links(read(tmp_path, rows)) == {("A1", "B1"): 0.5, ("A1", "C1"): 0.7}
    assert links(read(tmp_path, rows, ",column=z")) == {("A1", "B1"): 0.25, ("A1", "C1"): 0.5}
    with pytest.raises(GuiltbyError, match=r"unknown column 'scor' .did you mean 'score'"):
        read(tmp_path, rows, ",column=scor")


def test_string_leaves_out_the_channels_that_echo_the_labels(tmp_path):
    rows = "9.A.1 9.B 0 0 0 400 600 900 0 970\n9.B 9.A.1 0 0 0 400 600 900 0 970\n"
    rows = STRING + rows + "9.B 9.C 0 0 0 0 0 900 500 950\n"
    both = 1 - (1 - 0.4) * (1 - 0.6) / (1 - 0.041)
    assert links(read(tmp_path, rows)) == pytest.approx({("A.1", "B"): both}, abs=1e-6)
    chosen = read(tmp_path, rows, ",channels=database")
    assert links(chosen) == {("A.1", "B"): 0.9, ("B", "C"): 0.9}


@pytest.mark.parametrize("seed", range(25))
def test_the_compiled_string_reader_agrees_with_the_general_one(tmp_path, monkeypatch, seed):
    def outcome():
        try:
            study = read(tmp_path, STRING + rows)
        except GuiltbyError as error:
            return str(error)
        return links(study), study.files

    rng = np.random.default_rng(seed)
    ends, scores = rng.choice(ORFS, (300, 2)), rng.choice([0, 0, 0, 41, 42, 637, 1000], (300, 8))
    rows = lab.text(np.c_["9." + ends, scores], " ")
    rows = lab.damaged(rows, random.Random(seed)) if seed > 2 else rows
    monkeypatch.setattr("guiltby.formats.files.CHUNK_BYTES", 4000)
    expected = outcome()
    monkeypatch.setattr(string, "LARGE_BYTES", 0)
    if seed <= 2:
        monkeypatch.delattr(string, "_read")
    assert outcome() == expected


def test_a_string_web_export_has_fractions_and_symbols(tmp_path):
    header = "#node1 node2 node1_string_id node2_string_id homology coexpression combined_score\n"
    study = read(
        tmp_path, (header + "TP53 MDM2 9606.E1 9606.E2 0.9 0.25 0.99\n").replace(" ", "\t")
    )
    assert (links(study), study.symbols.tolist()) == ({("E1", "E2"): 0.25}, ["TP53", "MDM2"])


def biogrid(first, second, kind="physical", method="Two-hybrid", taxa=(559292, 559292)):
    names = [85000 + first, 85000 + second, 1, 2, ORFS[first], ORFS[second], *"----"]
    return [1, *names, method, kind, "-", "-", *taxa, "High Throughput", -0.3, *"-" * 5]


def test_biogrid_keeps_kinds_and_species_apart(tmp_path):
    rows = [
        biogrid(0, 1),
        biogrid(1, 0),
        biogrid(0, 2, "genetic"),
        biogrid(0, 3, taxa=(559292, 9606)),
    ]
    rows += [biogrid(0, 4, method="Affinity Capture-RNA"), biogrid(5, 6, taxa=(9606, 9606))]
    study = lab.study_from(tmp_path, annotations=lab.GAF, network=rows)
    assert [each.kind for each in study.evidence.networks] == ["physical", "genetic"]
    assert [links(study, i) for i in (0, 1)] == [{(IDS[0], IDS[1]): 1}, {(IDS[0], IDS[2]): 1}]


def test_some_of_biogrids_columns_in_any_order(tmp_path):
    header = [
        "Score",
        "Experimental System Type",
        *(f"Official Symbol Interactor {e}" for e in "BA"),
    ]
    study = read(tmp_path, [header, [0.5, "physical", "A", "B"], [-0.3, "genetic", "A", "C"]])
    assert [links(study, i) for i in (0, 1)] == [{("A", "B"): 1}, {("A", "C"): 1}]


def test_biogrid_files_e_coli_under_another_strain(tmp_path):
    gaf = [lab.gaf_row(IDS[i], lab.TERMS[0], synonyms=ORFS[i], taxon=83333) for i in range(3)]
    rows = [biogrid(0, 1, taxa=(316407, 316407)), biogrid(1, 2, taxa=(511145, 316407))]
    study = read_study(**write(tmp_path, annotations=gaf, network=rows), flat=True)
    assert set(links(study)) == {(IDS[0], IDS[1]), (IDS[1], IDS[2])}
    assert study.evidence.taxa.tolist() == [83333] * 3


def test_a_plain_table_may_say_which_links_are_genetic(tmp_path):
    study = read(tmp_path, "gene1,gene2,type\nA,B,Physical\nA,C,Genetic\nB,C,physical\n")
    assert [(n.kind, n.weights.nnz) for n in study.evidence.networks] == [
        ("physical", 4),
        ("genetic", 2),
    ]


def mitab(partner, negative="false"):
    kind = 'psi-mi:"MI:0915"(physical association)'
    taxa = ["taxid:9606(human)|taxid:9606(Homo sapiens)"] * 2
    start = ["uniprotkb:P00001", partner, *"-" * 7, *taxa, kind, "-", "-"]
    return [*start, "intact-miscore:0.56", *"-" * 20, negative]


def test_mitab_drops_negatives_and_what_is_no_protein(tmp_path):
    rows = [
        mitab("uniprotkb:P00002-2"),
        mitab("uniprotkb:P00003", "true"),
        mitab('chebi:"CHEBI:1"'),
    ]
    assert links(read(tmp_path, rows)) == {("P00001", "P00002"): 0.56}


def test_sif_has_several_targets_and_no_weight(tmp_path):
    study = read(tmp_path, "A pp B C\nB pd 7\nLONE\n")
    assert links(study) == {("A", "B"): 1, ("A", "C"): 1, ("7", "B"): 1}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ([["", *ORFS[:5]], *([ORFS[i], *np.eye(5, dtype=int)[i - 1]] for i in range(5))], "matrix"),
        ([[ORFS[i], *ORFS[i + 1 : i + 2 + i % 3]] for i in range(30)], "further partners"),
        ([[ORFS[i], ",".join(ORFS[i + 1 : i + 3])] for i in range(30)], "lists"),
        (TABLES["localization"], "no proteins of the study, but 'nucleus'"),
        (TABLES["ids"], "two names of one protein"),
        ([[ORFS[0], ORFS[0]]], "no link"),
    ],
    ids=range(6),
)
def test_what_is_no_list_of_pairs_is_refused(tmp_path, content, message):
    with pytest.raises(GuiltbyError, match=message):
        lab.study_from(tmp_path, network=content)
