"""The bytes of a text file, out of whatever holds it: compression, zip, Excel or Parquet."""

import hashlib
import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Literal

import polars as pl
from xopen import xopen

from guiltby.core.errors import GuiltbyError, unknown_choice
from guiltby.formats import limits

ZIP, OLD_EXCEL, PARQUET, HDF5 = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1", b"\x89HDF"


def locate(path: Path) -> tuple[Path, str]:
    """The file on disk and the part of it that is meant, as in `archive.zip/member.txt`."""
    holder = next((each for each in path.parents if each.is_file()), path)
    if holder.is_dir():
        raise GuiltbyError("is a folder, not a file", path=path)
    if not holder.is_file():
        problem = "is a pipe or a device; save it to a file" if holder.exists() else "no such file"
        raise GuiltbyError(problem, path=path)
    return holder, "/".join(path.parts[len(holder.parts) :])


def signature(path: Path) -> bytes:
    with locate(path)[0].open("rb") as file:
        return file.read(4)


def checksum(path: Path) -> str:
    """In large pieces, so that a thread gets on with it while Python runs in another."""
    digest, piece = hashlib.sha256(), memoryview(bytearray(2**22))
    with path.open("rb") as file:
        while size := file.readinto(piece):
            digest.update(piece[:size])
    return digest.hexdigest()


@contextmanager
def unpacking(path: Path) -> Iterator[None]:
    """Report the failure of any library that unpacks `path` as damage to that file."""
    try:
        yield
    except GuiltbyError:
        raise
    except PermissionError as error:
        raise GuiltbyError("permission denied", path=path) from error
    except (Exception, pl.exceptions.PanicException) as error:
        if isinstance(error, MemoryError):
            raise
        reason = str(error).partition("\n")[0]
        raise GuiltbyError(f"is truncated or damaged ({reason})", path=path) from error


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """The content as a binary stream. Sheets and Parquet tables come as tab-separated text."""
    holder, part = locate(path)
    magic = signature(holder)
    if magic == PARQUET:
        yield _as_text(pl.read_parquet(holder, glob=False), header=True)
    elif magic == OLD_EXCEL:
        yield _sheet(holder, part)
    elif magic == ZIP:
        with zipfile.ZipFile(holder) as archive:
            if {"xl/workbook.xml", "content.xml"}.isdisjoint(archive.namelist()):
                names = [name for name in archive.namelist() if _is_content(name)]
                with archive.open(_choose(names, part, holder, "file")) as member:
                    yield xopen(member, "rb", threads=0) if member.name.endswith(".gz") else member
            elif sum(each.file_size for each in archive.infolist()) > limits.WORKBOOK_BYTES:
                raise GuiltbyError("is too large a workbook; save the sheet as text", path=path)
            else:
                yield _sheet(holder, part)
    elif part:
        raise GuiltbyError("no such file", path=path)
    else:
        # Given a stream without a name, xopen goes by the first bytes, not by the extension.
        with holder.open("rb") as raw, open(raw.fileno(), "rb", closefd=False) as nameless:
            yield xopen(nameless, "rb", threads=0)


def _is_content(member: str) -> bool:
    return not (member.endswith(("/", ".DS_Store")) or member.startswith("__MACOSX"))


def _choose(names: list[str], asked: str, holder: Path, what: str) -> str:
    if asked and asked not in names:
        raise GuiltbyError(str(unknown_choice(what, asked, names[:20])), path=holder)
    if not asked and len(names) != 1:
        example = f"; name one, as in '{holder}/{names[0]}'" if names else ""
        listed = f" ({', '.join(names[:5])})" if names else ""
        raise GuiltbyError(f"holds {len(names)} {what}s{listed}{example}", path=holder)
    return asked or names[0]


def _sheet(holder: Path, asked: str) -> IO[bytes]:
    import fastexcel

    book = fastexcel.read_excel(holder.read_bytes())

    def load(name: str, kind: Literal["string", "float"]) -> pl.DataFrame:
        return book.load_sheet(name, header_row=None, skip_rows=0, dtypes=kind).to_polars()

    sheets = {name: load(name, "string") for name in book.sheet_names}
    name = _choose([name for name in sheets if sheets[name].height], asked, holder, "sheet")
    # As text, numbers come rounded to nine decimals, which makes zero of a small p-value.
    columns = [
        text.zip_with(
            (text.cast(pl.Float64, strict=False) == number).fill_null(True), number.cast(pl.String)
        )
        for text, number in zip(sheets[name], load(name, "float"), strict=True)
    ]
    return _as_text(pl.DataFrame(columns), header=False)


def _as_text(frame: pl.DataFrame, *, header: bool) -> IO[bytes]:
    lists = [name for name, kind in frame.schema.items() if isinstance(kind, pl.List)]
    frame = frame.with_columns(pl.col(lists).cast(pl.List(pl.String)).list.join("|"))
    cells = frame.select(pl.all().cast(pl.String).str.replace_all(r"[\t\r\n]", " "))
    text = cells.write_csv(separator="\t", include_header=header, quote_style="never")
    return io.BytesIO(text.encode())
