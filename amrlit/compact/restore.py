"""From a compact graph back to AMR, with every node's span."""

import re
from collections import Counter, deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from amrlit.compact.connect import connect
from amrlit.compact.entities import Fragment
from amrlit.compact.partial import Arc, PartialGraph
from amrlit.compact.wiki import WikiTable, name_key
from amrlit.graph.alignment import Alignment, Span
from amrlit.graph.amr import Amr, Edge, Node, invert
from amrlit.graph.blocks import MAX_DEPTH

_DEEPEST = MAX_DEPTH - 4  # leaves room for an entity's own nodes


@dataclass(frozen=True)
class Restored:
    """A well-formed graph, its alignment, and the numbers of the edges that were guessed."""

    graph: Amr
    alignment: Alignment
    guessed: frozenset[int]


def restore(
    graph: PartialGraph,
    suggestions: Iterable[Arc] = (),
    roles: Mapping[str, str] | None = None,
    wiki: WikiTable | None = None,
) -> Restored:
    """Connect the graph (see `connect`), expand its entities and put `:wiki` back."""
    chosen = len(graph.arcs)
    root = connect(graph, suggestions, roles or {})
    defining = _spanning_tree(graph, root)
    writer = _Writer(graph, defining, set(graph.arcs[chosen:]), wiki)
    writer.add(root)
    return writer.result()


def _spanning_tree(graph: PartialGraph, root: int) -> dict[int, Arc | None]:
    """The arc under which each node is written. Arcs are turned round only where they must be."""
    defining: dict[int, Arc | None] = {}
    forward: deque[tuple[int, Arc | None, int]] = deque([(root, None, 0)])
    backward: deque[tuple[int, Arc | None, int]] = deque()
    while forward or backward:
        node, above, depth = (forward or backward).popleft()
        if node in defining:
            continue
        if depth > _DEEPEST and not graph.fragments[node].constant:  # readers recurse, so stay flat
            above, depth = Arc(root, "ARG1", node), 1
            graph.add_arc(above)
        defining[node] = above
        for arc in graph.touching[node]:
            if arc.parent == node:
                forward.append((arc.child, arc, depth + 1))
            else:
                backward.append((arc.parent, arc, depth + 1))
    return defining


class _Writer:
    """Lists the AMR nodes and edges in written order."""

    def __init__(
        self,
        graph: PartialGraph,
        defining: dict[int, Arc | None],
        guessed: set[Arc],
        wiki: WikiTable | None,
    ) -> None:
        self.graph, self.defining, self.guessed, self.wiki = graph, defining, guessed, wiki
        self.nodes: list[Node] = []
        self.spans: list[Span | None] = []
        self.edges: list[Edge] = []
        self.guessed_edges: set[int] = set()
        self.place: dict[int, int] = {}
        self.letters: Counter[str] = Counter()
        self.constants = {fragment.label for fragment in graph.fragments if fragment.constant}

    def add(self, node: int) -> None:
        graph = self.graph
        fragment, span = graph.fragments[node], graph.spans[node]
        if fragment.constant and not self.is_attribute(node):
            fragment = _with_variable(fragment)
        self.place[node] = here = self.add_fragment(fragment, span)
        written = {(role, inner.label) for role, inner in fragment.branches if inner.constant}
        branches = []
        for arc in graph.touching[node]:
            if arc.parent == node and self.defining[node] is not arc:
                branches.append((arc.role, arc.child, arc))
            elif arc.child == node and self.defining[arc.parent] is arc:
                branches.append((invert(arc.role), arc.parent, arc))
        branches.sort(key=lambda branch: (_role_order(branch[0]), branch[1]))
        names = [other for role, other, _ in branches if role == "name"]
        if self.wiki and names and "name" not in dict(fragment.branches):
            parts = (arc.child for arc in graph.touching[names[0]] if arc.parent == names[0])
            self.edges.append(Edge(here, "wiki", len(self.nodes)))
            self.add_fragment(
                self.link(
                    graph.fragments[part]
                    for part in sorted(parts)
                    if graph.fragments[part].constant
                ),
                span,
            )
        for role, other, arc in branches:
            if self.is_attribute(other):
                if (role, graph.fragments[other].label) in written:
                    continue  # a guessed arc to a constant that this node already has
                written.add((role, graph.fragments[other].label))
            if arc in self.guessed:
                self.guessed_edges.add(len(self.edges))
            if self.defining[other] is arc:
                self.edges.append(Edge(here, role, len(self.nodes)))
                self.add(other)
            else:
                self.edges.append(Edge(here, role, other, True))

    def is_attribute(self, node: int) -> bool:
        """Whether a node can be written as a constant: it has one parent and no child."""
        arcs = self.graph.touching[node]
        return self.graph.fragments[node].constant and len(arcs) == 1 and arcs[0].child == node

    def add_fragment(self, fragment: Fragment, span: Span) -> int:
        here = len(self.nodes)
        label, constant, branches = fragment
        self.nodes.append(Node(label, None if constant else self.variable(label)))
        self.spans.append(span if span.end else None)
        if self.wiki and branches and branches[0][0] == "name":
            branches = (("wiki", self.link(part for _, part in branches[0][1].branches)), *branches)
        for role, inner in branches:
            self.edges.append(Edge(here, role, len(self.nodes)))
            self.add_fragment(inner, span)
        return here

    def link(self, parts: Iterable[Fragment]) -> Fragment:
        """The `:wiki` value of a name."""
        assert self.wiki
        return Fragment(self.wiki.get(name_key(part.label for part in parts), "-"), True)

    def variable(self, concept: str) -> str:
        letter = concept[0] if "a" <= concept[0] <= "z" else "x"
        while True:
            self.letters[letter] = count = self.letters[letter] + 1
            name = f"{letter}{count}" if count > 1 else letter
            if name not in self.constants:
                return name

    def result(self) -> Restored:
        edges = (
            edge._replace(target=self.place[edge.target]) if edge.mention else edge
            for edge in self.edges
        )
        graph = Amr(tuple(self.nodes), tuple(edges))
        return Restored(graph, Alignment(tuple(self.spans)), frozenset(self.guessed_edges))


def _with_variable(constant: Fragment) -> Fragment:
    """A constant as a concept, for when lifted constraints gave it children or two parents."""
    if constant.label.startswith('"'):
        return Fragment("string-entity", False, (("value", constant),))
    return Fragment(constant.label)


@lru_cache(maxsize=1024)
def _role_order(role: str) -> tuple[int, int]:
    """Numbered roles come first, by number; the others follow in the order of the sentence."""
    numbered = re.fullmatch(r"(?:ARG|op|snt)([0-9]+)", role)
    return (0, int(numbered[1])) if numbered else (1, 0)
