"""The conventions under which a Smatch score is taken."""

from dataclasses import dataclass
from enum import StrEnum

from amrlit.graph.amr import Amr
from amrlit.metrics.package import climb, package_triples
from amrlit.metrics.smatch import Score, match_triples
from amrlit.metrics.triples import NO_TRIPLES, Root, Triples, to_triples, without_wiki


class Engine(StrEnum):
    """Whose triples are counted, and what searches for the mapping."""

    EXACT = "exact"
    SMATCH = "smatch"


@dataclass(frozen=True)
class Scorer:
    """A solver, a root rule, and whether wiki links count.

    >>> print(Scorer(root=Root.CONCEPT, wiki=False))
    exact solver; roots match by node and concept; wiki ignored
    """

    engine: Engine = Engine.EXACT
    root: Root = Root.NODE
    wiki: bool = True

    def __str__(self) -> str:
        solver = "exact solver" if self.engine == Engine.EXACT else "smatch package's hill-climbing"
        root = "node" if self.root == Root.NODE else "node and concept"
        return f"{solver}; roots match by {root}; wiki {'scored' if self.wiki else 'ignored'}"

    def smatch(self, predicted: Amr | None, gold: Amr) -> Score:
        """The Smatch of one pair. A missing prediction, None, has no triples."""
        ours = self.triples(self.visible(predicted)) if predicted else NO_TRIPLES
        return self.match(ours, self.triples(self.visible(gold)))

    def visible(self, graph: Amr) -> Amr:
        """The part of a graph that is scored."""
        return graph if self.wiki else without_wiki(graph)

    def triples(self, graph: Amr) -> Triples:
        return (to_triples if self.engine == Engine.EXACT else package_triples)(graph, self.root)

    def match(self, predicted: Triples, gold: Triples) -> Score:
        return (match_triples if self.engine == Engine.EXACT else climb)(predicted, gold)


STANDARD = Scorer()
