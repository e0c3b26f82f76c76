"""The kinds of evidence that a method can need."""

from enum import Enum

from guiltby.core.errors import GuiltbyError
from guiltby.core.evidence import Evidence


class Need(Enum):
    """Each value names the options that meet the need."""

    NETWORK = "--network"
    EXPRESSION = "--expression"
    FEATURES = "--features"
    DOMAINS = "--domains"
    COMPLEXES = "--complexes"
    LOCALIZATION = "--localization"
    ORTHOLOGS = "--orthologs"
    SEQUENCES = "--sequences"
    HITS = "--hits"

    def met_by(self, evidence: Evidence) -> bool:
        kinds = {groups.kind for groups in evidence.groups} | {p.kind for p in evidence.profiles}
        others = {
            Need.NETWORK: bool(evidence.networks),
            Need.SEQUENCES: evidence.sequences is not None,
            Need.HITS: evidence.hits is not None,
        }
        return others.get(self, self.name.lower() in kinds)


def require(evidence: Evidence, who: str, *any_of: Need) -> None:
    """Refuse, naming the options, unless the evidence meets one of the needs."""
    if any_of and not any(need.met_by(evidence) for need in any_of):
        raise GuiltbyError(f"{who} needs evidence: give {' or '.join(n.value for n in any_of)}")
