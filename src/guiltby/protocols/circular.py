"""Annotations that curators drew from the same kind of data as a method's evidence."""

from guiltby.core.evidence import Evidence

_PHYSICAL, _GENETIC, _EXPRESSION = {"IPI"}, {"IGI", "HGI"}, {"IEP", "HEP"}
_SEQUENCE = {"IEA", "ISS", "ISO", "ISA", "ISM", "IBA"}
_BY_KIND = {
    "physical": _PHYSICAL,
    "complexes": _PHYSICAL,
    "genetic": _GENETIC,
    "coexpression": _EXPRESSION,
    "expression": _EXPRESSION,
    "functional": _PHYSICAL | _GENETIC | _EXPRESSION,
    "localization": {"HDA"},
    "domains": _SEQUENCE,
    "orthologs": _SEQUENCE,
    "features": set[str](),
}


def circular_codes(evidence: Evidence) -> frozenset[str]:
    """The evidence codes that a method could match just by reading its own input back."""
    codes = {"RCA"}
    for sources in (evidence.networks, evidence.groups, evidence.profiles):
        codes = codes.union(*(_BY_KIND[source.kind] for source in sources))
    aligned = evidence.sequences is not None or evidence.hits is not None
    return frozenset(codes | _SEQUENCE if aligned else codes)
