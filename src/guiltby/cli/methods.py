import inspect
from dataclasses import fields
from typing import Annotated

import typer


def command(name: Annotated[str | None, typer.Argument(help="Only this method.")] = None) -> None:
    """List each method with its needs, parameters and citation."""
    from guiltby.core.errors import unknown_choice
    from guiltby.methods.registry import METHODS

    if name and name not in METHODS:
        raise unknown_choice("method", name, METHODS)
    for each in [name] if name else METHODS:
        entry = METHODS[each]
        print(f"{each}: {(inspect.getdoc(entry.method_class) or '').splitlines()[0]}")
        print(f"  needs: {' or '.join(need.value for need in entry.needs) or 'annotations only'}")
        if entry.citation:
            print(f"  cite: {entry.citation}")
        for field in fields(entry.method_class):
            if "help" in field.metadata:
                print(f"  --set {field.name}={field.default}: {field.metadata['help']}")
        print()
