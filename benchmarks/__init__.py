"""The project's measurements of accuracy and speed. Run `python -m benchmarks --help`."""

import os
from pathlib import Path

# These pin OpenBLAS to slower kernels, and must go before NumPy loads it.
for _name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(_name, None)

RESULTS = Path(__file__).parent / "results"


def data_folder() -> Path:
    """The folder of real data sets, which is not part of the repository."""
    if not os.environ.get("GUILTBY_DATA"):
        raise SystemExit("Set GUILTBY_DATA to the folder of data sets.")
    folder = Path(os.environ["GUILTBY_DATA"]).resolve()
    return folder / "data" if (folder / "data").is_dir() else folder
