import h5py
import numpy as np
import polars as pl
import pytest

from guiltby import GuiltbyError, read_study
from tests.formats import lab
from tests.formats.lab import GENES, IDS, ORFS, VALUES, study_from, text

CONDITIONS = lab.TABLES["expression"][0][1:]
ROWS = [[name, *row] for name, row in zip(ORFS, VALUES, strict=True)]
GAPS = [""] * 6


def values_of(folder, content, role="expression"):
    return study_from(folder, "sequences", **{role: content}).evidence.profiles[0].values


def turned(rows):
    return list(zip(*rows, strict=True))


FORMS = {
    "transposed": turned([["sample", *CONDITIONS], *ROWS]),
    "transposed, numbers as ids": turned(lab.TABLES["expression"]),
    "transposed by pandas": text(turned([["", *CONDITIONS], *ROWS]), ","),
    "ids last": [[*CONDITIONS, "gene"], *([*r[1:], g] for r, g in zip(ROWS, GENES, strict=True))],
    "times": [["min", 0, 10, 20, 40, 80, 160], *ROWS],
    "totals": [*ROWS, ["Total", *VALUES.sum(axis=0)]],
    "units": [["gene", *CONDITIONS], ["unit", *["n/a"] * 6], *ROWS],
    "no heading over the ids": [CONDITIONS, *ROWS],
    "annotated": [
        ["probe", "orf", "EntrezID", "Length", *CONDITIONS, "padj", "remark"],
        *([f"p{i}", r[0], i, 900, *r[1:], 0.5, "odd" * (i > 99)] for i, r in enumerate(ROWS)),
    ],
    "protein groups": [[f"{name};X{name}", *row] for name, *row in ROWS],
    "PCL": [
        ["YORF", "NAME", "GWEIGHT", *CONDITIONS],
        ["EWEIGHT", "", "", *[1] * 6],
        *([name, "a gene", 1, *row] for name, *row in ROWS),
    ],
    "GCT 1.2": [
        ["#1.2"],
        [120, 6],
        ["Name", "Description", *CONDITIONS],
        *([name, "na", *row] for name, *row in ROWS),
    ],
    "GCT 1.3": [
        ["#1.3"],
        [120, 6, 1, 1],
        ["id", "size", *CONDITIONS],
        ["dose", "na", *range(6)],
        *([name, 300, *row] for name, *row in ROWS),
    ],
    "GEO": [
        ["!Series_title", '"Stress"'],
        ["!series_matrix_table_begin"],
        ['"ID_REF"', *(f'"GSM100{i}"' for i in range(6))],
        *([f'"{name}"', *row] for name, *row in ROWS),
        ["!series_matrix_table_end"],
    ],
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_of_expression(tmp_path, form):
    assert values_of(tmp_path, FORMS[form]) == pytest.approx(VALUES)


def test_gaps_are_not_zeros_even_in_all_of_a_columns_first_rows(tmp_path):
    rows = [
        [*row[:-1], ("", "NA", "null")[i % 3] if i < 99 else row[-1]] for i, row in enumerate(ROWS)
    ]
    expected = VALUES.copy()
    expected[:99, -1] = np.nan
    found = values_of(tmp_path, [["gene", *CONDITIONS], *rows])
    assert found == pytest.approx(expected, nan_ok=True)


def test_rows_of_one_protein_are_averaged(tmp_path):
    found = values_of(tmp_path, [*ROWS, [ORFS[0], 1, *GAPS[1:]]])
    assert found[0] == pytest.approx([(VALUES[0, 0] + 1) / 2, *VALUES[0, 1:]])


def test_counts_lose_the_size_of_their_library_and_tpm_is_logged(tmp_path):
    counts = np.arange(120)[:, None] * np.array([1, 2, 2, 4])
    rows = [[name, *row] for name, row in zip(ORFS, counts, strict=True)]
    found = values_of(tmp_path, [*rows, ["__no_feature", 10**6, 0, 0, 0]])
    assert found == pytest.approx(np.log2(1 + counts[:, [1] * 4]))
    tpm = 2 ** (VALUES + 5)
    found = values_of(tmp_path, [[name, *row] for name, row in zip(ORFS, tpm, strict=True)])
    assert found == pytest.approx(np.log2(1 + tpm), rel=1e-5)


def test_features_are_left_as_they_are(tmp_path):
    rows = [["protein", "length"], *([name, 100 + i] for i, name in enumerate(IDS))]
    assert values_of(tmp_path, rows, "features")[:, 0].tolist() == list(range(100, 220))


def save_npz(path):
    with path.open("wb") as file:
        np.savez(file, ids=np.array(IDS), vectors=VALUES)


def save_hdf5(path):
    with h5py.File(path, "w") as store:
        store.update(dict(zip(IDS, VALUES, strict=True)))


def save_parquet(path):
    pl.DataFrame({"id": IDS, "vector": VALUES.tolist()}).write_parquet(path)


@pytest.mark.parametrize("save", [save_npz, save_hdf5, save_parquet])
def test_embeddings_in_binary_files(tmp_path, save):
    save(tmp_path / "vectors")
    assert read_study(features=tmp_path / "vectors").evidence.profiles[0].values == pytest.approx(
        VALUES
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('!Series_title\t"a"\n!series_matrix_table_begin\n"ID_REF"\t"GSM1"\n', "without values"),
        ([["gene", "sample", "tpm"], *([name, "heat", 1.5] for name in ORFS)], "too few"),
        (
            [["gene", "baseMean", "log2FoldChange", "lfcSE", "stat", "pvalue", "padj"], *ROWS],
            "too few",
        ),
        (VALUES, "no column of protein ids"),
        (text([[*row[:2], *row[2 + i % 2 :]] for i, row in enumerate(ROWS)], " "), "write NA"),
        (text([["gene", *CONDITIONS], *ROWS], ",").replace(".", ","), "decimal commas"),
    ],
    ids=["GEO", "long", "statistics", "no ids", "gaps between spaces", "unquoted commas"],
)
def test_refusals(tmp_path, content, message):
    with pytest.raises(GuiltbyError, match=message):
        values_of(tmp_path, content)
