"""`:wiki` links, which the compact graph leaves out and a table brings back."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from amrlit.graph.amr import Amr, unquote

WikiTable = dict[str, str]
"""From `name_key` to a link. It is empty if, and only if, the training graphs had no `:wiki`."""


def name_key(parts: Iterable[str]) -> str:
    return " ".join(unquote(part) for part in parts).lower()


def learn_wiki(graphs: Iterable[Amr]) -> WikiTable:
    """The commonest link of each name."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for graph in graphs:
        for node, role, link, _ in graph.edges:
            name = graph.child(node, "name") if role == "wiki" else None
            if name is not None and graph.nodes[link].constant:
                key = name_key(graph.nodes[edge.target].label for edge in graph.outgoing[name])
                counts[key][graph.nodes[link].label] += 1
    return {key: links.most_common(1)[0][0] for key, links in counts.items()}
