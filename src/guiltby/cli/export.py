from pathlib import Path
from typing import Annotated

from guiltby.cli.console import showing_progress
from guiltby.cli.options import RunFolder, Taxon, option


def command(
    run: RunFolder,
    format: Annotated[
        str,
        option(
            "gaf, gmt, topgo, clusterprofiler, goatools, cafa, parquet, excel or cytoscape.",
            metavar="NAME",
        ),
    ],
    out: Annotated[Path, option("The file to write.", metavar="FILE")],
    min_probability: Annotated[
        float | None, option("Cut here, not at the run's recommended cut-offs.", metavar="P")
    ] = None,
    slim: Annotated[
        Path | None, option("Map to this slim: OBO, or a list.", metavar="FILE")
    ] = None,
    protein: Annotated[
        list[str] | None, option("Only this protein; cytoscape needs one.", metavar="NAME")
    ] = None,
    with_known: Annotated[
        bool, option("Add the training annotations, as for enrichment.", "--with-known")
    ] = False,
    taxon: Taxon = None,
    force: Annotated[bool, option("Replace that file.", "--force")] = False,
) -> None:
    """Write a run's predictions in a form that another program reads."""
    options = dict(locals())
    from guiltby.workflows.export import export

    with showing_progress():
        print(f"wrote {export(**options)}")
