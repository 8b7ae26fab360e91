"""Liu et al.'s ten actions, with the deque, and their oracle."""

from typing import ClassVar

from amrlit.compact.compress import MAX_GENERATED, CompactGraph
from amrlit.compact.entities import MAX_SPAN
from amrlit.compact.partial import Constraints
from amrlit.text.sentence import Sentence
from amrlit.transition.actions import (
    BUILDING,
    CACHE,
    DROP,
    MERGE,
    REDUCE,
    ROOT_NODE,
    SHIFT,
    Action,
    Gate,
    Kind,
)
from amrlit.transition.gold import GoldArcs, spell
from amrlit.transition.machine import DEPENDENT, END, ROOT_ITEM, WORD, Cell, Item, Machine, merged


class Liu(Machine):
    """A stack of concepts, a buffer, and a deque that lets the front reach the whole stack."""

    name = "liu"
    stack_names = ("stack", "buffer", "deque", "history")
    plain_actions = (SHIFT, REDUCE, MERGE, DROP, CACHE)
    functions = 4
    phrases = True

    __slots__ = ("deque",)

    def __init__(self, sentence: Sentence, constraints: Constraints, first_row: int = 1) -> None:
        self.deque: Cell | None = None
        super().__init__(sentence, constraints, first_row)

    def stacks(self) -> tuple[Cell | None, ...]:
        return self.stack, self.buffer, self.deque, self.history

    def valid(self) -> int:
        front = self.buffer.item
        if front.node == END:
            return Gate.ROOT_NODE
        if front.node == ROOT_ITEM:
            return self._root_gates()
        if self.budget <= 0:
            return Gate.DROP if front.node == WORD else Gate.SHIFT
        if front.node == WORD:
            following = self.buffer.below.item
            gates = Gate.DROP | Gate.PRED | Gate.ENTITY
            if following.node == WORD and following.span.end - front.span.start <= MAX_SPAN:
                gates |= Gate.MERGE
            return gates
        gates = Gate.SHIFT
        if self.history and self.history.item[0] in BUILDING and self.generated < MAX_GENERATED:
            gates |= Gate.GEN
        if self.stack:
            gates |= Gate.REDUCE | self._arc_gates(self.stack.item.node, front.node)
            if self.stack.below:
                gates |= Gate.CACHE
        return gates

    def _drop(self, action: Action) -> None:
        """[S, D, b0|B] -> [S, D, B]"""
        self.buffer = self.buffer.below

    def _merge(self, action: Action) -> None:
        """[S, D, b0|b1|B] -> [S, D, b0_b1|B]"""
        second = self.buffer.below
        self.buffer = Cell(merged(self.buffer.item, second.item), second.below)

    def _new(self, action: Action) -> None:
        """[S, D, b0|B] -> [S, D, c|b0|B]"""
        self.buffer = Cell(self._invoke(action), self.buffer)

    def _left(self, action: Action) -> None:
        """An arc from b0 to s0. Both ends are updated."""
        assert self.stack
        top, front = self.stack.item, self.buffer.item
        self.stack = Cell(_as_child(top, front, action), self.stack.below)
        self.buffer = Cell(self._link(front, top, action), self.buffer.below)

    def _right(self, action: Action) -> None:
        """An arc from s0 to b0. Both ends are updated."""
        assert self.stack
        top, front = self.stack.item, self.buffer.item
        self.stack = Cell(self._link(top, front, action), self.stack.below)
        self.buffer = Cell(_as_child(front, top, action), self.buffer.below)

    def _cache(self, action: Action) -> None:
        """[S|s0, D, B] -> [S, s0|D, B]"""
        assert self.stack
        self.deque, self.stack = Cell(self.stack.item, self.deque), self.stack.below

    def _shift(self, action: Action) -> None:
        """[S, D, b0|B] -> [S|D|b0, [], B]"""
        for item in self.deque or ():
            self.stack = Cell(item, self.stack)
        self.stack, self.deque = Cell(self.buffer.item, self.stack), None
        self.buffer = self.buffer.below

    moves: ClassVar = {
        Kind.DROP: _drop,
        Kind.MERGE: _merge,
        Kind.PRED: Machine._pred,
        Kind.ENTITY: Machine._entity,
        Kind.GEN: _new,
        Kind.LEFT: _left,
        Kind.RIGHT: _right,
        Kind.CACHE: _cache,
        Kind.SHIFT: _shift,
        Kind.REDUCE: Machine._reduce,
    }

    @staticmethod
    def oracle(graph: CompactGraph, length: int) -> list[Action]:
        # NEW pushes in front of the front, so the nodes of a span arrive outermost first.
        gold = GoldArcs(graph, [node for group in graph.groups for node in reversed(group)])
        actions: list[Action] = []
        stack: list[int] = []
        token = 0
        for group in graph.groups:
            start, end = graph.nodes[group.start].span
            actions += [DROP] * (start - token) + [MERGE] * (end - start - 1)
            actions.append(spell(graph.nodes[group.start]))
            actions += [Action(Kind.GEN, graph.nodes[node].label) for node in group[1:]]
            for front in group:
                actions += _link_front(gold, stack, front)
            token = end
        actions += [DROP] * (length - token) + [ROOT_NODE]
        return actions + _link_front(gold, stack, len(graph.nodes))


def _as_child(child: Item, parent: Item, action: Action) -> Item:
    return Item(child.span, child.node, (DEPENDENT, child, parent, action))


def _link_front(gold: GoldArcs, stack: list[int], front: int) -> list[Action]:
    """The actions from a node's arrival at the front to its SHIFT. They update `stack`."""
    actions: list[Action] = []
    wanted = dict(gold.back[front])
    deque = []
    while stack:
        actions += wanted.pop(stack[-1], ())
        if gold.last[stack[-1]] <= front:
            actions.append(REDUCE)
            stack.pop()
        elif wanted:
            actions.append(CACHE)
            deque.append(stack.pop())
        else:
            break
    stack += [*reversed(deque), front]
    return [*actions, SHIFT]
