"""A neighbourhood as Cytoscape's JSON (.cyjs)."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from guiltby.core.arrays import Indices, Sparse, binary
from guiltby.core.errors import GuiltbyError
from guiltby.core.evidence import Network
from guiltby.formats.exports.calls import Calls

PARTNERS = 25
"""A protein's strongest links in each source."""


def write_neighbourhood(calls: Calls, path: Path) -> None:
    """The proteins asked for, their strongest partners, and all the links among these."""
    nodes = set(calls.proteins.tolist())
    for network in calls.networks:
        for protein in calls.proteins:
            links = network.weights[[protein]].sorted_indices()
            nodes.update(links.indices[np.argsort(-links.data, kind="stable")[:PARTNERS]].tolist())
    if len(nodes) == len(calls.proteins) == 1:
        raise GuiltbyError(f"{calls.study.proteins[calls.proteins[0]]} has no link in this run")
    members = np.array(sorted(nodes))
    edges = [edge for network in calls.networks for edge in _edges(calls, network, members)]
    document = {
        "data": {"name": ", ".join(calls.study.display_names[calls.proteins])},
        "elements": {
            "nodes": [{"data": node} for node in _nodes(calls, members)],
            "edges": [{"data": {"id": f"link {i}", **edge}} for i, edge in enumerate(edges)],
        },
    }
    path.write_text(json.dumps(document, indent=1))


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


def _edges(calls: Calls, network: Network, members: Indices) -> Iterator[dict[str, Any]]:
    ids = calls.study.proteins[members]
    links = sparse.triu(network.weights[members][:, members], k=1)
    for first, second, weight in zip(links.row, links.col, links.data.tolist(), strict=True):
        ends = {"source": ids[first], "target": ids[second]}
        yield ends | {"interaction": network.name, "weight": round(weight, 4)}
