"""How a table is laid out: its separator, and where its titles and header end."""

import csv
import re
from collections import Counter
from collections.abc import Sequence

BLANKS = " \t\xa0\u2007\u202f\u200b\ufeff"
COMMENTS = ("#", "!")
MISSING = ("", "-", "na", "n/a", "nan", "null", "none", "#n/a", "?", ".")
"""In lower case, and for numbers and labels only: NA and nan are also genes."""
MOST_TITLES = 10

_NUMBER = re.compile(r"[-+\u2212]?(\d[\d.,]*|[.,]\d+)(e[-+]?\d+)?|[-+]?inf", re.IGNORECASE)
_HEADINGS = frozenset(
    """
    protein proteins prot gene genes geneid id ids ida idb identifier name names symbol orf yorf
    locus tag node source target from to bait prey interactor partner query subject accession acc
    entry entryid uniprot uniprotkb entrez ensembl refseq string systematic official alias aliases
    synonyms transcript probe probeset ref term terms go goid label labels function class category
    annotation funcat aspect evidence code domain domains pfam interpro family group orthogroup
    complex compartment location localization localisation species taxon organism weight score
    confidence value rank description qseqid sseqid member members feature
    """.split()  # noqa: SIM905
)


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def is_numeric(cells: Sequence[str]) -> bool:
    """Whether a column holds numbers, apart from gaps and the odd slip."""
    filled = [cell for cell in cells if cell.lower() not in MISSING]
    return sum(map(is_number, filled)) > 0.7 * len(filled)


def words(heading: str) -> list[str]:
    """
    >>> words("#Gene Names (ordered locus)"), words("proteinA")
    (['gene', 'names', 'ordered', 'locus'], ['protein', 'a'])
    """
    return re.findall(r"[a-z]+|\d+", re.sub(r"(?<=[a-z]{4})(?=[A-Z])", " ", heading).lower())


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


def is_header(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether `row` names the columns, judged against the rows under it.

    >>> is_header(["gene1", "gene2"], [["TP53", "MDM2"]])
    True
    >>> is_header(["gene1", "gene2"], [["gene3", "gene4"]])
    False
    """
    below = [each for each in below if each != row]
    columns = [[each[i] for each in below if i < len(each) and each[i]] for i in range(len(row))]
    if not row[0] and len(columns[0]) == len(below) > 0 and all(row[1:]) and len(row) > 2:
        return True
    named = [cell for cell in row if cell.lower() not in MISSING and not is_number(cell)]
    over_numbers = sum(
        cell in named and is_numeric(column)
        for cell, column in zip(row[:20], columns, strict=False)
    )
    stems = {cell.rstrip("0123456789").lower() for column in columns[:4] for cell in column}
    alike = [cell for cell in row[:4] if cell.rstrip("0123456789").lower() in stems - {""}]
    if row[0] in columns[0]:
        return False
    if any(_is_heading(cell) and cell not in alike for cell in row[:20]) or over_numbers > 1:
        return True
    if re.search(r"\d{3}", row[0]) or alike:
        return False
    with_digits = [len(c) > 2 and all(re.search(r"\d\d", cell) for cell in c) for c in columns[:2]]
    return over_numbers > 0 or (all(with_digits) and not re.search(r"\d\d", " ".join(row[:2])))


def _is_heading(cell: str) -> bool:
    parts = [word for word in words(cell) if word not in ("a", "b", "1", "2", "s")]
    return bool(parts) and _HEADINGS.issuperset(parts)


def count_titles(rows: Sequence[Sequence[str]], separator: str) -> int:
    """How many of the first rows are titles or remarks above the table."""
    filled = [sum(map(bool, row)) for row in rows]
    ((usual, agreeing),) = Counter(filled[::-1]).most_common(1)
    regular = agreeing >= 0.5 * len(rows)

    def is_title(i: int) -> bool:
        is_prose = " " in " ".join(rows[i])
        if separator == " ":
            return regular and filled[i] not in (usual, usual - 1) and is_prose
        return is_prose and filled[i] == 1 and (usual > 1 or not is_header(rows[i], rows[i + 1 :]))

    first = range(min(MOST_TITLES, len(rows) - 1))
    titles = next((i for i in first if not is_title(i)), len(first))
    for i in first[titles + 1 :]:
        if filled[i] < usual or filled[i - 1] >= usual + (separator == " "):
            continue
        if all(n != filled[i] for n in filled[:i]) and is_header(rows[i], rows[i + 1 :]):
            return i
    return titles
