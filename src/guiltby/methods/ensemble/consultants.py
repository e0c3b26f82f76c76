"""Any other method as a component of the ensemble."""

import numpy as np
from scipy import sparse

from guiltby.core.arrays import blocks, indicator
from guiltby.core.evidence import Opinion
from guiltby.core.study import Study
from guiltby.methods.calibration import Calibration
from guiltby.methods.protocol import Trial
from guiltby.methods.registry import make_method
from guiltby.methods.trials import MOST_PROTEINS, widened

FOLDS, LOWEST = 3, 0.002


def consult(name: str, study: Study, seed: int) -> Opinion:
    """Every protein's probabilities, from a fit of the named method that did not see its labels."""
    method, labels = make_method(name, study.evidence, seed=seed), study.labels
    rng, lift = np.random.default_rng(seed), study.ontology.lifter(labels.terms)
    order = np.lexsort((rng.random(len(study)), ~labels.known))
    folds, parts, calibration = [order[k::FOLDS] for k in range(FOLDS)], [], None
    for fold in folds:
        inner = study.hide(fold)
        model = method.fit(inner)
        if calibration is None:
            tried = fold[labels.known[fold]][:MOST_PROTEINS]
            scores = widened(model.score(tried), inner.labels.terms, labels.terms)
            calibration = Calibration.fit(Trial(scores, labels.matrix[tried]), labels, lift, rng)
        for few in blocks(fold, len(labels.terms)):
            scores = widened(model.score(few), inner.labels.terms, labels.terms)
            probabilities = calibration.probabilities(scores, lift)
            parts.append(sparse.csr_array(probabilities * (probabilities >= LOWEST)))
    by_protein = sparse.vstack(parts, format="csr")[np.argsort(np.concatenate(folds))]
    shape = len(labels.terms), len(study.ontology)
    return Opinion(name, by_protein @ indicator(np.arange(shape[0]), labels.terms, shape))
