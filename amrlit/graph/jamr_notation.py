"""Writes an alignment in JAMR's notation: `3-5|0.1+0.1.0`, with its node and edge lines."""

from amrlit.graph.alignment import Alignment, Span
from amrlit.graph.amr import Amr


def jamr_addresses(graph: Amr) -> list[str]:
    """The JAMR address of each node. Re-entrant mentions take no place.

    >>> from amrlit.graph.reader import parse_graph
    >>> jamr_addresses(parse_graph("(w / want :ARG0 (i / i) :ARG1 (g / go :ARG0 i :polarity -))"))
    ['0', '0.0', '0.1', '0.1.0']
    """
    addresses = ["0"] * len(graph.nodes)
    children = [0] * len(graph.nodes)
    for source, _, target, mention in graph.edges:
        if not mention:
            addresses[target] = f"{addresses[source]}.{children[source]}"
            children[source] += 1
    return addresses


def format_jamr(graph: Amr, alignment: Alignment) -> str:
    """The value of an `::alignments` line. The notation has no place for the links of roles.

    An item is a connected fragment, its top first, as JAMR's readers expect.
    """
    spans = alignment.spans
    tops = list(range(len(graph.nodes)))
    fragments: dict[tuple[Span, int], list[str]] = {}
    for node, address in enumerate(jamr_addresses(graph)):
        if span := spans[node]:
            edge = graph.incoming[node]
            if edge and spans[edge.source] == span:
                tops[node] = tops[edge.source]
            fragments.setdefault((span, tops[node]), []).append(address)
    items = sorted(fragments.items())
    return " ".join(f"{_format_span(span)}|{'+'.join(nodes)}" for (span, _), nodes in items)


def jamr_table(graph: Amr, alignment: Alignment) -> list[str]:
    """The `::node`, `::root` and `::edge` comment lines, laid out and ordered as JAMR's are."""
    addresses = jamr_addresses(graph)
    labels = [node.label.replace("\t", " ") for node in graph.nodes]
    nodes = zip(addresses, labels, map(_format_span, alignment.spans), strict=True)
    edges = sorted(
        (labels[source], role, labels[target], addresses[source], addresses[target], "")
        for source, role, target, _ in graph.edges
    )
    rows = [
        *(("node", *node) for node in nodes),
        ("root", addresses[0], labels[0]),
        *(("edge", *edge) for edge in edges),
    ]
    return ["# ::" + "\t".join(row) for row in rows]


def _format_span(span: Span | None) -> str:
    return f"{span.start}-{span.end}" if span else ""
