from pathlib import Path
from typing import Annotated

from guiltby.cli.options import (
    Aspects,
    Constraints,
    Force,
    MinScore,
    Out,
    Seed,
    Settings,
    option,
    parse_settings,
    with_inputs,
    with_resources,
)
from guiltby.cli.summary import print_summary
from guiltby.core.inputs import Inputs


@with_resources
@with_inputs
def command(
    inputs: Inputs,
    out: Out,
    method: Annotated[str, option("See `guiltby methods`.", metavar="NAME")] = "ensemble",
    settings: Settings = None,
    aspects: Aspects = None,
    targets: Annotated[
        Path | None, option("Write only these proteins, listed one a line.", metavar="FILE")
    ] = None,
    model: Annotated[
        Path | None,
        option("A folder from `train`, as one more source.", "--model", metavar="MODEL"),
    ] = None,
    constraints: Constraints = None,
    spread: Annotated[
        bool, option("Without annotations: pass the model's scores along the networks.")
    ] = True,
    min_score: MinScore = 0.01,
    raw: Annotated[bool, option("Write the method's own scores and calls.", "--raw")] = False,
    seed: Seed = 0,
    force: Force = False,
) -> None:
    """Predict new functions for the proteins of a study."""
    options = dict(locals())
    from guiltby.workflows.predict import predict

    options["settings"] = parse_settings(settings)
    print_summary(predict(options.pop("inputs"), **options), out)
