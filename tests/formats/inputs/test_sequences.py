import pytest

from guiltby import GuiltbyError, read_study
from guiltby.formats.fasta import read_fasta
from tests.formats.lab import write

HIT = "{}\t{}\t50.0\t100\t0\t0\t1\t100\t1\t100\t{}\t{}\n"


def read(folder, content):
    return read_fasta(write(folder, fasta=content)["fasta"])


def test_headers_give_ids_symbols_and_taxa(tmp_path):
    fasta = read(
        tmp_path,
        ">sp|P04637|P53_HUMAN Antigen OX=9606 GN=TP53\nMEEP\n>gi|1|ref|NP_000001.1| x [y]\nMEEP\n"
        ">ENSP01 pep gene:ENSG01 gene_symbol:ABC\nMEEP\n>odd|name|1\nMEEP\n",
    )
    assert fasta.ids.tolist() == ["P04637", "NP_000001.1", "ENSP01", "odd|name|1"]
    assert fasta.symbols.tolist() == ["TP53", "", "ABC", ""]
    assert fasta.taxa.tolist() == [9606, 0, 0, 0]


def test_rare_residues_become_their_nearest_and_inner_stops_become_x(tmp_path):
    fasta = read(tmp_path, ">a\nMUOBZJX*\n>b\nme*e-p\n")
    assert fasta.sequences.tolist() == ["MCKBZJX", "MEXEP"]


def test_a_gene_keeps_its_longest_isoform(tmp_path):
    content = ">p1 gene:g1\nMEEP\n>p2 gene:g1\nMEEPW\n>p3 gene:g2\nMF\n"
    study = read_study(**write(tmp_path, sequences=content))
    assert (study.proteins.tolist(), study.evidence.sequences.tolist()) == (
        ["g1", "g2"],
        ["MEEPW", "MF"],
    )


@pytest.mark.parametrize(
    ("annotations", "proteins", "annotated"),
    [("p1\ta\np2\tb\np3\tb\n", ["g1", "g2"], [0, 0, 1]), ("p1\ta\np3\tb\n", ["p1", "p3"], [0, 1])],
)
def test_annotated_isoforms_are_one_protein_so_no_split_parts_them(
    tmp_path, annotations, proteins, annotated
):
    content = ">p1 gene:g1\nMEEP\n>p2 gene:g1\nMEEPW\n>p3 gene:g2\nMF\n"
    study = read_study(**write(tmp_path, sequences=content, annotations=annotations))
    assert study.proteins.tolist() == proteins
    assert study.evidence.sequences.tolist() == ["MEEPW", "MF"]
    assert sorted(study.annotations.protein) == annotated


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n>a\nMEEP\nMEEP\n>b\nMF\n>a other\nMW\n", "line 7: the id 'a' is used twice"),
        (">a\nATGGCNTTTAA\n>b\nauggcuuaa\n", "nucleotide sequences; give the translated"),
        (">a\nMEEP\n>b\nMF\n>c", "line 5: .*truncated"),
        (">a\n>b\n", "no readable sequence"),
        ("@read\nACGT\n+\nIIII\n", "not a FASTA file"),
    ],
    ids=["repeated", "DNA", "cut", "no residues", "FASTQ"],
)
def test_refusals(tmp_path, content, message):
    with pytest.raises(GuiltbyError, match=message):
        read(tmp_path, content)


def test_hits_keep_the_best_row_of_each_pair(tmp_path):
    rows = [("a", "a", 0, 500), ("a", "b", 1e-5, 40), ("a", "b", 0.0, 90), ("b", "a", 1e-9, 60)]
    hits = read_study(
        **write(tmp_path, hits="".join(HIT.format(*row) for row in rows))
    ).evidence.hits
    assert hits.matrix().toarray().tolist() == [[0, 90], [60, 0]]
    assert (hits.identity.tolist(), hits.evalue.tolist()) == ([0.5, 0.5], [0, 1e-9])


def test_hits_with_columns_in_another_order_need_a_header(tmp_path):
    with pytest.raises(GuiltbyError, match="12 standard columns"):
        read_study(**write(tmp_path, hits=HIT.format("a", "b", 250, 1e-70)))
    named = write(tmp_path, hits="bitscore\tevalue\tsseqid\tqseqid\n250\t1e-70\tb\ta\n")
    assert read_study(**named).evidence.hits.matrix()[0, 1] == 250
