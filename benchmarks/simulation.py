"""A simulated study of any size, as files: modules of proteins that share links and terms.

The terms are the bundled example's process terms, drawn as often as they are stated there.
"""

from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.datasets import write
from guiltby.core.inputs import Inputs, Source
from guiltby.formats.study_file import write_study_file
from guiltby.workflows.demo import EXAMPLE
from guiltby.workflows.study import read_study

MODULE, LINKS, ANNOTATED = 20, 25, 0.7


def write_simulation(size: int, folder: Path) -> Path:
    """`size` proteins with `LINKS` times as many edges, and two domains each."""
    rng, example = np.random.default_rng(0), read_study(EXAMPLE)
    stated, ontology = example.annotations, example.ontology
    stated = stated.term[stated.with_codes(example.codes) & (ontology.aspects == "P")[stated.term]]
    names = pl.Series([f"G{number:07}" for number in rng.permutation(size)])
    modules = size // MODULE

    def draws(
        proteins: np.ndarray, each: int, choices: int, noise: float
    ) -> tuple[np.ndarray, ...]:
        """For every protein some of its module's `choices`, or by chance another module's."""
        who = np.repeat(proteins, each)
        stray = rng.random(len(who)) < noise
        module = np.where(stray, rng.integers(modules, size=len(who)), who // MODULE)
        return who, module * choices + rng.integers(choices, size=len(who))

    everyone = np.arange(size)
    first, second = draws(everyone, LINKS, MODULE, 0.85)
    edges = {"a": names[first], "b": names[second], "w": rng.uniform(0.2, 1, len(first)).round(3)}
    who, family = draws(everyone, 2, 4, 0.5)
    domains = pl.DataFrame({"protein": names[who], "domain": family})
    domains = domains.with_columns(domain=pl.format("PF{}", "domain"))
    who, slot = draws(everyone[rng.random(size) < ANNOTATED], 3, 4, 0.4)
    terms = pl.Series(ontology.ids[rng.choice(stated, modules * 4)].tolist())[slot]
    folder.mkdir(parents=True, exist_ok=True)
    inputs = Inputs(
        annotations=(write(pl.DataFrame({"p": names[who], "t": terms}), folder / "terms.tsv"),),
        ontology=EXAMPLE.parent / "go.obo.xz",
        network=(Source(write(pl.DataFrame(edges), folder / "network.tsv")),),
        domains=(Source(write(domains, folder / "domains.tsv")),),
    )
    write_study_file(folder / "study.toml", inputs)
    return folder / "study.toml"
