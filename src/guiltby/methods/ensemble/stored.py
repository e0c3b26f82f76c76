"""What the ensemble has learnt in one aspect, kept for sequences that arrive later."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from guiltby.core.errors import GuiltbyError
from guiltby.core.study import Study
from guiltby.methods.assessment import Assessment
from guiltby.methods.ensemble.components import Components
from guiltby.methods.ensemble.local_ridge import Mixture
from guiltby.methods.ensemble.method import Ensemble
from guiltby.methods.ensemble.model import EnsembleModel
from guiltby.methods.ensemble.stacker import Stacker
from guiltby.methods.predictor import Predictor

_NOBODY = np.empty(0, np.int64)


@dataclass(frozen=True, eq=False)
class StoredEnsemble:
    """The first level is not kept: it follows from the reference, quickly and exactly."""

    method: Ensemble
    mixture: Mixture
    stacker: Stacker
    assessment: Assessment

    @classmethod
    def fit(cls, method: Ensemble, reference: Study) -> Self:
        if method.consult:
            raise GuiltbyError("a stored model cannot consult other methods")
        # Otherwise the trial would expect newcomers to have terms in other aspects, as these do.
        reference = reference.hide(np.flatnonzero(~reference.labels.known))
        model = method.fit(reference, scored=_NOBODY)
        assessment = Predictor(reference, method, model, method.seed).assessment()
        return cls(method, model.mixture, model.stacker("bare"), assessment)

    def predictor(self, study: Study) -> Predictor:
        """For the newcomers of a study that is otherwise the reference."""
        method, newcomers = self.method, np.arange(study.evidence.established, len(study))
        components = Components.build(study, self.mixture, newcomers, method.neighbours)
        model = EnsembleModel(
            method, self.mixture, components, _NOBODY, _NOBODY, {"bare": self.stacker}
        )
        return Predictor(study, method, model, method.seed, {False: self.assessment})
