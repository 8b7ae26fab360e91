"""Two ways to read the stacks. The second stack is the buffer, and the last is the history."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from amrlit.model.encoder import embedding
from amrlit.model.labels import ActionEmbedding
from amrlit.model.levels import Levels, indices
from amrlit.model.scorer import INVALID
from amrlit.model.sizes import Sizes
from amrlit.model.stack_lstm import StackLSTM, State
from amrlit.transition.inventory import Inventory
from amrlit.transition.tape import Segment

ATTENDED = 16
"""How many entries at the front of the buffer lie under attention."""

_ROWS_A_TOKEN = 4  # room that a parse reserves in each LSTM's tables; they grow if it is too little
_DISTANCES = np.array([0, 1, 2, 3, 4, 6, 9, 14, 22])


class Entries:
    """The item and the parent of every row of one stack."""

    def __init__(self) -> None:
        self.rows = np.zeros((1024, 2), np.int64)
        self.count = 1

    def extend(self, pushes: np.ndarray) -> None:
        end = self.count + len(pushes)
        if end > len(self.rows):
            self.rows = np.resize(self.rows, (2 * end, 2))
        self.rows[self.count : end], self.count = pushes[:, :2], end

    def topmost(self, tops: np.ndarray, depth: int) -> np.ndarray:
        """(steps, depth): each top and the entries under it, padded with 0."""
        entries = [tops]
        while len(entries) < depth:
            entries.append(self.rows[entries[-1], 1])
        return np.stack(entries, 1)


@dataclass
class _LstmMemory:
    levels: list[Levels]
    states: list[State | None]
    buffer: Entries


class StackLstmReader(nn.Module):
    """The papers' way: an LSTM over each stack, and attention over the buffer (4.1)."""

    def __init__(self, sizes: Sizes, inventory: Inventory, stacks: int) -> None:
        super().__init__()
        self.history = ActionEmbedding(inventory, sizes.action)
        self.lstms = nn.ModuleList(
            StackLSTM(width, sizes.hidden, sizes.layers, sizes.dropout)
            for width in [sizes.item] * (stacks - 1) + [sizes.action]
        )
        self.attention = nn.Linear(2 * sizes.hidden, 1) if sizes.attention else None
        if self.attention:
            nn.init.ones_(self.attention.bias)  # or its ReLU may start dead, and stay so
        self.width = (stacks + sizes.attention) * sizes.hidden

    def begin(self, tokens: int, stepwise: bool) -> _LstmMemory:
        lstms: Any = self.lstms
        states = [lstm.empty(_ROWS_A_TOKEN * tokens) if stepwise else None for lstm in lstms]
        return _LstmMemory([Levels(1) for _ in lstms], states, Entries())

    def forward(
        self, memory: _LstmMemory, items: Tensor, places: np.ndarray, segment: Segment
    ) -> Tensor:
        """(steps, width). `places` says where in `items` each row of the tape is stored."""
        read, outputs = [], []
        for stack, (levels, pushes) in enumerate(zip(memory.levels, segment.pushes, strict=True)):
            first, state = len(levels), memory.states[stack]
            if state and not len(pushes):
                outputs.append(state[-1][0])
            else:
                rows, sizes = levels.extend(pushes)
                if stack == len(self.lstms) - 1:
                    inputs = self.history(indices(rows[:, 0], items))
                else:
                    inputs = items.index_select(0, indices(places[rows[:, 0]], items))
                parents = indices(levels.places[rows[:, 1]], items)
                outputs.append(self.lstms[stack](inputs, parents, sizes or [0], state, first))
            tops = indices(levels.places[segment.tops[:, stack]], items)
            read.append(outputs[-1].index_select(0, tops))
        if self.attention:
            memory.buffer.extend(segment.pushes[1])
            entries = memory.levels[1].places[memory.buffer.topmost(segment.tops[:, 1], ATTENDED)]
            read.append(self._attend(read[0], outputs[1], indices(entries, items)))
        return torch.cat(read, 1)

    def _attend(self, stack: Tensor, buffer: Tensor, entries: Tensor) -> Tensor:
        """The entries (steps, attended), weighted by softmax(ReLU(w [stack; entry] + b))."""
        assert self.attention
        of_stack, of_entry = self.attention.weight[0].chunk(2)
        distinct, which = entries.unique(return_inverse=True)
        table = buffer.index_select(0, distinct)
        scores = (table @ of_entry)[which] + (stack @ of_stack + self.attention.bias)[:, None]
        weights = scores.to(table.dtype).relu().masked_fill(entries == 0, INVALID).softmax(1)
        return functional.embedding_bag(which, table, mode="sum", per_sample_weights=weights)


class WindowReader(nn.Module):
    """The top items of each stack as they are, the last actions, and the two items of an arc:
    their product and their distance. It needs items that already know their context."""

    def __init__(self, sizes: Sizes, inventory: Inventory, stacks: int) -> None:
        super().__init__()
        self.history = ActionEmbedding(inventory, sizes.action)
        self.distances = embedding(len(_DISTANCES) + 1, sizes.action)
        self.pair = nn.Linear(sizes.item, sizes.item, bias=False)
        self.depths = [sizes.window, sizes.window - 1] + [1] * (stacks - 3) + [sizes.window]
        self.width = (sum(self.depths[:-1]) + 1) * sizes.item + (sizes.window + 1) * sizes.action

    def begin(self, tokens: int, stepwise: bool) -> list[Entries]:
        return [Entries() for _ in self.depths]

    def forward(
        self, memory: list[Entries], items: Tensor, places: np.ndarray, segment: Segment
    ) -> Tensor:
        windows = []
        for entries, pushes, tops, depth in zip(
            memory, segment.pushes, segment.tops.T, self.depths, strict=True
        ):
            entries.extend(pushes)
            windows.append(entries.rows[entries.topmost(tops, depth), 0])
        actions = self.history(indices(windows.pop().ravel(), items))
        rows = indices(places[np.concatenate(windows, 1)], items)
        read = items.index_select(0, rows.flatten()).view(*rows.shape, -1)
        product = self.pair(read[:, 0]) * read[:, self.depths[0]]
        distances = self.distances(indices(np.searchsorted(_DISTANCES, segment.distances), items))
        return torch.cat([read.flatten(1), product, actions.view(len(read), -1), distances], 1)
