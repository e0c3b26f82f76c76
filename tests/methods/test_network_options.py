from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from guiltby.core.errors import GuiltbyError
from guiltby.core.evidence import Profiles
from guiltby.methods.fcml.epr import mixture_share
from guiltby.methods.network_options import LabelLinks, LinkOptions
from guiltby.methods.protocol import HoldsOut
from guiltby.methods.registry import LINKS, METHODS, make_method
from tests.methods.fcml.graphs import dense, random_study, worked_example
from tests.studies import network_of, simulated, study_of


def two_networks():
    first, second = network_of([(0, 1, 0.5), (1, 2, 1)], 3, "x"), network_of([(0, 1)], 3, "y")
    return study_of(3, {0: "a"}, networks=(first, second))


def mixed_networks(trusted=True):
    """Real links join genes with like profiles. In `noisy`, 30% of the links are real."""
    rng, size = np.random.default_rng(0), 600
    values = rng.normal(size=(20, 30))[np.arange(size) % 20] + rng.normal(0, 0.5, (size, 30))
    values[rng.random(values.shape) < 0.1] = values[0] = np.nan

    def links(real, name):
        first, step = rng.integers(size, size=(2, 2000))
        step = np.where(rng.random(2000) < real, step * 20, step)
        return network_of(np.column_stack([first, (first + step) % size]), size, name)

    networks = replace(links(1, "gold"), trusted=trusted), links(0.3, "noisy"), links(0, "random")
    profiles = (Profiles("arrays", values.astype(np.float32)),)
    return study_of(size, {0: "a"}, networks=networks, profiles=profiles)


def test_networks_merge_by_reliability():
    merged = LinkOptions(reliability=("x:0.8", "y:0.5")).network(two_networks())
    assert_allclose([merged[0, 1], merged[2, 1]], [1 - (1 - 0.4) * (1 - 0.5), 0.8], atol=1e-6)
    assert LinkOptions(reliability=("x:0",)).network(two_networks()).nnz == 2


@pytest.mark.parametrize(
    ("entry", "message"),
    [("0.5", "NAME:VALUE"), ("x:2", "from 0 to 1"), ("x:high", "NAME:VALUE"), ("z:1", "x, y")],
)
def test_refuses_a_bad_reliability(entry, message):
    with pytest.raises(GuiltbyError, match=message):
        LinkOptions(reliability=(entry,)).network(two_networks())


def test_worked_epr():
    histograms = np.array([[0.35, 0.35, 0.3], [0.6, 0.3, 0.1], [0.2, 0.3, 0.5]])
    assert mixture_share(*histograms) == pytest.approx(0.4375)


def test_epr_recovers_the_share_of_real_links_and_yields_to_given_values():
    found = LinkOptions(epr=True, reliability=("arrays:0.2",)).wiring(mixed_networks())
    expected = {"gold": 1, "noisy": 0.3, "random": 0, "arrays": 0.2}
    assert found.reliabilities == pytest.approx(expected, abs=0.04)


def test_epr_names_what_it_lacks():
    with pytest.raises(GuiltbyError, match="--expression"):
        LinkOptions(epr=True).wiring(two_networks())
    with pytest.raises(GuiltbyError, match="trusted = true"):
        LinkOptions(epr=True).wiring(mixed_networks(trusted=False))


@pytest.mark.parametrize("seed", range(3))
def test_both_forms_of_the_augmented_network_are_the_dense_one(seed):
    study, options = random_study(seed, 12), LinkOptions(augment=True, label_links=40)
    expected = dense(study, augment=True)[0]
    weights = options.wiring(study).operator(1, np.zeros(len(study)))
    assert_allclose(weights @ np.eye(len(study)), expected, atol=1e-5)
    assert_allclose(options.network(study).toarray(), expected, atol=1e-5)


def test_few_label_links_carry_the_whole_weight_and_make_no_hubs():
    study = random_study(0, terms=1)
    plain = LinkOptions().network(study)
    added = (LinkOptions(augment=True, label_links=2).network(study) - plain).toarray()
    assert added.sum() == pytest.approx(plain.sum(), rel=1e-5)
    assert_allclose(added, added.T)
    assert (added > 1e-6).sum(axis=1).max() == 4


def test_nothing_is_added_when_no_two_proteins_share_a_term():
    study = worked_example(dict(enumerate("abcdef")))
    assert LinkOptions(augment=True).wiring(study).gamma == 0


def test_label_links_as_a_network_are_the_cosines_of_label_rows():
    study = study_of(3, {0: "ab", 1: "a", 2: "c"}, networks=(network_of([(0, 2)], 3),))
    (added,) = LabelLinks(augment=True).label_networks(study)
    assert_allclose(
        added.weights.toarray(), np.array([[0, 1, 0], [1, 0, 0], [0, 0, 0]]) / 2**0.5, 1e-6
    )
    assert LabelLinks().label_networks(study) == ()


@pytest.mark.parametrize(
    "name", [name for name, entry in METHODS.items() if entry.needs == LINKS and name != "degree"]
)
def test_every_network_method_takes_the_augmented_network(name):
    study, everyone = simulated(100, 4), np.arange(100)
    plain, augmented = (
        make_method(name, study.evidence, {"augment": text}).fit(study) for text in ("no", "yes")
    )
    assert not np.allclose(plain.score(everyone), augmented.score(everyone))
    assert not isinstance(augmented, HoldsOut)
