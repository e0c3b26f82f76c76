"""Method parameters: declared once as dataclass fields, then listed, parsed and checked."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import field, fields
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from guiltby.core.errors import GuiltbyError, unknown_choice

_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def parameter(default: Any, help: str, *, low: float = -math.inf, high: float = math.inf) -> Any:
    """A field with the text that `guiltby methods` shows, and its inclusive bounds."""
    return field(default=default, metadata={"help": help, "bounds": (low, high)})


def parse_parameters(method_class: type, given: Mapping[str, Any]) -> dict[str, Any]:
    """Convert `--set` text to each field's type, and check names, choices and bounds."""
    hints = get_type_hints(method_class)
    declared = {each.name: each for each in fields(method_class)}
    parsed = {}
    for key, raw in given.items():
        name = key.replace("-", "_")
        if name not in declared:
            raise unknown_choice("parameter", key, declared)
        value = parsed[name] = _convert(name, raw, hints[name])
        # Only `seed` is declared without bounds.
        low, high = declared[name].metadata.get("bounds", (0, math.inf))
        if isinstance(value, int | float) and not low <= value <= high:
            allowed = f"be at least {low}" if high == math.inf else f"lie between {low} and {high}"
            raise GuiltbyError(f"{name} must {allowed}, but is {value}")
    return parsed


def as_text(value: Any) -> str:
    """A parameter's value as `--set` takes it.

    >>> [as_text(each) for each in (True, None, (0.1, 3), "multi")]
    ['true', 'none', '0.1,3', 'multi']
    """
    if isinstance(value, tuple):
        return ",".join(map(as_text, value))
    return str(value).lower() if isinstance(value, bool | None) else str(value)


def _convert(name: str, value: Any, hint: Any) -> Any:
    text = str(value).strip()
    if get_origin(hint) in (Union, UnionType):
        (inner,) = (each for each in get_args(hint) if each is not NoneType)
        return None if text.lower() == "none" else _convert(name, value, inner)
    if get_origin(hint) is tuple:
        parts = value if isinstance(value, list | tuple) else text.split(",")
        return tuple(_convert(name, part, get_args(hint)[0]) for part in parts if part != "")
    if hint is bool or get_origin(hint) is Literal:
        choices = _TRUTH if hint is bool else {choice: choice for choice in get_args(hint)}
        if text.lower() not in choices:
            raise unknown_choice(f"value of {name}", value, choices)
        return choices[text.lower()]
    if hint is str:
        return text
    with suppress(ValueError, OverflowError):
        if math.isfinite(number := hint(text)):
            return number
    kind = "a whole number" if hint is int else "a number"
    raise GuiltbyError(f"{name} must be {kind}, but is {value!r}")
