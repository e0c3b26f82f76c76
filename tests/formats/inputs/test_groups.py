import pytest

from guiltby import GuiltbyError, read_study
from tests.formats import lab
from tests.formats.lab import IDS, ORFS, SYMBOLS, members, study_from, write

MD5 = "0123456789abcdef" * 2
SIX = [(IDS[i], f"C{i // 3}") for i in range(6)]


def read(folder, role, content):
    return members(read_study(**write(folder, **{role: content})))


def domtblout(first, second, evalue):
    return f"{first}  99 {second}  99 1e-30 90.0 0.1 1 1 1e-9 {evalue} 9 0 1 9 1 9 1 9 0.9 a text\n"


@pytest.mark.parametrize("footer", [True, False])
@pytest.mark.parametrize("program", ["hmmscan", "hmmsearch"])
def test_domtblout_has_the_protein_on_either_side(tmp_path, program, footer):
    order = 1 if program == "hmmscan" else -1
    rows = domtblout(*["Kinase PF00069.25", "g1 -"][::order], 1e-9)
    rows += domtblout(*["Noise PF00001.1", "g1 -"][::order], 2.5)
    rows += f"# Program:         {program}\n" * footer
    assert read(tmp_path, "domains", "# target name\n" + rows) == {("g1", "PF00069")}


@pytest.mark.parametrize(("title", "separator"), [("Our domains, May\n", " "), ("", "\t")])
def test_domtblout_that_has_been_edited(tmp_path, title, separator):
    rows = [domtblout("Kinase PF00069.25", f"g{i} -", 10**-i).split() for i in (2, 4, 6)]
    found = read(tmp_path, "domains", title + lab.text(rows, separator))
    assert found == {("g4", "PF00069"), ("g6", "PF00069")}


NATIVE = {
    "InterProScan": (
        "domains",
        f"g1\t{MD5}\t9\tPfam\tPF00001\ta\t1\t9\t0\tT\t1-1-2020\n"
        f"g1\t{MD5}\t9\tCoils\tCoil\ta\t1\t9\t-\tT\t1-1-2020\t-\t-\n"
        f"g2\t{MD5}\t9\tSMART\tSM00002\tb\t1\t9\t0\tT\t1-1-2020\tIPR000002\tb\n",
        {("g1", "PF00001"), ("g2", "IPR000002")},
    ),
    "UniProt": (
        "domains",
        "Entry\tInterPro\nP00001\tIPR000001;IPR000002;\nP00002\t\n",
        {("P00001", "IPR000001"), ("P00001", "IPR000002")},
    ),
    "run-on": (
        "domains",
        "g1 pf00001.7 PF00002\ng2 PF00001\n",
        {("g1", "PF00001"), ("g1", "PF00002"), ("g2", "PF00001")},
    ),
    "positions": ("domains", "g1 10 SH3\ng2 95 PH\n", {("g1", "SH3"), ("g2", "PH")}),
    "listed": ("domains", "g1\tSH3;PH\ng2\tsh3\n", {("g1", "SH3"), ("g1", "PH"), ("g2", "SH3")}),
    "compartments": (
        "localization",
        "gene\tlocation\ng1\tER,Cell periphery\ng2\tambiguous\n",
        {("g1", "er"), ("g1", "cell periphery")},
    ),
    "Complex Portal": (
        "complexes",
        "#Complex ac\tName\tAliases\tTaxon\tMembers\n"
        "CPX-1\ta\t-\t9606\tP00001(2)|CHEBI:29105(1)|P00002-PRO_0000000001(0)\n",
        {("P00001", "CPX-1"), ("P00002", "CPX-1")},
    ),
}


@pytest.mark.parametrize(("role", "content", "expected"), NATIVE.values(), ids=NATIVE)
def test_each_format(tmp_path, role, content, expected):
    assert read(tmp_path, role, content) == expected


@pytest.mark.parametrize(
    "rows",
    [
        [pair[::-1] for pair in SIX],
        [[IDS[i], SYMBOLS[i], group] for i, (_, group) in enumerate(SIX)],
        [["C0", ";".join(IDS[:3])], ["C1", ";".join(IDS[3:6])]],
        [["C0", " ".join(ORFS[:3])], ["C1", " ".join(ORFS[3:6])]],
        [
            ["ComplexID", "Organism", "subunits(UniProt IDs)"],
            ["C0", "Yeast", ", ".join(IDS[:3])],
            ["C1", "Yeast", ", ".join(IDS[3:6])],
        ],
        [["C0", "", *IDS[:3]], ["C1", "", *IDS[3:6]]],
    ],
    ids=["group first", "second name", "listed", "spaced", "headed", "GMT"],
)
def test_complexes_however_they_are_laid_out(tmp_path, rows):
    assert members(study_from(tmp_path, complexes=rows)) == set(SIX)


@pytest.mark.parametrize("sizes", [[3] * 6, [2, 3, 4, 5]])
@pytest.mark.parametrize("named", [True, False])
def test_one_complex_a_line(tmp_path, sizes, named):
    rows = [[f"C{i}"] * named + ORFS[10 * i : 10 * i + size] for i, size in enumerate(sizes)]
    found = study_from(tmp_path, complexes=rows).evidence.groups[0].members
    assert found.sum(axis=0).tolist() == sizes
    assert found.sum(axis=1).max() == 1


@pytest.mark.parametrize(
    "content",
    [
        f"Orthogroup\tyeast\tfly\tworm\nOG0000000\t{IDS[0]}, {IDS[1]}\tf1\tw1\n"
        f"OG0000001\t{IDS[2]}\t\tw2\n",
        f"{IDS[0]} OG0000000 yeast\n{IDS[1]} OG0000000 yeast\n{IDS[2]} OG0000001 yeast\n"
        "f1 OG0000000 fly\nw1 OG0000000 worm\nw2 OG0000001 worm\n",
        f'Table 2. Our groups\nOrthogroup,yeast,fly,worm\nG0,"{IDS[0]}, {IDS[1]}",f1,w1\n'
        f"G1,{IDS[2]},,w2\n",
        f"orthogroup\tgene_id\tspecies\nG0\t{IDS[0]}\tyeast\nG0\t{IDS[1]}\tyeast\n"
        f"G1\t{IDS[2]}\tyeast\nG0\tf1\tfly\nG0\tw1\tworm\nG1\tw2\tworm\n",
    ],
    ids=["OrthoFinder", "plain", "OrthoFinder from a spreadsheet", "plain, group first"],
)
def test_other_species_give_a_profile_and_no_proteins(tmp_path, content):
    study = study_from(tmp_path, orthologs=content)
    stem = "OG000000" if "OG0" in content else "G"
    assert members(study) == {(IDS[i], f"{stem}{i // 2}") for i in range(3)}
    assert study.evidence.groups[0].species.toarray().tolist() == [[1, 1], [0, 1]]
    assert len(study) == len(lab.ANNOTATED)


def test_an_unclear_column_must_be_named(tmp_path):
    options = lab.files(tmp_path, domains=[["orf", "x", "y", "z"], [ORFS[0], "a", "b", "c"]])
    with pytest.raises(GuiltbyError, match=r"column=2.*orf, x, y, z"):
        read_study(**options)
    study = read_study(**options | {"domains": f"{options['domains']},column=y"})
    assert members(study) == {(IDS[0], "b")}
