"""The LightningDataModule: from a dataset, through aligner and oracle, to batches."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytorch_lightning as pl
import torch
from torch.utils.data import DataLoader

from amrlit.align.aligner import Aligner, Example
from amrlit.align.given import examples_for
from amrlit.corpus.splits import Splits
from amrlit.errors import AmrlitError
from amrlit.graph.alignment import Alignment, Span
from amrlit.model.contextual import Encoder
from amrlit.parser.model import Tables
from amrlit.parser.vocabulary import tagged
from amrlit.text.raw import from_text
from amrlit.training.batches import Batches
from amrlit.training.cache import cached, code_digest, digest, entries_digest
from amrlit.transition.actions import Action, Kind
from amrlit.transition.inventory import Derivation
from amrlit.transition.report import run_oracle, summarise
from amrlit.transition.systems import System

log = logging.getLogger(__name__)

_ORACLE_SAMPLE = 2000  # graphs, evenly spaced, on which a run measures its oracle


@dataclass(frozen=True)
class Feeding:
    """How batches are drawn. `unk_rate` is None where the UNK strategy is off."""

    batch_size: int = 16
    unk_rate: float | None = 0.2
    seed: int = 1
    exploration: float = 0.0


class AmrData(pl.LightningDataModule):
    """Extends the `start` tables, which are blank unless a model is adapted, by the training split.

    `aligner_settings` is whatever, beside its code, decides the aligner's links.
    """

    def __init__(
        self,
        splits: Splits,
        aligner: Aligner,
        start: Tables,
        feeding: Feeding,
        cache: Path | None = None,
        aligner_settings: Any = None,
        device: torch.device | None = None,
    ) -> None:
        super().__init__()
        self.dev, self.feeding = splits.dev, feeding
        system, tagger = start.system, start.vocabulary.tagger
        examples = examples_for(aligner, splits.train, keep_tokens=False)
        key = digest(entries_digest(splits.train), aligner_settings, code_digest(aligner))

        def derive() -> dict[str, Any]:
            spans = cached(cache, f"alignments-{key}", lambda: _align(aligner, examples))
            alignments = [Alignment(tuple(s and Span(*s) for s in links)) for links in spans]
            return _derive(system, examples, alignments)

        derived = cached(cache, f"actions-{digest(key, system)}", derive)
        self.oracle: dict[str, Any] = derived["oracle"]
        actions = [Action(Kind(kind), label) for kind, label in derived["actions"]]
        self.derivations = [
            Derivation(tagged(example.sentence, tagger), [actions[number] for number in numbers])
            for example, numbers in zip(examples, derived["sequences"], strict=True)
        ]
        self.derivations = [start.inventory.adopt(d, system) for d in self.derivations]
        self.tables = start.extended(self.derivations, [e.graph for e in splits.train], splits.name)
        if isinstance(encoder := start.vocabulary.vectors, Encoder):
            log.info("Encoding the training and dev sentences")
            encoder.network.to(device)
            encoder.remember(
                [e.sentence for e in examples] + [from_text(e.text) for e in splits.dev]
            )
            encoder.network.cpu()

    def train_dataloader(self) -> Batches:
        trainer: Any = self.trainer
        model, shard = trainer.lightning_module.model, (trainer.global_rank, trainer.world_size)
        size, rate, seed = self.feeding.batch_size, self.feeding.unk_rate, self.feeding.seed
        return Batches(
            model,
            self.derivations,
            size,
            rate or 0,
            seed,
            self.feeding.exploration,
            shard,
            lambda: trainer.current_epoch,
        )

    def val_dataloader(self) -> DataLoader[Any]:
        """One batch: this process's share of the dev split. No sentence is doubled to pad it."""
        assert self.trainer
        share: Any = [self.dev[self.trainer.global_rank :: self.trainer.world_size]]
        return DataLoader(share, batch_size=None, collate_fn=list)

    def transfer_batch_to_device(self, batch: Any, device: Any, dataloader_idx: int) -> Any:
        """The network moves each array when it needs it."""
        return batch


def _align(aligner: Aligner, examples: Sequence[Example]) -> list[Sequence[Span | None]]:
    log.info("Aligning %d sentences with %s", len(examples), type(aligner).__name__)
    alignments = aligner.align(examples)
    for example, alignment in zip(examples, alignments, strict=True):
        spans, length = alignment.spans, len(example.sentence)
        inside = all(0 <= span[0] < span[1] <= length for span in spans if span)
        if len(spans) != len(example.graph.nodes) or not inside:
            raise AmrlitError(
                f"{example.entry.place}: {type(aligner).__name__} must give each node None or a "
                "span within the sentence."
            )
    return [alignment.spans for alignment in alignments]


def _derive(
    system: System, examples: Sequence[Example], alignments: Sequence[Alignment]
) -> dict[str, Any]:
    numbers: dict[Action, int] = {}
    sequences = []
    for example, alignment in zip(examples, alignments, strict=True):
        compact = system.compress(example.graph, example.sentence, alignment)
        actions = system.derive(compact, example.sentence).actions()
        sequences.append([numbers.setdefault(action, len(numbers)) for action in actions])
    step = -(-len(examples) // _ORACLE_SAMPLE)
    sample = zip(examples[::step], alignments[::step], strict=True)
    oracle = summarise([run_oracle(system, e.entry, e.sentence, links) for e, links in sample])
    del oracle["worst"]
    return {"actions": list(numbers), "sequences": sequences, "oracle": oracle}
