"""What each source of evidence is, and how much it mattered."""

from collections.abc import Iterable, Mapping

from guiltby.core.arrays import Floats, Mask
from guiltby.core.trails import Trail
from guiltby.evidence.kernels import COMPOSITION, DIFFUSION, HOMOLOGY, SPECIES
from guiltby.methods.own_terms import OTHER, SAME, UNREVIEWED

MEANINGS = {
    "physical": "Physical interactions",
    "genetic": "Genetic interactions",
    "coexpression": "Co-expression",
    "functional": "Functional links",
    "domains": "Shared domains or families",
    "complexes": "Shared complexes",
    "localization": "Shared compartments",
    "orthologs": "Shared orthologue groups",
    HOMOLOGY: "Similar sequences",
    DIFFUSION: "Position in all the links and groups together",
    COMPOSITION: "Amino-acid make-up, length and membrane spans",
    SPECIES: "What is usual in its species",
    SAME: "Terms that often go with its others in this aspect",
    OTHER: "Terms that often go with its terms in the other aspects",
    UNREVIEWED: "Its unreviewed annotations, such as IEA",
}
"""By the kind of a user's source, or the name of a derived one."""


def meanings(sources: Iterable[str], trails: Iterable[Trail]) -> dict[str, str]:
    kinds = {trail.source: trail.kind for trail in trails}
    return {source: MEANINGS.get(kinds.get(source, source), "") for source in sources}


def influence(shares: Mapping[str, Floats], rows: Mask) -> dict[str, float]:
    """Each source's part of all that the sources add to the scores of some rows, largest first."""
    added = {source: float(each[rows].clip(0).sum()) for source, each in shares.items()}
    ranked = sorted(added.items(), key=lambda item: -item[1])
    return {source: amount / sum(added.values()) for source, amount in ranked if amount}
