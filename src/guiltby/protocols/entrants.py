"""From the names and settings that a user gives to the methods of a benchmark."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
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
SETS = {
    "default": ("ensemble", *BASELINES),
    "baselines": BASELINES,
    "votes": ("majority", "chi-square", "knn", "homology", "interaction"),
    "all": tuple(METHODS),
}
"""These stand for those of their methods that the evidence lets run."""


@dataclass(frozen=True)
class Entrant:
    label: str
    method: Method
    name: str | None = None
    """In the registry; a user's own method has none."""
    optional: bool = False
    """It came with a set, so the others go on if it refuses the study."""

    def describe(self) -> dict[str, Any]:
        parameters = dict(vars(self.method)) if self.name else {}
        return {"method": self.name or type(self.method).__name__, "parameters": parameters}

    def derive_evidence(self, evidence: Evidence) -> None:
        """Do the shared, label-free work first, so that it counts towards no method's time."""
        needs = METHODS[self.name].needs if self.name else ()
        if Need.NETWORK in needs:
            all_networks(evidence)
        if Need.HITS in needs and evidence.sequences is not None:
            homology(evidence)


def entrants(
    methods: Methods, evidence: Evidence, settings: Mapping[str, Any], seed: int = 0
) -> list[Entrant]:
    """A method is a name, `LABEL=NAME`, a set or an object. A setting's key is `LABEL.KEY`."""
    chosen: dict[str, str | Method] = {}
    named = set()
    for label, method, of_set in _labelled(methods, evidence):
        if chosen.setdefault(checked_label(label), method) != method:
            raise GuiltbyError(f"two methods are called {label!r}; give one as LABEL=METHOD")
        if not of_set:
            named.add(label)
    parameters = _by_label(settings, [k for k, method in chosen.items() if isinstance(method, str)])

    def entrant(label: str, method: str | Method) -> Entrant:
        if not isinstance(method, str):
            return Entrant(label, method)
        made = make_method(method, evidence, parameters[label], seed=seed)
        return Entrant(label, made, method, optional=label not in named)

    return [entrant(label, method) for label, method in chosen.items()]


def checked_label(label: str) -> str:
    if not re.fullmatch(r"\w[\w .+-]*", label):
        raise GuiltbyError(f"a method's label takes letters, digits and . + - _, but is {label!r}")
    return label


def _by_label(settings: Mapping[str, Any], labels: list[str]) -> dict[str, dict[str, Any]]:
    parameters: dict[str, dict[str, Any]] = {label: {} for label in labels}
    for key, value in settings.items():
        label, _, name = key.rpartition(".")
        if not label and len(labels) != 1:
            raise GuiltbyError(f"--set takes METHOD.KEY=VALUE, but got {key!r}")
        if (label := label or labels[0]) not in parameters:
            raise unknown_choice("method in --set", label, labels)
        parameters[label][name] = value
    return parameters


def _labelled(methods: Any, evidence: Evidence) -> Iterator[tuple[str, str | Method, bool]]:
    if isinstance(methods, Mapping):
        yield from ((label, method, False) for label, method in methods.items())
        return
    several = isinstance(methods, Iterable) and not isinstance(methods, str)
    for each in methods if several else [methods]:
        if not isinstance(each, str):
            yield type(each).__name__, each, False
        elif each in SETS:
            yield from ((n, n, True) for n in SETS[each] if METHODS[n].can_run(evidence))
        else:
            label, _, name = each.rpartition("=")
            yield label or name, name, False
