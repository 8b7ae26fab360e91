"""The gold arcs as an oracle meets them, going through the nodes in buffer order."""

from collections.abc import Sequence

from amrlit.compact.compress import CompactGraph, CompactNode
from amrlit.transition.actions import ROOT_ARC, Action, Kind


class GoldArcs:
    """Nodes are numbered by their place in `order`; ROOT comes last.

    `back[j]` holds, for each earlier node, the actions that link it to node `j`. `last[i]` is the
    last node that `i` is linked to: past that one, it may leave the stack.
    """

    def __init__(self, graph: CompactGraph, order: Sequence[int]) -> None:
        place = {node: position for position, node in enumerate(order)}
        self.back: list[dict[int, list[Action]]] = [{} for _ in range(len(order) + 1)]
        self.last = list(range(len(order)))
        for parent, role, child in graph.arcs:
            kind = Kind.LEFT if place[child] < place[parent] else Kind.RIGHT
            earlier, later = sorted((place[parent], place[child]))
            self._add(earlier, later, Action(kind, role))
        if graph.root is not None:
            self._add(place[graph.root], len(order), ROOT_ARC)

    def _add(self, earlier: int, later: int, action: Action) -> None:
        self.back[later].setdefault(earlier, []).append(action)
        self.last[earlier] = max(self.last[earlier], later)


def spell(node: CompactNode) -> Action:
    """The action that makes this node of its words."""
    return Action(Kind.ENTITY if node.entity else Kind.PRED, node.label)
