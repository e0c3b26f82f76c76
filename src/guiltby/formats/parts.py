"""What passes between a reader of evidence and the study that it joins."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from guiltby.core.arrays import Indices
from guiltby.formats.identifiers.names import Recogniser, Roster
from guiltby.formats.table import Table


@dataclass(frozen=True)
class Context:
    """What the files read so far say about the study. It settles choices that one file cannot."""

    recognise: Recogniser = lambda names: 0
    species: frozenset[int] = frozenset()

    def best_column(self, table: Table, columns: Sequence[int], *, lists: bool = False) -> int:
        """The column of names that the study knows best. Ids are surer than symbols.

        With `lists`, a cell may hold several names.
        """
        if len(columns) == 1:
            return columns[0]

        def merit(column: int) -> float:
            cells = table.cells(column)
            names = re.findall(r"[^;,\s]+", " ".join(cells)) if lists else cells
            return self.recognise(set(names)) * (1 + table.share(column, r"\d{3}") / 2)

        merits = {column: merit(column) for column in columns}
        return next(column for column in columns if merits[column] >= 0.9 * max(merits.values()))

    def holds_proteins(self, table: Table, column: int) -> bool:
        """Whether the study knows most of a column's names. Small numbers count other things."""
        names = set(table.cells(column))
        counts = table.share(column, r"^\d{1,3}$") > 0.5
        return not counts and self.recognise(names) > max(2, 0.6 * len(names))


@dataclass(frozen=True, eq=False)
class Part:
    """A file that has been read, and waits to learn which proteins its ids are."""

    roster: Roster
    build: Callable[[str, Indices, int], Sequence[Any]]
    """From a name, the place of each id in the study and the study's size, to the evidence."""
