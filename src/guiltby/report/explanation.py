"""Why a run called a term for a protein, or why it did not."""

from dataclasses import asdict, dataclass, replace
from functools import cache, partial
from typing import Any, Literal

import numpy as np

from guiltby.core.annotations import Annotations
from guiltby.core.arrays import Mask, mask_of
from guiltby.core.ontology import ASPECT_NAMES
from guiltby.core.run import Run
from guiltby.core.study import FEWEST_PROTEINS
from guiltby.report.explanation_text import as_text
from guiltby.report.witnesses import Reason, Statement, Witnesses, listed

FORMAT_VERSION = 1
Status = Literal[
    "called", "implied", "uninformative", "below-cutoff", "root", "known", "denied",
    "aspect-skipped", "not-trained", "not-a-target", "no-evidence",
]  # fmt: skip


@dataclass(frozen=True)
class Call:
    term: str
    name: str
    probability: float


@dataclass(frozen=True)
class Verdict:
    """What became of one term. Whatever does not apply to its `status` is None or empty."""

    term: str
    name: str
    aspect: str
    status: Status
    summary: str
    probability: float | None = None
    """None too if it is below the lowest that a run keeps."""
    cutoff: float | None = None
    prior: float | None = None
    baseline: float | None = None
    """With the reasons' shares, it adds up to the probability. Only for "called"."""
    shares_from: str | None = None
    """Either "model", or "votes" for a method that cannot take its scores apart."""
    reasons: tuple[Reason, ...] = ()
    statements: tuple[Statement, ...] = ()
    """The protein's annotations that make the term known, deny it, or already suggest it."""
    implied_by: tuple[Call, ...] = ()
    nearest: Call | None = None
    """For a term that was not called: the call that shares most of its ancestry."""


@dataclass(frozen=True)
class Explanation:
    """Prints as text."""

    protein: str
    symbol: str
    known: tuple[Statement, ...]
    notes: tuple[str, ...]
    asked: str | None
    """The term that was asked about. Without one, `terms` has all the protein's predictions."""
    terms: tuple[Verdict, ...]

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {"format": "guiltby-explanation", "format_version": FORMAT_VERSION, **asdict(self)}

    def __str__(self) -> str:
        return as_text(self)


class Case:
    """One protein of a run."""

    def __init__(self, run: Run, protein: int) -> None:
        self.run, self.protein = run, protein
        self.study, self.ontology = run.study, run.study.ontology
        self.rows = np.flatnonzero(run.predictions.protein == protein)
        self.called = run.predictions.term[self.rows]
        self.probabilities = run.probabilities[[protein]].toarray()[0]
        self.descendants = self.ontology.ancestors.T.tocsr()
        statements = run.study.annotations
        learnt = run.study.learnt
        self.training, own = statements.where(learnt), statements.protein == protein
        self.known, self.denied, self.suggested = (
            statements.where(own & kind)
            for kind in (learnt, statements.negated, ~learnt & ~statements.negated)
        )
        self.witnesses = cache(partial(Witnesses, run, protein, training=self.training))

    def explanation(self, term: int | None = None) -> Explanation:
        study, protein = self.study, self.protein
        return Explanation(
            study.proteins[protein],
            study.display_names[protein],
            self._stated(self.known, ~self.ontology.roots),
            self._notes() if term is None else (),
            None if term is None else self.ontology.ids[term],
            tuple(map(self.verdict, self.called if term is None else [term])),
        )

    def verdict(self, term: int) -> Verdict:
        ontology, aspect = self.ontology, self.ontology.aspects[term]
        below = mask_of(self.descendants[[term]].indices, len(ontology))

        def because(status: Status, summary: str, **more: Any) -> Verdict:
            return Verdict(
                ontology.ids[term], ontology.names[term], aspect, status, summary, **more
            )

        if ontology.roots[term]:
            return because("root", "Never predicted: it is a root, which every protein has.")
        if known := self._stated(self.known, below):
            return because("known", "Not predicted, because it is known already.", statements=known)
        if denials := self._stated(self.denied, self._above(term)):
            return because("denied", "Not predicted: a NOT rules it out.", statements=denials)
        if obstacle := self._obstacle(aspect):
            return because(*obstacle)
        if not self.run.prior[term]:
            held = below[self.training.term].any()
            cause = "--terms left it out" if held else "no training protein has it"
            return because("not-trained", f"Not predicted: {cause}.", nearest=self._nearest(term))
        probability, cutoff = self.probabilities[term], self.run.cutoffs[aspect][self.protein]
        scored = because(
            "below-cutoff",
            "Not called: its probability is below the cut-off.",
            probability=_shown(probability) if probability else None,
            cutoff=_shown(cutoff),
            prior=_shown(self.run.prior[term]),
            statements=self._stated(self.suggested, below),
        )
        if term in self.called:
            return self._with_shares(scored, below, self.rows[self.called == term][0])
        scored = replace(scored, reasons=tuple(self.witnesses(aspect).reasons(term, below, {})))
        if implying := tuple(map(self._call, self.called[below[self.called]])):
            summary = "Called, but not listed, because more specific calls imply it."
            return replace(scored, status="implied", summary=summary, implied_by=implying)
        if probability >= cutoff:
            summary = "Called, but not listed: bare protein binding says nothing of a function."
            return replace(scored, status="uninformative", summary=summary)
        return replace(scored, nearest=self._nearest(term))

    def _with_shares(self, scored: Verdict, below: Mask, row: int) -> Verdict:
        found = self.run.predictions
        shares = {source: _shown(each[row], 6) for source, each in found.shares.items()}
        return replace(
            scored,
            status="called",
            summary="Called.",
            baseline=_shown(found.baseline[row], 6),
            shares_from=self.run.record["aspects"][scored.aspect]["shares"],
            reasons=tuple(self.witnesses(scored.aspect).reasons(found.term[row], below, shares)),
        )

    def _obstacle(self, aspect: str) -> tuple[Status, str] | None:
        """What kept the protein from any call in the aspect."""
        if self.protein not in self.run.targets:
            return "not-a-target", "Not predicted: the protein was not among the run's targets."
        if aspect not in self.run.cutoffs:
            annotated = self.study.focus(aspect).labels.known.sum()
            cause = "it was not chosen"
            if annotated < FEWEST_PROTEINS:
                cause = f"it has {annotated} annotated proteins, and needs {FEWEST_PROTEINS}"
            return "aspect-skipped", f"The run skipped {ASPECT_NAMES[aspect]}: {cause}."
        if np.isinf(self.run.cutoffs[aspect][self.protein]):
            return "no-evidence", "Not predicted: the method had no evidence about the protein."
        return None

    def _notes(self) -> tuple[str, ...]:
        """For each aspect without a call, why it has none."""
        notes = []
        for aspect in self.study.aspects:
            if obstacle := self._obstacle(aspect):
                notes.append(obstacle[1])
            elif aspect not in self.ontology.aspects[self.called]:
                cutoff, found = self.run.cutoffs[aspect][self.protein], self.probabilities
                misses = found * (self.ontology.aspects == aspect) * (found < cutoff)
                note = f"Nothing new in {ASPECT_NAMES[aspect]} at the cut-off of {cutoff:.2f}"
                if misses.any():
                    best = self._call(int(misses.argmax()))
                    note += f"; the nearest miss is {best.name}, at {best.probability:.3f}"
                notes.append(f"{note}.")
        return tuple(dict.fromkeys(notes))

    def _nearest(self, term: int) -> Call | None:
        cutoff = self.run.cutoffs[self.ontology.aspects[term]][self.protein]
        reached = np.flatnonzero(self.probabilities >= cutoff)
        theirs, own = self.ontology.ancestors[reached], self._above(term) & ~self.ontology.roots
        shared = theirs @ own
        likeness = shared / (theirs @ ~self.ontology.roots + own.sum() - shared)
        return self._call(reached[likeness.argmax()]) if shared.any() else None

    def _call(self, term: int) -> Call:
        ontology = self.ontology
        return Call(ontology.ids[term], ontology.names[term], _shown(self.probabilities[term]))

    def _above(self, term: int) -> Mask:
        return mask_of(self.ontology.ancestors[[term]].indices, len(self.ontology))

    def _stated(self, own: Annotations, terms: Mask) -> tuple[Statement, ...]:
        return tuple(listed(own.where(terms[own.term])).get(self.protein, ()))


def _shown(value: float, decimals: int = 4) -> float:
    return round(float(value), decimals)
