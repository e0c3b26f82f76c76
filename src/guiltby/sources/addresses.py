"""Where the public services are, and how a user points elsewhere."""

import os
from collections.abc import Mapping

from guiltby.core.errors import GuiltbyError, unknown_choice

SERVICES = {
    "go": "https://current.geneontology.org",
    "go-archive": "https://release.geneontology.org",
    "goa": "https://ftp.ebi.ac.uk/pub/databases/GO/goa",
    "string": "https://stringdb-downloads.org/download",
    "uniprot": "https://rest.uniprot.org",
    "uniprot-files": "https://ftp.uniprot.org/pub/databases/uniprot/current_release/knowledgebase",
    "biogrid": "https://downloads.thebiogrid.org/Download/BioGRID",
}


def variable_for(service: str) -> str:
    """
    >>> variable_for("go-archive")
    'GUILTBY_ADDRESS_GO_ARCHIVE'
    """
    return f"GUILTBY_ADDRESS_{service.upper().replace('-', '_')}"


def is_address(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def base_addresses(given: Mapping[str, str]) -> dict[str, str]:
    """Each service's base: the one given, else the environment's, else the public one."""
    for service in given.keys() - SERVICES.keys():
        raise unknown_choice("service", service, SERVICES)
    bases = {}
    for service, default in SERVICES.items():
        base = given.get(service, os.environ.get(variable_for(service)) or default)
        if not is_address(base):
            raise GuiltbyError(f"the address of {service} must start with http(s)://: {base!r}")
        bases[service] = base.rstrip("/")
    return bases
