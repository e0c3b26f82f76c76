"""Boosted trees: grown by LightGBM, but kept and run as plain arrays.

They run as in QuickScorer (Lucchese et al. 2015): every split that sends a pair to the right
strikes out the leaves on its left, and the first leaf that remains is the pair's. That has no
branches, so it vectorises.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numba import njit

from guiltby.core.arrays import Floats, Indices, Mask
from guiltby.core.errors import GuiltbyError
from guiltby.core.jobs import workers

LEAVES = 24
SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.13,
    "num_leaves": LEAVES,
    "min_sum_hessian_in_leaf": 30,
    "lambda_l2": 100,
    "feature_fraction": 0.4,
    "max_bin": 63,
    "bin_construct_sample_cnt": 30_000,
    "use_missing": False,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}
_DE_BRUIJN = 0x077CB531
"""Multiplied by any one bit, it has five highest bits that tell which."""
_CHUNK = 256


@dataclass(frozen=True)
class Forest:
    """Each array has a row for each tree, and all but `values` a column for each split."""

    features: Indices
    thresholds: Floats
    struck: Indices
    """The leaves to the left of the split, as bits."""
    values: Floats

    @classmethod
    def grow(
        cls,
        table: Floats,
        truth: Mask,
        weights: Floats,
        start: Floats,
        *,
        rising: Sequence[bool],
        trees: int,
        seed: int,
    ) -> Self:
        """Learn to correct the log odds at the `start`. The table is features by pairs."""
        if not trees or truth.all() or not truth.any():
            return cls.of([])
        import lightgbm

        chosen = {
            "monotone_constraints": [*map(int, rising)],
            "seed": seed,
            "num_threads": workers(),
        }
        data = lightgbm.Dataset(table.T, truth, weight=weights, init_score=start)
        return cls.of(lightgbm.train(SETTINGS | chosen, data, trees).dump_model()["tree_info"])

    @classmethod
    def of(cls, trees: Sequence[dict[str, Any]]) -> Self:
        """From LightGBM's description."""
        features, struck = np.zeros((2, len(trees), LEAVES - 1), np.uint32)
        exact, values = np.zeros(features.shape), np.zeros((len(trees), 32), np.float32)

        def walk(tree: int, node: dict[str, Any], first_leaf: int) -> int:
            if "leaf_value" in node:
                values[tree, (_DE_BRUIJN << first_leaf) % 2**32 >> 27] = node["leaf_value"]
                return first_leaf + 1
            middle, at = walk(tree, node["left_child"], first_leaf), (tree, node["split_index"])
            features[at], exact[at] = node["split_feature"], node["threshold"]
            struck[at] = 2**middle - 2**first_leaf
            return walk(tree, node["right_child"], middle)

        for number, tree in enumerate(trees):
            walk(number, tree["tree_structure"], 0)
        near = exact.astype(np.float32)
        return cls(
            features, np.where(near > exact, np.nextafter(near, -np.inf), near), struck, values
        )

    def log_odds(self, table: Floats) -> Floats:
        """For a float32 table of features by pairs."""
        if self.features.max(initial=0) >= len(table):
            raise GuiltbyError("the model is damaged: its trees ask for features that it lacks")
        total = np.zeros(table.shape[1], np.float32)
        _run(self.features, self.thresholds, self.struck, self.values, table, total)
        return total


@njit(nogil=True, cache=True)
def _run(
    features: Indices, thresholds: Floats, struck: Indices, values: Floats,
    table: Floats, total: Floats,
) -> None:  # fmt: skip
    gone = np.empty(_CHUNK, np.uint32)
    for start in range(0, len(total), _CHUNK):
        sums = total[start : start + _CHUNK]
        for tree in range(len(values)):
            for i in range(len(sums)):
                gone[i] = 0
            for split in range(features.shape[1]):
                column = table[features[tree, split]][start : start + _CHUNK]
                threshold, leaves = thresholds[tree, split], struck[tree, split]
                for i in range(len(sums)):
                    gone[i] |= leaves if column[i] > threshold else np.uint32(0)
            for i in range(len(sums)):
                first = np.uint32(~gone[i] & (gone[i] + np.uint32(1)))
                sums[i] += values[tree, np.uint32(first * np.uint32(_DE_BRUIJN)) >> np.uint32(27)]
