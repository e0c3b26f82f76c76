"""`predict --model`: a trained model beside a study's own evidence, or in place of its labels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from guiltby.core.arrays import Indices, Sparse, binary, indicator, kept, placed_at, positions
from guiltby.core.events import notify, track
from guiltby.core.evidence import Groups, Opinion
from guiltby.core.reference import taxa_of
from guiltby.core.run import Run
from guiltby.core.study import FEWEST_PROTEINS, Study
from guiltby.evidence.homology import homology
from guiltby.evidence.networks import all_networks
from guiltby.formats.identifiers.names import species
from guiltby.methods.ensemble.spreading import Spreading
from guiltby.methods.predictor import Predictor
from guiltby.workflows.files import File, Files
from guiltby.workflows.model import TrainedModel, open_model
from guiltby.workflows.runs import Output, finish_run

MODEL = "model"
NEARLY_IDENTICAL = 0.97


def with_model_as_source(study: Study, model: TrainedModel, constraints: Files) -> Study:
    """The study with one more source: what the model predicts from each sequence."""
    forbidden, joined = model.forbidden(constraints, study), model.joined_by(study)
    twins, sequenced = _twins(joined), np.flatnonzero(study.evidence.sequences != "")
    joined = joined.hide(twins)
    aspects = [a for a in model.ensembles if joined.focus(a).labels.known.sum() >= FEWEST_PROTEINS]
    if not aspects:
        notify("the model is left out, as it was trained on this study's own proteins")
        return study
    if len(twins):
        notify(f"{len(twins):,} of the model's proteins are this study's own, and are left out")
    scored = called = sparse.csr_array((len(study), len(joined.ontology)), dtype=np.float32)
    for aspect in track(aspects, "Applying the model", len(aspects)):
        predictor = model.predictor(joined, aspect, forbidden)
        found = predictor.scores(joined.evidence.established + sequenced)
        scores = placed_at(found.matrix, sequenced, len(study))
        scored, called = scored + scores, called + kept(scores, scores.data >= predictor.cutoff)
    # As groups, the calls also inform a study whose terms are not the model's.
    members = joined.ontology.most_specific(binary(called))
    used = np.unique(members.indices)
    groups = Groups(MODEL, members[:, used], joined.ontology.names[used])
    opinion = Opinion(MODEL, _in_terms_of(study, scored, joined))
    evidence = replace(study.evidence, groups=(*study.evidence.groups, groups), opinions=(opinion,))
    return replace(study, evidence=evidence)


def _twins(joined: Study) -> Indices:
    """Reference proteins that are the newcomers themselves, whose labels would leak back."""
    evidence, first = joined.evidence, joined.evidence.established
    assert evidence.sequences is not None
    theirs = set(evidence.sequences[first:])
    identical = np.flatnonzero([each in theirs for each in evidence.sequences[:first]])
    # Other isoforms and releases of a protein differ a little, but are of its species.
    hits, lengths = homology(evidence), np.array([*map(len, evidence.sequences)])
    hits = hits.where((hits.query >= first) & (hits.identity >= NEARLY_IDENTICAL))
    taxa = np.array([*map(species, taxa_of(evidence).tolist())])
    own, other = taxa[hits.query], taxa[hits.subject]
    whole = 2 * hits.length >= np.minimum(lengths[hits.query], lengths[hits.subject])
    return np.union1d(identical, hits.subject[whole & ((own == other) | (own * other == 0))])


def _in_terms_of(study: Study, scores: Sparse, joined: Study) -> Sparse:
    places = positions(joined.ontology.ids, study.ontology.ids)
    shared = np.flatnonzero(places >= 0)
    return scores @ indicator(shared, places[shared], (len(places), len(study.ontology)))


def run_without_labels(
    study: Study,
    model: TrainedModel | File,
    targets: Indices,
    output: Output,
    aspects: str | Sequence[str] | None,
    constraints: Files,
    *,
    spread: bool,
    notices: list[str],
) -> Run:
    """What `annotate` gives, helped by the study's networks."""
    if (~study.annotations.negated).any():
        notify("no annotation is curated, so the scores are the model's; see also --evidence")
    model = open_model(model)
    chosen, forbidden = model.aspects(aspects), model.forbidden(constraints, study)
    joined = model.joined_by(study)
    first = joined.evidence.established
    networks = tuple(
        replace(each, weights=sparse.block_diag([Sparse((first, first)), each.weights], "csr", "f"))
        for each in (all_networks(study.evidence) if spread else ())
    )

    def predictor(aspect: str) -> Predictor:
        plain = model.predictor(joined, aspect, forbidden)
        return replace(plain, model=Spreading.over(networks, plain)) if networks else plain

    options = {"aspects": chosen, "constraints": bool(forbidden), "spread": bool(networks)}
    return finish_run(
        # The stored ensemble must not see the networks, but the run counts them as evidence.
        replace(joined, evidence=replace(joined.evidence, networks=networks)),
        map(predictor, track(chosen, "Predicting", len(chosen))),
        targets + first,
        output,
        record={"command": "predict", "method": "ensemble", "options": options, **model.summary()},
        notices=notices,
    )
