from dataclasses import replace

import numpy as np
import pytest

from guiltby.core.arrays import as_names
from guiltby.core.evidence import Evidence, Hits
from guiltby.evidence.kernels import HOMOLOGY, SPECIES, kernels

SIZE = 40


def family(newcomers, **more):
    """Everyone hits every established protein equally well."""
    query, subject = np.nonzero(~np.eye(SIZE, SIZE - newcomers, dtype=bool))
    ones = np.ones(len(query))
    hits = Hits((SIZE, SIZE), query, subject, 200 * ones, ones / 2, 200 * ones, 1e-30 * ones)
    return Evidence(as_names(map(str, range(SIZE))), hits=hits, newcomers=newcomers, **more)


def test_a_newcomer_is_as_near_to_its_homologues_as_a_training_protein_is():
    def nearness(evidence):
        rows = [each.rows.toarray() for each in kernels(evidence) if each.source == HOMOLOGY]
        return [each[-1] @ each[0] for each in rows]

    assert nearness(family(1)) == pytest.approx(nearness(family(0)), abs=0.04)


def test_a_new_species_stands_with_the_species_of_its_best_hits():
    evidence = family(2, taxa=np.repeat([9606, 4530, 0], [28, 10, 2]))
    bits = np.where(evidence.taxa[evidence.hits.subject] == 4530, 300, 200)
    evidence = replace(evidence, hits=replace(evidence.hits, bits=bits))
    (rows,) = (each.rows for each in kernels(evidence) if each.source == SPECIES)
    assert rows[-1] == pytest.approx(rows[30], abs=1e-3)
    assert rows[-1] @ rows[0] < 1e-3
