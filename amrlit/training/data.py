"""The LightningDataModule: from a dataset, through aligner and oracle, to batches."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytorch_lightning as pl
from torch.utils.data import DataLoader

from amrlit.align.aligner import Aligner, Example
from amrlit.align.given import examples_for
from amrlit.compact.wiki import learn_wiki
from amrlit.corpus import lexicons
from amrlit.corpus.splits import Splits
from amrlit.errors import AmrlitError
from amrlit.graph.alignment import Alignment, Span
from amrlit.graph.reader import Entry
from amrlit.model.contextual import Encoder
from amrlit.parser.model import Tables, likeliest_roles
from amrlit.parser.vocabulary import Vocabulary, tagged
from amrlit.text.tagger import Tagger
from amrlit.text.tokenizer import tokenize
from amrlit.text.vectors import Pretrained
from amrlit.training.batches import Batches
from amrlit.training.cache import cached, code_digest, digest
from amrlit.transition.actions import Action, Kind
from amrlit.transition.copying import CopyingInventory, with_copies
from amrlit.transition.inventory import Derivation, Inventory
from amrlit.transition.systems import System

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Feeding:
    """How batches are drawn. `unk_rate` is None where the UNK strategy is off."""

    batch_size: int = 16
    unk_rate: float | None = 0.2
    seed: int = 1
    copying: bool = False
    """Whether words offer their lemmas and the lexicons' frames, or only the look-up table's."""


class AmrData(pl.LightningDataModule):
    """Everything here is learned from the training split alone.

    `aligner_settings` is whatever, beside its code, decides the aligner's links.
    """

    def __init__(
        self,
        splits: Splits,
        aligner: Aligner,
        system: System,
        tagger: Tagger | None,
        vectors: Pretrained | None,
        feeding: Feeding,
        cache: Path | None = None,
        aligner_settings: Any = None,
    ) -> None:
        super().__init__()
        self.dev, self.feeding = splits.dev, feeding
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
        if feeding.copying:
            self.derivations = [with_copies(derivation, system) for derivation in self.derivations]
            known = lexicons.frames(), lexicons.derivations()
            inventory: Inventory = CopyingInventory.with_lexicon(self.derivations, system, *known)
        else:
            inventory = Inventory.learn(self.derivations, system, feeding.unk_rate is not None)
        if isinstance(vectors, Encoder):
            log.info("Encoding the training and dev sentences")
            vectors.remember(
                [e.sentence for e in examples] + [tokenize(e.text) for e in splits.dev]
            )
        graphs = [entry.graph for entry in splits.train]
        self.tables = Tables(
            system,
            inventory,
            Vocabulary.learn((d.sentence for d in self.derivations), tagger, vectors),
            learn_wiki(graphs),
            likeliest_roles(graphs),
            [splits.name],
        )

    def train_dataloader(self) -> Batches:
        trainer: Any = self.trainer
        model, shard = trainer.lightning_module.model, (trainer.global_rank, trainer.world_size)
        size, rate, seed = self.feeding.batch_size, self.feeding.unk_rate, self.feeding.seed
        return Batches(
            model, self.derivations, size, rate or 0, seed, shard, lambda: trainer.current_epoch
        )

    def val_dataloader(self) -> DataLoader[Any]:
        """One batch: this process's share of the dev split. No sentence is doubled to pad it."""
        assert self.trainer
        share: Any = [self.dev[self.trainer.global_rank :: self.trainer.world_size]]
        return DataLoader(share, batch_size=None, collate_fn=list)

    def transfer_batch_to_device(self, batch: Any, device: Any, dataloader_idx: int) -> Any:
        """The network moves each array when it needs it."""
        return batch


def entries_digest(entries: Sequence[Entry]) -> str:
    return digest([(entry.block.comments, entry.block.lines) for entry in entries])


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
    return {"actions": list(numbers), "sequences": sequences, "oracle": {}}
