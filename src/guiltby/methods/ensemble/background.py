"""What a protein's own annotations say about the terms that it lacks."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from guiltby.core.arrays import Indices, Sparse, binary, mask_of, scale_columns
from guiltby.core.study import Study
from guiltby.methods.ensemble.tallies import Census, Tally
from guiltby.methods.own_terms import OTHER, SAME, UNREVIEWED, own_statements
from guiltby.methods.trials import without_newest

View = Literal["bare", "informed", "partial"]
"""Nothing is known of a protein; something, but no curated term of this aspect; or such a term."""
VIEWS: tuple[View, ...] = ("bare", "informed", "partial")

INFERRED_FROM_ITSELF = ("IBA", "IBD")
"""Phylogenetic inferences, which return a protein's own experimental terms to it."""


def views_of(study: Study) -> Indices:
    """Each protein's place in `VIEWS`."""
    statements = study.annotations
    mentioned = mask_of(statements.protein[~statements.negated], len(study))
    return np.where(study.labels.known, 2, mentioned)


@dataclass(frozen=True)
class Background:
    tallies: tuple[Tally, ...] = ()
    """Votes by the proteins that share each of a protein's own terms."""
    suggested: Sparse | None = None
    """Proteins by terms: what unreviewed annotations say outright."""
    held: Sparse | None = None
    """Proteins by terms: what is known already, and so is no candidate."""


@dataclass(frozen=True)
class Associations:
    """Which of an aspect's terms go with each term that a protein may have already."""

    study: Study
    censuses: Mapping[str, Census]

    @classmethod
    def of(cls, study: Study) -> Self:
        own = _own_terms(study).items()
        return cls(
            study, {source: Census.of(each, study.labels) for source, each in own if each.nnz}
        )

    def background(self, view: View, shown: Study | None = None) -> Background:
        """A protein knows of itself what is `shown`, which is everything by default."""
        study, shown = self.study, shown or self.study
        labels, visible = study.labels, _own_terms(shown)
        tallies = tuple(
            census.tally(source, scale_columns(visible[source], census.sizes <= self._commonest))
            for source, census in self.censuses.items()
            if source != SAME or view == "partial"
        )
        suggested = study.ontology.propagate(visible[UNREVIEWED])[:, labels.terms]
        held = shown.curated[:, labels.terms] if view == "partial" else None
        return Background(tallies, suggested, held)

    def rehearsed(self, view: View, proteins: Indices, rng: np.random.Generator) -> Background:
        """The background that annotated `proteins` had before they gained the terms to predict."""
        statements = self.study.annotations
        independent = statements.where(~statements.with_codes(INFERRED_FROM_ITSELF))
        earlier = replace(self.study, annotations=independent)
        if view == "partial":
            return self.background(view, without_newest(earlier, proteins, rng))
        return self.background(view, _before_first_term(earlier, rng))

    @property
    def _commonest(self) -> float:
        """Terms with more members than this say little, and cost the most."""
        return max(200, self.study.labels.known.sum() / 12)


def _before_first_term(study: Study, rng: np.random.Generator) -> Study:
    """Take from half of the proteins the terms of other aspects that came no earlier.

    One paper often gives both, so they agree better than a later finding will. Taking them from
    all would leave too few examples of how one aspect informs another.
    """
    statements, own = study.annotations, own_statements(study)
    first = np.full(len(study), np.iinfo(np.int64).max)
    np.minimum.at(first, statements.protein[own[SAME]], statements.date[own[SAME]])
    chosen = rng.random(len(study)) < 0.5
    later = chosen[statements.protein] & (statements.date >= first[statements.protein])
    return replace(study, annotations=statements.where(~(own[OTHER] & later)))


def _own_terms(study: Study) -> dict[str, Sparse]:
    """Each protein's stated terms and their parents, by what kind of statement they are."""
    own = own_statements(study)
    stated = {source: study.annotations.cells(keep) for source, keep in own.items()}
    return {source: binary(each + each @ study.ontology.parents) for source, each in stated.items()}
