"""An input file: its content in pieces, and the record of what became of its rows."""

import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Self, SupportsInt

import polars as pl

from guiltby.core.errors import GuiltbyError
from guiltby.core.events import notify
from guiltby.core.study import FileReport
from guiltby.formats import limits
from guiltby.formats.containers import checksum, locate, open_bytes, unpacking

CHUNK_BYTES = 2**21
FEW_ROWS, FEW_SHARE = 3, 0.05
"""Bad rows are fatal beyond both of these, or when they are the majority."""


@dataclass(eq=False)
class InputFile:
    path: Path
    role: str = ""
    format: str = "table"
    rows: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    unfinished_line: int = 0
    """The number of the last line, if no line break ends it."""
    _sha256: str = ""

    @classmethod
    def of(cls, source: "Self | str | PathLike[str]", role: str = "") -> Self:
        return source if isinstance(source, cls) else cls(Path(source), role)  # type: ignore[arg-type]

    def chunks(self) -> Iterator[bytes]:
        """The content in whole lines, each ended by a line feed except perhaps the last."""
        total, packed = 0, locate(self.path)[0].stat().st_size
        with unpacking(self.path), open_bytes(self.path) as stream, stream:
            while chunk := stream.read(CHUNK_BYTES):
                if not total:
                    chunk = chunk.removeprefix(BOM_UTF8)
                    self._require_text(chunk)
                rest = stream.readline(limits.LINE_BYTES)
                if len(rest) == limits.LINE_BYTES:
                    raise self.error(f"has a line of over {limits.LINE_BYTES >> 20} MB, the limit")
                chunk += rest
                total += len(chunk)
                if total > limits.UNPACKED_BYTES:
                    raise self.error(f"unpacks to over {limits.UNPACKED_BYTES >> 30} GB, the limit")
                if total > max(limits.FREE_BYTES, limits.EXPANSION * packed):
                    raise self.error(
                        f"unpacks to over {limits.EXPANSION} times its size, the limit"
                    )
                if b"\r" in chunk:
                    chunk = re.sub(rb"\r+\n|\r", b"\n", chunk)
                yield chunk

    def _require_text(self, start: bytes) -> None:
        if b"\0" in start:
            raise self.error("is not UTF-8 text; if it is a table, save it as UTF-8")
        if re.match(rb"\s*<(!doctype|html|\?xml|head|body)", start, re.IGNORECASE):
            raise self.error("is a web page or XML, not data; did the download fail?")

    @cached_property
    def head(self) -> list[str]:
        """The first lines, by which formats are recognised."""
        text = next(self.chunks(), b"").decode(errors="replace")
        if not text.strip():
            raise self.error("is empty")
        return text.split("\n", 5000)[:5000]

    @property
    def first_line(self) -> str:
        return next((line.strip() for line in self.head if line.strip()), "")

    def text(self) -> str:
        return b"".join(self.chunks()).decode(errors="replace")

    @property
    def is_fasta(self) -> bool:
        lines = (line.strip() for line in self.head)
        return next((line for line in lines if line and line[0] not in "#;"), "").startswith(">")

    @property
    def is_obo(self) -> bool:
        return any(line.strip() == "[Term]" for line in self.head)

    def error(self, message: str, line: int | None = None) -> GuiltbyError:
        return GuiltbyError(message, path=self.path, line=line)

    def note(self, text: str, *, aloud: bool = False) -> None:
        """Keep a remark for `inspect` and the run's record; say it at once if it needs action."""
        if text not in self.notes:
            self.notes.append(text)
        if aloud:
            notify(f"{self.path}: {text}")

    def count(self, reason: str, rows: SupportsInt) -> None:
        if int(rows):
            self.dropped[reason] += int(rows)

    def drop(self, frame: pl.DataFrame, unwanted: pl.Expr, reason: str) -> pl.DataFrame:
        """Leave out, and count, rows that are well formed but of no use."""
        kept = frame.filter(~unwanted.fill_null(False))
        self.count(reason, len(frame) - len(kept))
        return kept

    def reject(self, frame: pl.DataFrame, bad: pl.Expr, reason: str) -> pl.DataFrame:
        """Leave out malformed rows: a few are counted and shown, many are an error."""
        lines = frame.select(pl.col("line").filter(bad.fill_null(True)))["line"].unique().sort()
        if lines.is_empty():
            return frame
        rows = max(self.rows, len(lines))
        if len(lines) > max(FEW_ROWS, FEW_SHARE * rows) or 2 * len(lines) > rows:
            taken = f"read as {self.role or 'input'}, {self.format}"
            raise self.error(f"{reason}, in {len(lines):,} of {rows:,} rows ({taken})", lines[0])
        if lines[-1] == self.unfinished_line:
            raise self.error(f"ends in the middle of a row ({reason}); is it truncated?", lines[-1])
        self.count(reason, len(lines))
        shown = ", ".join(map(str, lines[:5])) + (", ..." if len(lines) > 5 else "")
        self.note(f"left out {len(lines):,} row(s) with {reason}: line {shown}", aloud=True)
        return frame.filter(~bad.fill_null(True))

    def sha256(self) -> str:
        self._sha256 = self._sha256 or checksum(locate(self.path)[0])
        return self._sha256

    def report(self, *, ids: int = 0, matched: int = 0) -> FileReport:
        counts = self.rows, ids, matched, dict(self.dropped)
        return FileReport(
            str(self.path), self.role, self.format, self.sha256(), *counts, (*self.notes,)
        )


Readable = InputFile | str | PathLike[str]


def each_of(sources: Readable | Sequence[Readable]) -> Sequence[Readable]:
    return [sources] if isinstance(sources, str) or not isinstance(sources, Sequence) else sources
