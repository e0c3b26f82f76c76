"""Each source's share in the ensemble's probability for a pair.

The stacker is run again with each source alone, and with each left out. A source's share is the
mean of the two effects; what the effects then miss of the whole is spread in proportion to them.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from scipy.special import expit

from guiltby.core.arrays import Floats, Indices, reciprocal
from guiltby.methods.ensemble.components import GLOBAL, LOCAL
from guiltby.methods.ensemble.features import Block, as_table
from guiltby.methods.ensemble.stacker import Stacker, modest_odds
from guiltby.methods.protocol import Shares


def attribute(stacker: Stacker, block: Block, rows: Indices, terms: Indices) -> Shares:
    """For pairs of the block's `rows`, which must be sorted, and candidate `terms`."""
    place = np.arange(len(rows)) - np.searchsorted(rows, rows)
    grid = np.zeros((len(block.proteins), place.max() + 1), dtype=np.int64)
    asked = np.zeros(grid.shape, dtype=bool)
    grid[rows, place], asked[rows, place] = terms, True
    columns = [
        replace(column, values=np.broadcast_to(column.values, grid.shape)[asked])
        for column in block.columns(grid)
    ]
    parts = block.components.parts(block.proteins[rows], terms)
    parts = {
        name: _adding_up(each, block.departures[name][rows, terms]) for name, each in parts.items()
    }
    mixed = {source for each in parts.values() for source in each}
    sources = sorted(mixed | {c.source for c in columns if c.source and c.name not in parts})

    def probability(without: Collection[str]) -> Floats:
        blend, changed = block.blend[rows, terms], []
        for column in columns[1:]:
            own = parts.get(column.name, {column.source: column.values})
            lost = sum(values for source, values in own.items() if source in without)
            blend = blend - stacker.weights.get(column.name, 0) * lost
            changed.append(replace(column, values=column.values - lost))
        left, labels = {column.name: column.values for column in changed}, block.components.labels
        odds = stacker.base_odds(blend, left[GLOBAL], labels.sizes[terms])
        changed = [replace(columns[0], values=blend), *changed]
        odds += stacker.trees.log_odds(as_table(changed))
        modest = modest_odds(labels.prior[terms], left[LOCAL])
        return expit(np.where(block.unprecedented[rows], modest, odds))

    whole, baseline = probability(()), probability(sources)
    effects = {
        s: (whole - probability([s]) + probability({*sources} - {s}) - baseline) / 2
        for s in sources
    }
    return Shares(baseline, _adding_up(effects, whole - baseline))


def _adding_up(parts: dict[str, Floats], total: Floats) -> dict[str, Floats]:
    missing = (total - sum(parts.values())) * reciprocal(
        sum(map(np.abs, parts.values()), 0 * total)
    )
    return {source: part + missing * np.abs(part) for source, part in parts.items()}
