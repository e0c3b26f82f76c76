"""One method's scores for the targets of one split, cut down to what the measures need."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from guiltby.core.arrays import Floats, Indices, Sparse, mask_of
from guiltby.core.scores import Scores
from guiltby.measures.per_term import rank_terms
from guiltby.methods.predictor import Predictor, fit_predictor
from guiltby.methods.protocol import HoldsOut, Method
from guiltby.protocols.split import Split, Targets

FLOOR = 0.001
"""Lower probabilities count towards the ranking within a term, and as 0 otherwise."""


@dataclass(frozen=True)
class HeldOut:
    """A model that answers with another's leave-one-out scores."""

    model: HoldsOut
    terms: Indices
    wanted: Indices

    def score(self, proteins: Indices) -> Floats:
        return self.model.held_out(proteins)[:, np.searchsorted(self.terms, self.wanted)]


def score_split(
    method: Method,
    split: Split,
    aspect: str,
    *,
    raw: bool = False,
    seed: int = 0,
    whole: HoldsOut | None = None,
) -> Scores:
    """Fit on the split's study, and score its targets. `whole` is the model of `split.whole`."""
    study = split.study.focus(aspect)
    if whole is None or split.whole is None:
        predictor = fit_predictor(method, study, seed)
    else:
        model = HeldOut(whole, split.whole.focus(aspect).labels.terms, study.labels.terms)
        calibrations = {} if raw else {False: fit_predictor(method, study, seed).calibration()}
        predictor = Predictor(study, method, model, seed, calibrations)
    tests = [each.truth for each in split.tests if each.aspect == aspect]
    ranked = mask_of(
        np.concatenate([t.terms[t.matrix.indices] for t in tests]), len(study.ontology)
    )
    proteins, parts = split.proteins(aspect), []
    for block in predictor.score_blocks(proteins, min_score=0, raw=raw):
        matrix = block.matrix
        matrix.data[~ranked[matrix.indices] & (raw | (matrix.data < FLOOR))] = 0
        matrix.eliminate_zeros()
        parts.append(matrix)
    return Scores(study.proteins[proteins], study.ontology, sparse.vstack(parts, format="csr"))


@dataclass(frozen=True, eq=False)
class Answers:
    """Scores in the rows and columns of the targets' truth."""

    scores: Sparse
    """From `FLOOR` up."""
    auc: Floats
    average_precision: Floats
    example: Floats
    """Every score of one term."""

    @classmethod
    def of(
        cls, scores: Scores, targets: Targets, *, example: int, raw: bool, propagate: bool = False
    ) -> "Answers":
        truth = targets.truth
        matrix = truth.align(scores, propagation="max" if propagate else None)
        ranking = rank_terms(matrix, truth.matrix, known=truth.known)
        column = matrix[:, [np.searchsorted(truth.terms, example)]].toarray().ravel()
        matrix.data[raw | (matrix.data < FLOOR)] = 0
        matrix.eliminate_zeros()
        return cls(matrix.copy(), ranking.auc, ranking.average_precision, column)
