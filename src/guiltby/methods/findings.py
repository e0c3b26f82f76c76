"""What a predictor finds in one aspect: its calls, their reasons, and how far to trust them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from guiltby.core.arrays import (
    Floats,
    Indices,
    Mask,
    Sparse,
    kept,
    row_of_each_entry,
    values_at,
)
from guiltby.core.ontology import ASPECT_NAMES
from guiltby.core.run import Predictions
from guiltby.core.trails import SIMILAR, Trail
from guiltby.formats.annotations.terms import worth_listing
from guiltby.methods.predictor import Predictor
from guiltby.methods.protocol import Describes, Explains, Shares
from guiltby.methods.reasons import scaled_to, shares_by_votes, short_reasons


@dataclass(frozen=True)
class Findings:
    probabilities: Sparse
    """All proteins by all terms."""
    prior: Floats
    cutoffs: Floats
    predictions: Predictions
    similar: Sparse | None
    record: dict[str, Any]

    @classmethod
    def of(
        cls, predictor: Predictor, probabilities: Sparse, judged: Mask, trails: Sequence[Trail]
    ) -> Self:
        """Only proteins that are `judged`, being targets with evidence, get calls."""
        study, model, labels = predictor.study, predictor.model, predictor.study.labels
        prior, cutoffs = np.zeros(len(study.ontology), np.float32), np.full(len(study), np.inf, "f")
        prior[labels.terms] = labels.prior
        for partial in np.unique(labels.known[judged]).tolist():
            cutoff = predictor.assessment(partial=partial).cutoff
            cutoffs[judged & (labels.known == partial)] = cutoff
        reached = probabilities.data >= cutoffs[row_of_each_entry(probabilities)]
        proteins, terms = worth_listing(kept(probabilities, reached), study.ontology).nonzero()
        values = values_at(probabilities, proteins, terms)

        similar = None
        if isinstance(model, Explains):
            shares = scaled_to(model.shares(proteins, np.searchsorted(labels.terms, terms)), values)
            similar = model.similar(np.flatnonzero(judged))
            trails = [*trails, Trail(SIMILAR, SIMILAR, similar)]
        else:
            gain = values - prior[terms]
            split = shares_by_votes(trails, study.curated, proteins, terms, gain)
            shares = Shares(prior[terms], split)
        knowledge = np.where(labels.known[proteins], "partial", "none").astype(object)
        knowledge[values_at(study.annotations.positives(), proteins, terms) > 0] = "electronic"
        reasons = short_reasons(study, trails, shares.by_source, proteins, terms)
        predictions = Predictions(
            proteins, terms, values, knowledge, reasons, shares.baseline, shares.by_source
        )
        record = _record(predictor, probabilities, judged, proteins)
        return cls(probabilities, prior, cutoffs, predictions, similar, record)


def _record(
    predictor: Predictor, probabilities: Sparse, judged: Mask, called: Indices
) -> dict[str, Any]:
    study, model, labels = predictor.study, predictor.model, predictor.study.labels
    record: dict[str, Any] = {
        "name": ASPECT_NAMES[study.ontology.aspects[labels.terms[0]]],
        "annotated": int(labels.known.sum()),
        "terms": len(labels.terms),
        "shares": "model" if isinstance(model, Explains) else "votes",
        "model": model.describe() if isinstance(model, Describes) else {},
    }
    for name, partial in {"unknown": False, "partial": True}.items():
        group = judged & (labels.known == partial)
        if group.any() or not partial:
            targets = probabilities[np.flatnonzero(group)][:, labels.terms]
            assessment = predictor.assessment(partial=partial)
            record[name] = {
                "targets": int(group.sum()),
                "with_predictions": len(np.unique(called[group[called]])),
                "predictions": int(group[called].sum()),
                "cutoff": assessment.cutoff,
                "accuracy": assessment.describe(targets),
            }
    return record


def most_informative_first(parts: Sequence[Predictions], prior: Floats) -> Predictions:
    """The predictions of several aspects as one list, by falling gain over the prior."""
    names = "protein", "term", "probability", "knowledge", "evidence", "baseline"
    joined = {name: np.concatenate([getattr(part, name) for part in parts]) for name in names}
    gain = joined["probability"].astype(float).round(4) - prior[joined["term"]].astype(float).round(
        4
    )
    order = np.lexsort((joined["term"], joined["protein"], -gain.round(4)))
    shares = {
        source: np.concatenate([p.shares.get(source, np.zeros(len(p))) for p in parts])[order]
        for source in dict.fromkeys(source for part in parts for source in part.shares)
    }
    shares = {source: each.astype(np.float32) for source, each in shares.items()}
    return Predictions(**{name: each[order] for name, each in joined.items()}, shares=shares)
