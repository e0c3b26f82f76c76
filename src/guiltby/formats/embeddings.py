"""Numbers for each protein in binary files: HDF5, NumPy's .npz and Parquet."""

import zipfile
from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from guiltby.core.arrays import Floats
from guiltby.formats import limits
from guiltby.formats.containers import HDF5, PARQUET, ZIP, signature, unpacking
from guiltby.formats.files import InputFile


def read_arrays(file: InputFile) -> tuple[pl.Series, Floats] | None:
    """Ids and a row of numbers for each, or None if the file is to be read as a table."""
    magic = signature(file.path)
    with unpacking(file.path):
        if magic == HDF5:
            import h5py

            file.format = "HDF5"
            with h5py.File(file.path, "r") as store:
                arrays = {name: a for name, a in store.items() if isinstance(a, h5py.Dataset)}
                _refuse_beyond_limit(file, sum(array.nbytes for array in arrays.values()))
                return _from_arrays(file, arrays)
        if magic == ZIP and file.path.is_file():
            with zipfile.ZipFile(file.path) as archive:
                members = archive.infolist()
            if all(member.filename.endswith(".npy") for member in members):
                file.format = "NumPy archive"
                _refuse_beyond_limit(file, sum(member.file_size for member in members))
                with np.load(file.path, allow_pickle=False) as store:
                    return _from_arrays(file, _loaded(file, store))
        if magic == PARQUET:
            return _from_parquet(file)
    return None


def _refuse_beyond_limit(file: InputFile, size: int) -> None:
    if size > limits.UNPACKED_BYTES:
        raise file.error(f"unpacks to over {limits.UNPACKED_BYTES >> 30} GB, the limit")


def _loaded(file: InputFile, store: Mapping[str, Any]) -> dict[str, Any]:
    try:
        return dict(store)
    except ValueError as error:
        raise file.error(
            "holds Python objects, which are unsafe to load; save ids as str"
        ) from error


def _from_arrays(file: InputFile, arrays: Mapping[str, Any]) -> tuple[pl.Series, Floats]:
    """Either an array of ids and a matrix, or one array for each protein, named by its id."""
    texts = [a for a in arrays.values() if a.dtype.kind in "SUO" and a.ndim == 1]
    numbers = {name: a for name, a in arrays.items() if a.dtype.kind in "fiu" and a.ndim in (1, 2)}
    matrices = [a for a in numbers.values() if a.ndim == 2]
    if len(matrices) == 1 and (fitting := [a for a in texts if len(a) == len(matrices[0])]):
        ids = [each.decode() if isinstance(each, bytes) else str(each) for each in fitting[0][:]]
        values = np.asarray(matrices[0], dtype=np.float32)
    elif not texts and len(numbers) > 1 and len({a.shape[-1] for a in numbers.values()}) == 1:
        if matrices:
            file.note("embeddings of residues were averaged over each protein")
        ids = list(numbers)
        values = np.array(
            [np.atleast_2d(a[()]).mean(axis=0, dtype=np.float32) for a in numbers.values()]
        )
    else:
        raise file.error("needs ids and one matrix with a row for each, or one vector a protein")
    file.rows = len(ids)
    return pl.Series([(name.split() or [""])[0] for name in ids], dtype=pl.String), values


def _from_parquet(file: InputFile) -> tuple[pl.Series, Floats] | None:
    """Only a column of vectors needs reading here."""
    frame = pl.scan_parquet(file.path, glob=False)
    schema = frame.collect_schema()
    vectors = [name for name, kind in schema.items() if isinstance(kind, pl.List | pl.Array)]
    if not vectors:
        return None
    file.format = "Parquet"
    ids = next((name for name in schema if name not in vectors), None)
    rows = frame.select(
        pl.col(ids or []).cast(pl.String), pl.col(vectors[0]).cast(pl.List(pl.Float32))
    )
    table = rows.collect().drop_nulls()
    lengths = table[vectors[0]].list.len()
    if ids is None or lengths.n_unique() != 1:
        raise file.error("needs a column of ids, and vectors that are all of one length")
    file.rows = len(table)
    return table[ids], table[vectors[0]].list.to_array(lengths[0]).to_numpy()
