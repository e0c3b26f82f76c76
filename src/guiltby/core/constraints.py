"""Which terms cannot occur in which organisms."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import numpy as np

from guiltby.core.arrays import Mask, mask_of
from guiltby.core.errors import GuiltbyError
from guiltby.core.events import notify
from guiltby.core.ontology import Ontology

ROOT = "1"


@dataclass(frozen=True, eq=False)
class Constraints:
    """A taxon is its NCBI number, or "union N" for one of GO's groupings."""

    rules: set[tuple[str, str, str]] = field(default_factory=set)
    """Term, "only" or "never", and taxon."""
    parents: dict[str, tuple[str, ...]] = field(default_factory=dict)
    members: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """Of each union."""

    def add(self, subject: str, relation: str, taxon: str) -> None:
        """A rule, or with the relation "within" a link between two taxa."""
        if relation != "within":
            self.rules.add((subject, relation, taxon))
            return
        self.parents[subject] = (*self.parents.get(subject, ()), taxon)
        if taxon.startswith("union"):
            self.members[taxon].add(subject)

    def forbidden(self, taxon: int, ontology: Ontology) -> Mask:
        """The terms that no organism of `taxon`, a species or a wider clade, can have."""
        own = str(taxon)
        lineage = self._lineage(own)
        if ROOT not in lineage:
            raise GuiltbyError(
                f"the --constraints files do not give the lineage of taxon {taxon}; add NCBI's "
                "nodes.dmp to them, or give as --taxon a clade that they hold"
            )
        named = {each for _, _, each in self.rules}
        unplaced = {each for each in named if not self._is_placed(each)}
        if unplaced:
            notify(
                f"constraints on {len(unplaced):,} taxa are ignored, as the files do not place "
                "them; add go-taxon-groupings.obo and NCBI's nodes.dmp to --constraints"
            )
        foreign = {each for each in named - unplaced - lineage if not self._reaches(each, own)}
        broken = [
            ontology.index[term]
            for stated, relation, each in self.rules
            if each in (foreign if relation == "only" else lineage)
            for term in ontology.replacements.get(stated, (stated,))
            if term in ontology.index
        ]
        return ontology.ancestors @ mask_of(np.array(broken, int), len(ontology)) > 0

    def _lineage(self, taxon: str) -> set[str]:
        return _closure(taxon, self.parents)

    def _is_placed(self, taxon: str) -> bool:
        return taxon in self.members or ROOT in self._lineage(taxon)

    def _reaches(self, taxon: str, clade: str) -> bool:
        """Whether a taxon, or any part of a union, lies within `clade`."""
        return any(clade in self._lineage(part) for part in _closure(taxon, self.members))


def _closure(start: str, links: Mapping[str, Collection[str]]) -> set[str]:
    reached, pending = {start}, [start]
    while pending:
        further = set(links.get(pending.pop(), ())) - reached
        reached |= further
        pending += further
    return reached
