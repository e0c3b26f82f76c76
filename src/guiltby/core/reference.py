"""The annotated sequences that a model keeps, and new proteins beside them."""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from guiltby.core.annotations import Annotations
from guiltby.core.arrays import Indices, as_names, positions, row_counts
from guiltby.core.errors import GuiltbyError
from guiltby.core.evidence import Evidence, Hits
from guiltby.core.study import Study

Table = TypeVar("Table", Annotations, Hits)

TWIN = "reference:"
"""Put before the id of a reference protein if a new protein goes by it too."""


def reference_of(study: Study) -> Study:
    """The proteins with a sequence and a term to learn, and what a new sequence can have too."""
    evidence, statements = study.evidence, study.annotations
    if evidence.sequences is None:
        raise GuiltbyError("a model is learnt from sequences: give --sequences")
    keep = (evidence.sequences != "") & (row_counts(study.curated) > 0)
    proteins, place = study.proteins[keep], (np.cumsum(keep) - 1).astype(np.int32)
    statements = statements.where(study.learnt & keep[statements.protein])
    hits = evidence.hits
    if hits is not None:
        hits = hits.where(keep[hits.query] & keep[hits.subject])
        ends = {"query": place[hits.query], "subject": place[hits.subject]}
        hits = replace(hits, shape=(len(proteins),) * 2, **ends)
    return replace(
        study,
        evidence=Evidence(
            proteins,
            profiles=tuple(
                replace(each, values=each.values[keep]) for each in evidence.profiles_of("features")
            ),
            sequences=evidence.sequences[keep],
            hits=hits,
            search=evidence.search,
            taxa=None if evidence.taxa is None else evidence.taxa[keep],
        ),
        annotations=replace(statements, proteins=proteins, protein=place[statements.protein]),
        symbols=None if study.symbols is None else study.symbols[keep],
        aliases={name: int(place[at]) for name, at in study.aliases.items() if keep[at]},
    )


def with_newcomers(reference: Study, queries: Study, hits: Hits) -> Study:
    """The reference, and after it the `queries`, of which `hits` says what they found in it.

    Every name of a query leads to the query. Its tables of features match the reference's.
    """
    old, new = reference.evidence, queries.evidence
    assert old.hits is not None and old.sequences is not None and new.sequences is not None
    taken = {*queries.proteins, *queries.aliases}
    renamed = as_names(TWIN + name if name in taken else name for name in old.proteins)
    proteins = np.r_[renamed, new.proteins]
    joined = _appended(old.hits, replace(hits, query=hits.query + len(old)))
    return replace(
        reference,
        evidence=Evidence(
            proteins,
            profiles=tuple(
                replace(ours, values=np.vstack([ours.values, theirs.values]))
                for ours, theirs in zip(old.profiles, new.profiles_of("features"), strict=True)
            ),
            sequences=np.r_[old.sequences, new.sequences],
            hits=replace(joined, shape=(len(proteins),) * 2, tool=hits.tool),
            taxa=np.r_[taxa_of(old), taxa_of(new)],
            newcomers=len(new),
        ),
        annotations=_with_denials(replace(reference.annotations, proteins=proteins), queries),
        symbols=np.r_[_symbols(reference), _symbols(queries)],
        aliases={name: place + len(old) for name, place in queries.aliases.items()},
        files=queries.files,
    )


def _with_denials(statements: Annotations, queries: Study) -> Annotations:
    """Add the NOT statements of the queries, who are the last proteins."""
    theirs = queries.annotations.where(queries.annotations.negated)
    term = positions(queries.ontology.ids[theirs.term], statements.ontology.ids)
    protein = theirs.protein + (len(statements.proteins) - len(queries))
    theirs = replace(theirs, protein=protein, term=term).where(term >= 0)
    return _appended(statements, theirs)


def _appended(first: Table, second: Table) -> Table:
    joined = {name: np.r_[getattr(first, name), getattr(second, name)] for name in first.COLUMNS}
    return replace(first, **joined)


def taxa_of(evidence: Evidence) -> Indices:
    return np.zeros(len(evidence), np.int64) if evidence.taxa is None else evidence.taxa


def _symbols(study: Study) -> np.ndarray:
    return as_names([""] * len(study)) if study.symbols is None else study.symbols
