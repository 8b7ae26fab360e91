"""The LightningModule: the loss, the running average of the weights, and dev Smatch."""

import copy
import time
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import Any

import pytorch_lightning as pl
import torch
from torch import Tensor
from torch.nn import functional

from amrlit.graph.reader import Entry
from amrlit.metrics.smatch import Score, corpus_smatch
from amrlit.model.levels import indices
from amrlit.model.network import Network
from amrlit.parser.model import Model, Tables
from amrlit.parser.parser import Parser
from amrlit.training.batches import Batch


@dataclass(frozen=True)
class Optimiser:
    """AdamW, and the decay of the average that is evaluated and saved."""

    learning_rate: float = 3e-3
    weight_decay: float = 0.1
    clip: float = 1.0
    average_decay: float = 0.995


class AmrModule(pl.LightningModule):
    """Trains `network`. `best` holds the running average as it was at the best dev Smatch.

    `curve` has a row for each evaluation. It travels in the state dict, so that it survives both a
    resume and the return from spawned processes.
    """

    def __init__(self, tables: Tables, network: Network, optimiser: Optimiser, seed: int) -> None:
        super().__init__()
        self.tables, self.optimiser, self.seed = tables, optimiser, seed
        self.network = network
        self.average = copy.deepcopy(network).requires_grad_(False).eval()
        self.best = copy.deepcopy(self.average)
        self.curve: list[dict[str, float]] = []
        self._totals = [0.0, 0.0, 0.0]  # loss, steps, words
        self._started = 0.0

    @property
    def model(self) -> Model:
        return Model(self.tables, self.network)

    def get_extra_state(self) -> list[dict[str, float]]:
        return self.curve

    def set_extra_state(self, state: list[dict[str, float]]) -> None:
        self.curve = state

    def configure_optimizers(self) -> torch.optim.Optimizer:
        rate, decay = self.optimiser.learning_rate, self.optimiser.weight_decay
        parameters = self.network.parameters()
        return torch.optim.AdamW(parameters, rate, (0.9, 0.98), weight_decay=decay, fused=True)

    def on_before_optimizer_step(self, optimizer: torch.optim.Optimizer) -> None:
        # Under 16-bit precision a fused optimiser unscales the gradients only inside its step.
        scaler = getattr(self.trainer.precision_plugin, "scaler", None)
        limit = self.optimiser.clip * (scaler.get_scale() if scaler else 1)
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), limit, foreach=True)

    def on_train_epoch_start(self) -> None:
        torch.manual_seed(hash((self.seed, self.current_epoch, self.global_rank)) % 2**63)
        self._totals, self._started = [0.0, 0.0, 0.0], time.perf_counter()

    def training_step(self, batch: Batch, index: int) -> Tensor:
        logits = self.network(self.network.begin(batch.tokens), batch.segment)
        loss = functional.cross_entropy(logits, indices(batch.gold, logits), reduction="sum")
        gained: tuple[Any, ...] = (loss.detach(), len(batch.gold), batch.words)
        self._totals = [total + more for total, more in zip(self._totals, gained, strict=True)]
        return loss / _STEPS_A_BATCH

    def on_train_batch_end(self, outputs: Any, batch: Any, batch_idx: int) -> None:
        decay = min(self.optimiser.average_decay, self.global_step / (self.global_step + 9))
        with torch.no_grad():
            torch._foreach_lerp_(
                [*self.average.parameters()], [*self.network.parameters()], 1 - decay
            )

    def validation_step(self, entries: Sequence[Entry], index: int) -> None:
        seconds = time.perf_counter() - self._started
        parser = Parser([Model(self.tables, self.average.eval())])
        with torch.autocast(self.device.type, enabled=False):  # as the saved model will parse
            parses = parser.parse([entry.text for entry in entries])
        score = corpus_smatch([parse.amr for parse in parses], [entry.graph for entry in entries])
        sums = torch.tensor([*map(float, self._totals), *astuple(score)], device=self.device)
        loss, steps, words, *counts = self.trainer.strategy.reduce(sums, reduce_op="sum").tolist()
        smatch = Score(*map(round, counts)).f1
        self.log("dev_smatch", smatch, prog_bar=True, batch_size=1, reduce_fx="max", sync_dist=True)
        if self.trainer.sanity_checking or not steps:
            return
        if all(smatch > row["dev_smatch"] for row in self.curve):
            self.best.load_state_dict(self.average.state_dict())
        row = {"epoch": self.current_epoch + 1, "loss": loss / steps, "dev_smatch": smatch}
        self.curve.append(row | {"tokens": words, "seconds": seconds})
        shown = {"loss": row["loss"], "tokens_per_second": words / seconds}
        self.log_dict(shown, prog_bar=True, batch_size=1, reduce_fx="max", sync_dist=True)
        self._totals, self._started = [0.0, 0.0, 0.0], time.perf_counter()


_STEPS_A_BATCH = 500  # a fixed divisor, so that an action weighs the same in any batch
