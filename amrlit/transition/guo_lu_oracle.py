"""The oracle for Guo & Lu's system.

SWAP reaches only the top two items, so crossing arcs can conflict. A small beam over the stack's
contents finds the actions that lose the fewest arcs and then use the fewest SWAPs.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from amrlit.compact.compress import CompactGraph
from amrlit.transition.actions import MERGE, REDUCE, ROOT_NODE, SHIFT, SWAP, Action, Kind
from amrlit.transition.gold import GoldArcs, spell

_BEAM = 12
_WAYS = 15  # to clear the way to one front
_ARC_COST = 1000  # against 1 for a SWAP

Stack = tuple[int, ...]


def oracle(graph: CompactGraph, length: int) -> list[Action]:
    """The actions for a compact graph over `length` tokens."""
    plan = _Planner(graph).plan()
    actions: list[Action] = []
    token = 0
    for group in graph.groups:
        start, end = graph.nodes[group.start].span
        word_on_top = token < start
        actions += _skip(start - token)
        if end - start > 1:
            actions += [REDUCE] * word_on_top + [SHIFT, MERGE] * (end - start - 1)
            word_on_top = False
        actions += [Action(Kind.GEN, graph.nodes[node].label) for node in reversed(group[1:])]
        actions += [spell(graph.nodes[group.start])] + [REDUCE] * word_on_top
        for node in group:
            actions += plan[node]
        token = end
    return [*actions, *_skip(length - token), ROOT_NODE, *[REDUCE] * (token < length), *plan[-1]]


def _skip(words: int) -> list[Action]:
    """Pass over unaligned words. The last of them is left on the stack."""
    return ([REDUCE, SHIFT] * words)[1:]


class _Planner:
    def __init__(self, graph: CompactGraph) -> None:
        self.size = len(graph.nodes)
        self.gold = GoldArcs(graph, range(self.size))
        parents = Counter(arc.child for arc in graph.arcs)
        # Losing a node's only parent costs double: it leaves a fragment to be guessed.
        self.ahead: list[dict[int, int]] = [{} for _ in graph.nodes]
        for parent, _, child in graph.arcs:
            costs, later = self.ahead[min(parent, child)], max(parent, child)
            costs[later] = costs.get(later, 0) + _ARC_COST * (2 if parents[child] == 1 else 1)
        if graph.root is not None:
            self.ahead[graph.root][self.size] = _ARC_COST

    def plan(self) -> list[list[Action]]:
        """For each node and then ROOT, the actions from its arrival at the front to its SHIFT."""
        cost, plan = self.search(look_ahead=False)
        return plan if cost < _ARC_COST else self.search(look_ahead=True)[1]

    def search(self, look_ahead: bool) -> tuple[int, list[list[Action]]]:
        beam: list[tuple[Stack, tuple[int, Any]]] = [((), (0, None))]
        for front in range(self.size):
            reached: dict[Stack, tuple[int, Any]] = {}
            for stack, (cost, path) in beam:
                for after, extra, actions in self.advance(stack, front, look_ahead):
                    if after not in reached or cost + extra < reached[after][0]:
                        reached[after] = (cost + extra, (actions, path))
            beam = sorted(reached.items(), key=lambda entry: entry[1][0])
            del beam[_BEAM if look_ahead else 1 :]
        stack, (cost, path) = beam[0]
        to_root = self.gold.back[self.size]
        plan = [[a for node in stack[::-1] for a in (*to_root.get(node, ()), REDUCE)] + [SHIFT]]
        while path:
            actions, path = path
            plan.append(actions)
        return cost, plan[::-1]

    def advance(
        self, stack: Stack, front: int, look_ahead: bool
    ) -> Iterator[tuple[Stack, int, list[Action]]]:
        """Each way to link the front and shift it: the stack afterwards, its cost, its actions."""
        back, last = self.gold.back[front], self.gold.last
        ways = [(stack, back.keys() & stack, 0, list[Action]())]
        for stack, wanted, cost, actions in ways:
            while stack:
                top = stack[-1]
                if top in wanted:
                    actions, wanted = actions + back[top], wanted - {top}
                elif last[top] <= front:
                    actions, stack = [*actions, REDUCE], stack[:-1]
                elif wanted and (stack[-2] in wanted or last[stack[-2]] <= front):
                    actions, stack, cost = [*actions, SWAP], _swapped(stack), cost + 1
                else:
                    break
            if wanted:  # two unfinished items are in the way: give up the arcs, or either item
                for order, swaps in ((stack, []), (_swapped(stack), [SWAP]))[: _WAYS - len(ways)]:
                    lost = sum(c for later, c in self.ahead[order[-1]].items() if later > front)
                    ways.append((order[:-1], wanted, cost + lost, [*actions, *swaps, REDUCE]))
                cost += sum(self.ahead[node][front] for node in wanted)
            yield (*stack, front), cost, [*actions, SHIFT]
            if look_ahead and len(stack) > 1:
                yield (*_swapped(stack), front), cost + 1, [*actions, SWAP, SHIFT]


def _swapped(stack: Stack) -> Stack:
    return (*stack[:-2], stack[-1], stack[-2])
