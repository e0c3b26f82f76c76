"""STRING's links files and web exports."""

import numpy as np
import polars as pl

from guiltby.core.errors import unknown_choice
from guiltby.core.inputs import Source
from guiltby.formats.identifiers.names import Roster
from guiltby.formats.networks.edges import from_edges
from guiltby.formats.parts import Context, Part
from guiltby.formats.table import Table

PRIOR = 0.041
"""The chance of a link between any two proteins, which each channel's score includes."""
CHANNELS = {
    "neighborhood": "neighborhood( .*)?",
    "fusion": "(gene )?fusion",
    "cooccurrence": "(phylogenetic )?cooccurr?ence",
    "coexpression": "coexpression( transferred)?",
    "experiments": "experiment.*",
    "database": "database.*",
    "textmining": "(automated )?textmining( transferred)?",
}
ECHO_THE_LABELS = ("database", "textmining")


def read_string(table: Table, source: Source, context: Context) -> Part:
    file = table.file
    exported = table.find("node 1 (string|external) id")
    file.format = "STRING links" if exported is None else "STRING web export"
    ends = (0, 1) if exported is None else (exported, exported + 1)
    columns = _score_columns(table, source)
    fractions = table.share(table.find("combined score") or 0, r"^[01]([.,]|$)") > 0.5
    ids = pl.Categorical(pl.Categories.random())
    # Large files are as STRING wrote them; anything that a person may have saved is tidied.
    pristine = table.separator == " " and len(file.head) >= 5000 and not fractions
    if pristine:
        batches = table.parse({**dict.fromkeys(ends, ids), **dict.fromkeys(columns, pl.UInt16)})
    else:
        scores = [str(i) for i in columns]
        text = table.read(**{str(i): i for i in (*ends, *columns)})
        batches = iter(
            [table.numbers(text, *scores).fill_nan(None).cast({str(i): ids for i in ends})]
        )
    score = _combined(
        [pl.col(str(i)).cast(pl.Float32) / (1 if fractions else 1000) for i in columns]
    )
    blank = pl.all_horizontal(pl.exclude("line").is_null())
    rows = pl.concat(
        batch.filter(~blank).select("line", a=str(ends[0]), b=str(ends[1]), weight=score)
        for batch in batches
    )
    file.rows = len(rows)
    whole = (
        pl.col("a").is_not_null() & pl.col("b").is_not_null() & pl.col("weight").is_between(0, 1)
    )
    rows = file.reject(rows, ~whole, "no pair or no score")
    rows = file.drop(rows, pl.col("weight") == 0, "no support in the chosen channels")
    if rows.is_empty():
        raise file.error("has no links in the chosen channels; choose others with channels=")

    present = pl.concat([rows["a"].unique(), rows["b"].unique()]).unique()
    codes, names = present.to_physical().to_numpy(), present.cast(pl.String)
    places = np.zeros(codes.max() + 1, dtype=np.int32)
    places[codes[names.arg_sort().to_numpy()]] = np.arange(len(codes))
    first, second = (places[rows[end].to_physical().to_numpy()] for end in "ab")
    weight = rows["weight"].to_numpy() if source.meaning != "none" else np.ones(len(rows))
    roster = _roster(table, names.sort(), exported)
    return from_edges(file, source, roster, {_kind(table): (first, second, weight)})


def _score_columns(table: Table, source: Source) -> list[int]:
    if source.column:
        return [table.named(source.column)]
    present = {name: found for name, p in CHANNELS.items() if (found := table.find_all(p))}
    if not present and not source.channels:
        table.file.note(
            "has only the combined score, which includes curated databases and text mining and "
            "so flatters accuracy; the detailed file lets them be left out",
            aloud=True,
        )
    if not present or source.channels == ("combined_score",):
        present = {"combined_score": table.find_all("combined score")}
    asked = source.channels or [name for name in present if name not in ECHO_THE_LABELS]
    columns = set()
    for name in asked:
        named = [i for i, heading in enumerate(table.header) if heading == name]
        if name not in present and not named:
            raise table.file.error(str(unknown_choice("channel", name, present)))
        columns |= set(present.get(name, named))
    if not columns:
        raise table.file.error("has only database and text mining; choose them with channels=")
    table.file.note(f"channels used: {', '.join(table.header[i] for i in sorted(columns))}")
    return sorted(columns)


def _combined(scores: list[pl.Expr]) -> pl.Expr:
    """STRING's own rule: independent evidence, with the prior counted once."""
    if len(scores) == 1:
        return scores[0]
    doubt = pl.lit(1.0, pl.Float32)
    for score in scores:
        doubt *= ((1 - score) / (1 - PRIOR)).clip(0, 1)
    return pl.when(doubt > 1 - 1e-6).then(0.0).otherwise(1 - doubt * (1 - PRIOR)).cast(pl.Float32)


def _kind(table: Table) -> str:
    has_physical_layout = table.find("experiment.*") and not table.find("coexpression")
    return "physical" if has_physical_layout or "physical" in table.file.path.name else "functional"


def _roster(table: Table, names: pl.Series, exported: int | None) -> Roster:
    """Ids lose their taxon, unless that would make two of them one."""
    taxa = names.str.extract(r"^([0-9]{1,9})\.").cast(pl.Int64).fill_null(0)
    bare = names.str.replace(r"^[0-9]+\.(.)", "$1")
    ids = (bare if bare.is_unique().all() else names).to_list()
    roster = Roster(ids, taxa=dict(zip(ids, taxa, strict=True)), probes=False)
    roster.equivalents = {short: [full] for short, full in zip(ids, names, strict=True)}
    if exported is not None:
        rows = table.read(a=exported, b=exported + 1, symbol_a=0, symbol_b=1).drop_nulls()
        pairs = sorted({pair for end in "ab" for pair in rows.select(end, f"symbol_{end}").rows()})
        short = dict(zip(names, ids, strict=True))
        roster.symbols = {short[name]: symbol for name, symbol in pairs if name in short}
    return roster
