"""Write the tiny model of the current format that the tests open, and the scores it must give.

Run `python -m scripts.store_model` once for each new format, and keep the folders of older ones.
"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import guiltby
from guiltby.formats.model import FORMAT_VERSION
from tests.workflows import kingdoms

FAMILIES = 240
FOLDER = Path(__file__).absolute().parents[1] / f"tests/workflows/model-format-{FORMAT_VERSION}"

if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)  # The model records its inputs' paths.
        study = guiltby.read_study(**kingdoms.training_files(Path(), FAMILIES))
        guiltby.train(study, FOLDER, settings={"trees": 20}, force=True)
        os.chdir(FOLDER)
    queries = [(kingdoms.CRESS, family) for family in range(FAMILIES - 15, FAMILIES + 3)]
    fasta = kingdoms.fasta(FOLDER / "queries.fasta", queries, named=False)
    hits = kingdoms.hits(FOLDER / "hits.tsv", queries, kingdoms.studied(FAMILIES))
    scores = guiltby.annotate(fasta, FOLDER, hits=hits).scores.to_frame()
    scores.write_csv(FOLDER / "expected.tsv", separator="\t")
