"""A BiLSTM over the sentences of a batch. Each direction is a stack that is never popped."""

import numpy as np
import torch
from torch import Tensor, nn

from amrlit.model.levels import Levels, indices
from amrlit.model.stack_lstm import StackLSTM


class BiLSTM(nn.Module):
    """Each layer adds its two directions, side by side, to its input."""

    def __init__(self, width: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.lstms = nn.ModuleList(
            StackLSTM(width, width // 2, 1, dropout) for _ in range(2 * layers)
        )

    def forward(self, x: Tensor, lengths: np.ndarray) -> Tensor:
        """x is (tokens, width), one sentence after another."""
        ends = np.cumsum(lengths)
        place = np.arange(len(x)) - np.repeat(ends - lengths, lengths)
        directions = [_chains(place + 1, -1, x), _chains(np.repeat(lengths, lengths) - place, 1, x)]
        for layer in range(0, len(self.lstms), 2):
            outputs = [
                self.lstms[layer + side](
                    x.index_select(0, order), parents, sizes, None, 1
                ).index_select(0, places)
                for side, (order, parents, sizes, places) in enumerate(directions)
            ]
            x = x + torch.cat(outputs, 1)
        return x


def _chains(
    depths: np.ndarray, step: int, like: Tensor
) -> tuple[Tensor, Tensor, list[int], Tensor]:
    """The tokens by depth, their parents (`step` on), the levels' sizes, and the way back."""
    tokens, levels = np.arange(len(depths)), Levels(1)
    rows, sizes = levels.extend(np.stack([tokens, (tokens + step + 1) * (depths > 1), depths], 1))
    parents = levels.places[rows[:, 1]]
    return (
        indices(rows[:, 0], like),
        indices(parents, like),
        sizes,
        indices(levels.places[1:], like),
    )
