"""Nested plain data in one ZIP file: an `index.json`, and a NumPy file for each array.

In the index, `{"$": kind, ...}` stands for a value that JSON lacks. Nothing is pickled.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from scipy import sparse

from guiltby.core.arrays import as_names
from guiltby.core.errors import GuiltbyError


def write_bundle(path: Path, content: Any) -> None:
    """Mappings and dataclasses come back as dicts, and tuples as lists."""
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        index = json.dumps(_packed(content, archive))
        with archive.open("index.json", "w", force_zip64=True) as file:
            file.write(index.encode())


def read_bundle(path: Path) -> Any:
    with understood(path), ZipFile(path) as archive:
        return _unpacked(json.loads(archive.read("index.json")), archive)


@contextmanager
def understood(path: Path) -> Iterator[None]:
    """Blame the file for whatever goes wrong in taking it apart."""
    try:
        yield
    except FileNotFoundError:
        raise GuiltbyError("is missing", path=path) from None
    except (GuiltbyError, MemoryError, PermissionError):
        raise
    except Exception as error:  # One wrong byte can upset ZIP, zlib, JSON or NumPy in any way.
        raise GuiltbyError(f"is damaged ({error})", path=path) from None


def read_record(path: Path, kind: str, newest: int) -> dict[str, Any]:
    """The JSON file that names a folder's format and version."""
    if not path.is_file():
        raise GuiltbyError(f"is no finished {kind}: it has no {path.name}", path=path.parent)
    with understood(path):
        record = json.loads(path.read_bytes())
        if record["format"] != f"guiltby-{kind}":
            raise GuiltbyError(f"does not describe a guiltby {kind}", path=path)
        if record["format_version"] > newest:
            version = record["format_version"]
            raise GuiltbyError(f"has format {version}; upgrade guiltby to open it", path=path)
    return record


def write_record(path: Path, record: Mapping[str, Any]) -> None:
    text = json.dumps(record, indent=1, ensure_ascii=False, allow_nan=False, default=str)
    path.write_text(text + "\n", encoding="utf-8")


def _packed(value: Any, archive: ZipFile) -> Any:
    if sparse.issparse(value):
        narrow = value.indices.astype(np.min_scalar_type(value.shape[1]))
        parts = _packed([value.data, narrow, value.indptr], archive)
        return {"$": "sparse", "shape": list(map(int, value.shape)), "parts": parts}
    if isinstance(value, np.ndarray) and value.dtype == object:
        return {"$": "names", "names": value.tolist()}
    if isinstance(value, np.ndarray):
        name = f"{len(archive.namelist())}.npy"
        with archive.open(name, "w", force_zip64=True) as file:
            np.save(file, value, allow_pickle=False)
        return {"$": "array", "file": name}
    if is_dataclass(value):
        value = {each.name: getattr(value, each.name) for each in fields(value) if each.init}
    if isinstance(value, Mapping):
        # As pairs, so that no key of the user's can be taken for "$".
        return {"$": "map", "keys": list(value), "values": _packed(list(value.values()), archive)}
    if isinstance(value, list | tuple):
        return [v if isinstance(v, int | str) else _packed(v, archive) for v in value]
    return value.item() if isinstance(value, np.generic) else value


def _unpacked(value: Any, archive: ZipFile) -> Any:
    match value:
        case list():
            return [v if isinstance(v, int | str) else _unpacked(v, archive) for v in value]
        case {"$": "map"}:
            return dict(zip(value["keys"], _unpacked(value["values"], archive), strict=True))
        case {"$": "names"}:
            return as_names(value["names"])
        case {"$": "array"}:
            # Read whole, so that the checksum is verified before the header is believed.
            return np.load(BytesIO(archive.read(value["file"])), allow_pickle=False)
        case {"$": "sparse"}:
            parts = tuple(_unpacked(value["parts"], archive))
            matrix = sparse.csr_array(parts, shape=tuple(value["shape"]))
            matrix.check_format()
            return matrix
    return value
