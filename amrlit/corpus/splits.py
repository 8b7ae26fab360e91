"""What a dataset is: a name, and graphs to train on, tune on and test on."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Protocol

from amrlit.errors import AmrlitError
from amrlit.graph.blocks import Block, cut_blocks, read_text
from amrlit.graph.reader import Entry, parse_block

SPLITS = ("train", "dev", "test")


@dataclass(frozen=True)
class Splits:
    """A dataset's graphs, in its own order. `licensed` sentences must stay on the machine."""

    name: str
    train: list[Entry]
    dev: list[Entry]
    test: list[Entry]
    licensed: bool


class Dataset(Protocol):
    """All that training asks of a dataset."""

    @property
    def name(self) -> str: ...

    def load(self, aligned: bool = False) -> Splits:
        """Every split. `aligned` asks for the copy with alignments, where there are two."""
        ...


@dataclass(frozen=True)
class Corpus(ABC):
    """A dataset kept in files. A subclass says which blocks of them make each split."""

    name: str
    licensed: ClassVar[bool] = False

    @property
    @abstractmethod
    def about(self) -> str:
        """A few words for the list of datasets."""

    @abstractmethod
    def present(self) -> bool:
        """Whether the files are on this machine. Never downloads."""

    @abstractmethod
    def fetch(self) -> list[Path]:
        """The files, downloaded if need be. Raises, with the remedy, where they cannot be had."""

    @abstractmethod
    def blocks(self, split: str, aligned: bool = False) -> list[Block]:
        """One split, not yet parsed."""

    def read(self, split: str, aligned: bool = False) -> list[Entry]:
        """One split."""
        blocks = self.blocks(split, aligned)
        if not blocks:
            raise AmrlitError(
                f"the {split} split of dataset={self.name} holds no graph. "
                f"Check these files: {', '.join(map(str, self.fetch()))}."
            )
        return [parse_block(block) for block in blocks]

    def load(self, aligned: bool = False) -> Splits:
        """Every split. The small ones come first, so that a fault in them shows at once."""
        dev, test = self.read("dev", aligned), self.read("test", aligned)
        return Splits(self.name, self.read("train", aligned), dev, test, self.licensed)


def read_blocks(paths: Iterable[Path]) -> list[Block]:
    """The blocks of several files, one after the other."""
    return [block for path in paths for block in cut_blocks(read_text(path), str(path))]
