"""Whether a table's first row names its columns, or is data like the rest."""

import re
from collections.abc import Sequence

from guiltby.formats.cells import MISSING, is_number, is_numeric

Cells = Sequence[str]

_JUDGED_COLUMNS = 20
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
_ALSO_GENES = re.compile(r"(id|acc|ref|tag|orf)-?[12]|to|ida|ids|tag|ref|acc|rank", re.IGNORECASE)
"""ACC1, ID2 and IDS are spelled like headings."""


def words(heading: str) -> list[str]:
    """
    >>> words("#Gene Names (ordered locus)"), words("proteinA")
    (['gene', 'names', 'ordered', 'locus'], ['protein', 'a'])
    """
    return re.findall(r"[a-z]+|\d+", re.sub(r"(?<=[a-z]{4})(?=[A-Z])", " ", heading).lower())


def form(name: str) -> str:
    """
    >>> form("YAL001C"), form("GO:0005515")
    ('AAA999A', 'AA:9999999')
    """
    return re.sub(r"\d", "9", re.sub(r"[A-Za-z]", "A", name))


def is_header(row: Cells, below: Sequence[Cells]) -> bool:
    """Judged against the rows under it.

    >>> is_header(["gene1", "gene2"], [["TP53", "MDM2"]])
    True
    >>> is_header(["gene1", "gene2"], [["gene3", "gene4"]])
    False
    """
    below, row = [each for each in below if each != row], row[:_JUDGED_COLUMNS]
    columns = _columns(row, below)
    if not row[0] and len(columns[0]) == len(below) > 0 and all(row[1:]) and len(row) > 2:
        return True
    if only_numbers_the_columns(row, columns[0]):
        return True
    named = {
        i: cell for i, cell in enumerate(row) if cell.lower() not in MISSING and not is_number(cell)
    }
    if is_number(row[0]) or is_like(row, below):
        return False
    over_numbers = sum(is_numeric(columns[i]) and 2 * len(columns[i]) > len(below) for i in named)
    stems = {_stem(cell) for column in columns[:4] for cell in column}
    unlike = [cell for cell in named.values() if not (cell[-1].isdigit() and _stem(cell) in stems)]
    headings = [cell for cell in unlike if _has_heading_words(cell)]
    if over_numbers > 1 or any(map(is_heading, headings)):
        return True
    if row[0] not in unlike or re.search(r"\d{3}", row[0]) or any(row[0] in c for c in columns):
        return False
    all_words = len(named) == len(row)
    return over_numbers > 0 or (all_words and (len(headings) > 1 or _stands_out(row, columns)))


def _stem(cell: str) -> str:
    return cell.rstrip("0123456789").lower()


def only_numbers_the_columns(row: Cells, first_column: Cells) -> bool:
    """As pandas (0, 1), R (V1, V2) and spreadsheets (Column1, Column2) do for unnamed ones."""
    if len(row) < 2 or not re.fullmatch(r"0|(v|x|col|column|field|var)[ _]?[01]", row[0].lower()):
        return False
    stem, start = row[0][:-1], int(row[0][-1])
    counts = all(cell == f"{stem}{start + i}" for i, cell in enumerate(row))
    is_id = re.compile(rf"{stem}\d+" if stem else r"\d{1,3}").fullmatch
    return counts and not any(map(is_id, first_column))


def is_like(row: Cells, below: Sequence[Cells]) -> bool:
    """Whether a name in the row recurs in its column, or is an id of that column's form."""
    row = row[:_JUDGED_COLUMNS]
    return any(
        cell in column or (re.search(r"\d{3}", cell) and form(cell) in map(form, column))
        for cell, column in zip(row, _columns(row, below), strict=True)
        if cell.lower() not in MISSING and not is_number(cell)
    )


def _columns(row: Cells, below: Sequence[Cells]) -> list[list[str]]:
    return [[each[i] for each in below if i < len(each) and each[i]] for i in range(len(row))]


def is_heading(cell: str) -> bool:
    """Whether the cell can only be the name of a column."""
    return _has_heading_words(cell) and not _ALSO_GENES.fullmatch(cell)


def _has_heading_words(cell: str) -> bool:
    parts = [word for word in words(cell) if word not in ("a", "b", "1", "2", "s")]
    return bool(parts) and _HEADINGS.issuperset(parts)


def _stands_out(row: Cells, columns: Sequence[Cells]) -> bool:
    """Headings in any language are words, above ids that have digits or are in capitals."""

    def differs(cell: str, column: Cells) -> bool:
        def has(pattern: str) -> list[bool]:
            return [re.search(pattern, each) is not None for each in column]

        numbered = all(has(r"\d\d")) and not re.search(r"\d\d", cell)
        worded = re.search(r"[a-z]{3}| ", cell) is not None and not any(has(r"[a-z]{3}| "))
        return len(column) > 2 and (numbered or (worded and not re.search(r"\d", cell)))

    odd = [differs(cell, column) for cell, column in zip(row[:2], columns, strict=False)]
    is_word = not row[0].isupper() and not re.search(r"\d", row[0])
    return all(odd) or (is_word and any(odd))
