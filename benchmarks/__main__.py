"""Measure guiltby on the data sets in GUILTBY_DATA, and print the tables of the docs."""

import argparse
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from types import ModuleType

from benchmarks.timing import hardware, speed_table
from guiltby.core.errors import GuiltbyError, unknown_choice
from guiltby.core.jobs import parallel

PARTS = ("accuracy", "papers", "speed")


def modules(part: str, names: Sequence[str], entry: str) -> list[ModuleType]:
    """The named modules of a part, or all that have the function `entry`."""
    folder = str(Path(__file__).parent / part)
    present = [each.name for each in iter_modules([folder]) if not each.name.startswith("_")]
    for name in set(names) - set(present):
        raise unknown_choice(f"benchmark of {part}", name, present)
    found = (import_module(f"benchmarks.{part}.{name}") for name in names or present)
    return [module for module in found if hasattr(module, entry)]


def run(part: str, options: argparse.Namespace) -> None:
    print(f"## {part.capitalize()}\n", flush=True)
    if part == "accuracy":
        from benchmarks import accuracy

        accuracy.main(options.names, options.method, reuse=options.reuse, run=not options.tables)
    elif part == "papers":
        for module in modules(part, options.names, "main"):
            module.main()
    else:
        found = modules(part, options.names, "measure")
        print(speed_table(row for module in found for row in module.measure()), end="\n\n")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("part", nargs="?", choices=PARTS, help="all three by default")
    add("names", nargs="*", help="only these tasks, papers or speed modules")
    add("--method", action="append", default=[], help="accuracy: only this method; may repeat")
    add("--reuse", action="store_true", help="accuracy: keep the results of earlier runs")
    add("--tables", action="store_true", help="accuracy: only print the results of earlier runs")
    add("--workers", type=int, help="cores to use; all by default")
    options = parser.parse_args(arguments)
    try:
        with parallel(options.workers):
            for part in [options.part] if options.part else PARTS:
                run(part, options)
            print(hardware())
    except GuiltbyError as error:
        raise SystemExit(f"error: {error}") from None


if __name__ == "__main__":
    main()
