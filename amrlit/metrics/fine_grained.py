"""The scores of Damonte et al. (2017), which make up Table 5 of Guo and Lu (2018)."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from amrlit.graph.amr import Amr, Edge, Node, strip_sense, unquote
from amrlit.metrics.scorer import STANDARD, Scorer
from amrlit.metrics.smatch import ZERO, Score, paired
from amrlit.metrics.triples import INSTANCE, NO_TRIPLES, TOP, Root, Triples, normalise

TITLES = {
    "smatch": "Smatch",
    "unlabeled": "Unlabeled",
    "no_wsd": "No WSD",
    "reentrancies": "Reentrancies",
    "concepts": "Concepts",
    "named_entities": "Named Ent.",
    "wikification": "Wikification",
    "negations": "Negations",
    "srl": "SRL",
}
"""The key of each row, with its name in the paper."""


class _Views(NamedTuple):
    """What the rows see of a graph: triples to be mapped, or a bag of labels."""

    triples: dict[str, Triples]
    bags: dict[str, Counter[str]]


def fine_grained(
    predicted: Sequence[Amr | None], gold: Sequence[Amr], scorer: Scorer = STANDARD
) -> dict[str, Score]:
    """The nine rows, each summed over the corpus. A missing prediction, None, matches nothing.

    >>> from amrlit.graph.reader import parse_graph
    >>> rows = fine_grained([parse_graph("(r / run-02)")], [parse_graph("(r / run-01)")])
    >>> rows["smatch"].f1, rows["no_wsd"].f1, rows["concepts"].f1
    (0.5, 1.0, 0.0)
    """
    pairs = [fine_grained_pair(*pair, scorer) for pair in paired(predicted, gold)]
    return {row: sum((pair[row] for pair in pairs), ZERO) for row in TITLES}


def fine_grained_pair(
    predicted: Amr | None, gold: Amr, scorer: Scorer = STANDARD
) -> dict[str, Score]:
    """The nine rows for one pair."""
    ours = _views(predicted, scorer) if predicted else _Views({}, {})
    theirs = _views(gold, scorer)
    scores = {
        row: scorer.match(ours.triples.get(row, NO_TRIPLES), triples)
        for row, triples in theirs.triples.items()
    }
    for row, gold_bag in theirs.bags.items():
        bag = ours.bags.get(row, Counter())
        scores[row] = Score((bag & gold_bag).total(), bag.total(), gold_bag.total())
    return {row: scores[row] for row in TITLES}


def _views(graph: Amr, scorer: Scorer) -> _Views:
    graph = scorer.visible(graph)
    nodes = graph.nodes
    edges = {_forwards(graph, edge) for edge in graph.edges}
    parents = Counter(edge.target for edge in edges)

    def subgraph(wanted: Callable[[Edge], bool]) -> Triples:
        return _subgraph(graph, list(filter(wanted, edges)), scorer.root)

    def owners(role: str) -> Counter[str]:
        return Counter(nodes[edge.source].label for edge in edges if edge.role == role)

    unlabeled = tuple(Edge(a, "label", b, mention) for a, _, b, mention in graph.edges)
    triples = {
        "smatch": scorer.triples(graph),
        "unlabeled": scorer.triples(Amr(nodes, unlabeled)),
        "no_wsd": scorer.triples(Amr(tuple(map(_first_sense, nodes)), graph.edges)),
        "reentrancies": subgraph(lambda edge: parents[edge.target] > 1),
        "srl": subgraph(lambda edge: edge.role.startswith("ARG")),
    }
    bags = {
        "concepts": Counter(node.label for node in nodes if not node.constant),
        "named_entities": owners("name"),
        "wikification": Counter(unquote(nodes[e.target].label) for e in edges if e.role == "wiki"),
        "negations": owners("polarity"),
    }
    return _Views(triples, bags)


def _forwards(graph: Amr, edge: Edge) -> Edge:
    """Unlike Smatch, these scores turn every `-of` round, even `:consist-of`, and leave `:mod`."""
    if edge.role.endswith("-of") and not graph.nodes[edge.target].constant:
        return Edge(edge.target, edge.role[:-3], edge.source)
    return Edge(edge.source, edge.role, edge.target)


def _first_sense(node: Node) -> Node:
    if node.constant or (lemma := strip_sense(node.label)) == node.label:
        return node
    return Node(f"{lemma}-01", node.variable)


def _subgraph(graph: Amr, edges: list[Edge], root: Root) -> Triples:
    """Some edges, the instances of their ends, and a TOP on the end that is written first."""
    if not edges:
        return NO_TRIPLES
    labels = {end: normalise(graph.nodes[end].label) for e in edges for end in (e.source, e.target)}
    variables = sorted(end for end in labels if not graph.nodes[end].constant)
    number = {node: count for count, node in enumerate(variables)}
    attributes = {(number[node], INSTANCE, labels[node]) for node in variables}
    attributes.add((0, TOP, labels[variables[0]] if root == Root.CONCEPT else ""))
    relations = set()
    for source, role, target, _ in edges:
        if target in number:
            relations.add((number[source], normalise(role), number[target]))
        else:
            attributes.add((number[source], normalise(role), labels[target]))
    return Triples(len(number), frozenset(attributes), frozenset(relations))
