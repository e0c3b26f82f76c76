"""Model organisms, and what each service calls them."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Organism:
    name: str
    taxon: int
    """As UniProt and the Gene Ontology have it."""
    proteome: str
    go_code: str = ""
    """Names its annotation file at the Gene Ontology since June 2026."""
    old_go_name: str = ""
    """Named that file before."""
    nicknames: tuple[str, ...] = ()
    other_taxa: tuple[int, ...] = ()
    """Under which STRING or BioGRID file the same genes."""

    @property
    def taxa(self) -> tuple[int, ...]:
        return (*self.other_taxa, self.taxon)

    @property
    def names(self) -> tuple[str, ...]:
        genus, _, species = self.name.partition(" ")
        return (*self.nicknames, self.name, f"{genus[0]}. {species}", self.go_code)


_TABLE = """
Homo sapiens               |   9606 | UP000005640 | HUMAN | goa_human   | human
Mus musculus               |  10090 | UP000000589 | MOUSE | mgi         | mouse
Rattus norvegicus          |  10116 | UP000002494 | RAT   | rgd         | rat
Bos taurus                 |   9913 | UP000009136 | BOVIN | goa_cow     | cow, cattle
Sus scrofa                 |   9823 | UP000008227 | PIG   | goa_pig     | pig
Canis lupus familiaris     |   9615 | UP000805418 | CANLF | goa_dog     | dog
Gallus gallus              |   9031 | UP000000539 | CHICK | goa_chicken | chicken
Xenopus tropicalis         |   8364 | UP000008143 | XENTR |             | western clawed frog
Xenopus laevis             |   8355 | UP000186698 | XENLA |             | African clawed frog
Danio rerio                |   7955 | UP000000437 | DANRE | zfin        | zebrafish
Drosophila melanogaster    |   7227 | UP000000803 | DROME | fb          | fly, fruit fly, Drosophila
Caenorhabditis elegans     |   6239 | UP000001940 | CAEEL | wb          | worm
Saccharomyces cerevisiae   | 559292 | UP000002311 | YEAST | sgd         | yeast, budding yeast, baker's yeast
Schizosaccharomyces pombe  | 284812 | UP000002485 | SCHPO | pombase     | fission yeast, pombe
Candida albicans           | 237561 | UP000000559 | CANAL |             | 5476
Dictyostelium discoideum   |  44689 | UP000002195 | DICDI | dictybase   | Dictyostelium
Plasmodium falciparum      |  36329 | UP000001450 | PLAF7 |             | 5833
Arabidopsis thaliana       |   3702 | UP000006548 | ARATH | tair        | Arabidopsis, thale cress
Oryza sativa               |  39947 | UP000059680 | ORYSJ |             | rice, 4530
Zea mays                   |   4577 | UP000007305 | MAIZE |             | maize, corn
Chlamydomonas reinhardtii  |   3055 | UP000006906 | CHLRE |             | Chlamydomonas
Escherichia coli           |  83333 | UP000000625 | ECOLI | ecocyc      | E. coli K-12, Escherichia coli K-12, 562
Bacillus subtilis          | 224308 | UP000001570 | BACSU |             | 1423
Pseudomonas aeruginosa     | 208964 | UP000002438 | PSEAE | pseudocap   | 287
Mycobacterium tuberculosis |  83332 | UP000001584 | MYCTU |             | 1773
"""  # noqa: E501
_OTHER_TAXA = {559292: (4932,), 284812: (4896,), 83333: (511145, 316407)}


def _organism(row: str) -> Organism:
    name, taxon, proteome, code, old_name, nicknames = (cell.strip() for cell in row.split("|"))
    others = _OTHER_TAXA.get(int(taxon), ())
    return Organism(name, int(taxon), proteome, code, old_name, (*nicknames.split(", "),), others)


MODEL_ORGANISMS = tuple(map(_organism, _TABLE.strip().splitlines()))


def _plain(name: object) -> str:
    return re.sub(r"[\W_]", "", str(name)).casefold()


def model_organism(name: str) -> Organism | None:
    """By common name, species name or any of its taxon ids, whatever the case and punctuation.

    >>> [model_organism(name).taxon for name in ("Yeast", "s.cerevisiae", "4932", "e coli")]
    [559292, 559292, 559292, 83333]
    """
    for organism in MODEL_ORGANISMS:
        if _plain(name) in map(_plain, (*organism.names, *organism.taxa)):
            return organism
    return None
