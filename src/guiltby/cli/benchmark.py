from typing import Annotated

from guiltby.cli.options import (
    Aspects,
    Force,
    Out,
    Seed,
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
    out: Out,
    methods: Annotated[
        list[str] | None,
        option("A method, LABEL=METHOD, baselines, votes or all.", "--method", metavar="NAME"),
    ] = None,
    settings: Annotated[
        list[str] | None, option("A method's parameter.", "--set", metavar="LABEL.KEY=VALUE")
    ] = None,
    scores: Annotated[
        list[str] | None,
        option("An outside predictor's scores; {fold} stands for a fold.", metavar="LABEL=FILE"),
    ] = None,
    aspects: Aspects = None,
    folds: Annotated[int | None, option("Cross-validate; 5 by default.", metavar="K")] = None,
    repeats: Annotated[int, option("Draw the folds this often.", metavar="N")] = 1,
    homologues: Annotated[bool, option("Keep homologues in one fold.", "--homologues")] = False,
    leave_one_out: Annotated[
        bool, option("Hide one protein at a time, where that is cheap.", "--leave-one-out")
    ] = False,
    test: Annotated[str | None, option("Hide these proteins, one a line.", metavar="FILE")] = None,
    mask: Annotated[
        int | None, option("Hide N proteins for each combination of networks.", metavar="N")
    ] = None,
    later: Annotated[
        list[str] | None, option("Test on what these annotations add.", metavar="FILE")
    ] = None,
    date: Annotated[
        str | None, option("Train on the annotations up to this day.", metavar="YYYY-MM-DD")
    ] = None,
    raw: Annotated[bool, option("Judge uncalibrated scores, term by term.", "--raw")] = False,
    bootstrap: Annotated[int, option("Rounds, for intervals.", min=0, metavar="N")] = 1000,
    export_folds: Annotated[
        bool, option("Write each fold's labels, targets and truth.", "--export-folds")
    ] = False,
    figures: Annotated[bool, option("Save the report's figures as SVG.", "--figures")] = False,
    seed: Seed = 0,
    force: Force = False,
) -> None:
    """Rank methods on the same leak-free splits."""
    options = dict(locals())
    from guiltby.workflows.benchmark import PAGE, benchmark

    options |= {"settings": parse_settings(settings), "scores": parse_settings(scores, "--scores")}
    print(benchmark(options.pop("inputs"), **options))
    print(f"\nThe report is {out / PAGE}")
