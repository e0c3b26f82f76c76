"""Annotations in a plain table: protein and term, and whatever else it says of them."""

import polars as pl

from guiltby.formats.annotations.eco import CODES, evidence_code
from guiltby.formats.annotations.statements import NEGATION, Statements, statements
from guiltby.formats.cells import MEASUREMENT, is_missing
from guiltby.formats.labels import further_columns, holds_the_same_names, read_labels, refuse_matrix
from guiltby.formats.ontology import FUNCAT
from guiltby.formats.recognise import GO_ID, refuse_other_databases
from guiltby.formats.table import Table

_PROTEIN = r"(protein|gene|orf|locus|uniprot|entrez|entry)( ?id)?|accession|(gene \w+|db object) id"
_TERM = r"(go )?terms?( id)?|labels?|funcat|function|class|category|annotation"
_ASPECT = r".*\b(bp|mf|cc|process|function|component|p|f|c)\b.*|(go|term) ?(id)? ?\d+"
_CODE = rf"(?i:{'|'.join(CODES)}|ECO:\d+)"
_CODES = rf"^{_CODE}([,;| ]+{_CODE})*$"
_DENIAL = "(is )?(not|negated|negation|negative)"
_YES, _NO = r"(?i)^(1(\.0)?|t|true|y|yes|x)$", r"(?i)^(0(\.0)?|f|false|n|no)$"
_REMARKS = 12
"""How many columns are searched for a NOT."""


def read_plain(table: Table, taxon: int | None) -> Statements:
    file = table.file
    if table.width < 2:
        raise file.error("has one column, but annotations need two: protein, term")
    refuse_other_databases(table)
    refuse_matrix(table, "protein, term")
    term = _term_column(table)
    others = [i for i in range(table.width) if i != term]
    protein = next((i for i in table.find_all(_PROTEIN) if i != term), others[0])
    _refuse_other_kinds(table, protein, term)
    code = next((i for i in others if i != protein and table.share(i, _CODES) > 0.8), None)
    # Beside an evidence code, another GO id is what the term was inferred from.
    terms = [term, *(further_columns(table, term, GO_ID) if code is None else ())]
    terms += [i for i in table.find_all(_ASPECT) if i != term and table.share(term, GO_ID) > 0.5]
    file.note(f"proteins from {table.label(protein)}, terms from {table.label(term)}")

    remarks = [i for i in range(min(table.width + 1, _REMARKS)) if i not in (protein, term, code)]
    columns = {"protein": protein, "code": code, "date": table.find("date")}
    rows = read_labels(table, terms, GO_ID, **columns, **{f"remark{i}": i for i in remarks})
    if code is not None:
        rows = rows.with_columns(pl.col("code").str.extract_all(r"[^,;| ]+")).explode("code")
    rows = rows.rename({"label": "term"}).with_columns(
        evidence_code(pl.col("code")),
        qualifier=pl.when(_denied(table, remarks)).then(pl.lit("NOT")),
    )
    for i in (i for i in table.find_all(_DENIAL) if i in remarks):
        flag = pl.col(f"remark{i}")
        is_clear = is_missing(flag) | flag.str.contains(_NO) | pl.col("qualifier").is_not_null()
        rows = file.reject(rows, ~is_clear, f"neither yes nor no in {table.label(i)}")
    cell = pl.col("term")
    rows = file.reject(rows, pl.col("protein").fill_null("").str.contains(GO_ID), "no separator")
    if file.unfinished_line and table.share(term, GO_ID):
        cut = cell.str.contains(r"^G(O(:\d{0,6})?)?$") & (pl.col("line") == file.unfinished_line)
        rows = file.reject(rows, cut.fill_null(False), "no term")
    file.count("no term", rows["term"].null_count())
    return statements(file, rows)


def _term_column(table: Table) -> int:
    for pattern in (GO_ID, rf"^\d\d\.{FUNCAT}"):
        shares = [table.share(i, pattern) for i in range(min(table.width, 50))]
        if max(shares) > 0.2:
            return next(i for i, share in enumerate(shares) if share >= 0.5 * max(shares))
    named = table.find(_TERM)
    return 1 if named is None else named


def _refuse_other_kinds(table: Table, protein: int, term: int) -> None:
    if holds_the_same_names(table, protein, term):
        raise table.file.error(f"{table.label(term)} holds proteins, not terms; is it a network?")
    if 2 in (term, table.find(_DENIAL)) or table.share(2, MEASUREMENT) < 0.5:
        return
    has_go = table.share(term, GO_ID) > 0
    if has_go and table.width == 3:
        raise table.file.error(
            f"looks like predictions, with scores in {table.label(2)}; "
            "to take every row as known, remove that column"
        )
    if not has_go and table.find(_TERM) is None:
        raise table.file.error("looks like a network or a table of numbers, not annotations")


def _denied(table: Table, remarks: list[int]) -> pl.Expr:
    """Whether a row says NOT. In an unheaded column it must be in capitals: `not` is a gene."""
    qualifiers = table.find_all("qualifiers?|relation")
    flags = table.find_all(_DENIAL)

    def pattern(column: int) -> str:
        if column in flags:
            return f"{_YES}|{NEGATION}"
        return NEGATION if column in qualifiers else r"^NOT($|[| ][a-z_]+$)"

    return pl.any_horizontal(
        False, *(pl.col(f"remark{i}").str.contains(pattern(i)) for i in remarks)
    )
