"""The composition functions, for all compositions of one depth at once."""

from abc import ABC, abstractmethod

import numpy as np
import torch
from torch import Tensor, nn

from amrlit.model.labels import ActionEmbedding
from amrlit.model.levels import Levels, indices, with_room
from amrlit.model.sizes import Sizes
from amrlit.transition.inventory import Inventory
from amrlit.transition.machine import Function


class Composition(nn.Module, ABC):
    """Makes an item of two items and a label. An absent input is zero."""

    def __init__(self, sizes: Sizes, inventory: Inventory, functions: int) -> None:
        super().__init__()
        self.labels = ActionEmbedding(inventory, sizes.label)
        self.of_label = nn.Linear(sizes.label, functions * sizes.item)
        self.functions, self.width = functions, sizes.item

    def forward(self, items: Tensor, levels: Levels, rows: np.ndarray) -> Tensor:
        """The table of items (rows, item), extended by a segment's compositions."""
        if not len(rows):
            return items
        first = len(levels)
        rows, sizes = levels.extend(rows)
        inputs = indices(levels.places[self.inputs(rows)], items)
        functions, actions = indices(rows[:, [0, 3]].T, items)
        labels = self.pick(
            self.of_label(self.labels(actions.clamp(min=0)) * (actions >= 0)[:, None]), functions
        )
        for pair, function, label in zip(
            *(t.split(sizes) for t in (inputs, functions, labels)), strict=True
        ):
            both = items.index_select(0, pair.flatten()).view(len(pair), 2, -1)
            new = self.compose(both, function, label).to(items.dtype)
            if torch.is_grad_enabled():
                items = torch.cat([items[:first], new])
            else:
                items = with_room(items, first + len(new))
                items[first : first + len(new)] = new
            first += len(new)
        return items

    def pick(self, every: Tensor, functions: Tensor) -> Tensor:
        """From (rows, functions * item), each row's own function's part."""
        starts = torch.arange(0, len(every) * self.functions, self.functions, device=every.device)
        return every.view(-1, self.width).index_select(0, starts + functions)

    def inputs(self, rows: np.ndarray) -> np.ndarray:
        return rows[:, 1:3]

    @abstractmethod
    def compose(self, both: Tensor, functions: Tensor, labels: Tensor) -> Tensor:
        """(rows, item) from both items (rows, 2, item) and the labels' terms (rows, item)."""


class RecursiveComposition(Composition):
    """Equations 3 to 5: tanh(U_f [first; second; label] + b_f) for each function f."""

    def __init__(self, sizes: Sizes, inventory: Inventory, functions: int) -> None:
        super().__init__(sizes, inventory, functions)
        self.of_items = nn.Linear(2 * sizes.item, functions * sizes.item, bias=False)
        with torch.no_grad():  # a composition starts close to its first input, so words survive it
            self.of_items.weight[:, : sizes.item] += torch.eye(sizes.item).repeat(functions, 1)

    def inputs(self, rows: np.ndarray) -> np.ndarray:
        """A generated concept has its label alone, not the words that invoked it (4.2)."""
        return np.stack([rows[:, 1], rows[:, 2] * (rows[:, 0] != Function.LABEL)], 1)

    def compose(self, both: Tensor, functions: Tensor, labels: Tensor) -> Tensor:
        return (self.pick(self.of_items(both.flatten(1)), functions) + labels).tanh()


class GatedSum(Composition):
    """a_f * first + b_f * second + the label's term. An item keeps its word, at almost no cost."""

    def __init__(self, sizes: Sizes, inventory: Inventory, functions: int) -> None:
        super().__init__(sizes, inventory, functions)
        start = {Function.MERGE: (0.5, 0.5), Function.LABEL: (1.0, 1.0)}
        gates = torch.tensor([start.get(Function(f), (1.0, 0.0)) for f in range(functions)])
        self.gates = nn.Parameter(gates[:, :, None].repeat(1, 1, sizes.item))

    def compose(self, both: Tensor, functions: Tensor, labels: Tensor) -> Tensor:
        first, second = (both * self.gates.index_select(0, functions)).unbind(1)
        return first + second + labels
