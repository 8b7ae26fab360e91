"""Links from a graph's nodes to the tokens of its sentence."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from amrlit.graph.amr import Amr


class Notation(StrEnum):
    """The ways to write an `::alignments` line: `4-1.2`, or `4-5|0.1`."""

    ISI = "isi"
    JAMR = "jamr"


class Span(NamedTuple):
    """Tokens `start` to `end`, counted from 0, the end excluded."""

    start: int
    end: int


@cache
def token_span(token: int) -> Span:
    """The span of one token."""
    return Span(token, token + 1)


@dataclass(frozen=True)
class Alignment:
    """A span or None for each node of a graph and, by edge number, the tokens of aligned roles."""

    spans: tuple[Span | None, ...]
    roles: Mapping[int, Span] = field(default_factory=dict)


def isi_addresses(graph: Amr) -> tuple[list[str], list[str]]:
    """The ISI address of each node and of each edge's target. Re-entrant mentions take a place."""
    nodes = ["1"] * len(graph.nodes)
    children = [0] * len(graph.nodes)
    edges = []
    for edge in graph.edges:
        children[edge.source] += 1
        edges.append(f"{nodes[edge.source]}.{children[edge.source]}")
        if not edge.mention:
            nodes[edge.target] = edges[-1]
    return nodes, edges


def format_isi(graph: Amr, alignment: Alignment) -> str:
    """The value of an `::alignments` line in ISI notation, such as `1-1.1 2-1 3-1.2.r`."""
    nodes, edges = isi_addresses(graph)
    linked = [(span, nodes[node]) for node, span in enumerate(alignment.spans) if span]
    linked += [(span, f"{edges[edge]}.r") for edge, span in alignment.roles.items()]
    links = sorted((token, address) for span, address in linked for token in range(*span))
    return " ".join(f"{token}-{address}" for token, address in links)
