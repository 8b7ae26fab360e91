"""The triples that Smatch counts."""

from enum import StrEnum
from typing import NamedTuple

from amrlit.graph.amr import Amr, Edge, is_inverse, unquote

INSTANCE = "/"
TOP = "TOP"
"""The roles of the two triples that no edge gives. Other roles are in lower case."""


class Root(StrEnum):
    """When the TOP triples of two graphs match."""

    NODE = "node"
    """Whenever the roots are mapped together, as in smatch 1.0.4."""
    CONCEPT = "concept"
    """Only if the roots also have the same concept, as in older scripts."""


class Triples(NamedTuple):
    """A graph's distinct triples, its variables numbered from 0.

    `attributes` are (variable, role, value), instances and TOP among them; `relations` are
    (variable, role, variable).
    """

    variables: int
    attributes: frozenset[tuple[int, str, str]]
    relations: frozenset[tuple[int, str, int]]

    @property
    def total(self) -> int:
        return len(self.attributes) + len(self.relations)


NO_TRIPLES = Triples(0, frozenset(), frozenset())


def normalise(text: str) -> str:
    """A role, concept or constant as Smatch compares it.

    >>> normalise('"New York"'), normalise("ARG0")
    ('new york', 'arg0')
    """
    return unquote(text).lower().rstrip("_")


def orient(role: str) -> tuple[str, bool]:
    """The role of an edge's triple, and whether the triple runs against the edge.

    >>> orient("ARG0"), orient("ARG0-of"), orient("mod")
    (('arg0', False), ('arg0', True), ('domain', True))
    """
    if role == "mod":
        return "domain", True
    return (normalise(role[:-3]), True) if is_inverse(role) else (normalise(role), False)


def to_triples(graph: Amr, root: Root = Root.NODE) -> Triples:
    """A graph's triples. Inverse roles are turned round, and `:mod` is the inverse of `:domain`.

    >>> from amrlit.graph.reader import parse_graph
    >>> triples = to_triples(parse_graph("(b / boy :ARG0-of (g / go-02) :mod 2)"))
    >>> sorted(triples.attributes)
    [(0, '/', 'boy'), (0, 'TOP', ''), (0, 'domain-of', '2'), (1, '/', 'go-02')]
    >>> sorted(triples.relations)
    [(1, 'arg0', 0)]
    """
    labels = [normalise(node.label) for node in graph.nodes]
    variables = [node for node, (_, variable) in enumerate(graph.nodes) if variable is not None]
    number = {node: count for count, node in enumerate(variables)}
    attributes = {(count, INSTANCE, labels[node]) for node, count in number.items()}
    attributes.add((0, TOP, labels[0] if root == Root.CONCEPT else ""))
    relations = set()
    for source, role, target, _ in graph.edges:
        role, backwards = orient(role)
        if target not in number:
            attributes.add((number[source], f"{role}-of" if backwards else role, labels[target]))
        elif backwards:
            relations.add((number[target], role, number[source]))
        else:
            relations.add((number[source], role, number[target]))
    return Triples(len(number), frozenset(attributes), frozenset(relations))


def without_wiki(graph: Amr) -> Amr:
    """The graph less its wiki links: the constants under `:wiki`.

    >>> from amrlit.graph.reader import parse_graph
    >>> without_wiki(parse_graph('(c / city :wiki "Rome" :mod (o / old))')).edges
    (Edge(source=0, role='mod', target=1, mention=False),)
    """
    links = {e.target for e in graph.edges if e.role == "wiki" and graph.nodes[e.target].constant}
    if not links:
        return graph
    kept = [node for node in range(len(graph.nodes)) if node not in links]
    number = {node: count for count, node in enumerate(kept)}
    edges = (
        Edge(number[source], role, number[target], mention)
        for source, role, target, mention in graph.edges
        if target in number
    )
    return Amr(tuple(graph.nodes[node] for node in kept), tuple(edges))
