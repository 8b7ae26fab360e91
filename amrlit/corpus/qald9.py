"""The QALD-9 questions, annotated by IBM Research."""

from dataclasses import dataclass
from pathlib import Path

from amrlit.corpus.downloads import Download
from amrlit.corpus.splits import Corpus, read_blocks
from amrlit.graph.blocks import Block

_FOLDER = "IBM/AMR-annotations/5f1f224f208ce0f2ed2c5487699cde5c5e2139ea/qald-9-amr"
TRAIN = Download(
    "qald9",
    f"{_FOLDER}/qald-9-amr-train.txt",
    "dcb39529b456e0b61d375ed2dd3e8ad3a17cee6306fc656bafb825251d9082a8",
)
TEST = Download(
    "qald9",
    f"{_FOLDER}/qald-9-amr-test.txt",
    "2bbb9ad6fbda5afd538240465a6bede56f4edf36b1e8e218957de604102d76c8",
)
DEV_SIZE = 50


@dataclass(frozen=True)
class Qald9(Corpus):
    """It is published without a dev set; amrlit takes the end of the training file."""

    name: str = "qald9"

    about = "questions about facts"

    def present(self) -> bool:
        return TRAIN.path.is_file() and TEST.path.is_file()

    def fetch(self) -> list[Path]:
        return [TRAIN.fetch(), TEST.fetch()]

    def blocks(self, split: str, aligned: bool = False) -> list[Block]:
        if split == "test":
            return read_blocks([TEST.fetch()])
        blocks = read_blocks([TRAIN.fetch()])
        return blocks[-DEV_SIZE:] if split == "dev" else blocks[:-DEV_SIZE]
