"""Predict protein function by guilt by association.

Names are imported on first use, so that the command starts quickly.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "GuiltbyError": "core.errors",
    "Ontology": "core.ontology",
    "Run": "core.run",
    "Scores": "core.scores",
    "Study": "core.study",
    "Inputs": "core.inputs",
    "Source": "core.inputs",
    "resources": "workflows.resources",
    "listening": "core.events",
    "read_study": "workflows.study",
    "inspect": "workflows.inspect",
    "fetch": "workflows.fetch",
    "predict": "workflows.predict",
    "open_run": "formats.run",
    "demo": "workflows.demo",
    "explain": "workflows.explain",
    "expand": "workflows.expand",
    "export": "workflows.export",
    "train": "workflows.train",
    "annotate": "workflows.annotate",
    "annotate_each": "workflows.annotate",
    "open_model": "workflows.model",
    "evaluate": "workflows.evaluate",
    "benchmark": "workflows.benchmark",
    "lin_similarity": "methods.label_knn.semantic",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'guiltby' has no attribute {name!r}")
    return getattr(import_module(f"guiltby.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
