import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from scipy import sparse

import guiltby
from guiltby import GuiltbyError, open_run
from guiltby.core.arrays import as_names
from guiltby.formats.bundle import read_bundle, write_bundle
from guiltby.formats.run import FORMAT_VERSION
from tests.workflows import organism as o

SAMPLES = Path(__file__).parent / "samples"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SAMPLES / f"run-{FORMAT_VERSION}", tmp_path / "run")


def rewrite_record(folder, **changes):
    record = json.loads((folder / "run.json").read_text())
    (folder / "run.json").write_text(json.dumps(record | changes))


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_every_format_still_opens_explains_and_exports(version, tmp_path):
    sample = SAMPLES / f"run-{version}"
    run, rows = open_run(sample), o.table(sample)
    expected = [(r["protein"], r["term"], float(r["probability"]), r["evidence"]) for r in rows]
    assert run.to_frame()["protein", "term", "probability", "evidence"].rows() == expected != []
    assert {(p, t): round(x, 4) for p, t, x in run.scores.to_frame().rows()} == o.scores(sample)
    (verdict,) = guiltby.explain(sample, "GEN241", "step of pathway 1").terms
    assert verdict.status == "called" and any(reason.partners for reason in verdict.reasons)
    gaf = guiltby.export(sample, tmp_path / "out.gaf", format="gaf").read_text()
    assert gaf.count("\tIEA\t") == len(rows)


def test_a_bundle_gives_back_what_it_was_given(tmp_path):
    @dataclass
    class Pair:
        first: object
        second: object

    matrix = sparse.random_array((5, 7), density=0.4, format="csr", dtype=np.float32, rng=0)
    arrays = [np.arange(6, dtype=np.int16).reshape(2, 3), np.array([np.inf]), np.array(["IDA"])]
    arrays += [np.zeros(0, bool), as_names(["α-actin", "", "=1"]), as_names([])]  # noqa: RUF001
    plain = {"$": "array", "file": None, 3: [True, 0.1, "ü"], "nested": {"$": {}}}
    write_bundle(tmp_path / "a.zip", Pair((matrix, arrays, np.float32(0.5)), plain))
    found = read_bundle(tmp_path / "a.zip")
    assert found["second"] == plain and found["first"][2] == 0.5
    np.testing.assert_array_equal(found["first"][0].toarray(), matrix.toarray(), strict=True)
    for restored, given in zip(found["first"][1], arrays, strict=True):
        np.testing.assert_array_equal(restored, given, strict=True)


def test_a_pickled_array_is_never_loaded(tmp_path):
    with ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("index.json", json.dumps({"$": "array", "file": "0.npy"}))
        with archive.open("0.npy", "w") as file:
            np.save(file, np.array([{}]), allow_pickle=True)
    with pytest.raises(GuiltbyError, match="damaged"):
        read_bundle(tmp_path / "a.zip")


def test_a_wrong_byte_is_refused_or_harmless(folder):
    whole, table = (folder / "details.zip").read_bytes(), open_run(folder).to_frame()
    rng, refused = np.random.default_rng(0), 0
    # The end of a ZIP file is its directory, which has no checksum.
    for place in np.r_[rng.integers(len(whole), size=60), rng.integers(-2000, 0, size=60)]:
        damaged = bytearray(whole)
        damaged[place] ^= 1 << rng.integers(8)
        (folder / "details.zip").write_bytes(damaged)
        try:
            assert open_run(folder).to_frame().equals(table)
        except GuiltbyError as error:
            refused += "details.zip: is damaged" in str(error)
    assert refused > 60


@pytest.mark.parametrize("name", ["run.json", "details.zip"])
@pytest.mark.parametrize("length", [None, 0, 500])
def test_a_missing_or_truncated_file_is_named(folder, name, length):
    content = (folder / name).read_bytes()
    (folder / name).unlink()
    if length is not None:
        (folder / name).write_bytes(content[:length])
    with pytest.raises(GuiltbyError, match=name):
        open_run(folder)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"format_version": FORMAT_VERSION + 1}, "upgrade guiltby"),
        ({"format": "guiltby-model"}, "does not describe a guiltby run"),
        ({"counts": {"predictions": 1000}}, "different runs"),
        ({"aspects": None}, "run.json: is damaged"),
    ],
)
def test_a_record_that_does_not_fit_is_refused(folder, changes, words):
    rewrite_record(folder, **changes)
    with pytest.raises(GuiltbyError, match=words):
        open_run(folder)
