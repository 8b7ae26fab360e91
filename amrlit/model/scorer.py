"""Scores the valid actions of each step (equation 2).

Column n < `open_count` is the open action n. The columns after those are the step's own offers.
"""

import numpy as np
import torch
from torch import Tensor, nn

from amrlit.model.encoder import embedding
from amrlit.model.labels import ActionEmbedding
from amrlit.model.levels import indices
from amrlit.model.sizes import Sizes
from amrlit.transition.actions import Kind
from amrlit.transition.copying import EVIDENCE_SHAPE, CopyingInventory
from amrlit.transition.inventory import Inventory
from amrlit.transition.tape import Segment

INVALID = -1e9

_EVIDENCE_ROWS = np.indices(EVIDENCE_SHAPE).reshape(len(EVIDENCE_SHAPE), -1).T
_EVIDENCE_ROWS = _EVIDENCE_ROWS + np.cumsum([0, *EVIDENCE_SHAPE[:-1]])


class Scorer(nn.Module):
    gates: Tensor
    kinds: Tensor

    def __init__(self, sizes: Sizes, inventory: Inventory) -> None:
        super().__init__()
        self.actions = ActionEmbedding(inventory, sizes.state + 1, 0.03)  # g_z, and q_z last
        self.concept_classifier = sizes.concept_classifier
        copies = isinstance(inventory, CopyingInventory)
        self.evidence = embedding(sum(EVIDENCE_SHAPE), sizes.state + 1, 0.03) if copies else None
        kinds = torch.tensor([action.kind for action in inventory.actions])
        self.register_buffer("kinds", kinds, persistent=False)
        gates = torch.tensor(inventory.gates[: inventory.open_count])
        self.register_buffer("gates", gates, persistent=False)

    def open_weights(self) -> Tensor:
        """(open actions, state + 1). A parse computes these once."""
        return self.actions(torch.arange(len(self.gates), device=self.gates.device))

    def forward(self, states: Tensor, segment: Segment, open_weights: Tensor) -> Tensor:
        """Logits (steps, columns), `INVALID` wherever the action is not valid."""
        states = nn.functional.pad(states.to(open_weights.dtype), (0, 1), value=1.0)
        distinct, which = np.unique(segment.gates, return_inverse=True)
        closed = (indices(distinct, states)[:, None] & self.gates) == 0
        masks = (closed.to(states.dtype) * INVALID).index_select(0, indices(which, states))
        masks[tuple(indices(segment.barred.T, states))] = INVALID
        with torch.autocast(states.device.type, enabled=False):
            opened = torch.addmm(masks, states, open_weights.T)
            return torch.cat([opened, self._offers(states, segment.offered)], 1)

    def _offers(self, states: Tensor, offered: np.ndarray) -> Tensor:
        steps, actions, places, _ = indices(offered.T, states)
        # Classes and evidence are few, so every step scores them all; own vectors are gathered.
        shared, columns = [self.actions.of_class.weight], [self.actions.classes[actions][:, None]]
        if self.evidence:
            shared.append(self.evidence.weight)
            columns.append(indices(_EVIDENCE_ROWS[offered[:, 3]] + len(shared[0]), states))
        scores = (states @ torch.cat(shared).T)[steps[:, None], torch.cat(columns, 1)].sum(1)
        own = self.actions.of_action(self.actions.rows[actions])
        scores = scores + (states.index_select(0, steps) * own).sum(1)
        empty = states.new_full((len(states), offered[:, 2].max(initial=0) + 1), INVALID)
        if self.concept_classifier:
            concept = self.kinds[actions] == Kind.PRED
            among = empty.index_put((steps, places), scores.where(concept, INVALID)).logsumexp(1)
            confirm = states @ self.actions.of_class.weight[Kind.PRED]
            scores = torch.where(concept, scores + (confirm - among)[steps], scores)
        return empty.index_put((steps, places), scores)
