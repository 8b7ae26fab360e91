"""The network of both papers. It evaluates a tape, and knows nothing of the system that wrote it."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from amrlit.model.composition import Composition
from amrlit.model.dropout import Dropout
from amrlit.model.encoder import TokenEncoder, Tokens
from amrlit.model.labels import ActionEmbedding
from amrlit.model.levels import Levels, indices
from amrlit.model.scorer import INVALID, Scorer
from amrlit.model.sizes import Counts, Sizes
from amrlit.model.stack_lstm import StackLSTM, State
from amrlit.transition.inventory import Inventory
from amrlit.transition.tape import Segment

_ROWS_A_TOKEN = (
    4  # room that a parse reserves in each stack's tables; they grow if it is too little
)


@dataclass
class Memory:
    """What the network has computed of one tape so far."""

    items: Tensor
    item_levels: Levels
    stack_levels: list[Levels]
    states: list[State | None]
    open_weights: Tensor


class Network(nn.Module):
    """The second of `stacks` is the buffer, and the last is the history of actions."""

    def __init__(
        self, sizes: Sizes, counts: Counts, inventory: Inventory, stacks: int, functions: int
    ) -> None:
        super().__init__()
        self.sizes = sizes
        self.encoder = TokenEncoder(sizes, counts)
        self.composition = Composition(sizes, inventory, functions)
        self.history = ActionEmbedding(inventory, sizes.action)
        self.lstms = nn.ModuleList(
            StackLSTM(width, sizes.hidden, sizes.layers, sizes.dropout)
            for width in [sizes.item] * (stacks - 1) + [sizes.action]
        )
        self.attention = nn.Linear(2 * sizes.hidden, 1) if sizes.attention else None
        self.dropout = Dropout(sizes.dropout)
        self.state = nn.Linear((stacks + sizes.attention) * sizes.hidden, sizes.state)
        self.scorer = Scorer(sizes, inventory)

    def begin(self, tokens: Tokens, *, stepwise: bool = False) -> Memory:
        """Encode a batch's tokens. A `stepwise` memory takes many segments, without gradients."""
        items = functional.pad(self.encoder(tokens), (0, 0, 1, 0)).to(self.state.weight.dtype)
        rows = _ROWS_A_TOKEN * len(items)
        return Memory(
            items,
            Levels(len(items)),
            [Levels(1) for _ in self.lstms],
            [lstm.empty(rows) if stepwise else None for lstm in self.lstms],
            self.scorer.open_weights(),
        )

    def forward(self, memory: Memory, segment: Segment) -> Tensor:
        """The logits of a segment's steps: see `Scorer`."""
        memory.items = self.composition(memory.items, memory.item_levels, segment.compositions)
        outputs = [self._push(memory, stack, segment) for stack in range(len(self.lstms))]
        read = [
            output.index_select(0, indices(levels.places[tops], output))
            for output, levels, tops in zip(
                outputs, memory.stack_levels, segment.tops.T, strict=True
            )
        ]
        if self.attention:
            entries = indices(memory.stack_levels[1].places[segment.attended], read[0])
            read.append(self._attend(read[0], outputs[1], entries))
        states = self.state(self.dropout(torch.cat(read, 1))).relu()  # equation 1
        return self.scorer(self.dropout(states), segment, memory.open_weights)

    def _push(self, memory: Memory, stack: int, segment: Segment) -> Tensor:
        """Evaluate one stack's new pushes. Returns the outputs of all its rows."""
        levels, like, state = memory.stack_levels[stack], memory.items, memory.states[stack]
        if not len(segment.pushes[stack]) and state:
            return state[-1][0]
        first = len(levels)
        rows, sizes = levels.extend(segment.pushes[stack])
        if stack == len(self.lstms) - 1:
            inputs = self.history(indices(rows[:, 0], like))
        else:
            inputs = like.index_select(0, indices(memory.item_levels.places[rows[:, 0]], like))
        parents = indices(levels.places[rows[:, 1]], like)
        return self.lstms[stack](inputs, parents, sizes or [0], state, first)

    def _attend(self, stack: Tensor, buffer: Tensor, entries: Tensor) -> Tensor:
        """The buffer's entries (steps, window), weighted by softmax(ReLU(w [stack; entry] + b))."""
        assert self.attention
        of_stack, of_entry = self.attention.weight[0].chunk(2)
        distinct, which = entries.unique(return_inverse=True)
        table = buffer.index_select(0, distinct)
        scores = (table @ of_entry)[which] + (stack @ of_stack + self.attention.bias)[:, None]
        weights = scores.to(table.dtype).relu().masked_fill(entries == 0, INVALID).softmax(1)
        return functional.embedding_bag(which, table, mode="sum", per_sample_weights=weights)
