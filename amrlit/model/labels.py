"""Embeddings of actions."""

import torch
from torch import Tensor, nn

from amrlit.model.encoder import embedding
from amrlit.transition.actions import Kind
from amrlit.transition.inventory import Inventory


class ActionEmbedding(nn.Module):
    """A vector for each action: its kind's, plus its own. So a rare label starts as its kind."""

    kinds: Tensor

    def __init__(self, inventory: Inventory, width: int, deviation: float = 0.3) -> None:
        super().__init__()
        self.of_kind = embedding(len(Kind), width, deviation)
        self.of_action = embedding(len(inventory.actions), width, deviation / 3)
        kinds = torch.tensor([action.kind for action in inventory.actions])
        self.register_buffer("kinds", kinds, persistent=False)

    def forward(self, actions: Tensor) -> Tensor:
        return self.of_kind(self.kinds[actions]) + self.of_action(actions)
