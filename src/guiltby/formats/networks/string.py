"""STRING's links files and web exports."""

import numpy as np
import polars as pl

from guiltby.core.arrays import Floats, Indices
from guiltby.core.errors import unknown_choice
from guiltby.core.inputs import Source
from guiltby.formats.containers import locate
from guiltby.formats.identifiers.names import Roster, number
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
LARGE_BYTES = 2**23
"""On disk. Above this, the compiled reader repays the time that it takes to load."""

Links = tuple[list[str], Indices, Floats]
"""The ids; both ends of each supported link among them; and its weight."""


def read_string(table: Table, source: Source, context: Context) -> Part:
    file = table.file
    named = [table.place(f"(protein|node) {i}", 0) for i in (1, 2)]
    ids = [table.place(f"node {i} (string|external) id", named[i - 1]) for i in (1, 2)]
    file.format = "STRING links" if ids == named else "STRING web export"
    columns = _score_columns(table, source)
    names, ends, weight = _scan(table, columns) or _read(table, ids, columns)
    file.count("no support in the chosen channels", file.rows - len(weight) - file.dropped.total())
    if not len(weight):
        raise file.error("has no links in the chosen channels; choose others with channels=")
    if source.meaning == "none":
        weight[:] = 1
    roster = _roster(table, pl.Series(names), ids, named)
    return from_edges(file, source, roster, {_kind(table): (ends[:, 0], ends[:, 1], weight)})


def _doubt(score: Floats) -> Floats:
    """The chance that a channel is wrong, with the prior taken out."""
    return np.clip((1 - score) / (1 - PRIOR), 0, 1).round(12)


def _weight(doubt: Floats) -> Floats:
    """STRING's own rule: the channels' doubts multiply, and the prior counts once."""
    return (1 - (1 - PRIOR) * doubt).astype(np.float32)


def _scan(table: Table, columns: list[int]) -> Links | None:
    file = table.file
    as_published = file.head[0] == " ".join(["protein1", "protein2", *table.header[2:]])
    if not as_published or locate(file.path)[0].stat().st_size < LARGE_BYTES:
        return None
    from guiltby.formats.networks.string_scan import scan_links

    return scan_links(file, table.width, columns, _doubt(np.arange(1001) / 1000), _weight)


def _read(table: Table, ends_at: list[int], columns: list[int]) -> Links:
    fractions = table.share(table.find("combined score") or 0, r"^[01]([.,]|$)") > 0.5
    scores, ids, kept = {str(i): i for i in columns}, pl.Categorical(pl.Categories.random()), []
    for batch in table.batches({"a": ends_at[0], "b": ends_at[1], **scores}):
        values = table.numbers(batch, *scores).select(*scores).to_numpy() / (
            1 if fractions else 1000
        )
        doubt = np.where((values >= 0) & (values <= 1), _doubt(values), np.nan).prod(axis=1)
        kept.append(batch.select("line", pl.col("a", "b").cast(ids), doubt=pl.Series(doubt)))
    broken = pl.any_horizontal(pl.col("a", "b").is_null(), pl.col("doubt").is_nan())
    rows = table.file.reject(pl.concat(kept), broken, "no pair or no score")
    rows = rows.filter(pl.col("doubt") < 1)
    names, ends = number(rows["a"].cast(pl.String), rows["b"].cast(pl.String))
    return names, np.column_stack(ends), _weight(rows["doubt"].to_numpy())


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


def _kind(table: Table) -> str:
    has_physical_layout = table.find("experiment.*") and not table.find("coexpression")
    return "physical" if has_physical_layout or "physical" in table.file.path.name else "functional"


def _roster(table: Table, names: pl.Series, ids_at: list[int], symbols_at: list[int]) -> Roster:
    """Ids lose their taxon, unless that would make two of them one."""
    taxa = names.str.extract(r"^([0-9]{1,9})\.").cast(pl.Int64).fill_null(0)
    bare = names.str.replace(r"^[0-9]+\.(.)", "$1")
    ids = (bare if bare.is_unique().all() else names).to_list()
    roster = Roster(ids, taxa=dict(zip(ids, taxa, strict=True)), probes=False)
    roster.equivalents = {short: [full] for short, full in zip(ids, names, strict=True)}
    if ids_at != symbols_at:
        columns = zip(("a", "b", "symbol_a", "symbol_b"), ids_at + symbols_at, strict=True)
        rows = table.read(**dict(columns)).drop_nulls()
        pairs = sorted({pair for end in "ab" for pair in rows.select(end, f"symbol_{end}").rows()})
        short = dict(zip(names, ids, strict=True))
        roster.symbols = {short[name]: symbol for name, symbol in pairs if name in short}
    return roster
