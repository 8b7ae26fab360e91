"""The Bio AMR corpus of papers on cancer, annotated by the AMR project."""

import logging
from dataclasses import dataclass
from pathlib import Path

from amrlit.corpus.downloads import AMR_WORLD, Download, sha256
from amrlit.corpus.splits import SPLITS, Corpus, read_blocks
from amrlit.graph.blocks import Block, cut_blocks

CUT_OFF = Download(
    "bio",
    f"{AMR_WORLD}/reference_amrs/amr-release-training-bio.txt",
    "a77d61dc9337ed2aa1182876d3b9c76e8923499441380845449ca95c8bd0b30d",
)
"""The training file as it can be downloaded. It breaks off after `INTACT` of `WHOLE` graphs."""
INTACT, WHOLE = 838, 5452
HELD_OUT = {
    "dev": Download(
        "bio",
        f"{AMR_WORLD}/reference_amrs/amr-release-dev-bio.txt",
        "979139d60ce736ab03f4a18f1ffbff30bc8779dd98f5eb429eead22d309c8d72",
    ),
    "test": Download(
        "bio",
        f"{AMR_WORLD}/reference_amrs/amr-release-test-bio.txt",
        "8d1d70602a878e91956078c05cfbdcba98345518a7cc60f4e2b5ace86124c425",
    ),
}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Bio(Corpus):
    """One file a split. A user's own training file, under the published name, is read whole."""

    name: str = "bio"

    about = "biomedical papers"

    def present(self) -> bool:
        return bool(_local_training()) and all(file.path.is_file() for file in HELD_OUT.values())

    def fetch(self) -> list[Path]:
        return [_file(split) for split in SPLITS]

    def blocks(self, split: str, aligned: bool = False) -> list[Block]:
        path = _file(split)
        if split != "train":
            return read_blocks([path])
        if sha256(path) == CUT_OFF.sha256:
            text = path.read_text("utf-8-sig", errors="replace")  # the cut may halve a character
            blocks = cut_blocks(text, str(path))[:INTACT]
        else:
            blocks = read_blocks([path])
        if len(blocks) < WHOLE:
            log.warning(
                f"Bio's training set here holds {len(blocks):,} of its {WHOLE:,} graphs: say so "
                f"beside any score. If you have the whole file, save it as {CUT_OFF.path}."
            )
        return blocks


def _file(split: str) -> Path:
    if split == "train":
        return _local_training() or CUT_OFF.fetch()
    return HELD_OUT[split].fetch()


def _local_training() -> Path | None:
    """The file under its published name, or else a copy of its intact graphs."""
    paths = (CUT_OFF.path, CUT_OFF.path.with_suffix(f".first-{INTACT}.txt"))
    return next((path for path in paths if path.is_file()), None)
