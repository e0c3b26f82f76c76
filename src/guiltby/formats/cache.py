"""Arrays kept between runs, under the digest of whatever they were computed from.

An entry is a SHA-256 checksum followed by a NumPy file without pickles. It appears whole or not
at all, so runs may share the folder, and anything in it may be deleted at any time.
"""

import hashlib
import os
from collections.abc import Iterable
from io import BytesIO
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from guiltby.core.events import notify
from guiltby.formats.atomic import atomic_file

_FORMAT = "v1"
_CHECKSUM_BYTES = 32


def cache_folder() -> Path:
    """$GUILTBY_CACHE, or else the user's usual place for caches."""
    return Path(os.environ.get("GUILTBY_CACHE") or user_cache_path("guiltby")).expanduser()


def content_key(parts: Iterable[str]) -> str:
    """A name for a list of texts.

    >>> content_key(["AB", "C"]) == content_key(["A", "BC"])
    False
    """
    digest = hashlib.sha256()
    for part in parts:
        digest.update(f"{len(part)}:{part}".encode())
    return digest.hexdigest()


def load(kind: str, key: str) -> np.ndarray | None:
    """The stored array, or None if it is absent or damaged."""
    try:
        entry = _path(kind, key).read_bytes()
    except OSError:
        return None
    checksum, content = entry[:_CHECKSUM_BYTES], entry[_CHECKSUM_BYTES:]
    if hashlib.sha256(content).digest() != checksum:
        return None
    return np.load(BytesIO(content), allow_pickle=False)


def store(kind: str, key: str, array: np.ndarray) -> None:
    """Keep the array if the disk allows; a run can do without."""
    buffer = BytesIO()
    np.save(buffer, array, allow_pickle=False)
    content = buffer.getvalue()
    try:
        with atomic_file(_path(kind, key)) as scratch:
            scratch.write_bytes(hashlib.sha256(content).digest() + content)
    except OSError as error:
        notify(
            f"cannot write to the cache in {cache_folder()} ({error.strerror}), so a rerun will "
            "repeat this work; set GUILTBY_CACHE to another folder"
        )


def _path(kind: str, key: str) -> Path:
    return cache_folder() / _FORMAT / kind / key[:2] / key[2:]
