"""How a table is laid out: its separator, and where its titles end."""

import csv
import re
from collections import Counter
from collections.abc import Sequence

from guiltby.formats.cells import BLANKS
from guiltby.formats.header import is_header, is_heading, is_like

COMMENTS = ("#", "!", "`")
MOST_TITLES = 10


def find_separator(lines: Sequence[str]) -> str:
    """Tab, semicolon, comma or space.

    >>> [find_separator([line]) for line in ("a;b;0,5", "a b 0,5", "a,heat shock")]
    [';', ' ', ',']
    """
    if 2 * sum("\t" in line.strip() for line in lines) >= len(lines):
        return "\t"
    bare = [re.sub(r'"[^"]*"', "x", line.strip()) for line in lines]
    bare = [re.sub(r"(?<=[^,] )-?\d+,\d+(?= |$|[eE])", "0", line) for line in bare]
    for separator in ";,":
        ((count, agreeing),) = Counter(line.count(separator) for line in bare).most_common(1)
        if count and agreeing >= 0.8 * len(lines):
            return separator
    firsts = Counter(re.sub(r"^[^ ;,]* *?([;,]| (?![ ;,])|$).*", r"\1", line) for line in bare)
    return firsts.most_common(1)[0][0][:1] or "\t"


def split(line: str, separator: str) -> list[str]:
    """The cells of a line, without quotes, padding or empty cells at the end."""
    if separator == "\t" or '"' not in line:
        cells = line.split(None if separator == " " else separator)
    else:
        cells = next(csv.reader([line.strip()], delimiter=separator, skipinitialspace=True))
    cells = [cell.strip(BLANKS) for cell in cells]
    if '"' in line:
        cells = [re.sub(r'^"(.*)"$', r"\1", cell).strip(BLANKS) for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def count_titles(rows: Sequence[Sequence[str]], separator: str) -> int:
    """How many of the first rows are titles or remarks above the table."""
    filled = [sum(map(bool, row)) for row in rows]
    ((usual, agreeing),) = Counter(filled[::-1]).most_common(1)
    regular = agreeing >= 0.5 * len(rows)

    def is_title(i: int) -> bool:
        row = rows[i]
        if separator != " ":
            is_prose = filled[i] == 1 and " " in "".join(row)
            return is_prose and (usual > 1 or not is_header(row, rows[i + 1 :]))
        if not regular or filled[i] in (1, usual, usual - 1):
            return False
        # Files of embeddings open with their numbers of rows and columns.
        gives_size = i == 0 and row[1:] == [str(usual - 1)]
        is_prose = not re.search(r"\d", row[0]) and any(len(c) > 3 and c.isalpha() for c in row)
        return gives_size or (is_prose and not is_like(row, rows[MOST_TITLES:] or rows[i + 1 :]))

    first = range(min(MOST_TITLES, len(rows) - 1))
    titles = next((i for i in first if not is_title(i)), len(first))
    for i in first[titles + 1 :]:
        if filled[i] < usual or is_like(rows[i - 1], rows[i + 1 :]):
            continue
        shorter = filled[i - 1] < usual + (separator == " ") and filled[i] not in filled[:i]
        # A title may happen to split into as many cells as the table has.
        is_named = is_heading(rows[i][0]) and (separator == " " or not is_heading(rows[i - 1][0]))
        if (shorter or (is_named and i == titles + 1)) and is_header(rows[i], rows[i + 1 :]):
            return i
    return titles


def single_spaced(chunk: bytes) -> bytes:
    chunk = chunk.replace(b"\t", b" ").replace(b"\xc2\xa0", b" ")
    while b"  " in chunk:
        chunk = chunk.replace(b"  ", b" ")
    return chunk.replace(b"\n ", b"\n").removeprefix(b" ")
