"""The main job on the bundled example."""

from pathlib import Path

import guiltby
from guiltby.core.run import Run
from guiltby.workflows.files import File
from guiltby.workflows.predict import predict

EXAMPLE = Path(guiltby.__file__).parent / "example" / "study.toml"


def demo(out: File | None = None, *, force: bool = False) -> Run:
    """Predict for 3,000 human proteins: a subset for trying the tool. It needs no network."""
    return predict(EXAMPLE, out, force=force)
