"""Whether a file is whole, and of the kind that was asked for."""

import gzip
import re
import zipfile
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from guiltby.sources.web import BadContent

CHUNK_BYTES = 2**20


@dataclass(frozen=True)
class Kind:
    """A kind of file. Its `name` is the one that `--use` takes."""

    name: str
    start: bytes
    """A pattern for how the unpacked content starts."""
    release: bytes | None = None
    """A pattern that finds the release in the first lines."""

    def require_start(self, head: bytes) -> None:
        if not re.match(self.start, head.removeprefix(BOM_UTF8)):
            first = head.strip().partition(b"\n")[0][:60].decode(errors="replace")
            found = f"it starts with {first!r}" if first else "it is empty"
            raise BadContent(f"not the expected {self.name} file: {found}")

    def check(self, path: Path, *, needs_last_newline: bool = False) -> str:
        """Read to the end, which tests an archive's checksum. Returns the release, if stated."""
        try:
            with unpacked(path) as stream:
                head = last = stream.read(CHUNK_BYTES)
                self.require_start(head)
                while chunk := stream.read(CHUNK_BYTES):
                    last = chunk
        except (EOFError, gzip.BadGzipFile, zipfile.BadZipFile, zlib.error) as error:
            raise BadContent(f"damaged or cut short ({error})") from error
        if needs_last_newline and not packing(path) and not last.endswith(b"\n"):
            raise BadContent("cut short in the middle of a line")
        found = self.release and re.search(self.release, head)
        return found[1].decode(errors="replace") if found else ""


def packing(path: Path) -> str:
    """The suffix that the content calls for: .gz, .zip or none."""
    with path.open("rb") as stream:
        return {b"\x1f\x8b": ".gz", b"PK": ".zip"}.get(stream.read(2), "")


@contextmanager
def unpacked(path: Path) -> Iterator[IO[bytes] | gzip.GzipFile]:
    """The content of a plain file, a gzip file, or the one member of a zip file."""
    if (suffix := packing(path)) == ".zip":
        with zipfile.ZipFile(path) as archive:
            if len(names := archive.namelist()) != 1:
                raise BadContent(f"a zip file with {len(names)} members instead of one")
            with archive.open(names[0]) as member:
                yield member
    else:
        with gzip.open(path) if suffix else path.open("rb") as stream:
            yield stream


def rows_of(path: Path) -> list[list[str]]:
    """The cells of a small tab-separated listing."""
    with unpacked(path) as stream:
        return [line.split("\t") for line in stream.read().decode(errors="replace").splitlines()]
