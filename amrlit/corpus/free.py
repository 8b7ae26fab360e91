"""The four free corpora, pooled."""

from dataclasses import dataclass
from pathlib import Path

from amrlit.corpus.bio import Bio
from amrlit.corpus.little_prince import LittlePrince
from amrlit.corpus.qald9 import Qald9
from amrlit.corpus.splits import Corpus
from amrlit.corpus.wiser import Wiser
from amrlit.graph.blocks import Block

MEMBERS = (LittlePrince(), Bio(), Wiser(), Qald9())


@dataclass(frozen=True)
class Free(Corpus):
    """Each split is that split of every member, one after the other."""

    name: str = "free"

    about = " + ".join(member.name for member in MEMBERS)

    def present(self) -> bool:
        return all(member.present() for member in MEMBERS)

    def fetch(self) -> list[Path]:
        return [path for member in MEMBERS for path in member.fetch()]

    def blocks(self, split: str, aligned: bool = False) -> list[Block]:
        return [block for member in MEMBERS for block in member.blocks(split)]
