"""The datasets by name, and graphs by path or by `name:split`."""

import os

from amrlit.corpus.files import Files, expand
from amrlit.corpus.free import MEMBERS, Free
from amrlit.corpus.ldc import RELEASES, Ldc
from amrlit.corpus.packaged import Starter
from amrlit.corpus.splits import SPLITS, Corpus, Dataset, Splits, read_blocks
from amrlit.errors import AmrlitError
from amrlit.graph.blocks import Block
from amrlit.graph.reader import Entry, parse_block

__all__ = [
    "DATASETS",
    "Dataset",
    "Splits",
    "corpus_blocks",
    "named",
    "read_source",
    "source_blocks",
]

DATASETS: dict[str, Corpus] = {
    corpus.name: corpus for corpus in (Starter(), *MEMBERS, Free(), *map(Ldc, RELEASES), Files())
}


def named(name: str) -> Corpus:
    """The dataset that `dataset=NAME` gives.

    >>> named("starter").load().licensed
    False
    """
    if name not in DATASETS:
        raise AmrlitError(f"there is no dataset {name!r}. Choose from {', '.join(DATASETS)}.")
    return DATASETS[name]


def read_source(source: str) -> list[Entry]:
    """The graphs of a file, a folder, a glob or a dataset's split. An existing path wins.

    >>> read_source("starter:train")[0].id
    'starter.1'
    """
    return [parse_block(block) for block in source_blocks(source)]


def source_blocks(source: str) -> list[Block]:
    """As `read_source`, but not yet parsed, for callers that carry on past a damaged graph."""
    name, _, split = source.partition(":")
    if paths := expand(source) if source else []:
        return read_blocks(paths)
    if name in DATASETS and split in SPLITS:
        return DATASETS[name].blocks(split)
    if name in DATASETS:
        choices = ", ".join(f"{name}:{split}" for split in SPLITS)
        raise AmrlitError(f"{source}: no such file. For the dataset, name a split: {choices}.")
    cause = "this folder has no file directly in it" if os.path.isdir(source) else "no such file"
    raise AmrlitError(
        f"{source}: {cause}. Name a file, or a dataset's split such as little_prince:test "
        "(`amrlit data` lists the datasets)."
    )


def corpus_blocks(source: str) -> list[Block]:
    """As `source_blocks`, but a dataset's bare name gives all its splits, and none is an error."""
    if source in DATASETS and not os.path.isfile(source):
        return [block for split in SPLITS for block in DATASETS[source].blocks(split)]
    if not (blocks := source_blocks(source)):
        raise AmrlitError(f"{source} holds no graph. Name a file in PENMAN notation.")
    return blocks
