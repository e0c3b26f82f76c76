"""The files of a study and how to take them, as `study.toml` and the options both describe it."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Source:
    """One evidence file. Whatever is left unset is worked out from its content."""

    path: Path
    name: str | None = None
    kind: str | None = None
    """For a network: physical, genetic, coexpression or functional."""
    column: str | None = None
    """The header, or 1-based number, of the column with the weight (or, for groups, the group)."""
    meaning: str | None = None
    """What the weight is: strength, rank, pvalue, distance, magnitude or none."""
    channels: tuple[str, ...] = ()
    """For STRING: the channels to use."""
    trusted: bool = False


@dataclass(frozen=True)
class Inputs:
    """Fields are named after the command's options."""

    annotations: tuple[Path, ...] = ()
    ontology: Path | None = None
    network: tuple[Source, ...] = ()
    sequences: tuple[Path, ...] = ()
    hits: tuple[Path, ...] = ()
    domains: tuple[Source, ...] = ()
    complexes: tuple[Source, ...] = ()
    localization: tuple[Source, ...] = ()
    orthologs: tuple[Source, ...] = ()
    expression: tuple[Source, ...] = ()
    features: tuple[Source, ...] = ()
    ids: tuple[Path, ...] = ()
    evidence: tuple[str, ...] = ()
    """Evidence codes, or names of sets of them, to train on; curated ones by default."""
    terms: Path | None = None
    """A list of the only terms to predict."""
    flat: bool = False
    taxon: int | None = None
    search: str | None = None
    """The sequence search tool: auto, diamond, builtin or psiblast."""
    esm: str | None = None
    """An ESM-2 model, by name or folder, whose embeddings become features."""
