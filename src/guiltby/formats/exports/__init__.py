"""A run's calls, in the forms that other programs read."""

from collections.abc import Callable
from pathlib import Path

from guiltby.formats.exports import cytoscape, enrichment, submissions, tables
from guiltby.formats.exports.calls import Calls

WRITERS: dict[str, Callable[[Calls, Path], None]] = {
    "gaf": submissions.write_gaf,
    "gmt": enrichment.write_gmt,
    "topgo": enrichment.write_topgo,
    "clusterprofiler": enrichment.write_clusterprofiler,
    "goatools": enrichment.write_goatools,
    "cafa": submissions.write_cafa,
    "parquet": tables.write_parquet,
    "excel": tables.write_excel,
    "cytoscape": cytoscape.write_neighbourhood,
}
