"""Measure any predictor's scores against a truth."""

from collections.abc import Mapping, Sequence
from functools import partial
from os import PathLike, fspath
from typing import Any, TypeAlias

import numpy as np

from guiltby.core.annotations import Annotations
from guiltby.core.arrays import Floats, Names, Sparse, as_names, row_counts
from guiltby.core.errors import GuiltbyError
from guiltby.core.events import collecting_notices, notify
from guiltby.core.ontology import ASPECT_NAMES, Ontology
from guiltby.core.scores import Scores
from guiltby.formats.annotations import read_statements
from guiltby.formats.annotations.eco import chosen_codes
from guiltby.formats.annotations.statements import Statements
from guiltby.formats.annotations.terms import assemble, implied_ontology, usable_rows
from guiltby.formats.files import InputFile
from guiltby.formats.identifiers.names import Roster
from guiltby.formats.ontology import read_ontology
from guiltby.formats.scores import read_information, read_scored_terms, read_scores
from guiltby.measures.evaluation import Evaluation
from guiltby.measures.information import information_accretion
from guiltby.measures.paper_figures import PaperFigures
from guiltby.measures.summary import Summary, summarize
from guiltby.measures.truth import Truth, by_name
from guiltby.workflows.files import File

Predictions: TypeAlias = File | Scores
_Stated: TypeAlias = Statements | Annotations


def evaluate(
    scores: Predictions | Sequence[Predictions] | Mapping[str, Predictions],
    *,
    truth: File | Annotations,
    ontology: File | Ontology | None = None,
    train: File | Annotations | None = None,
    known: File | Annotations | None = None,
    ia: File | None = None,
    propagation: str = "max",
    step: float = 0.01,
    bootstrap: int | None = None,
    papers: bool = False,
    roots: bool = False,
    flat: bool = False,
    evidence: str | None = None,
    taxon: int | None = None,
    seed: int = 0,
) -> Evaluation:
    """Give CAFA's measures, and those per term and pooled, for each predictor and aspect.

    Weighted Fmax and Smin need information accretion, from `train` or from an `ia` file. The
    `known` terms count neither for nor against. `bootstrap` is a number of rounds: none by
    default for one predictor, and 1,000 to compare several. `papers` adds the measures of the
    methods' own papers, and `roots` counts GO's three roots.
    """
    predictors = _named(scores)
    codes = chosen_codes(tuple(evidence.replace(",", " ").split()) if evidence else ())
    with collecting_notices() as notices:
        stated = {
            role: given if isinstance(given, Annotations) else read_statements(given, taxon=taxon)
            for role, given in {"truth": truth, "train": train, "known": known}.items()
            if given is not None
        }
        ontology = _ontology(ontology, [*stated.values(), *predictors.values()], flat)
        held = {role: _held(each, role, ontology, codes) for role, each in stated.items()}
        truths = _truths(held, roots)
        information, sizes = None, None
        if "train" in held:
            sizes = held["train"].matrix.sum(axis=0)
        if ia is not None:
            information = _given_information(ia, ontology, truths)
        elif "train" in held:
            information = information_accretion(ontology, held["train"].matrix)
        rounds = 1000 * (len(predictors) > 1) if bootstrap is None else bootstrap
        measure = partial(summarize, information=information, sizes=sizes, step=step, seed=seed)
        summaries: dict[str, dict[str, Summary]] = {name: {} for name in predictors}
        extras = {}
        for name, given in predictors.items():
            found = _scores(name, given, ontology, held["truth"].proteins)
            for aspect, each in truths.items():
                matrix = _aligned(name, found, aspect, each, propagation)
                summary = summaries[name][aspect] = measure(matrix, each, bootstrap=rounds)
                if papers:
                    from guiltby.methods.linkage.levels import term_levels

                    extras[name, aspect] = PaperFigures.of(
                        matrix, summary, levels=term_levels(ontology), frequency=sizes, seed=seed
                    )
            if not any(summary.coverage for summary in summaries[name].values()):
                raise GuiltbyError("scores no protein in an aspect where it has a truth", path=name)
    return Evaluation(summaries, notices, extras)


def _named(
    scores: Predictions | Sequence[Predictions] | Mapping[str, Predictions],
) -> Mapping[str, Predictions]:
    if isinstance(scores, str | PathLike | Scores):
        scores = [scores]
    if not scores:
        raise GuiltbyError("there are no scores to evaluate")
    if isinstance(scores, Mapping):
        return scores
    return {
        f"scores {number}" if isinstance(each, Scores) else fspath(each): each
        for number, each in enumerate(scores, start=1)
    }


def _ontology(
    given: File | Ontology | None, sources: Sequence[_Stated | Predictions], flat: bool
) -> Ontology:
    """The one given, else the one that objects bring along, else the one that labels imply."""
    brought = [each.ontology for each in sources if isinstance(each, Scores | Annotations)]
    if given is None and not brought:
        # Labels that only the predictor uses are wrong calls, so they belong in it too.
        return implied_ontology([_terms_in(each) for each in sources], flat=flat)
    given = brought[0] if given is None else given
    ontology = given if isinstance(given, Ontology) else read_ontology(given)
    if not all(np.array_equal(each.ids, ontology.ids) for each in brought):
        raise GuiltbyError("the scores and annotations were not all made for this ontology")
    return ontology


def _terms_in(source: Any) -> Statements:
    if isinstance(source, Statements):
        return source
    return Statements(InputFile.of(source), read_scored_terms(source), Roster([]))


def _held(stated: _Stated, role: str, ontology: Ontology, codes: frozenset[str]) -> Scores:
    """Who has which term, propagated: 1 for each such pair."""
    if isinstance(stated, Annotations):
        return Scores(stated.proteins, ontology, stated.positives(codes))
    file, proteins = stated.file, as_names(stated.roster.ids)
    rows = usable_rows(stated, ontology, as_is=role != "truth" or file.format == "table")
    annotations = assemble(proteins, ontology, [(rows, {p: i for i, p in enumerate(proteins)})])
    chosen = annotations.with_codes(codes)
    if not chosen.any():
        raise file.error("has no usable row with the chosen evidence codes; see --evidence")
    file.count("evidence code not chosen", int((~chosen).sum()))
    _say_what_was_dropped(file)
    return Scores(proteins, ontology, annotations.positives(codes))


def _say_what_was_dropped(file: InputFile) -> None:
    if reasons := [f"{rows:,} ({reason})" for reason, rows in file.dropped.items() if rows]:
        notify(f"{file.path}: of {file.rows:,} rows, left out {', '.join(reasons)}")


def _truths(held: Mapping[str, Scores], roots: bool) -> dict[str, Truth]:
    proteins, ontology = held["truth"].proteins, held["truth"].ontology
    aligned = {role: by_name(each.matrix, each.proteins, proteins) for role, each in held.items()}
    true, known = aligned["truth"], aligned.get("known")
    if known is not None and not known.nnz:
        notify("no protein of the truth has a known term, so nothing is left out")
    truths = {
        aspect: truth
        for aspect in ASPECT_NAMES
        if len(truth := Truth.of(proteins, ontology, true, aspect, known=known, roots=roots))
    }
    if not truths:
        raise GuiltbyError("the truth holds nothing to predict: only roots or known terms")
    if known is None and "train" in aligned:
        shared = true.multiply(aligned["train"]) @ ~ontology.roots
        if seen := np.count_nonzero(shared):
            notify(
                f"{seen:,} proteins have true terms that the training annotations hold too; "
                "give those as --known to judge only what is new"
            )
    return truths


def _given_information(path: File, ontology: Ontology, truths: Mapping[str, Truth]) -> Floats:
    information = read_information(path, ontology)
    true = np.concatenate([each.terms[np.unique(each.matrix.indices)] for each in truths.values()])
    if missing := np.count_nonzero(np.isnan(information[true])):
        notify(f"{path}: {missing:,} of the {len(true):,} true terms are not listed, and weigh 0")
    return np.nan_to_num(information)


def _scores(name: str, given: Predictions, ontology: Ontology, proteins: Names) -> Scores:
    if not isinstance(given, Scores):
        file = InputFile.of(given, "scores")
        scores = read_scores(file, ontology, proteins)
        _say_what_was_dropped(file)
        return scores
    if not ((given.matrix.data >= 0) & (given.matrix.data <= 1)).all():
        raise GuiltbyError("has scores outside [0, 1]; rescale them", path=name)
    return given


def _aligned(name: str, scores: Scores, aspect: str, truth: Truth, propagation: str) -> Sparse:
    matrix = truth.align(scores, propagation=propagation)
    if unscored := np.count_nonzero(row_counts(matrix) == 0):
        notify(
            f"{name}: {unscored:,} of the {len(truth):,} proteins with a truth have no score "
            f"({ASPECT_NAMES[aspect]}), which lowers recall"
        )
    return matrix
