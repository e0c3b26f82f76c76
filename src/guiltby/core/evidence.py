"""Everything known about a study's proteins, apart from their functions."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, fields, replace
from functools import wraps
from threading import RLock
from typing import Any, ClassVar, Concatenate, Literal, ParamSpec, Self, TypeVar

import numpy as np

from guiltby.core.arrays import Floats, Indices, Mask, Names, Sparse, row_counts, strongest

NetworkKind = Literal["physical", "genetic", "coexpression", "functional"]
GroupKind = Literal["domains", "complexes", "localization", "orthologs"]
ProfileKind = Literal["expression", "features"]


@dataclass(frozen=True, eq=False)
class Network:
    name: str
    weights: Sparse
    """Symmetric, float32, in (0, 1], higher for stronger links; no self-links."""
    kind: NetworkKind = "physical"
    trusted: bool = False
    """Marked by the user as the standard by which to judge other networks."""

    @classmethod
    def from_edges(
        cls,
        name: str,
        first: Indices,
        second: Indices,
        weight: Floats,
        *,
        size: int,
        kind: NetworkKind = "physical",
    ) -> Self:
        """Edges may be listed once, both ways or repeatedly: a pair keeps its highest weight."""
        keep = (first != second) & (weight > 0)
        low, high = np.minimum(first, second)[keep], np.maximum(first, second)[keep]
        upper = strongest(low, high, weight[keep], (size, size))
        return cls(name, (upper + upper.T).tocsr(), kind)

    @property
    def covered(self) -> Mask:
        return row_counts(self.weights) > 0


@dataclass(frozen=True, eq=False)
class Groups:
    name: str
    members: Sparse
    """Proteins by groups, 0/1 in float32."""
    labels: Names
    kind: GroupKind = "domains"
    species: Sparse | None = None
    """For orthologue groups, where known: groups by other species, 0/1."""

    @property
    def covered(self) -> Mask:
        return row_counts(self.members) > 0


@dataclass(frozen=True, eq=False)
class Profiles:
    name: str
    values: Floats
    """Proteins by columns, float32. NaN is missing; a protein outside the table is all NaN."""
    kind: ProfileKind = "expression"

    @property
    def covered(self) -> Mask:
        return np.asarray(~np.isnan(self.values).all(axis=1))


@dataclass(frozen=True, eq=False)
class Opinion:
    """What another predictor says, which has not seen these proteins' labels."""

    name: str
    probabilities: Sparse
    """Proteins by all the ontology's terms."""


@dataclass(frozen=True, eq=False)
class Hits:
    """The best alignment of each (query, subject) pair. Directional; no protein hits itself."""

    COLUMNS: ClassVar = "query", "subject", "bits", "identity", "length", "evalue"

    shape: tuple[int, int]
    query: Indices
    subject: Indices
    bits: Floats
    identity: Floats
    """Share of the aligned positions that are identical; NaN if the source does not say."""
    length: Floats
    """Aligned positions; NaN if the source does not say."""
    evalue: Floats
    tool: str = "given"

    def where(self, keep: Mask | Indices) -> Self:
        return replace(self, **{name: getattr(self, name)[keep] for name in self.COLUMNS})

    def matrix(self, values: Floats | None = None) -> Sparse:
        """Queries by subjects: bit scores, or any other value given for each hit."""
        values = self.bits if values is None else values
        return strongest(self.query, self.subject, values, self.shape)


@dataclass(frozen=True, eq=False)
class Evidence:
    """It holds no labels, so whatever is derived from it alone is safe in every fold."""

    proteins: Names
    """Sorted ids. Everywhere else, a protein is its position here."""
    networks: tuple[Network, ...] = ()
    groups: tuple[Groups, ...] = ()
    profiles: tuple[Profiles, ...] = ()
    sequences: Names | None = None
    """Upper-case residues; empty for a protein without a sequence."""
    hits: Hits | None = None
    """Hits that the user gave. `guiltby.evidence.homology` falls back on a search."""
    search: str = "auto"
    """The tool for that search."""
    taxa: Indices | None = None
    """NCBI taxon ids; 0 where unknown."""
    newcomers: int = 0
    """How many of the last proteins joined a stored model. They are scored, but shape nothing."""
    opinions: tuple[Opinion, ...] = ()
    _derived: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)
    _lock: Any = field(default_factory=RLock, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.proteins)

    def __reduce__(self) -> tuple[Any, ...]:
        # Locks cannot travel to a cluster's workers, but what was derived should.
        given = tuple(getattr(self, each.name) for each in fields(self) if each.init)
        return type(self), given, {"_derived": dict(self._derived)}

    @property
    def established(self) -> int:
        return len(self) - self.newcomers

    def groups_of(self, kind: GroupKind) -> list[Groups]:
        return [groups for groups in self.groups if groups.kind == kind]

    def profiles_of(self, kind: ProfileKind) -> list[Profiles]:
        return [profiles for profiles in self.profiles if profiles.kind == kind]

    @property
    def covered(self) -> Mask:
        """Proteins about which any source says something."""
        covered = np.zeros(len(self), dtype=bool)
        for sources in (self.networks, self.groups, self.profiles):
            for source in sources:
                covered |= source.covered
        if self.sequences is not None:
            covered |= self.sequences != ""
        if self.hits is not None:
            covered[self.hits.query] = covered[self.hits.subject] = True
        return covered


Options = ParamSpec("Options")
Result = TypeVar("Result")


def derived(
    function: Callable[Concatenate[Evidence, Options], Result],
) -> Callable[Concatenate[Evidence, Options], Result]:
    """Compute `function(evidence, ...)` once for all aspects, folds and methods."""

    @wraps(function)
    def once(evidence: Evidence, /, *args: Options.args, **kwargs: Options.kwargs) -> Result:
        key = function.__module__, function.__name__, args, tuple(sorted(kwargs.items()))
        with evidence._lock:
            if key not in evidence._derived:
                evidence._derived[key] = function(evidence, *args, **kwargs)
            return evidence._derived[key]

    return once
