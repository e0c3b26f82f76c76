"""HTML pages that are one file each, ask for nothing outside it, and keep users' text as text."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from guiltby import __version__


def render(template: str, **values: Any) -> str:
    """Fill a template that extends `base.html`. Filters: `count`, `decimal` and `percent`."""
    return _environment().get_template(template).render(version=__version__, **values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("guiltby.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    for name, form in {"count": ",.0f", "decimal": ".3f", "percent": ".0%"}.items():
        environment.filters[name] = lambda value, form=form: _number(value, form)
    return environment


def _number(value: float | None, form: str) -> str:
    return "\N{EN DASH}" if value is None or value != value else format(value, form)
