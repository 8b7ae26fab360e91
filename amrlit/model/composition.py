"""The composition functions (equations 3 to 5), for all compositions of one depth at once."""

import numpy as np
import torch
from torch import Tensor, nn

from amrlit.model.labels import ActionEmbedding
from amrlit.model.levels import Levels, indices, with_room
from amrlit.model.sizes import Sizes
from amrlit.transition.inventory import Inventory


class Composition(nn.Module):
    """tanh(U_f [first; second; label] + b_f) for each function f. An absent input is zero."""

    def __init__(self, sizes: Sizes, inventory: Inventory, functions: int) -> None:
        super().__init__()
        self.labels = ActionEmbedding(inventory, sizes.label)
        self.of_items = nn.Linear(2 * sizes.item, functions * sizes.item, bias=False)
        self.of_label = nn.Linear(sizes.label, functions * sizes.item)
        self.functions = functions
        with torch.no_grad():  # a composition starts close to its first input, so words survive it
            self.of_items.weight[:, : sizes.item] += torch.eye(sizes.item).repeat(functions, 1)

    def forward(self, items: Tensor, levels: Levels, rows: np.ndarray) -> Tensor:
        """The table of items (rows, item), extended by a segment's compositions."""
        if not len(rows):
            return items
        first, width = len(levels), items.shape[1]
        rows, sizes = levels.extend(rows)
        inputs = indices(levels.places[rows[:, 1:3]], items)
        actions = indices(rows[:, 3], items)
        labels = self.of_label(self.labels(actions.clamp(min=0)) * (actions >= 0)[:, None])
        within = np.concatenate([np.arange(size) for size in sizes])
        picks = indices(within * self.functions + rows[:, 0], items)
        for pair, label, pick in zip(
            *(t.split(sizes) for t in (inputs, labels, picks)), strict=True
        ):
            both = items.index_select(0, pair.flatten()).view(len(pair), -1)
            every = torch.addmm(label, both, self.of_items.weight.T)
            new = every.view(-1, width).index_select(0, pick).tanh().to(items.dtype)
            if torch.is_grad_enabled():
                items = torch.cat([items[:first], new])
            else:
                items = with_room(items, first + len(new))
                items[first : first + len(new)] = new
            first += len(new)
        return items
