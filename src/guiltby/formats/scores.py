"""Scores as text: protein, term and score."""

from collections.abc import Iterable
from pathlib import Path

import polars as pl
from xopen import xopen

from guiltby.core.scores import Scores

_ROWS_A_WRITE = 500_000


def write_scores(path: Path, blocks: Iterable[Scores], *, exact: bool = False) -> None:
    """Write block after block, without a header; compressed if the name ends in `.gz`.

    Scores get four significant digits, or with `exact` as many as tell them apart.
    """
    score = pl.col("score")
    if not exact:
        score = score.cast(pl.Float64).round_sig_figs(4).cast(pl.Float32)
    with xopen(path, "wb", compresslevel=1, threads=0) as file:
        for block in blocks:
            for rows in block.to_frame().with_columns(score).iter_slices(_ROWS_A_WRITE):
                text = rows.write_csv(separator="\t", include_header=False, quote_style="never")
                file.write(text.encode())
