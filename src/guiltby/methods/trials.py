"""Held-out scores for any method, from which its probabilities and accuracy are learnt."""

from dataclasses import replace

import numpy as np

from guiltby.core.arrays import Floats, Indices, binary, mask_of, row_of_each_entry
from guiltby.core.study import Study
from guiltby.methods.protocol import HoldsOut, Method, Model, Trial, Validates, comparable_scores

MOST_PROTEINS = 1500


def run_trial(method: Method, model: Model, study: Study, *, partial: bool, seed: int) -> Trial:
    """Score known proteins without their terms or, if `partial`, without their newest terms."""
    if isinstance(model, Validates):
        return model.trial(partial=partial)
    labels, rng = study.labels, np.random.default_rng(seed)
    known = rng.permutation(np.flatnonzero(labels.known))
    cheap = isinstance(model, HoldsOut) and not partial
    proteins = np.sort(known[: min(MOST_PROTEINS, -(-len(known) // (2 if cheap else 4)))])
    truth = labels.matrix[proteins]
    if isinstance(model, HoldsOut) and not partial:
        return Trial(model.held_out(proteins), truth)
    inner = without_newest(study, proteins, rng) if partial else study.hide(proteins)
    scores = widened(
        comparable_scores(method.fit(inner), proteins), inner.labels.terms, labels.terms
    )
    if not partial:
        return Trial(scores, truth)
    held = inner.curated[proteins][:, labels.terms]
    return Trial(scores, binary(truth > held), held)


def widened(scores: Floats, terms: Indices, all_terms: Indices) -> Floats:
    """Give the lowest score to the terms that vanished with the hidden proteins."""
    wide = np.full((len(scores), len(all_terms)), scores.min(initial=0), dtype=scores.dtype)
    wide[:, np.searchsorted(all_terms, terms)] = scores
    return wide


def without_newest(study: Study, proteins: Indices, rng: np.random.Generator) -> Study:
    """The study as it was before `proteins` gained their latest terms in the aspect in focus.

    Each keeps at least one term, and a random share of the others. Where statements have no
    dates, their order is random. Labels that came already propagated lose their deepest terms.
    """
    statements, ontology = study.annotations, study.ontology
    counted = study.learnt & np.isin(statements.term, study.labels.terms)
    counted &= mask_of(proteins, len(study))[statements.protein]
    cell = statements.protein.astype(np.int64) * len(ontology) + statements.term
    stated, which = np.unique(cell[counted], return_inverse=True)
    first_date = np.full(len(stated), np.iinfo(np.int64).max)
    np.minimum.at(first_date, which, statements.date[counted])

    leaves = ontology.most_specific(study.curated)
    is_leaf = np.isin(stated, row_of_each_entry(leaves) * len(ontology) + leaves.indices)
    protein = stated // len(ontology)
    order = np.lexsort((rng.random(len(stated)), first_date, is_leaf, protein))
    counts = np.bincount(protein, minlength=len(study))
    removable = np.minimum(np.bincount(protein[is_leaf], minlength=len(study)), counts - 1)
    removed = np.ceil(rng.random(len(study)) * removable / 2)
    from_end = np.cumsum(counts)[protein[order]] - np.arange(len(order))
    hidden = stated[order][from_end <= removed[protein[order]]]
    return replace(study, annotations=statements.where(~(counted & np.isin(cell, hidden))))
