"""What the text of a cell stands for: a number, a gap, or neither."""

import re
from collections.abc import Sequence

import polars as pl

BLANKS = " \t\xa0\u2007\u202f\u200b\ufeff\ufffd"
"""The last is what becomes of a no-break space in a file that is not UTF-8."""
MISSING = (
    *("", "-", "--", "?", ".", "na", "n/a", "nan", "null", "none"),
    *("#n/a", "#div/0!", "#num!", "#value!"),
)
"""In lower case, and for numbers and labels only: NA and nan are also genes."""
MEASUREMENT = r"^(?![1-9]\d*\.0$)-?\d*[.,]\d+([eE].\d+)?$"
"""A number with decimals. 7157.0 is none, but a gene's number that has passed through pandas."""
THOUSANDS = r"^-?[1-9]\d{0,2}([.,]\d{3})+$"

_SPACED = r"[1-9]\d{0,2}(\s\d{3})+([.,]\d+)?"
"""Spaces can only mark thousands."""
_NUMBER = re.compile(rf"(?i)[-+\u2212]?(\d[\d.,]*|[.,]\d+|{_SPACED})(e[-+]?\d+| ?%)?|[-+]?inf")


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def is_numeric(cells: Sequence[str]) -> bool:
    """Whether a column holds numbers, apart from gaps and the odd slip."""
    filled = [cell for cell in cells if cell.lower() not in MISSING]
    return sum(map(is_number, filled)) > 0.7 * len(filled)


def tidy(cell: pl.Expr) -> pl.Expr:
    return cell.str.strip_chars(BLANKS + '"').replace("", None)


def is_missing(cell: pl.Expr) -> pl.Expr:
    return cell.is_null() | cell.str.to_lowercase().is_in(MISSING)


def as_number(cell: pl.Expr) -> pl.Expr:
    """NaN for a gap, and null for text. Takes decimal commas, a typeset minus and percentages."""
    digits = cell.str.replace_many({",": ".", "\u2212": "-"}).str.strip_chars_end("% ")
    spaced = digits.str.contains(f"^-?{_SPACED}$")
    digits = pl.when(spaced).then(digits.str.replace_all(r"\s", "")).otherwise(digits)
    number = digits.cast(pl.Float64, strict=False)
    number = pl.when(cell.str.ends_with("%")).then(number / 100).otherwise(number)
    return pl.when(is_missing(cell)).then(float("nan")).otherwise(number)
