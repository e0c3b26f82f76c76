"""How much a term says, given its parents (Clark and Radivojac 2013)."""

import numpy as np

from guiltby.core.arrays import Floats, Sparse, blocks, row_counts
from guiltby.core.ontology import Ontology


def information_accretion(ontology: Ontology, annotated: Sparse) -> Floats:
    """For every term, -log2 P(term | all its parents), in bits.

    `annotated` is proteins by all terms, 0/1 and propagated, roots included. As in CAFA, one
    imagined protein has every term, which keeps unseen terms finite. A term without parents is
    compared with all the annotated proteins, unless it is a root of GO, which says nothing.
    """
    needed, children = row_counts(ontology.parents), ontology.parents.T.tocsr()
    eligible = np.where(needed == 0, np.count_nonzero(row_counts(annotated)), 0)
    # A protein's terms have a few thousand children between them.
    for rows in blocks(np.arange(annotated.shape[0]), 4000):
        held = annotated[rows] @ children
        complete = held.indices[held.data == needed[held.indices]]
        eligible += np.bincount(complete, minlength=len(ontology))
    holders = np.bincount(annotated.indices, minlength=len(ontology))
    return np.where(ontology.roots, 0, np.log2((eligible + 1) / (holders + 1)))
