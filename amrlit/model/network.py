"""The network. It evaluates a tape, and knows nothing of the system that wrote it."""

from dataclasses import dataclass
from typing import Any

from torch import Tensor, nn
from torch.nn import functional

from amrlit.model.composition import GatedSum, RecursiveComposition
from amrlit.model.dropout import Dropout
from amrlit.model.encoder import TokenEncoder, Tokens
from amrlit.model.levels import Levels
from amrlit.model.readers import StackLstmReader, WindowReader
from amrlit.model.scorer import Scorer
from amrlit.model.sizes import Counts, Sizes
from amrlit.transition.inventory import Inventory
from amrlit.transition.tape import Segment


@dataclass
class Memory:
    """What the network has computed of one tape so far."""

    items: Tensor
    levels: Levels
    reader: Any
    open_weights: Tensor


class Network(nn.Module):
    def __init__(
        self, sizes: Sizes, counts: Counts, inventory: Inventory, stacks: int, functions: int
    ) -> None:
        super().__init__()
        self.sizes = sizes
        self.encoder = TokenEncoder(sizes, counts)
        composition = GatedSum if sizes.window else RecursiveComposition
        self.composition = composition(sizes, inventory, functions)
        self.reader = (WindowReader if sizes.window else StackLstmReader)(sizes, inventory, stacks)
        self.dropout = Dropout(sizes.dropout)
        self.state = nn.Linear(self.reader.width, sizes.state)
        self.scorer = Scorer(sizes, inventory)

    def begin(self, tokens: Tokens, *, stepwise: bool = False) -> Memory:
        """Encode a batch's tokens. A `stepwise` memory takes many segments, without gradients."""
        items = functional.pad(self.encoder(tokens), (0, 0, 1, 0)).to(self.state.weight.dtype)
        reader = self.reader.begin(len(items), stepwise)
        return Memory(items, Levels(len(items)), reader, self.scorer.open_weights())

    def forward(self, memory: Memory, segment: Segment) -> Tensor:
        """The logits of a segment's steps: see `Scorer`."""
        memory.items = self.composition(memory.items, memory.levels, segment.compositions)
        read = self.reader(memory.reader, memory.items, memory.levels.places, segment)
        states = self.state(self.dropout(read)).relu()  # equation 1
        return self.scorer(self.dropout(states), segment, memory.open_weights)
