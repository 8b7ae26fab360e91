"""Reads a system's output, which may be damaged, and checks that it answers the gold graphs."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from amrlit.errors import AmrlitError
from amrlit.graph.amr import Amr
from amrlit.graph.blocks import Block, cut_blocks, read_text
from amrlit.graph.reader import Entry, parse_block


@dataclass(frozen=True)
class Prediction:
    """A predicted graph, or None and the `fault` that makes it unreadable, with file and line."""

    id: str | None
    graph: Amr | None
    fault: str | None = None


def read_predictions(path: str | Path, gold: Sequence[Entry]) -> list[Prediction]:
    """One prediction for each gold graph. Another count, or ids that disagree, raise."""
    blocks = cut_blocks(read_text(path), str(path))
    predictions = [_prediction(block) for block in blocks]
    clash = _first_clash(blocks, gold)
    if len(blocks) != len(gold):
        fault = next((f"Damage may be why: {p.fault}" for p in predictions if p.fault), None)
        source = gold[0].block.source if gold else "the gold file"
        message = (
            f"{path} holds {len(blocks)} graph(s), but {len(gold)} come from {source}. "
            "Give one prediction for each gold graph, in the same order."
        )
        raise AmrlitError("\n".join(filter(None, [message, clash, fault])))
    if clash:
        raise AmrlitError(f"{clash} Give predictions for the same sentences, in the same order.")
    if not blocks:
        raise AmrlitError(f"{path}: there is no graph to score. Give files in PENMAN notation.")
    return predictions


def _prediction(block: Block) -> Prediction:
    name = block.metadata.get("id") or None
    try:
        return Prediction(name, parse_block(block).graph)
    except AmrlitError as error:
        return Prediction(name, None, str(error))


def _first_clash(blocks: Sequence[Block], gold: Sequence[Entry]) -> str | None:
    for block, entry in zip(blocks, gold, strict=False):
        name = block.metadata.get("id")
        if name and entry.id and name != entry.id:
            return (
                f"{block.source}:{block.line}: the id is '{name}', "
                f"but that of its gold graph, at {entry.place}, is '{entry.id}'."
            )
    return None
