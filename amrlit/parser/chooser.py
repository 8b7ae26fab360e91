"""From a step's logits to its action: first the kind, summed over its labels, then the label.

The single likeliest action would favour SHIFT and REDUCE, whose probability no labels divide.
"""

from dataclasses import dataclass

import torch
from torch import Tensor

from amrlit.model.levels import indices
from amrlit.model.scorer import Scorer
from amrlit.transition.actions import Gate, Kind
from amrlit.transition.tape import Segment


class Chooser:
    def __init__(self, scorer: Scorer) -> None:
        like = scorer.actions.of_class.weight
        self.kinds = scorer.kinds
        self.open_count = len(scorer.gates)
        self.members = torch.nn.functional.one_hot(self.kinds[: self.open_count], len(Kind)).to(
            like
        )
        self.arcs = (scorer.gates & Gate.ARCS > 0).to(like)

    def weigh(self, logits: Tensor, segment: Segment) -> "Weights":
        opened, offers = logits.softmax(1).tensor_split([self.open_count], 1)
        steps, actions, places, _ = indices(segment.offered.T, logits)
        offered = torch.zeros_like(offers, dtype=torch.long).index_put_((steps, places), actions)
        offer_kinds = self.kinds[offered]
        kinds = (opened @ self.members).scatter_add_(1, offer_kinds, offers)
        return Weights(self, opened, offers, offered, offer_kinds, kinds)


@dataclass
class Weights:
    """Probabilities at each step: of the open actions, of the offers, and of the kinds."""

    chooser: Chooser
    opened: Tensor
    offers: Tensor
    offered: Tensor
    offer_kinds: Tensor
    kinds: Tensor

    def best_of(self, kinds: Tensor) -> tuple[list[int], list[float]]:
        """For each step, the likeliest action of the given kind, and its probability."""
        open_chance, action = (self.opened * self.chooser.members.T[kinds]).max(1)
        chance, place = (self.offers * (self.offer_kinds == kinds[:, None])).max(1)
        offer = self.offered.gather(1, place[:, None])[:, 0]
        return action.where(open_chance > chance, offer).tolist(), chance.maximum(
            open_chance
        ).tolist()

    def best_arcs(self) -> tuple[list[int], list[float]]:
        chance, arc = (self.opened * self.chooser.arcs).max(1)
        return arc.tolist(), chance.tolist()
