"""Write a tiny run in today's format, which every later version must still open.

Run it once for each new format version, from the repository's root, and commit the folder:

    python -m scripts.make_format_sample
"""

from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import guiltby
from guiltby.formats.run import FORMAT_VERSION, PAGE
from tests.workflows import organism

if __name__ == "__main__":
    out = Path("tests/formats/samples", f"run-{FORMAT_VERSION}").resolve()
    with TemporaryDirectory() as scratch, chdir(scratch):
        study = guiltby.read_study(**organism.write(Path(), "network", "domains", "hits"))
        guiltby.predict(study, out, targets=[organism.IDS[i] for i in (0, 240, 241, 250, 298)])
    (out / PAGE).unlink()
