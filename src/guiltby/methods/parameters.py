"""Method parameters: declared once as dataclass fields, then listed, parsed and checked."""

import math
from collections.abc import Mapping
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
        low, high = declared[name].metadata.get("bounds", (-math.inf, math.inf))
        if isinstance(value, int | float) and not low <= value <= high:
            raise GuiltbyError(f"{name} must lie between {low} and {high}, but is {value}")
    return parsed


def _convert(name: str, value: Any, hint: Any) -> Any:
    text = str(value).strip()
    if get_origin(hint) in (Union, UnionType):
        (inner,) = (each for each in get_args(hint) if each is not NoneType)
        return None if text.lower() == "none" else _convert(name, value, inner)
    if get_origin(hint) is tuple:
        parts = text.split(",") if isinstance(value, str) else value
        return tuple(_convert(name, part, get_args(hint)[0]) for part in parts if part != "")
    if hint is bool or get_origin(hint) is Literal:
        choices = _TRUTH if hint is bool else {choice: choice for choice in get_args(hint)}
        if text.lower() not in choices:
            raise unknown_choice(f"value of {name}", value, choices)
        return choices[text.lower()]
    try:
        return hint(text)
    except ValueError:
        kind = "a whole number" if hint is int else "a number"
        raise GuiltbyError(f"{name} must be {kind}, but is {value!r}") from None
