"""The transition systems by name, and the way from an aligned graph to its oracle's actions."""

from dataclasses import dataclass, field

from amrlit.compact.compress import CompactGraph, compress
from amrlit.compact.partial import Constraints
from amrlit.errors import AmrlitError
from amrlit.graph.alignment import Alignment
from amrlit.graph.amr import Amr
from amrlit.text.sentence import Sentence
from amrlit.transition.guo_lu import GuoLu
from amrlit.transition.liu import Liu
from amrlit.transition.machine import Machine

SYSTEMS: dict[str, type[Machine]] = {system.name: system for system in (GuoLu, Liu)}


@dataclass(frozen=True)
class System:
    """A transition system under a set of constraints."""

    name: str = "guo_lu"
    constraints: Constraints = field(default_factory=Constraints)

    def __post_init__(self) -> None:
        if self.name not in SYSTEMS:
            raise AmrlitError(
                f"no transition system is called {self.name!r}: use {', '.join(SYSTEMS)}."
            )

    @property
    def machine(self) -> type[Machine]:
        return SYSTEMS[self.name]

    def start(self, sentence: Sentence, first_row: int = 1) -> Machine:
        """The first state for a sentence whose tokens lie on the tape from `first_row` on."""
        return self.machine(sentence, self.constraints, first_row)

    def compress(
        self, graph: Amr, sentence: Sentence, alignment: Alignment, *, entities: bool = True
    ) -> CompactGraph:
        phrases = self.machine.phrases
        return compress(
            graph, sentence, alignment, self.constraints, phrases=phrases, entities=entities
        )

    def derive(self, graph: CompactGraph, sentence: Sentence) -> Machine:
        """The final state that the oracle's actions reach."""
        return self.start(sentence).follow(self.machine.oracle(graph, len(sentence)))
