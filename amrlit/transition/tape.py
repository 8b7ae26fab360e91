"""The tape: what the machines ask the network to compute, as integers.

One tape serves a batch. It only grows. Row 0 of the items is "no item" and row 0 of a stack is
the empty stack. A push or composition gets its row when a step first reads it, so those that
forced actions make and undo cost nothing.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from amrlit.text.sentence import Sentence
from amrlit.transition.inventory import Inventory
from amrlit.transition.machine import Cell, Item, Machine
from amrlit.transition.systems import System

WINDOW = 16
"""How many entries at the front of the buffer lie under attention."""


@dataclass
class Segment:
    """What was written since the last cut. New rows are numbered on from the earlier ones."""

    compositions: np.ndarray
    """(rows, 5): function, two items, action (-1 for none), and depth within this segment."""
    pushes: list[np.ndarray]
    """For each stack, (rows, 3): item (action, for the history), parent, depth in this segment."""
    tops: np.ndarray
    """(steps, stacks): the entries that each step reads."""
    pairs: np.ndarray
    """(steps, 2): the items at the top of the stack and the front of the buffer."""
    attended: np.ndarray
    """(steps, WINDOW): buffer entries, padded with 0."""
    gates: np.ndarray
    """(steps,): the open gates."""
    offered: np.ndarray
    """(offers, 3): step, action, and the offer's place among those of its step."""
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
        self._buffer_parents = np.zeros(1, np.int64)
        self._steps: list[int] = []
        self._count = 0
        self._offered: list[int] = []
        self._barred: list[int] = []

    def read(self, machine: Machine, unseen: Collection[str] = ()) -> list[int]:
        """Write a step at which the network must choose, and return the actions on offer."""
        steps, step = self._steps, self._count
        cells = machine.stacks()
        for cell, rows in zip(cells, self._stacks, strict=True):
            steps.append((cell.row or self._push(cell, rows)) if cell else 0)
        steps += (cells[0].item.row if cells[0] else 0, machine.buffer.item.row, machine.gates)
        offers = self.inventory.offered(machine, unseen)
        for place, action in enumerate(offers):
            self._offered += (step, action, place)
        for action in self.inventory.barred(machine):
            self._barred += (step, action)
        self._count += 1
        return offers

    def cut(self) -> Segment:
        """Everything written since the last cut."""
        pushes = [rows.cut() for rows in self._stacks]
        steps = _array(self._steps, len(pushes) + 3)
        self._buffer_parents = np.concatenate([self._buffer_parents, pushes[1][:, 1]])
        attended = [steps[:, 1]]
        while len(attended) < WINDOW:
            attended.append(self._buffer_parents[attended[-1]])
        segment = Segment(
            self._items.cut(),
            pushes,
            steps[:, :-3],
            steps[:, -3:-1],
            np.stack(attended, 1),
            steps[:, -1],
            _array(self._offered, 3),
            _array(self._barred, 2),
        )
        self._steps, self._count, self._offered, self._barred = [], 0, [], []
        return segment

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
