"""From the names and settings that a user gives to the methods of a benchmark."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from guiltby.core.errors import GuiltbyError, unknown_choice
from guiltby.core.evidence import Evidence
from guiltby.evidence.homology import homology
from guiltby.evidence.networks import all_networks
from guiltby.methods.needs import Need
from guiltby.methods.protocol import Method
from guiltby.methods.registry import METHODS, make_method

Methods: TypeAlias = str | Method | Iterable[str | Method] | Mapping[str, str | Method]

BASELINES = ("naive", "degree", "genemania")
SETS = {"baselines": BASELINES, "default": ("ensemble", *BASELINES), "all": tuple(METHODS)}
"""These stand for those of their methods that the evidence lets run."""


def entrants(
    methods: Methods, evidence: Evidence, settings: Mapping[str, Any], seed: int = 0
) -> dict[str, Method]:
    """Each method under its label. A setting's key is `LABEL.PARAMETER`."""
    chosen: dict[str, str | Method] = {}
    for label, method in _labelled(methods, evidence):
        if chosen.setdefault(checked_label(label), method) != method:
            raise GuiltbyError(f"two methods are called {label!r}; give one as LABEL=METHOD")
    parameters: dict[str, dict[str, Any]] = {k: {} for k, v in chosen.items() if isinstance(v, str)}
    for key, value in settings.items():
        label, _, name = key.rpartition(".")
        if not label and len(parameters) != 1:
            raise GuiltbyError(f"--set takes METHOD.KEY=VALUE, but got {key!r}")
        if (label := label or next(iter(parameters))) not in parameters:
            raise unknown_choice("method in --set", label, parameters)
        parameters[label][name] = value
    return {
        label: make_method(method, evidence, parameters[label], seed=seed)
        if isinstance(method, str)
        else method
        for label, method in chosen.items()
    }


def checked_label(label: str) -> str:
    if not re.fullmatch(r"\w[\w .+-]*", label):
        raise GuiltbyError(f"a method's label takes letters, digits and . + - _, but is {label!r}")
    return label


def derive_evidence(methods: Iterable[Method], evidence: Evidence) -> None:
    """Do the shared, label-free work first, so that it counts towards no method's time."""
    locations = {f"{type(each).__module__}:{type(each).__name__}" for each in methods}
    entries = [e for e in METHODS.values() if f"guiltby.methods.{e.location}" in locations]
    needs = {need for entry in entries for need in entry.needs}
    if Need.NETWORK in needs:
        all_networks(evidence)
    if Need.HITS in needs and evidence.sequences is not None:
        homology(evidence)


def _labelled(methods: Methods, evidence: Evidence) -> Iterator[tuple[str, str | Method]]:
    if isinstance(methods, Mapping):
        yield from methods.items()
        return
    several = isinstance(methods, Iterable) and not isinstance(methods, str)
    for each in methods if several else [methods]:  # type: ignore[union-attr]
        if not isinstance(each, str):
            yield type(each).__name__, each  # type: ignore[misc]
        elif each in SETS:
            yield from ((name, name) for name in SETS[each] if METHODS[name].can_run(evidence))
        else:
            label, _, name = each.rpartition("=")
            yield label or name, name
