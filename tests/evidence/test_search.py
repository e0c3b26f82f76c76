import lzma
import os
import shutil
from dataclasses import fields

import numpy as np
import pytest

from guiltby.core.errors import GuiltbyError
from guiltby.core.jobs import parallel
from guiltby.evidence.homology import ALIGNERS, choose_aligner, search
from guiltby.evidence.search.builtin import gapped
from guiltby.evidence.search.builtin.scoring import LETTERS, SCORES
from guiltby.evidence.search.builtin.strand import MARGIN, strand_of
from guiltby.formats.fasta import read_fasta
from guiltby.workflows.demo import EXAMPLE
from tests.studies import RESIDUES

pytestmark = pytest.mark.usefixtures("empty_cache")


def protein(rng, length):
    return "".join(rng.choice(RESIDUES, length))


def relative(rng, sequence, change=0.3):
    """With substitutions, and a tenth as many insertions and deletions."""
    kinds = rng.choice(4, len(sequence), p=[1 - 1.1 * change, change, change / 20, change / 20])
    options = ((letter, protein(rng, 1), "", letter + protein(rng, 4)) for letter in sequence)
    return "".join(option[kind] for option, kind in zip(options, kinds, strict=True))


def families(count=12):
    """Sequences 2i and 2i + 1 are related."""
    rng = np.random.default_rng(0)
    founders = [protein(rng, rng.integers(100, 300)) for _ in range(count)]
    return [each for founder in founders for each in (founder, relative(rng, founder))]


def table(hits):
    return [getattr(hits, each.name).tolist() for each in fields(hits)[1:-1]]


def best_from_the_start(first, second):
    """Gotoh's recurrences over the whole matrix, with gaps that cost 11 + length."""
    best, down, across = np.full((3, len(first) + 1, len(second) + 1), -np.inf)
    best[0, 0] = 0
    for i, j in list(np.ndindex(best.shape))[1:]:
        down[i, j] = max(down[i - 1, j] - 1, best[i - 1, j] - 12) if i else -np.inf
        across[i, j] = max(across[i, j - 1] - 1, best[i, j - 1] - 12) if j else -np.inf
        pair = SCORES[LETTERS.index(first[i - 1]), LETTERS.index(second[j - 1])]
        best[i, j] = max(
            down[i, j], across[i, j], best[i - 1, j - 1] + pair if i and j else -np.inf
        )
    return best.max()


@pytest.mark.parametrize("seed", range(8))
def test_extension_finds_the_best_alignment_through_its_anchor(seed):
    rng = np.random.default_rng(seed)
    left, right = protein(rng, rng.integers(1, 50)), protein(rng, rng.integers(1, 50))
    before, after = relative(rng, left, 0.5), relative(rng, right, 0.5)
    query, subject = strand_of([left + right]), strand_of([before + after])
    anchor = np.array([[0, 0, 0, MARGIN + len(left), MARGIN + len(before)]])
    score, *_ = gapped.extend(query, np.zeros_like(query.letters, np.int8), subject, anchor, 200)
    expected = best_from_the_start(left[::-1], before[::-1]) + best_from_the_start(right, after)
    assert score == expected


def test_identity_and_length_count_a_gap():
    whole = protein(np.random.default_rng(1), 100)
    hits = search([whole], [whole[:50] + whole[57:]], tool="builtin")
    assert (hits.length.tolist(), hits.identity.tolist()) == ([100], [pytest.approx(0.93)])


def test_scores_agree_with_the_diamond_hits_of_the_example():
    fasta = read_fasta(EXAMPLE.parent / "sequences.fasta.xz")
    sequence = dict(zip(fasta.ids, fasta.sequences, strict=True))
    with lzma.open(EXAMPLE.parent / "hits.tsv.xz", "rt") as file:
        rows = [line.split() for line in file][1::150]
    queries, subjects = ([sequence[row[side]] for row in rows] for side in (0, 1))
    identity, bits = np.array([(row[2], row[5]) for row in rows], float).T
    hits = search(queries, subjects, tool="builtin")
    ours = hits.matrix().diagonal()
    found = ours > 0
    assert found[bits >= 60].mean() > 0.97
    assert np.median(abs(ours / bits - 1)[found]) < 0.015
    assert np.median(abs(100 * hits.matrix(hits.identity).diagonal() - identity)[found]) < 0.5


def test_chance_hits_are_about_as_rare_as_their_evalues_say():
    rng = np.random.default_rng(2)
    queries, subjects = ([protein(rng, 300) for _ in range(300)] for _ in range(2))
    evalues = search(queries, subjects, tool="builtin").evalue
    assert 0 < np.sum(evalues <= 0.1) <= 2 * 0.1 * len(queries)


def test_simple_repeats_are_no_sign_of_kinship():
    rng = np.random.default_rng(3)
    sequences = [protein(rng, 80) + "QQP" * 40 + protein(rng, 80) for _ in range(2)]
    hits = search(sequences[:1], sequences[1:], tool="builtin")
    assert not np.any(hits.evalue < 1e-3)


@pytest.mark.parametrize("tool", ALIGNERS)
def test_each_tool_finds_relatives_among_odd_sequences(tool):
    if tool != "builtin" and not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")
    sequences = families(4)
    sequences[0] = sequences[0].lower() + "UZB*"
    odd = ["", "X" * 30, "M", "GATTACA"]
    hits = search(sequences + odd, sequences + odd, tool=tool)
    hits = hits.where((hits.evalue < 1e-6) & (hits.query != hits.subject))
    assert (hits.query.tolist(), hits.subject.tolist()) == ([*range(8)], [i ^ 1 for i in range(8)])
    assert np.all((hits.identity > 0.5) & (hits.identity < 0.85))


@pytest.mark.parametrize("sides", [([], ["MKV"]), (["MKV"], []), (["MKV"], ["WWW"])])
def test_nothing_to_find(sides):
    hits = search(*sides, tool="builtin")
    assert (hits.shape, len(hits.query)) == (tuple(map(len, sides)), 0)


def test_a_querys_hits_do_not_depend_on_the_other_queries_or_the_workers(monkeypatch):
    sequences = families()
    together = search(sequences, sequences, tool="builtin")
    monkeypatch.setattr(ALIGNERS["builtin"], "shard_residues", 1)
    with parallel(3):
        assert table(search(sequences, sequences, tool="builtin")) == table(together)


def test_an_interrupted_search_resumes_with_the_unfinished_shards(monkeypatch):
    sequences, aligner, done = families(), ALIGNERS["builtin"], []
    expected, align = table(search(sequences, sequences, tool="builtin")), aligner.align

    def fragile(queries, subjects):
        done.append(queries)
        if len(done) == 3:
            raise KeyboardInterrupt
        return align(queries, subjects)

    monkeypatch.setattr(aligner, "shard_residues", 1000)
    monkeypatch.setattr(aligner, "align", fragile)
    with pytest.raises(KeyboardInterrupt):
        search(sequences, sequences, tool="builtin")
    assert table(search(sequences, sequences, tool="builtin")) == expected
    assert done.pop(2) == done[2]
    assert [each for shard in done for each in shard] == sorted(sequences)


def test_without_diamond_the_builtin_search_is_used(monkeypatch):
    monkeypatch.setenv("PATH", os.devnull)
    assert choose_aligner("auto").name == "builtin"
    with pytest.raises(GuiltbyError, match=r"diamond is not on PATH.*--search builtin"):
        search(["MKV"], ["MKV"], tool="diamond")
