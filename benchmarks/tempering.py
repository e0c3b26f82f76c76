"""Measure the ensemble's tempering on time splits inside the training data of two tasks.

The newest annotations used are those that the tasks train on, so no test label is seen.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks import datasets, tasks
from benchmarks.timing import markdown
from guiltby.core.study import Study
from guiltby.methods.ensemble.background import VIEWS, views_of
from guiltby.methods.ensemble.method import Ensemble
from guiltby.methods.ensemble.tempering import LOWEST_MEASURED, TEMPERING, prior_odds
from guiltby.protocols.time_split import FIRST_TERM, PARTIAL_KNOWLEDGE, cut_at, time_split

CUTS = {"yeast": (datasets.yeast_2011, 20071231), "human": (datasets.human, 20141231)}
MOST_TARGETS = 1500


def fits(study: Study, date: int) -> Iterator[tuple[str, str, float, float, float]]:
    """For each aspect and view: the weights that lead from untempered log odds to true ones."""
    split = time_split(cut_at(study, date), study.annotations)
    for aspect in split.aspects:
        focus = split.study.focus(aspect)
        model = Ensemble().fit(focus, scored=split.proteins(aspect))
        for view, group in {"informed": FIRST_TERM, "partial": PARTIAL_KNOWLEDGE}.items():
            targets = split.targets(aspect, group)
            rows = np.flatnonzero(views_of(focus)[targets.proteins] == VIEWS.index(view))
            rows = np.random.default_rng(0).permutation(rows)[:MOST_TARGETS]
            proteins = targets.proteins[rows]
            odds = model.stacker(view).log_odds(model.block(view, proteins))
            columns = np.searchsorted(targets.truth.terms, focus.labels.terms)
            truth = targets.truth.matrix[rows][:, columns].toarray()
            pairs = (odds > LOWEST_MEASURED) & (focus.labels.matrix[proteins].toarray() == 0)
            design = np.c_[odds[pairs], prior_odds(focus.labels.prior)[np.nonzero(pairs)[1]]]
            line = LogisticRegression(C=np.inf).fit(design, truth[pairs])
            yield view, aspect, *line.coef_[0].tolist(), float(line.intercept_[0])


def main() -> None:
    found = defaultdict(list)
    for organism, (dataset, date) in CUTS.items():
        for view, aspect, *line in fits(tasks.study_of(dataset), date):
            found[view].append((view, f"{organism} {aspect}", *line))
    rows = []
    for view, lines in found.items():
        mean = np.mean([line[2:] for line in lines], axis=0).tolist()
        rows += [*lines, (view, "mean", *mean), (view, "in use", *TEMPERING[view])]
    print(markdown(("View", "Split", "Held-out log odds", "Prior log odds", "Constant"), rows))


if __name__ == "__main__":
    main()
