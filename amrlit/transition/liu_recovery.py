"""A dynamic oracle for Liu et al.'s system: the best action even after the parser's mistakes."""

from collections.abc import Sequence

from amrlit.transition.actions import (
    BUILDING,
    CACHE,
    DROP,
    MERGE,
    REDUCE,
    ROOT_ARC,
    SHIFT,
    Action,
    Gate,
    Kind,
)
from amrlit.transition.inventory import Derivation
from amrlit.transition.machine import ROOT_ITEM, WORD, Machine
from amrlit.transition.systems import System


def corrections(system: System, gold: Derivation, taken: Sequence[Action]) -> list[Action | None]:
    """The best action before each of `taken`, or None where the gold graph does not say."""
    machine, oracle = system.start(gold.sentence), _Oracle(system, gold)
    best = []
    for action in taken:
        wanted = oracle.best(machine)
        best.append(wanted if wanted and machine.allows(wanted) else None)
        machine.apply(action)
        if len(machine.graph.spans) > len(oracle.image):
            oracle.identify(machine, action)
    return best


class _Oracle:
    """`image` has, for each node that the parser built, the gold node that it stands for."""

    def __init__(self, system: System, gold: Derivation) -> None:
        self.gold = system.start(gold.sentence).follow(gold.actions).graph
        self.makers = [action for action in gold.actions if action.kind in BUILDING]
        self.unbuilt = dict(enumerate(self.gold.spans))
        self.image: list[int | None] = []

    def identify(self, machine: Machine, action: Action) -> None:
        """A new node is a gold one with its label, the nearest, or else the one on its words."""
        span, label = machine.graph.spans[-1], machine.graph.fragments[-1].label
        alike = [node for node in self.unbuilt if self.gold.fragments[node].label == label]
        here = [
            node for node, other in self.unbuilt.items() if span.start <= other.start < span.end
        ]
        alike.sort(key=lambda node: abs(self.gold.spans[node].start - span.start))
        spelled = [n for n in here if Kind.GEN not in (action.kind, self.makers[n].kind)]
        node = next(iter([n for n in alike if n in here] + spelled + alike), None)
        self.image.append(node)
        if node is not None:
            del self.unbuilt[node]

    def best(self, machine: Machine) -> Action | None:
        front = machine.buffer.item
        here = [node for node, span in self.unbuilt.items() if span.start == front.span.start]
        if front.node == WORD:
            if not here:
                return DROP if front.span.end - front.span.start == 1 else None
            longer = self.unbuilt[here[0]].end - front.span.end
            return MERGE if longer > 0 else self.makers[here[0]] if longer == 0 else None
        stack = [item.node for item in machine.stack or ()]
        if front.node == ROOT_ITEM:
            roots = [self.image[node] == self.gold.root for node in stack]
            return None if not any(roots) else ROOT_ARC if roots[0] else REDUCE
        if machine.gates & Gate.GEN and here and self.makers[here[0]].kind == Kind.GEN:
            return self.makers[here[0]]
        if front.node < 0 or not stack:
            return SHIFT
        arcs = [self._arc(machine, node, front.node) for node in stack]
        if arcs[0] or not self._waits(machine, self.image[stack[0]]):
            return arcs[0] or REDUCE
        return CACHE if any(arcs) else SHIFT

    def _arc(self, machine: Machine, earlier: int, front: int) -> Action | None:
        """A gold arc between two nodes that are not linked yet."""
        a, b = self.image[earlier], self.image[front]
        if a is None or b is None or machine.graph.linked[earlier] >> front & 1:
            return None
        arcs = (arc for arc in self.gold.touching[a] if b in (arc.parent, arc.child))
        return next(
            (Action(Kind.RIGHT if arc.parent == a else Kind.LEFT, arc.role) for arc in arcs), None
        )

    def _waits(self, machine: Machine, node: int | None) -> bool:
        """Whether a gold node is the root, or has a neighbour that is still to come."""
        if node is None:
            return False
        start = machine.buffer.item.span.end
        coming: set[int | None] = {n for n, span in self.unbuilt.items() if span.start >= start}
        cell = machine.buffer.below
        while cell.item.node >= 0:
            coming.add(self.image[cell.item.node])
            cell = cell.below
        coming.discard(node)
        ends = (end for arc in self.gold.touching[node] for end in (arc.parent, arc.child))
        return node == self.gold.root or not coming.isdisjoint(ends)
