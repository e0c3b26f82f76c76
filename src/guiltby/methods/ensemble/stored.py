"""What the ensemble has learnt in one aspect, kept for sequences that arrive later."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, Self, Union, get_args, get_origin, get_type_hints

import numpy as np
from lightgbm import Booster

from guiltby.core.study import Study
from guiltby.methods.assessment import Assessment
from guiltby.methods.ensemble.components import Components
from guiltby.methods.ensemble.local_ridge import Mixture
from guiltby.methods.ensemble.method import Ensemble, EnsembleModel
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


def as_plain(value: Any) -> Any:
    """Nested dataclasses as dicts, and trees as LightGBM's text."""
    if isinstance(value, Booster):
        return value.model_to_string()
    if is_dataclass(value):
        value = {each.name: getattr(value, each.name) for each in fields(value) if each.init}
    if isinstance(value, Mapping):
        return {key: as_plain(each) for key, each in value.items()}
    return [as_plain(each) for each in value] if isinstance(value, tuple | list) else value


def from_plain(kind: Any, value: Any) -> Any:
    """The reverse. Only the declared types decide what is built, never the data."""
    origin, inner = get_origin(kind), get_args(kind)
    if value is None:
        return None
    if origin in (Union, UnionType):
        (kind,) = (each for each in inner if each is not NoneType)
        return from_plain(kind, value)
    if kind is Booster:
        return Booster(model_str=value)
    if isinstance(kind, type) and is_dataclass(kind):
        kinds = get_type_hints(kind)
        return kind(**{name: from_plain(kinds[name], each) for name, each in value.items()})
    if origin in (Mapping, dict):
        return {key: from_plain(inner[1], each) for key, each in value.items()}
    return tuple(from_plain(inner[0], each) for each in value) if origin is tuple else value
