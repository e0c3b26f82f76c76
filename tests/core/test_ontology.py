import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import shortest_path

from guiltby.core.ontology import Ontology


@pytest.mark.parametrize("seed", range(3))
def test_the_hierarchy_matches_plain_graph_search(seed):
    rng = np.random.default_rng(seed)
    links = [(str(i), str(j)) for i in range(1, 40) for j in rng.integers(i, size=2)]
    ontology = Ontology.from_links(map(str, range(40)), links)
    above = np.isfinite(shortest_path(ontology.parents.toarray()))
    assert (ontology.ancestors.toarray() == above).all()

    terms, scores = np.sort(rng.choice(40, 25, replace=False)), rng.random((6, 25))
    highest_below = (scores[:, :, None] * above[np.ix_(terms, terms)]).max(axis=1)
    assert (ontology.lifter(terms)(scores) == highest_below).all()

    labels = ontology.propagate(sparse.csr_array(rng.random((6, 40)) < 0.1, dtype=np.float32))
    only_itself_below = (labels.toarray() @ above == 1) & (labels.toarray() > 0)
    assert (ontology.most_specific(labels).toarray() == only_itself_below).all()
