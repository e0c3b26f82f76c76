"""One method's scores for the targets of one split, cut down to what the measures need."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from guiltby.core.arrays import Floats, Indices, Sparse, kept
from guiltby.core.run import LOWEST_KEPT
from guiltby.core.scores import Scores
from guiltby.measures.pairs import without
from guiltby.measures.per_term import rank_terms
from guiltby.measures.propagation import propagate_scores
from guiltby.measures.truth import by_name
from guiltby.methods.predictor import Predictor, fit_predictor
from guiltby.methods.protocol import HoldsOut, Method
from guiltby.protocols.split import Split


@dataclass(frozen=True)
class HeldOut:
    """A model that answers with another's leave-one-out scores."""

    model: HoldsOut
    columns: Indices

    def score(self, proteins: Indices) -> Floats:
        return self.model.held_out(proteins)[:, self.columns]


def method_blocks(
    method: Method,
    aspect: str,
    split: Split,
    *,
    raw: bool = False,
    seed: int = 0,
    whole: HoldsOut | None = None,
) -> Iterator[Sparse]:
    """Fit on the split's study, and score its targets. `whole` is the model of `split.whole`."""
    study = split.study.focus(aspect)
    if whole is None or split.whole is None:
        predictor = fit_predictor(method, study, seed)
    else:
        columns = np.searchsorted(split.whole.focus(aspect).labels.terms, study.labels.terms)
        assessments = {} if raw else {False: fit_predictor(method, study, seed).assessment()}
        predictor = Predictor(study, method, HeldOut(whole, columns), seed, assessments)
    for block in predictor.score_blocks(split.proteins(aspect), min_score=0, raw=raw):
        yield block.matrix


def outside_block(scores: Scores, aspect: str, split: Split, *, raw: bool = False) -> Sparse:
    """The same for scores that were made elsewhere, which are propagated as in CAFA."""
    targets, ontology = split.study.proteins[split.proteins(aspect)], scores.ontology
    matrix, terms = by_name(scores.matrix, scores.proteins, targets), ontology.terms_of(aspect)
    if raw:
        return matrix
    lifted = propagate_scores(matrix[:, terms], ontology, terms)
    return sparse.csr_array((lifted.data, terms[lifted.indices], lifted.indptr), matrix.shape)


@dataclass(frozen=True, eq=False)
class Answers:
    """Scores in the rows and columns of the targets' truth."""

    scores: Sparse
    """From `LOWEST_KEPT` up, though the measures per term see them all; none if they are raw."""
    auc: Floats
    average_precision: Floats
    example: Floats
    """Every score of one term."""


def answers(
    blocks: Iterable[Sparse], aspect: str, split: Split, *, example: int, raw: bool = False
) -> Iterator[Answers]:
    """For each group of targets, from blocks of `split.proteins(aspect)` by all terms."""
    proteins, tests = split.proteins(aspect), split.groups(aspect)
    true = [each.truth.terms[each.truth.matrix.indices] for each in tests]
    ranked = np.unique(np.concatenate([[example], *true]))
    parts = [
        (kept(block, (block.data >= LOWEST_KEPT) & (not raw)), block[:, ranked].toarray().T)
        for block in blocks
    ]
    listed = sparse.vstack([part for part, _ in parts], format="csr")
    by_term = np.hstack([part for _, part in parts])
    del parts
    for each in tests:
        truth, rows = each.truth, np.searchsorted(proteins, each.proteins)
        columns, scores = np.searchsorted(truth.terms, ranked), listed[rows][:, truth.terms]
        known, dense = truth.known, by_term.take(rows, axis=1)
        ranking = rank_terms(
            dense.T, truth.matrix[:, columns], known=None if known is None else known[:, columns]
        )
        auc, precision = np.full((2, len(truth.terms)), np.nan)
        auc[columns], precision[columns] = ranking.auc, ranking.average_precision
        scores = scores if known is None else without(scores, known)
        yield Answers(scores, auc, precision, dense[np.searchsorted(ranked, example)].copy())
