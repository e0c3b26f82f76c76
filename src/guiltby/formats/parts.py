"""What passes between a reader of evidence and the study that it joins."""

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

    def best_column(self, table: Table, columns: Sequence[int]) -> int:
        """The column of names that the study knows best. Ids are surer than symbols."""
        if len(columns) == 1:
            return columns[0]
        merit = {
            column: self.recognise(set(table.cells(column)))
            * (1 + table.share(column, r"\d{3}") / 2)
            for column in columns
        }
        return next(column for column in columns if merit[column] >= 0.9 * max(merit.values()))


@dataclass(frozen=True, eq=False)
class Part:
    """A file that has been read, and waits to learn which proteins its ids are."""

    roster: Roster
    build: Callable[[str, Indices, int], Sequence[Any]]
    """From a name, the place of each id in the study and the study's size, to the evidence."""
