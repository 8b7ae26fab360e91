"""The tape: what the machines ask the network to compute, as integers.

One tape serves a batch. It only grows. Row 0 of the items is "no item" and row 0 of a stack is
the empty stack. A push or composition gets its row when a step first reads it, so those that
forced actions make and undo cost nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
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


@dataclass
class _Rows:
    """Rows of `width` integers, the last being the depth. `first` is the first since the cut."""

    width: int
    first: int
    values: list[int] = field(default_factory=list)

    def depth(self, row: int) -> int:
        return self.values[(row - self.first + 1) * self.width - 1] if row >= self.first else 0

    def cut(self) -> np.ndarray:
        rows = _array(self.values, self.width)
        self.first, self.values = self.first + len(rows), []
        return rows


class Tape:
    """Starts a machine for each sentence, and writes down the states that are shown to it."""

    def __init__(self, sentences: Sequence[Sentence], system: System, inventory: Inventory) -> None:
        self.inventory = inventory
        self.machines = []
        row = 1
        for sentence in sentences:
            self.machines.append(system.start(sentence, row))
            row += len(sentence) + 1  # and its end symbol
        self._items = _Rows(5, row)
        self._stacks = [_Rows(3, 1) for _ in system.machine.stack_names]
        self._steps: list[int] = []
        self._offers: list[Offers] = []
        self._barred: list[int] = []

    def read(self, machine: Machine, offers: Offers | None = None) -> None:
        """Write a step at which the network must choose, among these offers or the inventory's."""
        steps, gates, top = self._steps, machine.gates, machine.stack
        for cell, rows in zip(machine.stacks(), self._stacks, strict=False):
            steps.append((cell.row or self._push(cell, rows)) if cell else 0)
        steps += (machine.buffer.item.span[0] - top.item.span[0] if top else 0, gates)
        if gates & Gate.ARCS:
            for action in self.inventory.barred(machine):
                self._barred += (len(self._offers), action)
        if offers is None:
            offers = self.inventory.offered(machine) if gates & LABELLING else NO_OFFERS
        self._offers.append(offers)

    def cut(self) -> Segment:
        """Everything written since the last cut."""
        pushes = [rows.cut() for rows in self._stacks]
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
            self._items.cut(), pushes, steps[:, :-2], steps[:, -2], steps[:, -1], offered, barred
        )

    def _push(self, top: Cell, rows: _Rows) -> int:
        """Give rows to a stack's top and to any cells under it that have none."""
        cells = [top]
        while (below := cells[-1].below) and not below.row:
            cells.append(below)
        parent = below.row if below else 0
        depth, values = rows.depth(parent), rows.values
        numbers = self.inventory.numbers if rows is self._stacks[-1] else None
        for cell in reversed(cells):
            item = numbers[cell.item] if numbers else cell.item.row or self._compose(cell.item)
            depth += 1
            cell.row = rows.first + len(values) // 3
            values += (item, parent, depth)
            parent = cell.row
        return parent

    def _compose(self, item: Item) -> int:
        assert item.recipe
        function, first, second, action = item.recipe
        a = (first.row or self._compose(first)) if first else 0
        b = (second.row or self._compose(second)) if second else 0
        rows = self._items
        item.row, item.recipe = rows.first + len(rows.values) // 5, None
        label = self.inventory.numbers[action] if action else -1
        rows.values += (function, a, b, label, max(rows.depth(a), rows.depth(b)) + 1)
        return item.row


def _array(values: list[int], width: int) -> np.ndarray:
    return np.array(values, np.int64).reshape(-1, width)
