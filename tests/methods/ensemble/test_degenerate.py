"""Studies from which little or nothing can be learnt still give a whole, sane run."""

from dataclasses import replace

import numpy as np
import pytest

import guiltby
from guiltby.core.arrays import as_names
from guiltby.core.evidence import Hits, Profiles
from tests.studies import network_of, study_of

SIZE, KNOWN = 70, 50
RING = {"networks": (network_of([(i, (i + 1) % SIZE) for i in range(SIZE)], SIZE),)}
MIXED = {i: [f"t{i % 3}"] for i in range(KNOWN)}
WEAK_HIT = Hits((SIZE, SIZE), *np.array([[0], [1]]), *np.array([[20.0], [0.2], [30], [0.9]]))
STUDIES = {
    "one term for all": study_of(SIZE, {i: ["t"] for i in range(KNOWN)}, **RING),
    "a term each": study_of(SIZE, {i: [f"t{i}"] for i in range(KNOWN)}, **RING),
    "nobody unknown": study_of(SIZE, {i: [f"t{i % 3}"] for i in range(SIZE)}, **RING),
    "links only among the unknown": study_of(SIZE, MIXED, networks=(network_of([(60, 61)], SIZE),)),
    "one doubtful hit": study_of(SIZE, MIXED, hits=WEAK_HIT),
    "constant expression": study_of(
        SIZE, MIXED, profiles=(Profiles("e", np.ones((SIZE, 5), "f")),)
    ),
    "identical sequences": study_of(
        SIZE, MIXED, sequences=as_names(["MKV" * 9] * SIZE), hits=WEAK_HIT.where(np.zeros(1, bool))
    ),
    "a source named like a part": study_of(
        SIZE, MIXED, networks=(replace(RING["networks"][0], name="blend"),)
    ),
}


@pytest.mark.parametrize("name", STUDIES)
def test_a_run_is_whole(name, tmp_path):
    run = guiltby.predict(STUDIES[name], tmp_path)
    found = guiltby.open_run(tmp_path).predictions
    assert ((run.probabilities.data > 0) & (run.probabilities.data <= 1)).all()
    assert sum(found.shares.values(), found.baseline) == pytest.approx(found.probability, abs=1e-3)
