import numpy as np
import pytest

from guiltby.core.arrays import as_names, indicator
from guiltby.core.errors import GuiltbyError
from guiltby.core.evidence import Groups, Hits
from guiltby.evidence.orthologs import best_subjects, conservation, reciprocal_best_hits
from guiltby.methods.registry import make_method
from tests.studies import RESIDUES, network_of, study_of


@pytest.fixture(scope="module")
def proteomes():
    """Our 0 and 1 are paralogues, of which 1 is nearer their 2. Our 2 is their 0, and 3 is new."""
    rng = np.random.default_rng(0)
    family, single, ours, theirs = rng.choice(RESIDUES, (4, 200))

    def mutated(sequence, share):
        return "".join(np.where(rng.random(200) < share, rng.choice(RESIDUES, 200), sequence))

    return (
        as_names([mutated(family, 0.3), mutated(family, 0.1), mutated(single, 0.2), "".join(ours)]),
        as_names("".join(each) for each in (single, theirs, family)),
    )


def test_the_best_hit_has_the_most_bits_within_the_e_value_and_ties_go_to_the_first():
    query, subject = np.array([0, 0, 0, 2, 1]), np.array([2, 1, 0, 0, 0])
    bits, evalue = np.array([90.0, 90, 80, 30, 70]), np.array([0, 0, 0, 1e-3, 0])
    assert best_subjects(
        Hits((3, 3), query, subject, bits, bits, bits, evalue), 1e-10
    ).tolist() == [1, 0, -1]


def test_only_mutual_best_hits_are_orthologues(proteomes):
    ours, theirs = proteomes
    assert np.array(reciprocal_best_hits(ours, theirs, tool="builtin")).tolist() == [[1, 2], [2, 0]]
    assert not np.size(reciprocal_best_hits(ours[3:], theirs, tool="builtin"))


def test_a_table_without_species_counts_as_one_species():
    groups = Groups("groups", indicator([0, 2], [0, 1], (3, 2)), as_names("xy"), "orthologs")
    evidence = study_of(3, {0: "a"}, groups=(groups,)).evidence
    assert conservation(evidence).toarray().tolist() == [[1], [0], [1]]


def test_linkage_takes_its_strata_from_a_fasta_file(proteomes, tmp_path):
    path = tmp_path / "fly.fasta"
    path.write_text("".join(f">f{i}\n{sequence}\n" for i, sequence in enumerate(proteomes[1])))
    labels, networks = dict(enumerate("abba")), (network_of([(0, 1), (1, 2), (2, 3)], 4),)
    study = study_of(4, labels, networks=networks, sequences=proteomes[0], search="builtin")
    settings = {"proteomes": str(path), "fewest_pairs": 1}
    method = make_method("linkage-local", study.evidence, settings)
    found = {table.stratum: table.probability.item() for table in method.fit(study).tables}
    assert found == {"all": 1 / 3, "co-evolved": 0.999, "not co-evolved": 0}
    with pytest.raises(GuiltbyError, match=r"fly\.fasta: .* needs --sequences"):
        method.fit(study_of(4, labels, networks=networks))
