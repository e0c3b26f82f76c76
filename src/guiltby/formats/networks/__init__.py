"""Links between proteins, from any of the formats that hold them."""

from guiltby.core.inputs import Source
from guiltby.formats.files import InputFile
from guiltby.formats.networks import databases, plain, string
from guiltby.formats.parts import Context, Part
from guiltby.formats.recognise import is_string
from guiltby.formats.table import Table

_FORMATS = (
    (is_string, string.read_string),
    (databases.is_biogrid, databases.read_biogrid),
    (databases.is_mitab, databases.read_mitab),
    (plain.is_sif, plain.read_sif),
)


def read_network(file: InputFile, source: Source, context: Context) -> Part:
    table = Table(file)
    if source.channels and not is_string(table):
        raise file.error("is no STRING file, so it has no channels")
    read = next((read for fits, read in _FORMATS if fits(table)), plain.read_pairs)
    return read(table, source, context)
