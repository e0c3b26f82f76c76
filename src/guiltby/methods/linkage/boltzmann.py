"""Global prediction: unannotated proteins pass their predicted functions on."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from guiltby.core.arrays import Floats, Indices, Mask
from guiltby.core.events import notify
from guiltby.core.ontology import Ontology
from guiltby.core.study import Study
from guiltby.methods.linkage.annealing import anneal, couplings
from guiltby.methods.linkage.links import Links
from guiltby.methods.linkage.local import LinkageLocal, LocalModel
from guiltby.methods.linkage.spreading import feedback, fixed_point, received
from guiltby.methods.parameters import parameter


@dataclass(frozen=True, kw_only=True)
class LinkageGlobal(LinkageLocal):
    """Spread functions through unannotated proteins too, with a Boltzmann machine."""

    cap: float | None = parameter(
        0.5, "Most total probability from unannotated partners (paper: none).", low=0
    )
    anneal: bool = parameter(True, "Anneal the states; otherwise every protein is on.")
    threshold: float = parameter(0.8, "Probability that switches a state on.", low=0, high=1)
    beta: float = parameter(0.1, "First inverse temperature.", low=1e-9, high=1e9)
    doublings: int = parameter(13, "Times that beta is doubled.", low=0, high=100)
    tolerance: float = parameter(1e-8, "Change at which sweeps stop.", low=0)
    sweeps: int = parameter(200, "Most sweeps at one temperature.", low=1)
    seed: int = parameter(0, "Seed of the first states.", low=0)

    def fit(self, study: Study) -> "GlobalModel":
        local, sources = self._fit_local(study)
        probability = local.annotated.probability
        unannotated = Links.towards(~study.labels.known, sources, probability, self.partners)
        return self.spread(local, unannotated, study.ontology)

    def spread(self, local: LocalModel, unannotated: Links, ontology: Ontology) -> "GlobalModel":
        """Extend a local model along the links to unannotated partners."""
        since = self._states(local, unannotated)
        on = np.isfinite(since)
        passes_on = on & (np.bincount(unannotated.rows.indices, minlength=len(on)) > 0)
        relays, slot = np.flatnonzero(passes_on), np.where(passes_on, passes_on.cumsum() - 1, -1)
        inward, among = local.annotated.of(relays), unannotated.of(relays)
        relayed, settle = {}, partial(fixed_point, tolerance=self.tolerance, sweeps=self.sweeps)
        for level, holders in local.holders.items():
            edges = feedback(among.chances(level), self.cap, slot)
            relayed[level], settled = settle(inward.evidence(level) @ holders, edges)
            if not settled:
                notify(f"linkage-global had not converged after {self.sweeps} sweeps")
        fitted = local.labels, local.levels, local.annotated, local.tables, local.background
        lift = ontology.lifter(local.labels.terms)
        return GlobalModel(*fitted, self.cutoff, unannotated, self.cap, since, slot, relayed, lift)

    def _states(self, local: LocalModel, unannotated: Links) -> Floats:
        unknown = np.flatnonzero(~local.labels.known)
        since = np.zeros(len(local.labels.known))
        if self.anneal:
            since[unknown] = anneal(
                couplings(local.annotated.of(unknown)).sum(axis=1),
                couplings(unannotated.of(unknown))[:, unknown],
                np.random.default_rng(self.seed).integers(2, size=len(unknown)),
                self.beta * 2.0 ** np.arange(self.doublings + 1),
                threshold=self.threshold,
                tolerance=self.tolerance,
                sweeps=self.sweeps,
            )
        return since


@dataclass(frozen=True)
class GlobalModel(LocalModel):
    unannotated: Links
    cap: float | None
    on_since: Floats
    """The beta at which each protein switched on: 0 if it was never off, infinite if it is."""
    slot: Indices
    """Each protein's row in `relayed`, or -1 if it passes nothing on."""
    relayed: dict[int, Floats]
    """For each level, the reliability scores that unannotated partners pass on."""
    lift: Callable[[Floats], Floats]

    @property
    def on(self) -> Mask:
        return np.isfinite(self.on_since)

    def score_level(self, proteins: Indices, level: int) -> Floats:
        edges = feedback(self.unannotated.of(proteins).chances(level), self.cap, self.slot)
        return super().score_level(proteins, level) + received(edges, self.relayed[level])

    def score(self, proteins: Indices) -> Floats:
        # The cap scales each level by itself, which can leave a parent below its child.
        return self.lift(super().score(proteins) * self.on[proteins, None])

    def describe(self) -> dict[str, Any]:
        unknown = ~self.labels.known
        states = {"unannotated": int(unknown.sum()), "switched_on": int(self.on[unknown].sum())}
        return super().describe() | states
