"""A user's own corpus, named by files, folders or globs."""

import glob
import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from amrlit.corpus.splits import SPLITS, Corpus, read_blocks
from amrlit.errors import AmrlitError
from amrlit.graph.blocks import Block

Patterns = str | Path | Sequence[str | Path] | None


def expand(pattern: str | Path) -> list[Path]:
    """A file, the files directly in a folder, or a glob's matches, in order of name.

    Hidden files are left out. Folders are not searched further down, where corpora often keep a
    second copy of every split.
    """
    path = Path(os.path.expanduser(pattern))
    if os.path.exists(path) and not path.is_dir():
        return [path]
    wildcard = os.path.join(glob.escape(str(path)), "*") if os.path.isdir(path) else str(path)
    return [Path(name) for name in sorted(glob.glob(wildcard, recursive=True)) if _is_file(name)]


def _is_file(name: str) -> bool:
    """A broken link counts, so that reading it fails and the corpus is not silently shorter."""
    return not os.path.isdir(name)


def _share(blocks: list[Block], split: str) -> list[Block]:
    """A split of one source. It goes by a hash of the sentence, so neither the graphs' order nor a
    seed changes it, and a repeated sentence stays on one side."""
    texts = [block.metadata.get("snt") or block.metadata.get("tok", "") for block in blocks]
    order = sorted(set(texts), key=lambda text: hashlib.sha256(text.encode()).digest())
    if len(order) < 3:
        raise AmrlitError(
            "dataset.train has too few sentences ('# ::snt' lines) to split three ways. "
            "Add more, or name dataset.dev= and dataset.test=."
        )
    tenth = max(1, len(order) // 10)
    parts = {"dev": order[:tenth], "test": order[tenth : 2 * tenth], "train": order[2 * tenth :]}
    wanted = set(parts[split])
    return [block for block, text in zip(blocks, texts, strict=True) if text in wanted]


@dataclass(frozen=True)
class Files(Corpus):
    """Each split is a file, a folder, a glob or a list of those. Treated as licensed.

    With `train` alone, a tenth of its sentences go to dev and a tenth to test.
    """

    name: str = "files"
    train: Patterns = None
    dev: Patterns = None
    test: Patterns = None

    licensed = True
    about = "your own: dataset.train=, .dev=, .test="

    def present(self) -> bool:
        patterns = [self._patterns(split) for split in SPLITS]
        return all(given and all(map(expand, given)) for given in patterns)

    def fetch(self) -> list[Path]:
        return [path for paths in self._paths().values() for path in paths]

    def blocks(self, split: str, aligned: bool = False) -> list[Block]:
        paths = self._paths()["train" if self._one_source else split]
        blocks = read_blocks(paths)
        if not blocks:
            raise AmrlitError(
                f"dataset.{split} holds no graph: {', '.join(map(str, paths))}. "
                "Name files in PENMAN notation."
            )
        return _share(blocks, split) if self._one_source else blocks

    @property
    def _one_source(self) -> bool:
        return not (self._patterns("dev") or self._patterns("test"))

    def _patterns(self, split: str) -> list[str]:
        given = getattr(self, split)
        several = isinstance(given, Sequence) and not isinstance(given, str)
        return [str(item) for item in (given if several else [given]) if item not in (None, "")]

    def _paths(self) -> dict[str, list[Path]]:
        paths: dict[str, list[Path]] = {split: [] for split in SPLITS}
        owners: dict[Path, str] = {}
        for split in ("train",) if self._one_source else SPLITS:
            for path in self._matches(split):
                owner = owners.get(path.resolve())
                if owner is None:
                    owners[path.resolve()] = split
                    paths[split].append(path)
                elif owner != split:
                    raise AmrlitError(
                        f"{path} is in both dataset.{owner} and dataset.{split}, which would "
                        "inflate the scores. Give each file to one split."
                    )
        return paths

    def _matches(self, split: str) -> list[Path]:
        if not (patterns := self._patterns(split)):
            raise AmrlitError(
                f"dataset={self.name} needs dataset.{split}= with a file, a folder or a glob."
            )
        paths = []
        for pattern in patterns:
            if not (matches := expand(pattern)):
                raise AmrlitError(
                    f"dataset.{split}={pattern} matches no file (working folder: {Path.cwd()}). "
                    "Name a file, a folder with files directly in it, or a glob."
                )
            paths += matches
        return paths
