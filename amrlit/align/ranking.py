"""Judges an alignment by what an oracle makes of it (Liu et al.)."""

from typing import NamedTuple

from amrlit.compact.restore import restore
from amrlit.graph.alignment import Alignment
from amrlit.graph.amr import Amr
from amrlit.metrics.smatch import match_triples
from amrlit.metrics.triples import Triples, to_triples, without_wiki
from amrlit.text.sentence import Sentence
from amrlit.transition.systems import System


class Merit(NamedTuple):
    """The Smatch of the oracle's graph, without wiki, and the number of its actions."""

    smatch: float
    actions: int

    @property
    def rank(self) -> tuple[float, int]:
        """The better of two alignments has the lower rank."""
        return -self.smatch, self.actions


class Judge:
    """Runs one system's oracle on the alignments of one sentence."""

    def __init__(self, system: System, graph: Amr, sentence: Sentence) -> None:
        self.system, self.graph, self.sentence = system, graph, sentence
        self._gold = to_triples(without_wiki(graph))
        self._scores: dict[Triples, float] = {}  # most candidates rebuild the same graph

    def __call__(self, alignment: Alignment) -> Merit:
        compact = self.system.compress(self.graph, self.sentence, alignment)
        machine = self.system.derive(compact, self.sentence)
        triples = to_triples(restore(machine.graph).graph)
        if triples not in self._scores:
            self._scores[triples] = match_triples(triples, self._gold).f1
        return Merit(self._scores[triples], len(machine.actions()))
