"""Guo & Lu's nine actions (Table 1). The oracle is in guo_lu_oracle.py."""

from typing import ClassVar

from amrlit.compact.compress import MAX_GENERATED
from amrlit.compact.entities import MAX_SPAN
from amrlit.transition.actions import MERGE, REDUCE, SHIFT, SWAP, Action, Gate, Kind
from amrlit.transition.guo_lu_oracle import oracle
from amrlit.transition.machine import END, ROOT_ITEM, WORD, Cell, Machine, merged

_CONCEPTS = Gate.PRED | Gate.ENTITY | Gate.GEN


class GuoLu(Machine):
    """A stack and a buffer. A word is labelled at the front, or shifted and then merged or reduced.

    Concepts leave the stack, or swap, only while a concept is at the front, as in Table 2.
    """

    name = "guo_lu"
    stack_names = ("stack", "buffer", "history")
    plain_actions = (SHIFT, REDUCE, SWAP, MERGE)
    functions = 3
    phrases = False
    oracle = staticmethod(oracle)

    __slots__ = ()

    def stacks(self) -> tuple[Cell | None, ...]:
        return self.stack, self.buffer, self.history

    def valid(self) -> int:
        front, stack = self.buffer.item, self.stack
        if front.node == END:
            return Gate.ROOT_NODE
        word_on_top = stack is not None and stack.item.node == WORD
        if front.node == WORD and self.budget > 0:
            return self._word_gates(word_on_top)
        if word_on_top:
            return Gate.REDUCE
        if front.node == ROOT_ITEM:
            return self._root_gates()
        if stack is None or self.budget <= 0:
            return Gate.SHIFT
        gates = Gate.SHIFT | Gate.REDUCE | self._arc_gates(stack.item.node, front.node)
        if stack.below and self.history and self.history.item != SWAP:
            gates |= Gate.SWAP
        return gates

    def _word_gates(self, word_on_top: bool) -> int:
        previous = self.history.item if self.history else None
        if previous == REDUCE:  # the word on top is gone, and this one was passed over too
            return Gate.SHIFT
        start, end = self.buffer.item.span
        gates = _CONCEPTS if end - start == 1 else Gate.ENTITY | Gate.GEN
        if self.generated >= MAX_GENERATED:
            gates &= ~Gate.GEN
        if not word_on_top:
            return gates | Gate.SHIFT
        assert self.stack
        if not self.generated and end - self.stack.item.span.start <= MAX_SPAN:
            gates |= Gate.MERGE
        return gates | Gate.REDUCE

    def _shift(self, action: Action) -> None:
        """(S, u|B) -> (u|S, B)"""
        self.stack = Cell(self.buffer.item, self.stack)
        self.buffer = self.buffer.below
        self.generated = 0

    def _swap(self, action: Action) -> None:
        """(u, v|S, B) -> (v, u|S, B)"""
        assert self.stack and self.stack.below
        top, second = self.stack, self.stack.below
        self.stack = Cell(second.item, Cell(top.item, second.below))

    def _merge(self, action: Action) -> None:
        """(u|S, v|B) -> (S, g_m(u, v)|B)"""
        assert self.stack
        self.buffer = Cell(merged(self.stack.item, self.buffer.item), self.buffer.below)
        self.stack = self.stack.below

    def _gen(self, action: Action) -> None:
        """(S, u|B) -> (S, u, n|B)"""
        self.buffer = Cell(self.buffer.item, Cell(self._invoke(action), self.buffer.below))

    def _left(self, action: Action) -> None:
        """(u|S, v|B) -> (u|S, g_r(v, u, r)|B)"""
        assert self.stack
        self.buffer = Cell(self._link(self.buffer.item, self.stack.item, action), self.buffer.below)

    def _right(self, action: Action) -> None:
        """(u|S, v|B) -> (g_r(u, v, r)|S, v|B)"""
        assert self.stack
        self.stack = Cell(self._link(self.stack.item, self.buffer.item, action), self.stack.below)

    moves: ClassVar = {
        Kind.SHIFT: _shift,
        Kind.REDUCE: Machine._reduce,
        Kind.RIGHT: _right,
        Kind.LEFT: _left,
        Kind.SWAP: _swap,
        Kind.MERGE: _merge,
        Kind.PRED: Machine._pred,
        Kind.ENTITY: Machine._entity,
        Kind.GEN: _gen,
    }
