"""Every method by name. A method's module is imported only when it is used."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from pkgutil import resolve_name
from typing import Any

from guiltby.core.errors import unknown_choice
from guiltby.core.evidence import Evidence
from guiltby.methods.needs import Need, require
from guiltby.methods.parameters import parse_parameters
from guiltby.methods.protocol import Method

WANG = "Wang, Huang and Ding (2013), J Comput Biol 20:322"
PANDEY = "Pandey, Myers and Kumar (2009), BMC Bioinformatics 10:142"
KOURMPETIS = "Kourmpetis, van Dijk, van Ham and ter Braak (2011), Plant Physiol 155:271"
HUANG = "Huang et al. (2016), PLoS ONE 11:e0166580"
CHEN = "Chen and Xu (2004), Nucleic Acids Res 32:6414"

LINKS = (Need.NETWORK, Need.EXPRESSION, Need.COMPLEXES)
PROFILES = (Need.NETWORK, Need.EXPRESSION, Need.FEATURES)
HOMOLOGY = (Need.SEQUENCES, Need.HITS)


@dataclass(frozen=True)
class Entry:
    location: str
    needs: tuple[Need, ...]
    """The method runs with any one of these."""
    citation: str = ""

    @property
    def method_class(self) -> Any:
        return resolve_name(f"guiltby.methods.{self.location}")

    def can_run(self, evidence: Evidence) -> bool:
        return not self.needs or any(need.met_by(evidence) for need in self.needs)


METHODS = {
    "ensemble": Entry("ensemble.method:Ensemble", tuple(Need)),
    "fcml": Entry("fcml.green:Fcml", LINKS, WANG),
    "mlgf": Entry("fcml.green:Mlgf", LINKS, WANG),
    "majority": Entry("fcml.majority:Majority", LINKS, "Schwikowski et al. (2000)"),
    "global-majority": Entry("fcml.global_majority:GlobalMajority", LINKS, "Vazquez et al. (2003)"),
    "chi-square": Entry("fcml.chi_square:ChiSquare", LINKS, "Hishigaki et al. (2001)"),
    "functional-flow": Entry("fcml.flow:FunctionalFlow", LINKS, "Nabieva et al. (2005)"),
    "klr": Entry("fcml.klr:KernelLogistic", LINKS, "Lee et al. (2006)"),
    "knn": Entry("label_knn.knn:Knn", PROFILES, PANDEY),
    "label-knn": Entry("label_knn.label_knn:LabelKnn", PROFILES, PANDEY),
    "gest": Entry("label_knn.gest:Gest", PROFILES, "Yu et al. (2005), Gene 352:75"),
    "bmrf": Entry("bmrf.method:Bmrf", LINKS, KOURMPETIS),
    "elastic-net": Entry("bmrf.elastic_net:ElasticNet", (Need.DOMAINS,), KOURMPETIS),
    "homology": Entry("cascade.stages:Homology", HOMOLOGY, HUANG),
    "interaction": Entry("cascade.stages:Interaction", LINKS, HUANG),
    "pseaac": Entry("cascade.stages:Pseaac", (Need.SEQUENCES,), HUANG),
    "cascade": Entry("cascade.method:Cascade", (*HOMOLOGY, *LINKS), HUANG),
    "linkage-local": Entry("linkage.local:LinkageLocal", LINKS, CHEN),
    "linkage-global": Entry("linkage.boltzmann:LinkageGlobal", LINKS, CHEN),
    "naive": Entry("naive:Naive", ()),
    "degree": Entry("degree:Degree", LINKS, "Gillis and Pavlidis (2011)"),
    "genemania": Entry("genemania:GeneMania", LINKS, "Mostafavi et al. (2008)"),
}


def make_method(
    name: str, evidence: Evidence, parameters: Mapping[str, Any] | None = None, *, seed: int = 0
) -> Method:
    """The named method, once it is clear that `evidence` lets it run. Values may be text."""
    if name not in METHODS:
        raise unknown_choice("method", name, METHODS)
    entry = METHODS[name]
    require(evidence, name, *entry.needs)
    seeded = any(field.name == "seed" for field in fields(entry.method_class))
    given = {**({"seed": seed} if seeded else {}), **(parameters or {})}
    return entry.method_class(**parse_parameters(entry.method_class, given))
