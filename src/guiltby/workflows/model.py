"""A trained model, and how new sequences meet it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from guiltby.core.arrays import Mask
from guiltby.core.constraints import Constraints
from guiltby.core.errors import GuiltbyError
from guiltby.core.events import notify
from guiltby.core.evidence import Evidence, Hits
from guiltby.core.reference import taxa_of, with_newcomers
from guiltby.core.study import Study
from guiltby.evidence.embeddings import with_embeddings
from guiltby.evidence.homology import search
from guiltby.formats.constraints import read_constraints
from guiltby.formats.files import each_of
from guiltby.formats.model import read_model
from guiltby.methods.ensemble.adjusted import WithinSpecies
from guiltby.methods.ensemble.stored import StoredEnsemble
from guiltby.methods.predictor import Predictor
from guiltby.workflows.aspects import chosen_aspects
from guiltby.workflows.files import File, Files


@dataclass(frozen=True, eq=False)
class TrainedModel:
    record: Mapping[str, Any]
    """What `model.json` holds."""
    reference: Study
    ensembles: Mapping[str, StoredEnsemble]
    """By aspect."""

    def aspects(self, asked: str | Sequence[str] | None = None) -> list[str]:
        chosen = chosen_aspects(self.reference, asked) if asked else list(self.ensembles)
        if absent := [aspect for aspect in chosen if aspect not in self.ensembles]:
            raise GuiltbyError(f"the model has {', '.join(self.ensembles)}, but not {absent[0]}")
        return chosen

    def joined_by(self, queries: Study, hits: Hits | None = None) -> Study:
        """The reference with `queries` as newcomers. Without their `hits`, they are searched."""
        evidence, subjects = self._with_features(queries.evidence), self.reference.evidence
        assert evidence.sequences is not None and subjects.sequences is not None
        if hits is None:
            hits = search(evidence.sequences, subjects.sequences, tool=evidence.search)
        return with_newcomers(self.reference, replace(queries, evidence=evidence), hits)

    def forbidden(self, constraints: Constraints | Files, queries: Study) -> dict[int, Mask]:
        """By taxon of the queries: the terms that it cannot have."""
        if not (rules := as_constraints(constraints)):
            return {}
        taxa, ontology = taxa_of(queries.evidence), self.reference.ontology
        if not taxa.any():
            raise GuiltbyError(
                "--constraints needs the organism: give --taxon, or OX= in the FASTA"
            )
        if unnamed := np.count_nonzero(taxa == 0):
            notify(f"{unnamed:,} proteins have no taxon, so no constraint applies to them")
        return {taxon: rules.forbidden(taxon, ontology) for taxon in set(taxa.tolist()) - {0}}

    def predictor(self, study: Study, aspect: str, forbidden: Mapping[int, Mask]) -> Predictor:
        """For the newcomers of a study that `joined_by` gave."""
        predictor = self.ensembles[aspect].predictor(study.focus(aspect))
        limited = WithinSpecies.of(predictor.model, predictor.study, forbidden)
        return replace(predictor, model=limited)

    def summary(self) -> dict[str, Any]:
        """What a run's record says of the model."""
        keys = "date", "guiltby", "counts", "esm", "inputs"
        return {"model": {key: self.record[key] for key in keys}}

    def _with_features(self, evidence: Evidence) -> Evidence:
        """The tables of features that the reference has, matched by width and then by name."""
        if evidence.sequences is None:
            raise GuiltbyError("a model is applied to sequences: give --sequences")
        given, esm = evidence.profiles_of("features"), self.record["esm"]
        evidence = replace(evidence, profiles=())
        for table in self.reference.evidence.profiles:
            width = table.values.shape[1]
            if fitting := [each for each in given if each.values.shape[1] == width]:
                best = max(fitting, key=lambda each: each.name == table.name)
                given.remove(best)
                evidence = replace(evidence, profiles=(*evidence.profiles, best))
            elif esm and table is self.reference.evidence.profiles[-1]:
                evidence = with_embeddings(evidence, esm)
            else:
                raise GuiltbyError(
                    f"the model was trained with the features {table.name!r}, so it needs "
                    f"--features with the same {width:,} columns"
                )
        return evidence


def open_model(model: TrainedModel | File) -> TrainedModel:
    """Open the folder that `train` wrote. It holds only data, so nothing in it is executed."""
    if isinstance(model, TrainedModel):
        return model
    return TrainedModel(*read_model(Path(model), Mapping[str, StoredEnsemble]))


def as_constraints(given: Constraints | Files) -> Constraints | None:
    if isinstance(given, Constraints):
        return given
    return read_constraints(each_of(given)) if given else None
