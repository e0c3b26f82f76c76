"""What network methods can do to a study's networks: merge them, and add label links."""

import math
from dataclasses import dataclass

from guiltby.core.arrays import Sparse
from guiltby.core.errors import GuiltbyError, unknown_choice
from guiltby.core.evidence import Evidence, Network, derived
from guiltby.core.study import Study
from guiltby.evidence.networks import all_networks, noisy_or
from guiltby.methods.fcml.epr import epr_index
from guiltby.methods.fcml.wiring import Wiring
from guiltby.methods.parameters import parameter

AUGMENT_HELP = "Also link proteins by the cosine of their label rows."


@dataclass(frozen=True, kw_only=True)
class Augmentation:
    """Links between proteins with similar labels, after Wang, Huang and Ding (2013).

    They depend on the labels, so scores that use them are never `held_out` ones.
    """

    augment: bool = parameter(False, AUGMENT_HELP)
    borrowed: int = parameter(
        3, "With augment: terms that an unknown protein borrows from its neighbours.", low=1
    )


@dataclass(frozen=True, kw_only=True)
class NetworkOptions(Augmentation):
    """Parameters for a method that works on one network, merged from all."""

    reliability: tuple[str, ...] = parameter(
        (), "Each network's reliability, as NAME:0.8,NAME:0.5; 1 for those not named."
    )
    epr: bool = parameter(
        False, "Estimate the other reliabilities from expression, against the trusted network."
    )

    def wiring(self, study: Study) -> Wiring:
        """The exact network, as an operator on blocks of columns."""
        merged = _merged(study.evidence, tuple(self.reliability), self.epr)
        return merged.augmented(study.labels, self.borrowed) if self.augment else merged


@dataclass(frozen=True, kw_only=True)
class LabelLinks(Augmentation):
    """Parameters for a method that weighs each network itself: label links are one more."""

    label_links: int = parameter(50, "With augment: label links kept for each protein.", low=1)

    def label_networks(self, study: Study) -> tuple[Network, ...]:
        if not self.augment:
            return ()
        wiring = NetworkOptions(augment=True, borrowed=self.borrowed).wiring(study)
        cosines = [wiring.label_links(self.label_links)] if wiring.gamma else []
        return tuple(Network("label links", each, "functional") for each in cosines)


@dataclass(frozen=True, kw_only=True)
class LinkOptions(LabelLinks, NetworkOptions):
    """For a method that visits each link of one network, and so needs a sparse matrix."""

    def network(self, study: Study) -> Sparse:
        """Symmetric weights without self-links. With `augment`, some may exceed 1."""
        return self.wiring(study).written_out(self.label_links)


@derived
def _merged(evidence: Evidence, given: tuple[str, ...], epr: bool) -> Wiring:
    networks = all_networks(evidence)
    stated = dict(_parse(entry, [network.name for network in networks]) for entry in given)
    shares = [
        stated[each.name] if each.name in stated else epr_index(evidence, each) if epr else 1.0
        for each in networks
    ]
    links = noisy_or([each.weights * share for each, share in zip(networks, shares, strict=True)])
    links.eliminate_zeros()
    return Wiring.plain(links, {each.name: r for each, r in zip(networks, shares, strict=True)})


def _parse(entry: str, names: list[str]) -> tuple[str, float]:
    name, _, text = entry.rpartition(":")
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not name or not 0 <= value <= 1:
        raise GuiltbyError(f"reliability must be NAME:VALUE, from 0 to 1, but is {entry!r}")
    if name not in names:
        raise unknown_choice("network", name, names)
    return name, value
