"""The whole cascade."""

from dataclasses import dataclass

from guiltby.core.annotations import Labels
from guiltby.core.study import Study
from guiltby.methods.cascade.model import Stage
from guiltby.methods.cascade.stages import Homology, Interaction, Pseaac
from guiltby.methods.registry import METHODS


@dataclass(frozen=True, kw_only=True)
class Cascade(Pseaac, Interaction, Homology):
    """Use homologues if any is annotated, else partners, else amino acid composition."""

    def stages(self, study: Study, voters: Labels) -> dict[str, Stage]:
        stages: dict[str, Stage] = {}
        for name in ("homology", "interaction", "pseaac"):
            if METHODS[name].can_run(study.evidence):
                stages |= METHODS[name].method_class.stages(self, study, voters)
        return stages
