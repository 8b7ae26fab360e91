"""The pictures that a file of graphs can give: which ones are wanted, and what each is called."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from amrlit.corpus.datasets import corpus_blocks
from amrlit.errors import AmrlitError
from amrlit.graph.blocks import Block
from amrlit.graph.file_links import has_links, read_links
from amrlit.graph.reader import Entry, parse_block
from amrlit.metrics.predictions import Prediction, read_predictions
from amrlit.view.canvas import Format, Picture
from amrlit.view.drawing import difference_picture, graph_picture


@dataclass(frozen=True)
class Subject:
    """A graph or a pair that can be drawn. It is read only then, so damage stays its own."""

    number: int
    id: str | None
    source: str
    picture: Callable[[], Picture]

    def file_name(self, form: Format) -> str:
        """A name that is unique, and safe on any system whatever the id holds."""
        name = re.sub(r"[^A-Za-z0-9._-]+", "_", self.id or "")[:80]
        return f"{self.number:04}{'-' if name else ''}{name}.{form}"


def read_subjects(source: str, gold: str | None = None) -> list[Subject]:
    """Each graph of a file or split; with `gold`, each graph of a file beside its gold graph."""
    if gold is None:
        return [
            Subject(number, block.metadata.get("id"), block.source, partial(_alone, block))
            for number, block in enumerate(corpus_blocks(source), 1)
        ]
    entries = [parse_block(block) for block in corpus_blocks(gold)]
    pairs = zip(read_predictions(source, entries), entries, strict=True)
    return [
        Subject(number, entry.id or guess.id, entry.block.source, partial(_beside, guess, entry))
        for number, (guess, entry) in enumerate(pairs, 1)
    ]


def choose(
    subjects: Sequence[Subject], ids: Sequence[str], numbers: Sequence[int], source: str
) -> list[Subject]:
    """Those with these ids or numbers, in the file's order; all, if none is named."""
    known = {subject.id for subject in subjects}
    for name in ids:
        if name not in known:
            first = next((subject.id for subject in subjects if subject.id), None)
            hint = f"The first id is {first!r}." if first else "It has no ids: use --number."
            raise AmrlitError(f"{source} has no graph with the id {name!r}. {hint}")
    for number in numbers:
        if not 1 <= number <= len(subjects):
            raise AmrlitError(
                f"{source} has no graph {number}: its graphs are numbered 1 to {len(subjects)}."
            )
    return [s for s in subjects if s.id in ids or s.number in numbers] or list(subjects)


def format_of(path: Path | None, asked: Format | None) -> Format | None:
    """The format that a file's suffix names, or None if the path names no picture."""
    suffix = path.suffix[1:].lower() if path else ""
    if suffix not in list(Format):
        return None
    if asked and asked != suffix:
        raise AmrlitError(f"{path} is not a name for --format {asked}. Leave out --format.")
    return Format(suffix)


def _alone(block: Block) -> Picture:
    entry = parse_block(block)
    if not has_links(entry):
        return graph_picture(entry.graph, _sentence(entry).split())
    links = read_links(entry)
    return graph_picture(entry.graph, links.words, links.alignment())


def _beside(prediction: Prediction, gold: Entry) -> Picture:
    if prediction.graph is None:
        raise AmrlitError(prediction.fault)
    return difference_picture(prediction.graph, gold.graph, _sentence(gold))


def _sentence(entry: Entry) -> str:
    return entry.metadata.get("snt") or entry.metadata.get("tok", "")
