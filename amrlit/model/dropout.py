"""Dropout from random bytes. torch draws a float for each element, five times as slow on a CPU."""

import torch
from torch import Tensor, nn


class Dropout(nn.Module):
    """Inverted dropout, with the rate rounded to a 256th."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.threshold = min(round(256 * rate), 255)

    def forward(self, x: Tensor) -> Tensor:
        if not (self.training and self.threshold):
            return x
        bits = x.new_empty(x.numel() // 8 + 1, dtype=torch.int64).random_(-(2**63), None)
        kept = bits.view(torch.uint8)[: x.numel()].view(x.shape) >= self.threshold
        return x * kept.to(x.dtype).mul_(256 / (256 - self.threshold))
