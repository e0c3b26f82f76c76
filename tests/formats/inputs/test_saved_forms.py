"""However a table was saved, and whatever the order of its rows, the study is the same."""

import bz2
import gzip
import io
import lzma
import random
import re

import polars as pl
import pytest

from guiltby import predict, read_study
from tests.formats import lab
from tests.formats.lab import TABLES, content, study_from, text, workbook
from tests.services import zipped


def each_cell(rows, change):
    return [[change(cell) for cell in row] for row in rows]


def with_commas(rows):
    return each_cell(rows, lambda cell: re.sub(r"^(-?\d+)\.(\d+)$", r"\1,\2", cell))


def parquet(rows):
    pl.read_csv(text(rows, ",").encode()).write_parquet(saved := io.BytesIO())
    return saved.getvalue()


def shuffled(rows):
    return random.Random(0).sample(rows, len(rows))


def numbered(rows, heading, start):
    return [[*heading, *rows[0]], *([i, *row] for i, row in enumerate(rows[1:], start))]


FORMS = {
    "no header": lambda rows: rows[1:],
    "commented header": lambda rows: "#" + text(rows),
    "shuffled": lambda rows: [rows[0], *shuffled(rows[1:])],
    "shuffled, no header": lambda rows: shuffled(rows[1:]),
    "joined to itself": lambda rows: rows + rows,
    "commas": lambda rows: text(rows, ","),
    "commas and spaces": lambda rows: text(rows[1:], ", "),
    "spaces": lambda rows: text(rows, " "),
    "aligned": lambda rows: text(each_cell(rows[1:], lambda cell: f"{cell:>12}"), " "),
    "semicolons, decimal commas": lambda rows: text(with_commas(rows), ";"),
    "tabs, decimal commas": lambda rows: with_commas(rows[1:]),
    "quoted, decimal commas": lambda rows: text(each_cell(with_commas(rows), '"{}"'.format), ","),
    "BOM and CRLF": lambda rows: "\ufeff" + text(rows[1:]).replace("\n", "\r\n"),
    "CR, no last break": lambda rows: text(rows).replace("\n", "\r")[:-1],
    "title": lambda rows: "Table S1. Our data, as of May\n\n" + text(rows),
    "title as wide as the table": lambda rows: text([["Data"] * len(rows[0]), *rows], " "),
    "margin": lambda rows: text([["", "", "Table 1"], *(["", "", *row] for row in rows)], ","),
    "padded title": lambda rows: text([["Data"] + [""] * (len(rows[0]) - 1), *rows], ","),
    "separator hint": lambda rows: "sep=;\n" + text(rows, ";"),
    "empty rows": lambda rows: "\n" + text(rows).replace("\n", "\n\t\t\n\n"),
    "trailing tabs": lambda rows: text(rows).replace("\n", "\t\t\n"),
    "stray spaces": lambda rows: each_cell(rows, " {}\xa0".format),
    "no-break spaces of Windows": lambda rows: text(each_cell(rows, "{}\xa0".format)).encode(
        "cp1252"
    ),
    "headings in capitals": lambda rows: [[cell.upper() for cell in rows[0]], *rows[1:]],
    "headings of R": lambda rows: [[f"V{i + 1}" for i in range(len(rows[0]))], *rows[1:]],
    "headings of pandas": lambda rows: [range(len(rows[0])), *rows[1:]],
    "row numbers of pandas": lambda rows: text(numbered(rows, [""], 0), ","),
    "row numbers of R": lambda rows: text(numbered(rows, [], 1), " "),
    "in a code block": lambda rows: f"```\n{text(rows)}```\n",
    "gzip": lambda rows: gzip.compress(text(rows).encode()),
    "bzip2": lambda rows: bz2.compress(text(rows).encode()),
    "xz": lambda rows: lzma.compress(text(rows).encode()),
    "zip": lambda rows: zipped("folder/table.txt", text(rows)),
    "Excel": workbook,
    "Parquet": parquet,
}


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return study_from(tmp_path_factory.mktemp("clean"))


def test_the_clean_files_give_what_was_written(clean):
    assert clean.proteins.tolist() == lab.IDS
    assert clean.symbols.tolist() == lab.SYMBOLS
    assert lab.said(clean.annotations) == [(*row, "plain") for row in TABLES["annotations"][1:]]
    pairs = [tuple(sorted([lab.IDS[i], lab.IDS[j]])) for i, j in lab.PAIRS]
    assert lab.links(clean) == dict(zip(pairs, lab.WEIGHTS, strict=True))
    assert lab.members(clean) == set(map(tuple, TABLES["domains"][1:]))
    assert [each.members.nnz for each in clean.evidence.groups] == [120, 60, 120, 120]
    assert clean.evidence.profiles[0].values == pytest.approx(lab.VALUES)
    assert clean.evidence.profiles[1].values == pytest.approx(-lab.VALUES[:, :2])
    assert clean.evidence.sequences.tolist() == lab.SEQUENCES
    assert clean.evidence.hits.bits.tolist() == [80.5 + i for i in range(lab.SIZE)]


@pytest.mark.parametrize("form", FORMS)
def test_each_saved_form_of_every_table(tmp_path, clean, form):
    saved = {role: FORMS[form](rows) for role, rows in TABLES.items()}
    assert content(study_from(tmp_path, "sequences", **saved)) == content(clean)


@pytest.mark.parametrize("change", [str.lower, str.capitalize, "4932.{}".format])
def test_ids_in_another_spelling(tmp_path, clean, change):
    known = {*lab.ORFS, *lab.SYMBOLS}
    saved = {
        role: each_cell(rows, lambda cell: change(cell) if cell in known else cell)
        for role, rows in TABLES.items()
        if role != "ids"
    }
    assert content(study_from(tmp_path, "sequences", **saved)) == content(clean)


def test_gene_numbers_that_have_been_floats(tmp_path, clean):
    saved = {
        role: each_cell(rows, lambda cell: f"{cell}.0" if cell in lab.GENES else cell)
        for role, rows in TABLES.items()
    }
    assert content(study_from(tmp_path, "sequences", **saved)) == content(clean)


def changed(rows, column, change):
    return [[*row[:column], change(row[column]), *row[column + 1 :]] for row in rows]


OLD_IDS = {lab.TERMS[0]: lab.SECONDARY, lab.TERMS[1]: lab.OBSOLETE}
GAF_FORMS = {
    "with its version": "!gaf-version: 2.2\n" + text(lab.GAF),
    "retired ids": changed(lab.GAF, 4, lambda term: OLD_IDS.get(term, term)),
    "relations": changed(lab.GAF, 3, lambda q: f"{q}|involved_in".strip("|")),
    "capitals": changed(lab.GAF, 3, lambda q: f"{q}|INVOLVED_IN".strip("|")),
    "lower case": changed(changed(changed(lab.GAF, 3, str.lower), 4, str.lower), 6, str.lower),
    "an empty id": [lab.gaf_row("", lab.TERMS[0]), *lab.GAF],
    "15 columns": [row[:15] for row in lab.GAF],
    "15 and 17 columns": [row[: 15 + 2 * (i > 50)] for i, row in enumerate(lab.GAF)],
    "a first row like no other": [["Protein", *lab.GAF[0][1:]], *lab.GAF[1:]],
    "shuffled": shuffled(lab.GAF),
    "commas": text(lab.GAF, ","),
    "Excel": workbook(lab.GAF),
}


@pytest.mark.parametrize("form", GAF_FORMS)
def test_each_form_of_a_gaf(tmp_path, form):
    expected = [(row[1], row[4], f"{row[3]} IDA".strip()) for row in lab.GAF]
    annotations = study_from(tmp_path, annotations=GAF_FORMS[form]).annotations
    assert lab.said(annotations) == sorted(expected)
    assert set(annotations.date) == {20200131}


FASTA_FORMS = {
    "final stops": re.sub(r"(?m)^(M.*)$", r"\1*", lab.FASTA),
    "lower case, wrapped": re.sub(
        r"(?m)^(M.{40})(.*)$", lambda m: f"{m[1]}\n{m[2]} ".lower(), lab.FASTA
    ),
    "Windows": "\ufeff" + lab.FASTA.replace("\n", "\r\n\r\n"),
    "comments": "; made today\n# by us\n" + lab.FASTA,
    "UniProt headers": re.sub(r">(\w+)", r">sp|\1|N\1_YEAST A protein OX=559292", lab.FASTA),
    "shuffled": "".join(">" + record for record in shuffled(lab.FASTA.split(">")[1:])),
}


@pytest.mark.parametrize("form", FASTA_FORMS)
def test_each_form_of_a_fasta_file(tmp_path, form):
    study = study_from(tmp_path, sequences=FASTA_FORMS[form])
    assert study.proteins.tolist() == lab.IDS
    assert study.evidence.sequences.tolist() == lab.SEQUENCES


def scores_from(folder, **changed):
    options = lab.files(
        folder, *TABLES, **{"annotations": lab.GAF, "sequences": lab.FASTA} | changed
    )
    predict(read_study(**options), folder / "run")
    return gzip.decompress((folder / "run/scores.tsv.gz").read_bytes())


def test_messy_files_give_the_clean_files_predictions(tmp_path):
    """The tests above show each form to give the same study; here many meet in one run."""
    gaf = changed(GAF_FORMS["retired ids"], 3, lambda q: f"{q}|INVOLVED_IN".strip("|"))
    gaf = shuffled([row[:15] for row in [*gaf, *gaf[:9], lab.gaf_row("", lab.TERMS[0])]])
    forms = ["Excel", "semicolons, decimal commas", "shuffled, no header", "BOM and CRLF", "title"]
    forms += ["stray spaces", "Parquet", "empty rows", "shuffled"]
    tables = [role for role in TABLES if role != "annotations"]
    messy = {role: FORMS[form](TABLES[role]) for role, form in zip(tables, forms, strict=True)}
    expected = scores_from(tmp_path / "clean")
    assert b"Q10117\tGO:0000001\t" in expected
    fasta = FASTA_FORMS["final stops"]
    assert scores_from(tmp_path / "messy", annotations=gaf, sequences=fasta, **messy) == expected
    with_u = lab.FASTA.replace("C", "U", 1)
    assert scores_from(tmp_path / "selenium", sequences=with_u) == expected
