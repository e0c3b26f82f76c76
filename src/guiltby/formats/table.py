"""The one reader of tables, as programs write them and as people save them."""

import csv
import re
from collections.abc import Iterator, Mapping

import polars as pl

from guiltby.core.errors import unknown_choice
from guiltby.formats import cells, layout, limits
from guiltby.formats.files import InputFile, Readable
from guiltby.formats.header import is_header, is_like, only_numbers_the_columns, words
from guiltby.formats.layout import COMMENTS

SAMPLE_ROWS = 300
_COMMENTED = re.compile('"?#[^#]')


class Table:
    """A file of rows and columns. Opening it looks at its first lines only.

    `header` is empty if there is none; `sample` holds the first rows under it. Columns count
    from 0. Comments, titles and empty rows are skipped, and cells lose padding and quotes.
    """

    def __init__(self, source: Readable, *, header: bool | None = None, skip: int = 0) -> None:
        """`header` is worked out unless given. The first `skip` lines are passed over."""
        self.file = file = InputFile.of(source)
        if file.is_fasta or file.is_obo:
            raise file.error(
                f"is {'a FASTA file' if file.is_fasta else 'an ontology'}, not a table"
            )
        lines = list(enumerate(file.head, start=1))[skip:]
        lines = [(n, line) for n, line in lines if line.strip(cells.BLANKS + ',;"')]
        body = [(n, line) for n, line in lines if not line.lstrip('" ').startswith(COMMENTS)]
        body = body[:SAMPLE_ROWS]
        if not body:
            raise file.error("has no rows")
        if body[0][1].startswith(("{", "[{", "[[")):
            raise file.error("is JSON, not a table")
        self.separator = layout.find_separator([line[:2000] for _, line in body])
        rows = [self._split(line) or [""] for _, line in body]
        margin = min(next((i for i, cell in enumerate(row) if cell), 0) for row in rows)
        rows = [row[margin:] for row in rows]
        titles = layout.count_titles(rows, self.separator)
        titles = max(titles, self._above_commented_header(dict(lines), [n for n, _ in body], rows))
        rows, self._start = rows[titles:], body[titles][0]
        if titles:
            file.note(f"{titles} line(s) above the table were taken for a title")
        self._separators = {line.count(self.separator) for _, line in body[titles:-1]}
        self.preamble = [line for n, line in lines if n < self._start]
        self.width = max(map(len, rows))
        if self.width > limits.COLUMNS:
            raise file.error(f"has over {limits.COLUMNS:,} columns, the limit")

        self.header: list[str] = []
        if is_header(rows[0], rows[1:]) if header is None else header:
            self.header, rows, self._start = rows[0], rows[1:], self._start + 1
        elif header is None and self.preamble and _COMMENTED.match(self.preamble[-1]):
            commented = self._split(self.preamble[-1].replace("#", "", 1))
            if len(commented) == self.width or (self.separator != " " and len(commented) > 2):
                self.header = commented
        if not rows:
            raise file.error("has a header but no rows")
        if len(self.header) == self.width - 1 > 0 and all(len(r) == self.width for r in rows):
            self.header.insert(0, "")  # R writes no heading over row names.
        self.width = max(self.width, len(self.header))
        self.header += [""] * (self.width - len(self.header)) * bool(self.header)
        self.sample = [row + [""] * (self.width - len(row)) for row in rows]
        self._offset = margin
        if self._has_row_numbers():
            self._offset += 1
            self.header, self.sample = self.header[1:], [row[1:] for row in self.sample]
            self.width -= 1
        if only_numbers_the_columns(self.header, self.cells(0)):
            self.header = []
        self.headings = [" ".join(words(cell)) for cell in self.header]

    def _split(self, line: str) -> list[str]:
        try:
            return layout.split(line, self.separator)
        except csv.Error as error:
            raise self.file.error(f"has unbalanced quotes ({error})") from error

    def _above_commented_header(
        self, lines: Mapping[int, str], numbers: list[int], rows: list[list[str]]
    ) -> int:
        """How many rows stand above a header that starts with #, unless they are data too."""
        for i, number in enumerate(numbers[1 : layout.MOST_TITLES], start=1):
            if _COMMENTED.match(line := lines.get(number - 1, "")):
                header, below = self._split(line.replace("#", "", 1)), rows[i:]
                fits = len(header) == max(map(len, below)) > 2 and is_header(header, below)
                if fits and not any(is_like(row, below) for row in rows[:i]):
                    return i
        return 0

    def _has_row_numbers(self) -> bool:
        """Whether pandas or R has put its row numbers first."""
        if not self.header or self.header[0] or self.width < 3:
            return False
        numbered = all(row[0].isdecimal() for row in self.sample)
        counting = [row[0] for row in self.sample[:2]] in (["0", "1"], ["1", "2"])
        return numbered and counting and (self.width < 5 or not self.is_numeric(1))

    def cells(self, column: int) -> list[str]:
        """The filled cells of a column in the sample."""
        return [row[column] for row in self.sample if column < self.width and row[column]]

    def share(self, column: int, pattern: str) -> float:
        """The share of those cells in which `pattern` is found."""
        filled, search = self.cells(column), re.compile(pattern).search
        return sum(search(cell) is not None for cell in filled) / max(len(filled), 1)

    def is_numeric(self, column: int) -> bool:
        return cells.is_numeric(self.cells(column))

    def widest(self) -> int:
        """An upper bound on the columns of any row, for which the whole file is read."""
        separator = None if self.separator == " " else self.separator.encode()
        lines = (line for chunk in self.file.chunks() for line in chunk.split(b"\n"))
        most = max(
            (len(x.rstrip().split(separator)) for x in lines if x[:1] not in b"#!"), default=1
        )
        return min(most, limits.COLUMNS) - self._offset

    def find_all(self, pattern: str) -> list[int]:
        """The columns whose heading, as lower-case words, matches `pattern` in full."""
        return [i for i, heading in enumerate(self.headings) if re.fullmatch(pattern, heading)]

    def find(self, *patterns: str) -> int | None:
        """The first column for the first of `patterns` that finds any."""
        return next((i for pattern in patterns for i in self.find_all(pattern)), None)

    def place(self, pattern: str, usual: int) -> int:
        """A column of a published format: by its heading, or else where the format has it."""
        return next(iter(self.find_all(pattern)), usual)

    def named(self, column: str) -> int:
        """The column that a user names, by its heading or its number from 1."""
        if column.isdecimal() and len(column) < 9 and 0 < int(column) <= self.width:
            return int(column) - 1
        if (heading := " ".join(words(column))) in self.headings:
            return self.headings.index(heading)
        choices = self.header[:30] or [str(i + 1) for i in range(min(self.width, 30))]
        raise self.file.error(str(unknown_choice("column", column, choices)))

    def label(self, column: int) -> str:
        """A column as messages call it."""
        heading = self.header[column] if column < len(self.header) else ""
        return f"column {column + 1}" + (f" ({heading})" if heading else "")

    def read(self, **columns: int | None) -> pl.DataFrame:
        """Every row: its `line`, and the given columns as text. Empty cells are null."""
        return pl.concat(self.batches(columns))

    def batches(self, columns: Mapping[str, int | None]) -> Iterator[pl.DataFrame]:
        """The same in pieces, for files of which only a part is kept."""
        self.file.rows = 0
        wanted = {name: i for name, i in columns.items() if i is not None}
        absent = [pl.lit(None, pl.String).alias(name) for name in columns if name not in wanted]
        used = {0, *wanted.values()}
        first = pl.col("0")
        skipped = first.str.head(1).is_in(COMMENTS)
        if self.header and self.header[0]:
            skipped |= first == self.header[0]  # Files joined end to end repeat their header.
        for frame in self._parse(sorted(used)):
            frame = frame.with_columns(cells.tidy(pl.exclude("line"))).filter(
                ~skipped.fill_null(False), pl.any_horizontal(pl.exclude("line").is_not_null())
            )
            self.file.rows += len(frame)
            yield frame.select("line", *absent, **{name: str(i) for name, i in wanted.items()})

    def _parse(self, columns: list[int]) -> Iterator[pl.DataFrame]:
        """Untidied text, in columns named by their numbers."""
        names = [str(i - self._offset) for i in range(max(self.width, *columns) + 1 + self._offset)]
        heading = self.separator.join(names).encode() + b"\n"
        quoted = self.separator in ",;" or (self.separator == " " and '"' in self.file.head[0])
        line = 1
        for chunk in self.file.chunks():
            if line == 1:
                chunk, line = (
                    b"".join(chunk.split(b"\n", self._start - 1)[self._start - 1 :]),
                    self._start,
                )
            if self.separator == " ":
                chunk = layout.single_spaced(chunk)
            try:
                frame = pl.read_csv(
                    heading + chunk,
                    separator=self.separator,
                    quote_char='"' if quoted else None,
                    columns=[str(i) for i in columns],
                    infer_schema=False,
                    truncate_ragged_lines=True,
                    encoding="utf8-lossy",
                )
            except pl.exceptions.PolarsError as error:
                raise self.file.error("has unbalanced quotes, or is not a table") from error
            yield frame.with_row_index("line", line)
            line += len(frame)
            if unfinished := chunk.rpartition(b"\n")[2].decode(errors="replace"):
                self._end_with(unfinished, line - 1)

    def _end_with(self, unfinished: str, line: int) -> None:
        """No line break ends the file. It was cut if the last row alone is short."""
        self.file.unfinished_line = line
        is_row = (
            line > 10 and unfinished.strip() not in ("", "END") and unfinished[0] not in COMMENTS
        )
        usual = min(self._separators) if len(self._separators) == 1 else 0
        if is_row and unfinished.count(self.separator) < usual:
            raise self.file.error("ends in the middle of a row; is it truncated?", line)

    def ragged(self) -> pl.DataFrame:
        """Every row as `line` and a list of `cells`, for formats whose rows differ in length."""
        lines = list(enumerate(self.file.text().split("\n"), start=1))[self._start - 1 :]
        rows = [
            (n, self._split(line)[self._offset :])
            for n, line in lines
            if not line.startswith(COMMENTS)
        ]
        rows = [row for row in rows if row[1]]
        self.file.rows = len(rows)
        return pl.DataFrame(rows, {"line": pl.UInt32, "cells": pl.List(pl.String)}, orient="row")

    def numbers(self, frame: pl.DataFrame, *names: str) -> pl.DataFrame:
        """Turn text columns into floats: NaN where a value is missing, null where it is no number.

        A decimal comma is understood; a comma or point that may mark thousands is refused.
        """
        text = frame.select(names)
        plain = text.cast(pl.Float64, strict=False)
        odd = [name for name in names if plain[name].null_count() > text[name].null_count()]
        self._refuse_thousands(text if self.separator == ";" else text.select(odd))
        frame = frame.with_columns(plain.drop(odd).fill_null(float("nan")).get_columns())
        if not odd:
            return frame
        return frame.with_columns(cells.as_number(pl.col(name)).alias(name) for name in odd)

    def _refuse_thousands(self, text: pl.DataFrame) -> None:
        """Between semicolons the comma marks decimals, and it is the point that is in doubt."""
        if text.is_empty():
            return
        values = pl.concat(text.get_columns())
        mark, name = (".", "point") if self.separator == ";" else (",", "comma")
        marked = values.filter(values.str.contains(mark, literal=True))
        # Where points give three decimals, small numbers have them too.
        in_doubt = mark == "," or values.str.contains(r"^[1-9]\d{0,2}$").any()
        if len(marked) and in_doubt and marked.str.contains(cells.THOUSANDS).all():
            raise self.file.error(
                f"the {name} in {marked[0]!r} may mark decimals or thousands; "
                "save the numbers without thousands separators"
            )
