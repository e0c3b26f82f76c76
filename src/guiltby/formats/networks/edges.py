"""The one shape in which every network format is handed on."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import cast

import numpy as np
import polars as pl

from guiltby.core.arrays import Floats, Indices
from guiltby.core.evidence import Network, NetworkKind
from guiltby.core.inputs import Source
from guiltby.formats.files import InputFile
from guiltby.formats.identifiers.names import Roster, number
from guiltby.formats.parts import Part

Edges = tuple[Indices, Indices, Floats]
"""Both ends, as positions among a file's ids, and the weight."""


def from_edges(file: InputFile, source: Source, roster: Roster, kinds: Mapping[str, Edges]) -> Part:
    """One network of each kind. All but the first have the kind added to their name."""

    def build(name: str, places: Indices, size: int) -> list[Network]:
        networks: list[Network] = []
        for kind, (first, second, weight) in kinds.items():
            spelled_alike = np.count_nonzero(first == second)
            first, second = places.take(first), places.take(second)
            loops = np.count_nonzero(first == second)
            if loops - spelled_alike > 0.5 * len(first):
                raise file.error("pairs two names of one protein; is it a table for --ids?")
            file.count("a protein paired with itself", loops)
            label = f"{name}-{kind}" if networks else name
            taken_as = cast(NetworkKind, source.kind or kind)
            network = Network.from_edges(label, first, second, weight, size=size, kind=taken_as)
            if network.weights.nnz:
                networks.append(replace(network, trusted=source.trusted))
        if not networks:
            raise file.error("holds no link between two proteins")
        return networks

    return Part(roster, build)


def _kind_by_name(file: InputFile) -> str:
    name = file.path.name.lower()
    if re.search(r"co[-_]?expr", name):
        return "coexpression"
    return "genetic" if re.search(r"(?<![a-z])genetic", name) else "physical"


def from_rows(file: InputFile, source: Source, rows: pl.DataFrame) -> Part:
    """From the columns `a` and `b`, and perhaps `weight` and `kind`."""
    defaults = {"weight": pl.lit(1.0), "kind": pl.lit(_kind_by_name(file))}
    rows = rows.with_columns(**{k: v for k, v in defaults.items() if k not in rows.columns})
    rows = file.drop(rows, pl.col("weight") <= 0, "no positive weight")
    if source.kind and rows["kind"].n_unique() > 1:
        rows = file.drop(rows, pl.col("kind") != source.kind, f"not {source.kind}")
    if rows.is_empty():
        raise file.error("holds no link between two proteins")
    ids, (first, second) = number(rows["a"], rows["b"])
    weight, kinds = rows["weight"].to_numpy(), {}
    for kind in rows["kind"].unique().sort(descending=True):
        keep = (rows["kind"] == kind).to_numpy()
        kinds[kind] = first[keep], second[keep], weight[keep]
    return from_edges(file, source, Roster(ids), kinds)
