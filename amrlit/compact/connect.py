"""Makes one rooted graph of whatever the actions left: no fragment is dropped."""

from collections import Counter
from collections.abc import Iterable, Mapping

from amrlit.compact.entities import Fragment
from amrlit.compact.partial import Arc, PartialGraph
from amrlit.graph.alignment import Span


def connect(graph: PartialGraph, suggestions: Iterable[Arc], roles: Mapping[str, str]) -> int:
    """Join the graph's fragments, give it a root if it has none, and return the root.

    `suggestions` are arcs that the network weighed but did not take, best first. A fragment that
    none of them joins hangs from the root by the role that `roles` gives for its top concept.
    """
    if all(fragment.constant for fragment in graph.fragments):
        concept = "thing" if graph.fragments else "amr-empty"
        graph.root = graph.add_node(
            Fragment(concept), graph.spans[0] if graph.spans else Span(0, graph.length)
        )
    leaders = list(range(len(graph.fragments)))

    def find(node: int) -> int:
        while leaders[node] != node:
            leaders[node] = node = leaders[leaders[node]]
        return node

    for parent, _, child in graph.arcs:
        leaders[find(child)] = find(parent)
    apart = len({find(node) for node in range(len(leaders))}) - 1
    if apart:
        for arc in suggestions:
            if find(arc.parent) != find(arc.child) and graph.allows(arc):
                graph.add_arc(arc)
                leaders[find(arc.child)] = find(arc.parent)
                apart -= 1
    if graph.root is not None and not apart:
        return graph.root

    children = {arc.child for arc in graph.arcs}
    tops: dict[int, int] = {}
    for node in sorted(
        range(len(leaders)),
        key=lambda n: (graph.fragments[n].constant, n in children, -len(graph.touching[n])),
    ):
        tops.setdefault(find(node), node)
    if graph.root is None:
        sizes = Counter(find(node) for node in range(len(leaders)))
        graph.root = max(
            tops.values(), key=lambda top: (not graph.fragments[top].constant, sizes[find(top)])
        )
    for leader, top in tops.items():
        if leader != find(graph.root):
            fragment = graph.fragments[top]
            role = roles.get(fragment.label) or _usual_role(fragment)
            graph.add_arc(Arc(graph.root, role, top))
    return graph.root


def _usual_role(fragment: Fragment) -> str:
    if not fragment.constant:
        return "ARG1"
    if fragment.label.isalpha():
        return "mode"
    return {"-": "polarity", "+": "polite", '"': "value"}.get(fragment.label[0], "quant")
