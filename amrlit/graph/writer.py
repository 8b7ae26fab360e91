"""The one writer of PENMAN notation."""

from collections.abc import Mapping
from typing import Any

import penman

from amrlit.graph.amr import Amr

_LINE_BREAKS = dict.fromkeys(map(ord, "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"), " ")


def to_tree(graph: Amr) -> penman.Tree:
    """The graph as a penman tree, in its own order, so that node addresses stay as they are."""
    trees: list[Any] = [
        label if variable is None else (variable, [("/", label)]) for label, variable in graph.nodes
    ]
    for source, role, target, mention in graph.edges:
        branch = graph.nodes[target].variable if mention else trees[target]
        trees[source][1].append((f":{role}", branch))
    return penman.Tree(trees[0])


def format_graph(graph: Amr, *, one_line: bool = False) -> str:
    """The graph in PENMAN notation."""
    return penman.format(to_tree(graph), indent=None if one_line else 4)


def format_entry(graph: Amr, metadata: Mapping[str, str]) -> str:
    """The graph under one comment line for each field.

    >>> from amrlit.graph.reader import parse_graph
    >>> print(format_entry(parse_graph("(g / go-02 :polarity -)"), {"snt": "Don't\\ngo"}))
    # ::snt Don't go
    (g / go-02
        :polarity -)
    """
    return "\n".join([*(format_field(*field) for field in metadata.items()), format_graph(graph)])


def format_field(key: str, value: str) -> str:
    """One comment line. Line breaks in the value become spaces, so character offsets hold."""
    return f"# ::{key} {value.translate(_LINE_BREAKS)}".rstrip()
