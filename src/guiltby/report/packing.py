"""Nested plain data as one compact text, which `scripts/unpack.js` reads back in the page.

The text is Base64 of a zlib stream: the length of a JSON index, the index, then the arrays' bytes.
"""

import json
import zlib
from base64 import b64encode
from dataclasses import dataclass
from typing import Any

import numpy as np

from guiltby.core.arrays import Floats, Sparse


@dataclass(frozen=True)
class Rounded:
    """Numbers, or a sparse matrix's entries, of which the page needs only some decimals."""

    values: Floats | Sparse
    decimals: int


def packed(content: Any) -> str:
    """Beside JSON's types, `content` may hold arrays of whole numbers or of text, and `Rounded`."""
    body = bytearray()

    def plain(value: Any) -> Any:
        if isinstance(value, Rounded) and not isinstance(value.values, np.ndarray):
            matrix = value.values.sorted_indices()
            return {
                "$": "sparse",
                "counts": np.diff(matrix.indptr),
                # Small steps compress better than the columns themselves.
                "steps": np.diff(matrix.indices, prepend=0) % max(matrix.shape[1], 1),
                "width": int(matrix.shape[1]),
                "values": Rounded(matrix.data, value.decimals),
            }
        if isinstance(value, Rounded):
            whole = np.rint(value.values * 10.0**value.decimals)
            return {**numbers(whole), "scale": 10**value.decimals}
        return value.tolist() if value.dtype.kind in "OU" else numbers(value)

    def numbers(values: np.ndarray) -> dict[str, Any]:
        whole, start = values.astype(np.int32), len(body)
        # With the sign in the lowest bit, and bytes of one rank together, most bytes are zero.
        folded = ((whole << 1) ^ (whole >> 31)).astype("<u4")
        width = -(-int(folded.max(initial=0)).bit_length() // 8)
        body.extend(folded.view(np.uint8).reshape(-1, 4).T[:width].tobytes())
        return {"$": "numbers", "start": start, "length": len(whole), "width": width}

    index = json.dumps(content, default=plain, separators=(",", ":")).encode()
    return b64encode(zlib.compress(len(index).to_bytes(4) + index + body, 2)).decode()
