"""The ensemble as a method: its parameters, and which annotated proteins serve for what."""

from dataclasses import dataclass, replace

import numpy as np

from guiltby.core.arrays import Indices
from guiltby.core.study import Study
from guiltby.evidence.kernels import kernels
from guiltby.methods.ensemble.components import Components
from guiltby.methods.ensemble.consultants import consult
from guiltby.methods.ensemble.mixing import learn_mixture
from guiltby.methods.ensemble.model import EnsembleModel
from guiltby.methods.parameters import parameter

MOST_SET_ASIDE = 1200


@dataclass(frozen=True, kw_only=True)
class Ensemble:
    """Kernel ridge regression and votes on all the evidence, combined by boosted trees."""

    neighbours: int = parameter(63, "annotated neighbours in a protein's kernel ridge", low=1)
    candidates: int = parameter(450, "terms a protein that the trees score", low=1)
    trees: int = parameter(80, "boosted trees; 0 leaves the linear blend", low=0)
    examples: int = parameter(
        12_000, "annotated proteins that the trees learn from, at most", low=10
    )
    consult: tuple[str, ...] = parameter((), "other methods to add as components, as in fcml,bmrf")
    seed: int = 0

    def fit(self, study: Study, *, scored: Indices | None = None) -> EnsembleModel:
        """If only some proteins will be `scored`, naming them saves time."""
        rng = np.random.default_rng(self.seed)
        known = rng.permutation(np.flatnonzero(study.labels.known))
        aside, examples = np.split(known, [min(MOST_SET_ASIDE, len(known) // 5 + 1)])
        mixture = learn_mixture(kernels(study.evidence), study.labels, examples, rng)
        scored = np.arange(len(study)) if scored is None else scored
        needed = np.unique(np.r_[scored, aside, examples[: self.examples]])
        components = Components.build(study, mixture, needed, self.neighbours)
        opinions = (
            *components.opinions,
            *(consult(each, study, self.seed) for each in self.consult),
        )
        components = replace(components, opinions=opinions)
        return EnsembleModel(self, mixture, components, examples[: self.examples], np.sort(aside))
