"""The starter corpus, which comes with the package. Its graphs are model-labelled."""

from dataclasses import dataclass
from pathlib import Path

from amrlit.corpus.splits import SPLITS, Corpus, read_blocks
from amrlit.graph.blocks import Block

FILES = {split: Path(__file__).parent / "starter" / f"{split}.txt" for split in SPLITS}


@dataclass(frozen=True)
class Starter(Corpus):
    """General English, with no download. `part` keeps only so many training graphs, from the
    start of the file, and an eighth as many of dev and test."""

    name: str = "starter"
    part: int | None = None

    about = "general English, model-labelled"

    def present(self) -> bool:
        return all(path.is_file() for path in FILES.values())

    def fetch(self) -> list[Path]:
        return list(FILES.values())

    def blocks(self, split: str, aligned: bool = False) -> list[Block]:
        count = self.part and max(1, self.part if split == "train" else self.part // 8)
        return read_blocks([FILES[split]])[:count]
