"""The LDC's licensed releases, read as they are shipped."""

import logging
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from amrlit.corpus.downloads import data_folder
from amrlit.corpus.splits import SPLITS, Corpus, read_blocks
from amrlit.errors import AmrlitError
from amrlit.graph.blocks import Block

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Release:
    """Its files are `split/SPLIT/PREFIX-SPLIT-SECTION.txt`. `sizes` are train, dev and test."""

    catalogue: str
    title: str
    prefix: str
    sizes: tuple[int, int, int]
    has_alignments: bool = True
    section: str = "*"


RELEASES = {
    "2014N": Release(
        "LDC2014T12", "AMR 1.0, newswire", "amr-release-1.0", (6603, 826, 823), False, "proxy"
    ),
    "2014": Release("LDC2014T12", "AMR 1.0", "amr-release-1.0", (10312, 1368, 1371), False),
    "2015": Release("LDC2015E86", "DEFT phase 2", "deft-p2-amr-r1-amrs", (16833, 1368, 1371)),
    "2017": Release("LDC2017T10", "AMR 2.0", "amr-release-2.0-amrs", (36521, 1368, 1371)),
    "2020": Release("LDC2020T02", "AMR 3.0", "amr-release-3.0-amrs", (55635, 1722, 1898)),
}
SPLIT_FOLDERS = {"train": "training", "dev": "dev", "test": "test"}


@dataclass(frozen=True)
class Ldc(Corpus):
    """A release, found by its files' names anywhere under `root` or else the folder of corpora."""

    root: str | Path | None = None

    licensed = True

    @property
    def release(self) -> Release:
        if str(self.name) not in RELEASES:
            raise AmrlitError(f"no LDC release is {self.name!r}. Choose {', '.join(RELEASES)}.")
        return RELEASES[str(self.name)]

    @property
    def about(self) -> str:
        return f"{self.release.catalogue}, {self.release.title}"

    def present(self) -> bool:
        return bool(self._copies())

    def fetch(self) -> list[Path]:
        folder = self._folder()
        return [path for split in SPLITS for path in self._files(folder, split)]

    def blocks(self, split: str, aligned: bool = False) -> list[Block]:
        paths = self._files(self._folder(), split, aligned)
        blocks = read_blocks(paths)
        log.info(
            f"{self.release.catalogue} {split}: {len(blocks):,} graphs in {len(paths)} file(s) "
            f"under {paths[0].parent}"
        )
        expected = self.release.sizes[SPLITS.index(split)]
        if len(blocks) != expected:
            log.warning(
                f"{paths[0].parent} holds {len(blocks):,} graphs, but the {split} split of "
                f"{self.about} has {expected:,}. Scores will not compare with published ones."
            )
        return blocks

    def _files(self, folder: Path, split: str, aligned: bool = False) -> list[Path]:
        if aligned and not self.release.has_alignments:
            raise AmrlitError(
                f"{self.release.catalogue} comes without alignments. Use aligner=hybrid."
            )
        if aligned:
            folder = folder.resolve().parent.parent / "alignments" / "split"
        folder /= SPLIT_FOLDERS[split]
        pattern = self._pattern(folder.name, aligned)
        paths = sorted(path for path in folder.glob(pattern) if not path.name.startswith("."))
        if not paths:
            raise AmrlitError(
                f"{folder} has no file named {pattern}. Unpack the whole of "
                f"{self.release.catalogue} again{', or use aligner=hybrid' if aligned else ''}."
            )
        return paths

    def _pattern(self, split_folder: str, aligned: bool = False) -> str:
        prefix = "*" if aligned else self.release.prefix
        return f"{prefix}-{split_folder}-{self.release.section}.txt"

    def _top(self) -> Path:
        return data_folder() if self.root is None else Path(os.path.expanduser(str(self.root)))

    def _copies(self) -> list[Path]:
        """The `split` folder of each copy of the release."""
        return [
            folder
            for folder in _folders(self._top())
            if any(any((folder / name).glob(self._pattern(name))) for name in _splits_in(folder))
        ]

    def _folder(self) -> Path:
        copies = self._copies()
        catalogue = self.release.catalogue
        if len(copies) > 1:
            raise AmrlitError(
                f"{catalogue} is in more than one place: {', '.join(map(str, copies))}. "
                "Choose one with dataset.root=FOLDER."
            )
        if not copies:
            example = f"split/training/{self._pattern('training')}"
            raise AmrlitError(
                f"dataset={self.name} needs {catalogue}, but there is no {example} under "
                f"{self._top()}.\n"
                f"The LDC licenses it (https://catalog.ldc.upenn.edu/{catalogue}). Unpack it "
                "anywhere under the folder that AMRLIT_DATA names, or pass dataset.root=FOLDER.\n"
                "These work now, without a licence: "
                "starter, little_prince, bio, wiser, qald9 and free."
            )
        return copies[0]


def _splits_in(folder: Path) -> list[str]:
    return [name for name in SPLIT_FOLDERS.values() if os.path.isdir(folder / name)]


def _folders(top: Path) -> Iterator[Path]:
    """Every folder under `top`, once, through links, but not a release's repeats of its graphs."""
    seen = set()
    for folder, children, _ in os.walk(top, followlinks=True):
        real = os.path.realpath(folder)
        if real in seen:
            children.clear()
            continue
        seen.add(real)
        repeats = {"unsplit", "alignments"} if "amrs" in children else {"unsplit"}
        children[:] = sorted(name for name in children if name not in repeats and name[0] != ".")
        yield Path(folder)
