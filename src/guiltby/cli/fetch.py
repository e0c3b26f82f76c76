from shlex import quote
from typing import Annotated

import typer

from guiltby.cli.console import showing_progress
from guiltby.cli.options import Force, Out, option, parse_settings


def command(
    organism: Annotated[
        list[str],
        typer.Argument(help="yeast, Homo sapiens, 10090, ...; or swissprot.", metavar="ORGANISM"),
    ],
    out: Out,
    go_release: Annotated[str | None, option("A dated GO release.", metavar="YYYY-MM-DD")] = None,
    string: Annotated[bool, option("Get the STRING network.")] = True,
    string_version: Annotated[
        str | None, option("Another version of STRING.", metavar="12.0")
    ] = None,
    string_taxon: Annotated[
        int | None, option("STRING's id for the organism.", min=1, metavar="ID")
    ] = None,
    biogrid: Annotated[bool, option("Get BioGRID too.", "--biogrid")] = False,
    biogrid_release: Annotated[str | None, option("A fixed release.", metavar="4.4.226")] = None,
    address: Annotated[
        list[str] | None, option("Another base address for a service.", metavar="SERVICE=URL")
    ] = None,
    use: Annotated[
        list[str] | None, option("Take one file from a path or a URL.", metavar="FILE=PLACE")
    ] = None,
    refresh: Annotated[bool, option("Download again what the cache holds.", "--refresh")] = False,
    force: Force = False,
) -> None:
    """Download public data on an organism, and write a study.toml."""
    options = dict(locals())
    from guiltby.workflows.fetch import fetch

    options["organism"] = " ".join(organism)
    options["addresses"] = parse_settings(options.pop("address"), "--address")
    options["use"] = parse_settings(use, "--use")
    with showing_progress():
        fetched = fetch(**options)
    found, study = fetched.organism, quote(str(fetched.study_file))
    print(
        f"{found.name}, taxon {found.taxon}, proteome {found.proteome}" if found else "Swiss-Prot"
    )
    for each in fetched.downloads:
        print(f"  {each.kind}: {each.release or each.retrieved or each.address}")
    step, result = ("predict", "results") if found else ("train", "model")
    print(f"Next: guiltby {step} {study} --out {result}")
