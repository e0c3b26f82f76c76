"""Lists of pairs, with or without a weight, and Cytoscape's SIF."""

import re

import polars as pl

from guiltby.core.inputs import Source
from guiltby.formats.cells import MEASUREMENT
from guiltby.formats.header import form
from guiltby.formats.labels import refuse_matrix
from guiltby.formats.networks.edges import from_rows
from guiltby.formats.networks.weights import HEADINGS, strengths
from guiltby.formats.parts import Context, Part
from guiltby.formats.study_file import KINDS
from guiltby.formats.table import Table

_ENDS = {"a": "b", "1": "2", "bait": "prey", "source": "target", "from": "to", "query": "array"}
_NETWORKX = r"^(?:\{'weight': )?([\d.e-]+)\}$"
_NO_PROTEINS = {
    r"GO:\d{7}": "GO terms",
    r"^(PF|IPR)\d{5,6}$": "domains",
    MEASUREMENT: "measurements",
    r"^[\w.-]+([,;] ?[\w.-]+)+$": "lists; give one pair a row",
}


def read_pairs(table: Table, source: Source, context: Context) -> Part:
    file = table.file
    if table.width < 2:
        raise file.error("has one column, but a network needs two proteins in a row")
    refuse_matrix(table, "protein, protein, weight")
    first, second = _ends(table, context)
    _refuse_other_kinds(table, first, second, context)
    weight = _weight_column(table, source, {first, second})
    if table.width > 2:
        unweighted = "; unweighted (choose a weight with column=)" if weight is None else ""
        file.note(f"pairs from {table.label(first)} and {table.label(second)}{unweighted}")
    headed = table.find(*HEADINGS.values())
    if weight is None and source.meaning != "none" and headed not in (None, first, second):
        file.note(
            f"{table.label(headed)} holds no numbers, so all links weigh the same", aloud=True
        )
    kinds = f"(?i)^({'|'.join(KINDS)})$"
    kind = next((i for i in range(min(table.width, 30)) if table.share(i, kinds) > 0.5), None)
    rows = table.read(a=first, b=second, weight=weight, kind=kind)
    stated = pl.col("kind").str.extract(kinds).str.to_lowercase().fill_null("functional")
    rows = rows.drop("kind") if kind is None else rows.with_columns(stated)
    rows = file.reject(rows, pl.any_horizontal(pl.col("a", "b").is_null()), "only one protein")
    rows = file.drop(rows, pl.any_horizontal(pl.col("a", "b") == "-"), "no partner")
    if weight is None or rows.is_empty():
        return from_rows(file, source, rows.drop("weight"))
    if table.share(weight, _NETWORKX):
        rows = rows.with_columns(pl.col("weight").str.extract(_NETWORKX))
    rows = table.numbers(rows, "weight")
    rows = file.reject(rows, ~pl.col("weight").is_finite(), f"no number in {table.label(weight)}")
    if not rows.is_empty():
        rows = rows.with_columns(
            weight=strengths(table, weight, rows["weight"].to_numpy(), source.meaning)
        )
    return from_rows(file, source, rows)


def _refuse_other_kinds(table: Table, first: int, second: int, context: Context) -> None:
    def refusal(column: int, what: str) -> Exception:
        return table.file.error(f"is not a list of pairs: {table.label(column)} holds {what}")

    for column in (first, second) if table.header else range(min(table.width, 5)):
        for pattern, what in _NO_PROTEINS.items():
            relevant = column in (first, second) or what == "GO terms"
            if relevant and table.share(column, pattern) > 0.5:
                raise refusal(column, what)
    these, those = table.cells(first), table.cells(second)
    unlike = those and set(map(form, these)).isdisjoint(map(form, those))
    if unlike and context.holds_proteins(table, first) and not context.recognise(set(those)):
        raise refusal(second, f"no proteins of the study, but {those[0]!r}")
    lengths = {sum(map(bool, row)) for row in table.sample}
    if len(lengths) > 1 + table.is_numeric(2) and table.label(2) == "column 3":
        partners, further = {*these, *those}, table.cells(2)
        if sum(name in partners for name in further) > 0.3 * len(further):
            raise refusal(2, "further partners; give one pair a row")


def _ends(table: Table, context: Context) -> tuple[int, int]:
    """Two columns whose headings pair up, such as orf_a and orf_b; else the first two."""
    pairs = {}
    for i, heading in enumerate(table.headings[:50]):
        partner = " ".join(_ENDS.get(word, word) for word in heading.split())
        is_flag = set(table.cells(i)) <= {"0", "1"} or table.share(i, MEASUREMENT) > 0.5
        if partner != heading and partner in table.headings and not is_flag:
            pairs[i] = table.headings.index(partner)
    if not pairs:
        return 0, 2 if _names_link_types(table) else 1
    first = context.best_column(table, list(pairs))
    return first, pairs[first]


def _weight_column(table: Table, source: Source, ends: set[int]) -> int | None:
    if source.meaning == "none":
        return None
    if source.column:
        return table.named(source.column)
    if table.share(table.width - 1, _NETWORKX) > 0.5 and table.share(2, "^{'weight'") > 0.5:
        return table.width - 1
    numeric = [i for i in range(table.width) if i not in ends and table.cells(i)]
    numeric = [i for i in numeric if table.is_numeric(i)]
    if not table.header:
        after_a_type = table.width == 4 and table.share(3, MEASUREMENT) > 0.5
        chosen = 2 if 2 in numeric else 3 if after_a_type else None
    else:
        order = [source.meaning or "strength", "strength", *HEADINGS]
        headed = (i for m in order for i in table.find_all(HEADINGS.get(m, "$^")) if i in numeric)
        is_id = re.compile(r".*\b(id|pmid|pubmed|year|taxon|taxid)\b.*").fullmatch
        alone = [i for i in numeric if len(numeric) == 1 and not is_id(table.headings[i])]
        chosen = next(headed, alone[0] if alone and (table.width == 3 or source.meaning) else None)
    if chosen is None and source.meaning:
        raise table.file.error(f"has no clear column of {source.meaning}; name it with column=")
    return chosen


def is_sif(table: Table) -> bool:
    return _names_link_types(table) and (table.is_numeric(0) or not table.is_numeric(3))


def _names_link_types(table: Table) -> bool:
    """The second column is a kind of link, not a protein."""
    if table.header or table.width < 3:
        return False
    kinds, targets = set(table.cells(1)), set(table.cells(2))
    if ".sif" in table.file.path.name.lower() or kinds <= {"pp", "pd", "pr", "gl", "interacts"}:
        return True
    apart = kinds.isdisjoint(targets | set(table.cells(0))) and table.share(1, r"\d") == 0
    return apart and 3 * len(kinds) < len(targets) and table.is_numeric(2) == table.is_numeric(0)


def read_sif(table: Table, source: Source, context: Context) -> Part:
    table.file.format = "SIF"
    cells = pl.col("cells")
    rows = table.file.drop(table.ragged(), cells.list.len() == 1, "a protein without links")
    rows = table.file.reject(rows, cells.list.len() == 2, "no target")
    rows = rows.select(a=cells.list.first(), b=cells.list.slice(2)).explode("b")
    return from_rows(table.file, source, rows.filter(pl.col("a") != "", pl.col("b") != ""))
