"""Embeddings of actions."""

import torch
from torch import Tensor, nn

from amrlit.model.encoder import embedding
from amrlit.transition.actions import Kind
from amrlit.transition.inventory import Inventory

_FRAME_CLASSES = 32


class ActionEmbedding(nn.Module):
    """A vector for each action: its class's, plus its own. So a rare label starts as its class."""

    classes: Tensor
    rows: Tensor

    def __init__(self, inventory: Inventory, width: int, deviation: float = 0.3) -> None:
        super().__init__()
        own = inventory.embedded
        self.of_class = embedding(len(Kind) + _FRAME_CLASSES, width, deviation)
        self.of_action = embedding(own + 1, width, deviation / 3, padding=own)
        self.register_buffer("classes", torch.tensor(inventory.classes()), persistent=False)
        self.register_buffer(
            "rows", torch.arange(len(self.classes)).clamp(max=own), persistent=False
        )

    def forward(self, actions: Tensor) -> Tensor:
        """(actions, width)"""
        shared = self.of_class.weight.index_select(0, self.classes.index_select(0, actions))
        return shared + self.of_action(self.rows.index_select(0, actions))
