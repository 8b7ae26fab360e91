"""Stack LSTMs (Dyer et al., 2015). All pushes form a tree, which is evaluated level by level.

Gates are laid out as output, input, forget, candidate. Row 0 of a state table is the empty stack.
The candidate is tanh(z / 2) = 2 sigmoid(z) - 1, so that one fast sigmoid activates all four.
"""

from typing import Any

import torch
from torch import Tensor, nn

from amrlit.model.dropout import Dropout
from amrlit.model.levels import with_room

State = list[tuple[Tensor, Tensor]]
"""For each layer, the tables of h and c: (rows, hidden)."""


class StackLSTM(nn.Module):
    def __init__(self, inputs: int, hidden: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.hidden, self.dropout = hidden, Dropout(dropout)
        sizes = [inputs] + [hidden] * (layers - 1)
        self.inputs = nn.ParameterList(_weights(size, hidden) for size in sizes)
        self.recurrent = nn.ParameterList(_weights(hidden, hidden) for _ in sizes)
        self.biases = nn.ParameterList(_by_gate(hidden, 0, 0, 1, 0) for _ in sizes)

    def empty(self, rows: int) -> State:
        """Tables that hold only the empty stack, with room for `rows`."""
        tables = self.biases[0].new_empty(len(self.biases), 2, rows, self.hidden)
        tables[:, :, 0] = 0
        return [(h, c) for h, c in tables]

    def forward(
        self, x: Tensor, parents: Tensor, sizes: list[int], state: State | None, first: int
    ) -> Tensor:
        """Push x (pushes, inputs), sorted by level, as rows `first` on. Returns all rows' outputs.

        With a `state`, which it extends, this is one step of parsing. Without, it is a whole tape.
        """
        end = first + len(x)
        for layer, (inputs, recurrent, bias) in enumerate(
            zip(self.inputs, self.recurrent, self.biases, strict=True)
        ):
            gates = torch.addmm(bias, self.dropout(x), inputs)
            gates = gates.to(recurrent.dtype)  # the recurrence keeps its precision under autocast
            if state is None:
                h = _TreeLSTM.apply(gates, recurrent, parents, sizes)
            else:
                state[layer] = h, c = (
                    with_room(state[layer][0], end),
                    with_room(state[layer][1], end),
                )
                _recur(gates, recurrent, parents, sizes, h, c, first)
            x = h[first:end]
        return h


def _weights(inputs: int, hidden: int) -> Tensor:
    return torch.randn(inputs, 4 * hidden) * _by_gate(hidden, 1, 1, 1, 2) / inputs**0.5


def _by_gate(hidden: int, *values: float) -> Tensor:
    return torch.tensor(values, dtype=torch.float32).repeat_interleave(hidden)


def _recur(
    gates: Tensor,
    weight: Tensor,
    parents: Tensor,
    sizes: list[int],
    h: Tensor,
    c: Tensor,
    first: int,
) -> None:
    """Fill h and c from row `first` on. `gates` holds the input terms, and ends up activated."""
    end = first + len(gates)
    tables = (gates, parents, h[first:end], c[first:end])
    for gate, parent, new_h, new_c in zip(*(t.split(sizes) for t in tables), strict=True):
        gate.addmm_(h.index_select(0, parent), weight)
        output, write, keep, candidate = gate.sigmoid_().chunk(4, 1)
        torch.addcmul(-write, write, candidate, value=2, out=new_c)
        new_c.addcmul_(c.index_select(0, parent), keep)
        _tanh(new_c, new_h).mul_(output)


def _tanh(x: Tensor, out: Tensor) -> Tensor:
    """torch's own is the slower way on a CPU, except for a few rows."""
    if len(x) < 32 or not x.is_cpu:
        return torch.tanh(x, out=out)
    return torch.add(x, x, out=out).sigmoid_().mul_(2).sub_(1)


class _TreeLSTM(torch.autograd.Function):
    """One layer over a whole tape. Its own backward pass sums the weight's gradient in one product,
    where autograd would form one for each level."""

    @staticmethod
    def forward(
        ctx: Any, gates: Tensor, weight: Tensor, parents: Tensor, sizes: list[int]
    ) -> Tensor:
        h, c = (weight.new_zeros(len(gates) + 1, len(weight)) for _ in range(2))
        _recur(gates, weight, parents, sizes, h, c, 1)  # in place: no one else keeps `gates`
        ctx.save_for_backward(gates, weight, parents, h, c)
        ctx.sizes = sizes
        return h

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, Tensor, None, None]:
        gates, weight, parents, h, c = ctx.saved_tensors
        output, write, keep, candidate = gates.chunk(4, 1)
        squashed = _tanh(c[1:], torch.empty_like(c[1:]))
        h_by_c = output * (1 - squashed * squashed)
        # Each gate's own derivative: the loop multiplies in dh (output) or dc (the others).
        d_gates = torch.addcmul(gates, gates, gates, value=-1).view(-1, 4, len(weight))
        d_gates[:, 0] *= squashed
        d_gates[:, 1] *= 2 * candidate - 1
        d_gates[:, 2] *= c.index_select(0, parents)
        d_gates[:, 3] *= 2 * write
        turned = weight.T.contiguous()
        dh, dc = grad.clone(), torch.zeros_like(c)
        tables = (d_gates, parents, dh[1:], dc[1:], h_by_c, keep)
        levels = list(zip(*(table.split(ctx.sizes) for table in tables), strict=True))
        with torch.autocast(weight.device.type, enabled=False):
            for d_gate, parent, level_dh, level_dc, level_h_by_c, level_keep in reversed(levels):
                level_dc.addcmul_(level_dh, level_h_by_c)
                d_gate[:, 0].mul_(level_dh)
                d_gate[:, 1:].mul_(level_dc[:, None])
                dh.index_add_(0, parent, d_gate.flatten(1) @ turned)
                dc.index_add_(0, parent, level_dc * level_keep)
            d_gates = d_gates.flatten(1)
            return d_gates, h.index_select(0, parents).T @ d_gates, None, None
