"""The tape: what the machines ask the network to compute, as integers.

One tape serves a batch. It only grows. Row 0 of the items is "no item" and row 0 of a stack is
the empty stack. A push or composition gets its row when a step first reads it, so those that
forced actions make and undo cost nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from operator import itemgetter

import numpy as np

from amrlit.text.sentence import Sentence
from amrlit.transition.actions import Gate
from amrlit.transition.inventory import LABELLING, NO_OFFERS, Inventory, Offers
from amrlit.transition.machine import Cell, Item, Machine
from amrlit.transition.systems import System


@dataclass
class Segment:
    """What was written since the last cut. New rows are numbered on from the earlier ones."""

    compositions: np.ndarray
    """(rows, 5): function, two items, action (-1 for none), and depth within this segment."""
    pushes: list[np.ndarray]
    """For each stack, (rows, 3): item (action, for the history), parent, depth in this segment."""
    tops: np.ndarray
    """(steps, stacks): the entries that each step reads."""
    distances: np.ndarray
    """(steps,): tokens from the top of the stack to the front of the buffer."""
    gates: np.ndarray
    """(steps,): the open gates."""
    offered: np.ndarray
    """(offers, 4): step, action, the offer's place among those of its step, and its evidence."""
    barred: np.ndarray
    """(bars, 2): step, action."""


class _Rows:
    """A growing table of integers. `values` holds its rows from `first` up to `next`."""

    __slots__ = ("first", "next", "values")

    def __init__(self, first: int) -> None:
        self.first = self.next = first
        self.values: list[int] = []

    def cut(self, width: int, inputs: list[int]) -> np.ndarray:
        """The new rows, with one more column: their depth, by the columns of their inputs."""
        rows = _array(self.values, width)
        # Place 0 stands for every row that is already computed.
        below = np.maximum(rows[:, inputs] - self.first + 1, 0)
        depths = np.ones(len(rows) + 1, np.int64)
        depths[0] = 0
        deeper = np.flatnonzero(below.any(1))
        while len(deeper):
            depths[deeper + 1] += 1
            deeper = deeper[depths[below[deeper]].max(1) >= depths[deeper + 1]]
        self.first, self.values = self.next, []
        return np.column_stack([rows, depths[1:]])


class Tape:
    """Starts a machine for each sentence, and writes down the states that are shown to it."""

    def __init__(self, sentences: Sequence[Sentence], system: System, inventory: Inventory) -> None:
        self.inventory = inventory
        self.machines = []
        row = 1
        for sentence in sentences:
            self.machines.append(system.start(sentence, row))
            row += len(sentence) + 1  # and its end symbol
        self._items = _Rows(row)
        self._stacks = [_Rows(1) for _ in system.machine.stack_names]
        self._history, self._numbers = self._stacks[-1], inventory.numbers
        self._steps: list[int] = []
        self._offers: list[Offers] = []
        self._barred: list[int] = []

    def read(self, machine: Machine, offers: Offers | None = None) -> None:
        """Write a step at which the network must choose, among these offers or the inventory's."""
        steps, gates, top = self._steps, machine.gates, machine.stack
        for stack, cell in enumerate(machine.stacks()):
            steps.append((cell.row or self._push(cell, self._stacks[stack])) if cell else 0)
        steps += (machine.buffer.item.span[0] - top.item.span[0] if top else 0, gates)
        if gates & Gate.ARCS and machine.barred():
            for action in self.inventory.barred(machine):
                self._barred += (len(self._offers), action)
        if offers is None:
            offers = self.inventory.offered(machine) if gates & LABELLING else NO_OFFERS
        self._offers.append(offers)

    def cut(self) -> Segment:
        """Everything written since the last cut."""
        pushes = [rows.cut(2, [1]) for rows in self._stacks]
        steps = _array(self._steps, len(pushes) + 2)
        counts = np.array([len(offers[0]) for offers in self._offers], np.int64)
        actions, evidence = (
            np.fromiter(chain.from_iterable(map(itemgetter(n), self._offers)), np.int64)
            for n in (0, 1)
        )
        places = np.arange(len(actions)) - np.repeat(np.cumsum(counts) - counts, counts)
        offered = np.stack(
            [np.repeat(np.arange(len(counts)), counts), actions, places, evidence], 1
        )
        barred = _array(self._barred, 2)
        self._steps, self._offers, self._barred = [], [], []
        return Segment(
            self._items.cut(4, [1, 2]),
            pushes,
            steps[:, :-2],
            steps[:, -2],
            steps[:, -1],
            offered,
            barred,
        )

    def _push(self, cell: Cell, rows: _Rows) -> int:
        """Give a row to a stack's top, after any cells under it that have none."""
        below = cell.below
        if below and not below.row:
            waiting = []
            while below and not below.row:
                waiting.append(below)
                below = below.below
            while waiting:
                below = waiting.pop()
                self._push(below, rows)
        item = cell.item
        number = self._numbers[item] if rows is self._history else item.row or self._compose(item)
        rows.values += (number, below.row if below else 0)
        cell.row = row = rows.next
        rows.next = row + 1
        return row

    def _compose(self, item: Item) -> int:
        assert item.recipe
        function, first, second, action = item.recipe
        a = (first.row or self._compose(first)) if first else 0
        b = (second.row or self._compose(second)) if second else 0
        rows = self._items
        rows.values += (function, a, b, self._numbers[action] if action else -1)
        item.row, item.recipe = rows.next, None
        rows.next += 1
        return item.row


def _array(values: list[int], width: int) -> np.ndarray:
    return np.fromiter(values, np.int64, len(values)).reshape(-1, width)
