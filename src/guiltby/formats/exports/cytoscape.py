"""A neighbourhood as Cytoscape's JSON (.cyjs)."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from guiltby.core.arrays import Indices, Sparse, binary, top_of_rows
from guiltby.core.errors import GuiltbyError
from guiltby.core.trails import Trail
from guiltby.formats.exports.calls import Calls
from guiltby.formats.scores import write_rows

PARTNERS = 25
"""A protein's strongest links in each source."""


def write_neighbourhood(calls: Calls, path: Path) -> None:
    """The proteins asked for, their strongest annotated partners, and the links among these."""
    trails = [trail for trail in calls.run.trails if trail.groups is None]
    partners = [top_of_rows(trail.ties[calls.proteins], PARTNERS).indices for trail in trails]
    members = np.unique(np.concatenate([calls.proteins, *partners]))
    edges = [edge for trail in trails for edge in _edges(calls, trail, members)]
    if not edges:
        names = ", ".join(calls.study.display_names[calls.proteins])
        raise GuiltbyError(f"the run holds no link of {names} to an annotated protein")
    document = {
        "data": {"name": ", ".join(calls.study.display_names[calls.proteins])},
        "elements": {
            "nodes": [{"data": node} for node in _nodes(calls, members)],
            "edges": [{"data": {"id": f"link {i}", **edge}} for i, edge in enumerate(edges)],
        },
    }
    write_rows(path, [], opening=json.dumps(document, indent=1))


def _nodes(calls: Calls, members: Indices) -> Iterator[dict[str, Any]]:
    study, ontology, specific = calls.study, calls.study.ontology, calls.specific
    sought = specific[calls.proteins].sum(axis=0) > 0
    known = study.curated[members]

    def names(terms: Sparse) -> list[str]:
        return ["; ".join(sorted(ontology.names[row])) for row in binary(terms).tolil().rows]

    columns = {
        "id": study.proteins[members].tolist(),
        "name": study.display_names[members].tolist(),
        "queried": np.isin(members, calls.proteins).tolist(),
        "predicted": names(specific[members]),
        "known": names(ontology.most_specific(known).multiply(~ontology.roots)),
        "supports": names(known.multiply(sought)),
    }
    for values in zip(*columns.values(), strict=True):
        yield dict(zip(columns, values, strict=True))


def _edges(calls: Calls, trail: Trail, members: Indices) -> Iterator[dict[str, Any]]:
    ids, ties = calls.study.proteins[members], trail.ties[members][:, members]
    links = sparse.triu(ties.maximum(ties.T), k=1)
    for first, second, weight in zip(links.row, links.col, links.data.tolist(), strict=True):
        ends = {"source": ids[first], "target": ids[second]}
        yield ends | {"interaction": trail.source, "weight": round(weight, 4)}
