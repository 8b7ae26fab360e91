"""The nodes and edges in which two graphs differ, under Smatch's best mapping."""

from dataclasses import dataclass

from amrlit.graph.amr import Amr
from amrlit.metrics.smatch import Score, best_match
from amrlit.metrics.triples import INSTANCE, Triples, normalise, orient, to_triples


@dataclass(frozen=True)
class Unmatched:
    """What one graph says and the other does not, by node and edge number.

    A constant and its edge are one triple, so they are listed together.
    """

    nodes: frozenset[int]
    edges: frozenset[int]
    top: bool


def compare(predicted: Amr, gold: Amr) -> tuple[Score, Unmatched, Unmatched]:
    """The Smatch of a pair, what is wrong in the prediction, and what it missed of the gold graph.

    >>> from amrlit.graph.reader import parse_graph
    >>> gold = parse_graph("(g / go-02 :ARG0 (b / boy))")
    >>> compare(parse_graph("(g / go-02 :ARG0 (g2 / girl))"), gold)[1]
    Unmatched(nodes=frozenset({1}), edges=frozenset(), top=False)
    """
    ours, theirs = to_triples(predicted), to_triples(gold)
    score, mapping = best_match(ours, theirs)
    inverse = {b: a for a, b in mapping.items()}
    return score, _unmatched(predicted, mapping, theirs), _unmatched(gold, inverse, ours)


def _unmatched(graph: Amr, mapping: dict[int, int], other: Triples) -> Unmatched:
    variables = [number for number, node in enumerate(graph.nodes) if not node.constant]
    image = {node: mapping.get(count) for count, node in enumerate(variables)}
    labels = [normalise(node.label) for node in graph.nodes]
    nodes = {n for n in variables if (image[n], INSTANCE, labels[n]) not in other.attributes}
    edges = set()
    for number, (source, written, target, _) in enumerate(graph.edges):
        role, backwards = orient(written)
        if target in image:
            a, b = (target, source) if backwards else (source, target)
            if (image[a], role, image[b]) not in other.relations:
                edges.add(number)
            continue
        attribute = image[source], f"{role}-of" if backwards else role, labels[target]
        if attribute not in other.attributes:
            edges.add(number)
            nodes.add(target)
    return Unmatched(frozenset(nodes), frozenset(edges), image[0] != 0)
