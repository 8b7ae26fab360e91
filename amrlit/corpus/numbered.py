"""Corpora that come as one file and are split by a number in each id."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from amrlit.corpus.downloads import Download
from amrlit.corpus.splits import Corpus, read_blocks
from amrlit.errors import AmrlitError
from amrlit.graph.blocks import Block
from amrlit.graph.reader import parse_block


@dataclass(frozen=True)
class NumberedCorpus(Corpus):
    """`ids` captures the number, and `ranges` gives the numbers of each split."""

    file: ClassVar[Download]
    ids: ClassVar[re.Pattern[str]]
    ranges: ClassVar[Mapping[str, range]]

    def present(self) -> bool:
        return self.file.path.is_file()

    def fetch(self) -> list[Path]:
        return [self.file.fetch()]

    def blocks(self, split: str, aligned: bool = False) -> list[Block]:
        return [block for block in read_blocks(self.fetch()) if self._split_of(block) == split]

    def _split_of(self, block: Block) -> str:
        match = self.ids.fullmatch(block.metadata.get("id", ""))
        for split, numbers in self.ranges.items():
            if match and int(match[1]) in numbers:
                return split
        entry = parse_block(block)  # damage is the likelier cause, and has the better message
        raise AmrlitError(
            f"{entry.place}: the id {entry.id!r} belongs to no split of {self.name}. "
            "Delete the file to download it again, or read it with dataset=files."
        )
