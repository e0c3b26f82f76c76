import shlex
from pathlib import Path
from typing import Annotated

from guiltby.cli.options import (
    Aspects,
    Force,
    Seed,
    Settings,
    option,
    parse_settings,
    with_inputs,
    with_resources,
)
from guiltby.core.inputs import Inputs


@with_resources
@with_inputs
def command(
    inputs: Inputs,
    out: Annotated[Path, option("The folder for the model.", metavar="MODEL")],
    settings: Settings = None,
    aspects: Aspects = None,
    seed: Seed = 0,
    force: Force = False,
) -> None:
    """Learn a reusable model from annotated sequences."""
    from guiltby.core.ontology import ASPECT_NAMES
    from guiltby.workflows.train import train

    settled = parse_settings(settings)
    record = train(inputs, out, settings=settled, aspects=aspects, seed=seed, force=force).record
    counts = record["counts"]
    species = f" of {counts['species']:,} species" if counts["species"] else ""
    print(f"Learnt from {counts['proteins']:,} proteins{species}.")
    print(f"{'':12}{'proteins':>9}{'terms':>8}{'Fmax':>7}{'(naive)':>9}")
    for name, each in record["aspects"].items():
        print(
            f"{ASPECT_NAMES[name]:12}{each['annotated']:>9,}{each['terms']:>8,}"
            f"{each['accuracy']['fmax']:>7.2f}{each['accuracy']['naive_fmax']:>9.2f}"
        )
    print("Fmax is from held-out proteins of the same species, which flatters: others are harder.")
    print(f"Apply it with: guiltby annotate FASTA --model {shlex.quote(str(out))} --out DIR")
