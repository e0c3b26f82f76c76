import pytest

from guiltby import GuiltbyError, read_study
from guiltby.core.events import collecting_notices
from guiltby.formats.annotations import read_annotations
from tests.formats import lab
from tests.formats.lab import IDS, TERMS, gaf_row, said, write

A, B, C, D = TERMS
MD5 = "0123456789abcdef" * 2


def read(folder, content, flat=True, **options):
    return read_annotations(write(folder, terms=content)["terms"], flat=flat, **options)


def pairs(annotations):
    return {row[:2] for row in said(annotations)}


NATIVE = {
    "GPAD 1": (
        f"!gpa-version: 1.1\nUniProtKB\tP1\tenables\t{A}\tPMID:1\tECO:0000314\t\t\t20200101\tX\n"
        f"UniProtKB\tP2\tNOT|enables\t{B}\tPMID:1\tECO:0000501\t\t\t20200101\tX\n",
        [("P1", A, "IDA"), ("P2", B, "NOT IEA")],
    ),
    "GPAD 2": (
        f"!gpad-version: 2.0\nMGI:MGI:1\t\tRO:0002327\t{A}\tPMID:1\tECO:0007005\t\t\t2020-01-01\n"
        f"MGI:MGI:2\tNOT\tRO:0002327\t{B}\tPMID:1\tECO:0000315\t\t\t2020-01-01\n",
        [("MGI:1", A, "HDA"), ("MGI:2", B, "NOT IMP")],
    ),
    "gene2go": (
        "#tax_id\tGeneID\tGO_ID\tEvidence\tQualifier\tGO_term\tPubMed\tCategory\n"
        f"9606\t1\t{A}\tIDA\t-\ta\t-\tProcess\n9606\t2\t{B}\tIMP\tNOT involved_in\tb\t1\tProcess\n",
        [("1", A, "IDA"), ("2", B, "NOT IMP")],
    ),
    "UniProt": (
        f"Length\tEntry\tGene Ontology (GO)\n10\tP1\ta; b [{A}]; c [{B}]\n12\tP2\t\n",
        [("P1", A, "IEA"), ("P1", B, "IEA")],
    ),
    "eggNOG-mapper": (
        f"## emapper\n#query\tseed_ortholog\tevalue\tGOs\ng1\t1.x\t0\t{A},{B}\n"
        "g2\t1.y\t0\t-\n## 2 queries\n",
        [("g1", A, "IEA"), ("g1", B, "IEA")],
    ),
    "InterProScan": (
        f"g1\t{MD5}\t9\tPfam\tPF00001\ta\t1\t9\t0\tT\t1-1-2020\n"
        f"g2\t{MD5}\t9\tPfam\tPF00002\tb\t1\t9\t0\tT\t1-1-2020\tIPR000002\tb\t{A}(InterPro)|{B}\n",
        [("g2", A, "IEA"), ("g2", B, "IEA")],
    ),
    "GMT": (
        f"growth ({A})\t\tP1\tP2\nHALLMARK_X\thttp://example.org\tP2\t\n",
        [("P1", A, "plain"), ("P2", A, "plain"), ("P2", "HALLMARK_X", "plain")],
    ),
    "Kaggle": (f"EntryID\tterm\taspect\nP1\t{A}\tBPO\n", [("P1", A, "plain")]),
    "QuickGO": (
        f"GENE PRODUCT DB\tGENE PRODUCT ID\tGO TERM\tEVIDENCE\nUniProtKB\tP1\t{A}\tIEA, IMP\n",
        [("P1", A, "IEA"), ("P1", A, "IMP")],
    ),
    "codes": (
        f"P1\t{A}\tP\tIDA\t{C}\nP2\t{B}\tP\tECO:0000501\t{D}\n",
        [("P1", A, "IDA"), ("P2", B, "IEA")],
    ),
}


@pytest.mark.parametrize("name", NATIVE)
def test_each_format(tmp_path, name):
    content, expected = NATIVE[name]
    assert said(read(tmp_path, content)) == expected


@pytest.mark.parametrize(
    "content",
    [
        f"P1\t{A}, {B}\nP2\t{C}\n",
        f"P1,{A},{B}\nP2,{C}\n",
        f"P1 {A} {B}\nP2 {C}\n",
        f"gene\tterms\nP1\t{A}\t{B}\nP2\t{C}\n",
        f"gene\tGO (BP)\tGO (MF)\tparent\nP1\t{A}\t{B}\t{D}\nP2\t\t{C}\t{D}\n",
        f"term\tgene\n{A}\tP1\n{B}\tP1\n{C}\tP2\n",
        f"{A}\tP1\n{B}\tP1\n{C}\tP2\n",
        f"P2\t{C}\n" * 400 + f"P1\t{A}\t{B}\n",
    ],
    ids=range(8),
)
def test_several_terms_in_a_row_are_all_read(tmp_path, content):
    assert pairs(read(tmp_path, content)) == {("P1", A), ("P1", B), ("P2", C)}


@pytest.mark.parametrize(
    "content",
    [
        f"P1\t{A}\nP2\t{B}\tNOT\n",
        f"P1\t{A}\n" * 400 + f"P2\t{B}\tNOT|enables\n",
        f"gene\tqualifier\tterm\nP1\tenables\t{A}\nP2\tnot enables\t{B}\n",
        f"gene\tterm\tnegated\nP1\t{A}\tFALSE\nP2\t{B}\tTRUE\n",
        f"gene\tterm\tnegation\nP1\t{A}\t\nP2\t{B}\tNOT|enables\n",
        f"gene\tterm\tnot\nP1\t{A}\t0.0\nP2\t{B}\t1.0\n",
        f"gene\tterm\tnot\nP1\t{A}\t-\nP2\t{B}\tx\n",
    ],
    ids=range(7),
)
def test_not_is_never_a_positive_in_a_plain_table(tmp_path, content):
    assert set(said(read(tmp_path, content))) == {("P1", A, "plain"), ("P2", B, "NOT plain")}


def test_a_denial_that_is_not_understood_is_refused(tmp_path):
    with pytest.raises(GuiltbyError, match=r"line 2: neither yes nor no in column 3 \(negated\)"):
        read(tmp_path, f"gene;term;negated\nP1;{A};FALSCH\nP2;{B};WAHR\n")


@pytest.mark.parametrize(
    ("date", "expected"),
    [
        *((date, 20200131) for date in ("2020-01-31", "2020/01/31", "2020-01-31 00:00:00")),
        *((date, 0) for date in ("31-01-2020", "31012020", "19012020", "01/02/2020", "43861")),
    ],
)
def test_a_date_is_read_year_first_or_else_reported(tmp_path, date, expected):
    rows = [["gene", "term", "date"], ["P1", A, "20190505"], ["P2", B, date], ["P3", C, "NA"]]
    with collecting_notices() as notices:
        assert read(tmp_path, rows).date.tolist() == [20190505, expected, 0]
    assert [f"{date!r} (line 3)" in each for each in notices] == ([] if expected else [True])


def test_flat_labels_may_be_mixed_listed_and_in_either_case(tmp_path):
    rows = f"P1\tmy label\nP2\t{A}\nP3\tMy  Label; other\nP4\tK00001,K00002\nP5\ta, b\nP6\tNA\n"
    assert pairs(read(tmp_path, rows)) == {
        *(("P1", "My Label"), ("P2", A), ("P3", "My Label"), ("P3", "other")),
        *(("P4", "K00001"), ("P4", "K00002"), ("P5", "a, b")),
    }
    assert len(pairs(read(tmp_path, "P1\tred\tblue\nP2\tblue\nP3\tblue\tred\n"))) == 5


def test_funcat_numbers_imply_their_tree(tmp_path):
    annotations = read(tmp_path, "P1\t01.01.03\nP2\t10.03;02\nP3\t99\n", flat=False)
    assert annotations.ontology.kind == "funcat"
    held = lab.cells(annotations.positives(), annotations.proteins, annotations.ontology.ids)
    assert sorted(held) == [
        *(("P1", "01"), ("P1", "01.01"), ("P1", "01.01.03")),
        *(("P2", "02"), ("P2", "10"), ("P2", "10.03")),
    ]


def test_rows_that_say_nothing_are_dropped_and_counted(tmp_path):
    binding = "GO:0005515"
    rna = gaf_row("URS0001", A)
    rna[11] = "miRNA"
    rows = [
        gaf_row(IDS[1], lab.ROOT, "ND"),
        gaf_row(IDS[2], binding),
        gaf_row(IDS[3], "GO:0009999"),
    ]
    ontology = lab.OBO + "\n" + lab.stanza(binding, namespace="molecular_function") + "\n"
    study = lab.study_from(tmp_path, annotations=[*lab.GAF, *rows, rna], ontology=ontology)
    assert len(study.annotations) == len(lab.GAF)
    assert study.files[0].dropped == {
        "about a complex or an RNA": 1,
        "ND (nothing known)": 1,
        "term not in the ontology": 1,
        "bare protein binding": 1,
    }


def test_a_few_bad_rows_are_shown_and_many_are_fatal(tmp_path):
    bad = gaf_row(IDS[0], "growth")
    with collecting_notices() as notices:
        assert len(read(tmp_path, [*lab.GAF[:9], bad, *lab.GAF[9:]])) == len(lab.GAF)
    assert "1 row(s) with no term id: line 10" in notices[0]
    with pytest.raises(GuiltbyError, match=r"line 102: no term id, in 20 of 121 rows"):
        read(tmp_path, lab.GAF + [bad] * 20)


def test_one_species_is_taken_from_gene2go(tmp_path):
    rows = f"9606\t1\t{A}\tIDA\t-\n559292\t2\t{B}\tIDA\t-\n"
    assert pairs(read(tmp_path, rows, taxon=4932)) == {("2", B)}
    with pytest.raises(GuiltbyError, match="several species; choose one with --taxon"):
        read(tmp_path, rows)


@pytest.mark.parametrize(("evidence", "known"), [(None, 50), ("all", 100), ("IEA,imp", 50)])
def test_evidence_chooses_the_rows_to_train_on(tmp_path, evidence, known):
    rows = [gaf_row(IDS[i], A, ("IDA", "IEA")[i % 2]) for i in range(100)]
    study = read_study(**lab.files(tmp_path, annotations=rows), evidence=evidence)
    assert study.labels.known.sum() == known


@pytest.mark.parametrize(
    "listed",
    [
        f"{lab.SECONDARY}\n{C}\n",
        f"name\tid\na\t{A}\nc\t{C}\n",
        lab.obo(lab.stanza(A), lab.stanza(C)),
    ],
    ids=["list", "table", "slim"],
)
def test_terms_limits_what_is_predicted(tmp_path, listed):
    study = lab.study_from(tmp_path, terms=listed)
    assert study.ontology.ids[study.labels.terms].tolist() == [A, C]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"P1\t{A}\n", "give --ontology go-basic.obo, or --flat"),
        ("P1\t01.01.03\nP2\t1.02\nP3\t10.03\n", "line 2: the FunCat number 1.02 has lost a zero"),
        ("gene\tgrowth\trepair\nP1\t0\t1\nP2\t1\t1\n", "is a matrix"),
        (f"P1\t{A}\t0.9\nP2\t{B}\t0.1\n", "looks like predictions"),
        ("P1 cell cycle\nP2 repair\nP3 cell wall\n", "separate columns with tabs"),
        (lab.text(row[:2] for row in lab.TABLES["network"]), "is it a network"),
    ],
    ids=range(6),
)
def test_refusals(tmp_path, content, message):
    with pytest.raises(GuiltbyError, match=message):
        read(tmp_path, content, flat=False)
