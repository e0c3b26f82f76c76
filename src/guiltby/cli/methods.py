import inspect
import shutil
import textwrap
from dataclasses import fields
from typing import Annotated

import typer


def command(name: Annotated[str | None, typer.Argument(help="Only this method.")] = None) -> None:
    """List each method with its needs, parameters and citation."""
    from guiltby.core.errors import unknown_choice
    from guiltby.methods.parameters import as_text
    from guiltby.methods.registry import METHODS

    if name and name not in METHODS:
        raise unknown_choice("method", name, METHODS)
    for each in [name] if name else METHODS:
        entry = METHODS[each]
        _line(f"{each}: {(inspect.getdoc(entry.method_class) or '').splitlines()[0]}")
        _line(f"  needs: {' or '.join(need.value for need in entry.needs) or 'annotations only'}")
        if entry.citation:
            _line(f"  cite: {entry.citation}")
        for field in fields(entry.method_class):
            if "help" in field.metadata:
                _line(f"  --set {field.name}={as_text(field.default)}  {field.metadata['help']}")
        print()


def _line(text: str) -> None:
    width = shutil.get_terminal_size((120, 24)).columns
    print(textwrap.fill(text, width, subsequent_indent=" " * 8, break_on_hyphens=False))
