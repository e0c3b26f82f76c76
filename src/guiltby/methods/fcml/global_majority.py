"""Global majority vote (Vazquez et al. 2003), by simulated annealing."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numba import njit
from scipy import sparse

from guiltby.core.arrays import Floats, Indices, Mask, Sparse, blocks, scale_rows
from guiltby.core.errors import GuiltbyError
from guiltby.core.jobs import run_jobs
from guiltby.core.study import Study
from guiltby.methods.network_options import LinkOptions
from guiltby.methods.parameters import parameter
from guiltby.methods.protocol import Calls

RUNS_A_JOB = 50
NEGLIGIBLE = -30.0
"""A term whose log odds against the best are below this is never drawn."""


@dataclass(frozen=True, kw_only=True)
class GlobalMajority(LinkOptions):
    """Give every unknown protein one term, so that as many links as possible join equals."""

    runs: int = parameter(100, "Annealing runs; a score is a share of them.", low=1)
    hot: float = parameter(2.0, "The first temperature.", low=1e-6)
    cold: float = parameter(0.01, "The lowest temperature.", low=1e-6)
    cooling: float = parameter(0.9, "The factor from sweep to sweep.", low=0.01, high=0.999)
    seed: int = 0

    def fit(self, study: Study) -> "GlobalMajorityModel":
        if self.cold > self.hot:
            raise GuiltbyError(f"cold ({self.cold}) must not exceed hot ({self.hot})")
        labels, links = study.labels, self.network(study)
        reached = self.wiring(study).reached(labels.known)
        free = reached & ~labels.known
        peers = scale_rows(links, free).T.tocsr()
        peers.eliminate_zeros()
        sweeps = int(np.log(self.cold / self.hot) / np.log(self.cooling)) + 1
        schedule = [(self.hot * self.cooling**sweep, free) for sweep in range(sweeps)]
        # Known proteins move nobody, and choose once at the end.
        schedule.append((schedule[-1][0], reached & labels.known))
        votes = (links @ labels.matrix).sorted_indices()
        job = partial(_anneal, votes, peers, schedule, self.seed)
        held = np.hstack(list(run_jobs(job, blocks(np.arange(self.runs), 1, RUNS_A_JOB))))
        cells = np.repeat(np.flatnonzero(reached), self.runs), held[reached].ravel()
        counts = sparse.csr_array((np.ones(len(cells[0]), np.float32), cells), labels.matrix.shape)
        return GlobalMajorityModel(counts / self.runs)


@dataclass(frozen=True)
class GlobalMajorityModel:
    shares: Sparse
    """Proteins by terms: the share of runs that ended with the term."""

    def score(self, proteins: Indices) -> Floats:
        return self.shares[proteins].toarray()

    def decide(self, proteins: Indices) -> Calls:
        scores = self.score(proteins)
        return Calls((scores == scores.max(axis=1, keepdims=True)) & (scores > 0))


def _anneal(
    votes: Sparse, peers: Sparse, schedule: list[tuple[float, Mask]], seed: int, runs: Indices
) -> Indices:
    rng = np.random.default_rng([seed, runs[0]])
    size, terms = votes.shape
    held = rng.integers(terms, size=(size, len(runs)), dtype=np.int32)
    parts = [(each.indptr, each.indices, each.data) for each in (votes, peers)]
    for temperature, moving in schedule:
        chance = rng.random((moving.sum(), len(runs)))
        _sweep(held, np.flatnonzero(moving), *parts, terms, temperature, chance)
    return held


@njit(nogil=True, cache=True)
def _sweep(
    held: Indices,
    moving: Indices,
    votes: tuple[Indices, Indices, Floats],
    peers: tuple[Indices, Indices, Floats],
    terms: int,
    temperature: float,
    chance: Floats,
) -> None:
    """Redraw each moving protein's term, in every run, from its Boltzmann distribution.

    Single proposals would seldom hit the right one among thousands of terms. The odds that come
    from known neighbours are tabulated once for all runs; unknown ones raise only a few terms.
    """
    fixed, surplus, pull = np.zeros(terms), np.zeros(terms + 1), np.zeros(terms)
    raised, extra = np.empty(terms, np.int64), np.empty(terms)
    for turn, i in enumerate(moving):
        voted, top = votes[1][votes[0][i] : votes[0][i + 1]], 0.0
        for place, term in enumerate(voted):
            fixed[term] = votes[2][votes[0][i] + place] / temperature
            top = max(top, fixed[term])
        unvoted = _odds(-top)
        for place, term in enumerate(voted):
            surplus[place + 1] = surplus[place] + _odds(fixed[term] - top) - unvoted
        total = terms * unvoted + surplus[len(voted)]
        for run in range(held.shape[1]):
            count, peak = 0, top
            for at in range(peers[0][i], peers[0][i + 1]):
                term = held[peers[1][at], run]
                if not pull[term]:
                    raised[count] = term
                    count += 1
                pull[term] += peers[2][at] / temperature
                peak = max(peak, fixed[term] + pull[term])
            mass = base = total * _odds(top - peak)
            for place in range(count):
                term = raised[place]
                mass += _odds(fixed[term] + pull[term] - peak) - _odds(fixed[term] - peak)
                extra[place], pull[term] = mass, 0
            drawn = chance[turn, run] * mass
            if drawn < base:
                held[i, run] = _term_at(drawn / base * total, voted, surplus, unvoted, terms)
            else:
                held[i, run] = raised[np.searchsorted(extra[:count], drawn)]
        for term in voted:
            fixed[term] = 0


@njit(nogil=True, cache=True)
def _term_at(mass: float, voted: Indices, surplus: Floats, unvoted: float, terms: int) -> int:
    """The first term at which the odds add up to `mass`.

    All terms have the odds `unvoted`, and the first k of `voted` have `surplus[k]` more in all.
    """
    low, high = 0, len(voted)
    while low < high:
        middle = (low + high) // 2
        if (voted[middle] + 1) * unvoted + surplus[middle + 1] < mass:
            low = middle + 1
        else:
            high = middle
    last = voted[low] if low < len(voted) else terms - 1
    return int(min((mass - surplus[low]) / unvoted, last)) if unvoted else last


@njit(nogil=True, cache=True)
def _odds(logarithm: float) -> float:
    return np.exp(logarithm) if logarithm > NEGLIGIBLE else 0.0
