import gzip
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from guiltby.core.arrays import as_names
from guiltby.core.errors import GuiltbyError
from guiltby.core.ontology import Ontology
from guiltby.core.scores import Scores
from guiltby.formats.scores import read_information, read_scores, write_rows

A, B, OLD, GONE = (f"GO:000000{i}" for i in range(1, 5))
ONTOLOGY = replace(Ontology.from_links([A, B]), replacements={OLD: (A, B), GONE: ()})
PROTEINS = as_names(["T001", "T002"])


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "scores.txt").write_text(text)
        return read_scores(tmp_path / "scores.txt", ONTOLOGY, PROTEINS).matrix.toarray().tolist()

    return read


@pytest.mark.parametrize(
    "text",
    [
        f"T001\t{A}\t0.5\nT002\t{B}\t1\n",
        f"T001 {A} 0.5\r\nT002  {B} 1.00",
        f"score,protein,term\n0.5,T001,{A}\n1,T002,{B}\n",
        f"T001;{A};0,5\nT002;{B};1\n",
        f"T001\t{A}\t0.25\nT001\t{A}\t0.5\nT002\t{B}\t1\nT002\t{A}\t0\n",
        f"T001\t{A}\t0.5\nT001\tText\t0.9\tbinds DNA\nT002\t{B}\t1\n",
        f"AUTHOR A B\nMODEL 1\nKEYWORDS homolog, paralog.\nT001\t{A}\t0.50\nT002\t{B}\t1.00\nEND\n",
        f"AUTHOR X\nMODEL 1\nACCURACY 1 PR=0.75; RC=0.31\nT001 {A} 0.50\nT002 {B} 1.00\nEND",
    ],
)
def test_every_form_gives_the_same_scores(read, text):
    assert read(text) == [[0.5, 0], [0, 1]]


def test_retired_ids_lead_to_their_successors(read):
    text = f"T001\t{OLD}\t0.5\nT001\t{A}\t0.75\nT002\t{GONE}\t1\n"
    assert read(text) == [[0.75, 0.5], [0, 0]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"T001\t{A}\nT002\t{B}\n", "three columns"),
        (f"T001\t{A}\t0.5\nT002\t{B}\t-0.1\n", r"line 2: the score -0.1 is outside \[0, 1\]"),
        (f"T001\t{A}\tIDA\nT002\t{B}\tIMP\n", "no score"),
        (f"MODEL 1\nT001\t{A}\t0.5\nT002\t{A}\t0.5\nMODEL 2\nT001\t{A}\t0.7\n", "several models"),
        (f"AUTHOR X\nMODEL 1\nT001\t{A}\t0.5\nT002\t{A}\t0.5\n", "truncated"),
    ],
)
def test_bad_scores_are_refused(read, text, message):
    with pytest.raises(GuiltbyError, match=message):
        read(text)


def test_written_scores_are_short_and_the_same_every_time(tmp_path):
    matrix = sparse.csr_array(np.float32([[0.7, 0], [0.1235, 0.001234]]))
    blocks = [Scores(PROTEINS[[i]], ONTOLOGY, matrix[[i]]).to_frame() for i in range(2)]
    for name in "ab":
        write_rows(tmp_path / f"{name}.tsv.gz", blocks)
    packed = (tmp_path / "a.tsv.gz").read_bytes()
    assert packed == (tmp_path / "b.tsv.gz").read_bytes()
    assert packed[4:8] == bytes(4), "no time stamp"
    expected = f"T001\t{A}\t0.7\nT002\t{A}\t0.1235\nT002\t{B}\t0.001234\n"
    assert gzip.decompress(packed).decode() == expected


def test_written_scores_keep_neighbouring_floats_apart(tmp_path):
    low = np.float32([0.3, 1e-12])
    values = np.array([low, np.nextafter(low, 1)])
    scores = Scores(PROTEINS, ONTOLOGY, sparse.csr_array(values))
    write_rows(tmp_path / "s.tsv", [scores.to_frame()])
    found = read_scores(tmp_path / "s.tsv", ONTOLOGY, PROTEINS).matrix.toarray()
    assert (found.astype(np.float32) == values).all()


def test_information_accretion_file(tmp_path):
    path = tmp_path / "IA.txt"
    path.write_text(f"{B}\t2.5\nGO:0000009\t1\n")
    assert read_information(path, ONTOLOGY) == pytest.approx([np.nan, 2.5], nan_ok=True)
    path.write_text(f"{A}\tinf\n{B}\t-0.0001\n")
    assert read_information(path, ONTOLOGY).tolist() == [0, 0]
    path.write_text("GO:0000009\t1\n")
    with pytest.raises(GuiltbyError, match="none of its terms"):
        read_information(path, ONTOLOGY)
