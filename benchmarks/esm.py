"""The ensemble on CAFA3 with ESM-2 embeddings: `python -m benchmarks.esm [MODEL]`."""

import sys
from dataclasses import replace

from benchmarks import tasks
from benchmarks.accuracy_tables import OURS, group_table
from guiltby.evidence.embeddings import with_embeddings
from guiltby.methods.ensemble.method import Ensemble
from guiltby.protocols.compare import Contest


def main(model: str = "8M") -> None:
    split = tasks.cafa3()
    study = replace(split.study, evidence=with_embeddings(split.study.evidence, model))
    contest = Contest([replace(split, study=study)], bootstrap=0)
    outcomes = [each for a in split.aspects for each in contest.run(OURS, Ensemble(), a)]
    print(group_table({f"cafa3, ESM-2 {model}": {OURS: outcomes}}))


if __name__ == "__main__":
    main(*sys.argv[1:])
