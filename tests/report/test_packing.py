from importlib.resources import files

import numpy as np
from scipy import sparse

from guiltby.core.arrays import as_names
from guiltby.report.packing import Rounded, packed


def test_the_page_reads_back_what_was_packed(visit):
    rng = np.random.default_rng(0)
    wholes = [rng.integers(-(2**bits), 2**bits, 50) for bits in (0, 7, 8, 15, 16, 24, 31)]
    wholes += [np.zeros(3, int), np.zeros(0, int)]
    matrix = sparse.random_array((30, 70_000), density=1e-4, format="csr", rng=rng)
    names = ["</script>", "\N{GREEK SMALL LETTER BETA}\N{DNA DOUBLE HELIX}", "$", ""]
    content = {
        "wholes": wholes,
        "names": as_names(names),
        "decimals": Rounded(np.array([-1.23456, 0, 0.99996]), 4),
        "matrix": Rounded(matrix, 2),
    }
    scripts = files("guiltby.report") / "templates/scripts"
    code = "".join((scripts / f"{name}.js").read_text("utf-8") for name in ("unpack", "elements"))
    text = f'<meta charset="utf-8"><p id="data">{packed(content)}</p><script>{code}</script>'
    read = visit(text, ready="#data").evaluate(
        """unpack("data").then(({ wholes, names, decimals, matrix }) =>
        [wholes.map((each) => [...each]), names, [...decimals], range(30).map(matrix)])"""
    )
    rows = matrix.tolil()
    assert read == [
        [each.tolist() for each in wholes],
        names,
        [-1.2346, 0, 1],
        [
            [[column, round(value, 2)] for column, value in zip(*row, strict=True)]
            for row in zip(rows.rows, rows.data, strict=True)
        ],
    ]
