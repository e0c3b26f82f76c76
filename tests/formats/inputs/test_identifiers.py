import random

import pytest

from guiltby import GuiltbyError, read_study
from guiltby.core.events import collecting_notices
from guiltby.formats.identifiers.lookup import read_protein_list
from guiltby.formats.study import annotations_for
from tests.formats import lab
from tests.formats.lab import IDS, ORFS, SYMBOLS, TERMS, gaf_row, write


def joined(folder, proteins, names, ids=None, taxon=9606):
    """The protein that each name becomes. `proteins` are a GAF's "id symbol synonyms"."""
    gaf = [(*each.split(), "", "")[:3] for each in ["Q99999", *proteins]]
    gaf = [gaf_row(p, TERMS[0], symbol=s, synonyms=others, taxon=taxon) for p, s, others in gaf]
    domains = [["protein", "domain"], *([n, f"PF{i:05}"] for i, n in enumerate([*names, "Q99999"]))]
    options = write(folder, annotations=gaf, domains=domains, **({"ids": ids} if ids else {}))
    found = {group: protein for protein, group in lab.members(read_study(**options, flat=True))}
    return [found[f"PF{i:05}"] for i in range(len(names))]


def test_prefixes_and_suffixes_go_only_where_the_type_has_them(tmp_path):
    proteins = ["P00001", "P00002", "P00003", "NP_000004", "YAL019W", "NKX2", "SPAC212.08c"]
    names = ["sp|P00001|A_HUMAN", "P00002-2", "P00003-PRO_0000023963", "NP_000004.3"]
    names += ["YAL019W-A", "NKX2-5", "4896.SPAC212.08c"]
    assert joined(tmp_path, proteins, names) == [*proteins[:4], "YAL019W-A", "NKX2-5", proteins[6]]


def test_a_symbol_beats_a_synonym_and_a_shared_name_joins_nothing(tmp_path):
    proteins = ["P00001 ABC OLD|BOTH", "P00002 DEF ABC|BOTH|ONLY", "P00003 TWIN", "P00004 TWIN"]
    names = ["ABC", "ONLY", "BOTH", "TWIN"]
    assert joined(tmp_path, proteins, names) == ["P00001", "P00002", "BOTH", "TWIN"]


def test_joins_by_a_synonym_are_reported(tmp_path):
    gaf = [gaf_row("P00001", TERMS[0], symbol="ABC"), gaf_row("P00002", TERMS[0], synonyms="OLD")]
    study = read_study(**write(tmp_path, annotations=gaf, network="ABC\tOLD\n"), flat=True)
    assert study.files[1].notes == ("1 id(s) joined by a synonym only, such as OLD",)


def test_two_names_in_one_file_do_not_merge_through_a_synonym(tmp_path):
    assert joined(tmp_path, ["P00001 ABC OLD"], ["ABC", "OLD"]) == ["P00001", "OLD"]


def test_case_tells_genes_apart_in_the_fly_alone(tmp_path):
    assert joined(tmp_path, ["P00001 Dl"], ["dl"], taxon=7227) == ["dl"]
    assert joined(tmp_path, ["P00001 Dl", "P00002 dl"], ["dl", "Dl"], taxon=7227) == [
        "P00002",
        "P00001",
    ]
    assert joined(tmp_path, ["P00001 TP53"], ["Tp53"]) == ["P00001"]


def test_ambiguity_is_judged_among_the_proteins_of_the_study(tmp_path):
    ids = (
        "uniprot\tentrez\nP00001\t11\nA0A001\t11\nP00002\t22\nP00003\t22\nP00004\t44\nP00004\t45\n"
    )
    found = joined(
        tmp_path, ["P00001", "P00002", "P00003", "P00004"], ["11", "22", "44", "45"], ids
    )
    assert found == ["P00001", "22", "44", "45"]


def test_columns_that_are_no_names_join_nothing(tmp_path):
    ids = "uniprot\tentrez\tlength\tdescription\n"
    ids += "P00001\t11\t22\tbinds XYZ well\nP00002\t33\t44\tis not known\n"
    assert joined(tmp_path, ["P00001"], ["11", "22", "XYZ"], ids) == ["P00001", "22", "XYZ"]


def test_string_aliases_are_filtered_by_source(tmp_path):
    ids = "#string_protein_id\talias\tsource\n"
    ids += "9606.E1\tP00001\tUniProt_AC\n9606.E2\tP00002\tUniProt_DR_PDB\n"
    assert joined(tmp_path, ["P00001", "P00002"], ["9606.E1", "9606.E2"], ids) == [
        "P00001",
        "9606.E2",
    ]


def test_numbered_nodes_are_not_taken_for_entrez_ids(tmp_path):
    ids = [["uniprot", "entrez"], *([name, 1 + 2 * i] for i, name in enumerate(IDS))]
    with pytest.raises(GuiltbyError, match="almost none of its ids"):
        lab.study_from(tmp_path, ids=ids, network=[[i, i + 1] for i in range(1, 120)])
    numbered = [["uniprot", "node"], *([name, 1 + i] for i, name in enumerate(IDS))]
    study = lab.study_from(tmp_path, ids=numbered, network=[[i, i + 1] for i in range(1, 120)])
    assert (IDS[0], IDS[1]) in lab.links(study)


@pytest.mark.parametrize("seed", range(12))
def test_random_names_never_merge_two_annotated_proteins_and_order_is_nothing(tmp_path, seed):
    rng, names = random.Random(seed), SYMBOLS[:25]
    gaf = [
        gaf_row(p, TERMS[0], symbol=rng.choice(names), synonyms="|".join(rng.sample(names, 2)))
        for p in IDS[:20]
    ]
    ids = [[rng.choice(IDS[:25]), rng.choice(ORFS[:25]), rng.choice(names)] for _ in range(30)]
    network = [rng.sample(rng.choice([ORFS[:25], names]), 2) for _ in range(60)]
    studies = []
    for _ in range(2):
        rows = {"annotations": gaf, "ids": ids, "network": network}
        studies.append(
            lab.study_from(tmp_path, **{k: rng.sample(v, len(v)) for k, v in rows.items()})
        )
    assert studies[0].labels.known.sum() == 20
    assert lab.content(studies[0]) == lab.content(studies[1])
    assert studies[0].aliases == studies[1].aliases
    assert studies[0].symbols.tolist() == studies[1].symbols.tolist()


def test_output_ids_are_the_annotations_then_the_fastas_then_the_first_seen(tmp_path):
    fasta = "".join(f">{name}\nMEEP\n" for name in SYMBOLS[90:110])
    study = lab.study_from(tmp_path, "network", sequences=fasta)
    assert set(study.proteins) == {*IDS[:100], *SYMBOLS[100:110], *ORFS[110:]}
    assert [(each.ids, each.matched) for each in study.files[:3]] == [
        (100, 100),
        (20, 20),
        (120, 110),
    ]


def test_a_file_that_matches_nothing_shows_ids_of_both_sides(tmp_path):
    options = lab.files(tmp_path, "network")
    with pytest.raises(GuiltbyError, match=r"network: almost none .*YAL001W.*annotations .Q10001"):
        read_study(**options | {"ids": None})


def test_so_does_a_second_file_of_annotations(tmp_path):
    options = lab.files(tmp_path, "domains")
    other = write(tmp_path, other=[[f"ZZ{i}", TERMS[0]] for i in range(50)])["other"]
    with pytest.raises(GuiltbyError, match=r"other: almost none .*ZZ0"):
        read_study(**options | {"annotations": [options["annotations"], other]})


def test_names_that_became_dates_are_reported_and_not_guessed(tmp_path):
    with collecting_notices() as notices:
        found = joined(tmp_path, ["P00001 SEPT2"], ["2-Sep", "2.31E+19"])
    assert found == ["2-Sep", "2.31E+19"]
    assert any("2 name(s) were turned into dates" in notice for notice in notices)


def test_further_files_find_proteins_by_any_of_their_names(tmp_path):
    study = lab.study_from(tmp_path)
    listed = f"gene\n{ORFS[3].lower()}\n{SYMBOLS[1]}\n{lab.GENES[5]}\nNOPE\n"
    files = write(tmp_path, listed=listed, later=[[ORFS[110], TERMS[0]], ["NOPE", TERMS[1]]])
    places, unmatched = read_protein_list(files["listed"], study)
    assert (places.tolist(), unmatched) == ([1, 3, 5], ["NOPE"])
    assert lab.said(annotations_for(study, files["later"])) == [(IDS[110], TERMS[0], "plain")]
