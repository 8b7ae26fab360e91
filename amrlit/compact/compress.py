"""From an aligned AMR graph to its compact graph (Guo & Lu, 3.1)."""

from dataclasses import dataclass
from os.path import commonprefix
from typing import NamedTuple

from amrlit.compact.entities import (
    MAX_SPAN,
    NUMBER,
    STRING,
    Fragment,
    expand,
    name_label,
    readings,
)
from amrlit.compact.labels import label_fragment, node_label
from amrlit.compact.partial import Arc, Constraints, PartialGraph
from amrlit.graph.alignment import Alignment, Span, token_span
from amrlit.graph.amr import Amr, strip_sense, unquote
from amrlit.text.sentence import Sentence
from amrlit.text.wordlists import word_set

MAX_GENERATED = 6
"""The most nodes that one span invokes beside its own."""


class CompactNode(NamedTuple):
    """An ENTITY label or a PRED/GEN label, its span, and the AMR nodes that it stands for."""

    label: str
    entity: bool
    span: Span
    origins: tuple[int, ...]


@dataclass(frozen=True)
class CompactGraph:
    """Aligned nodes in sentence order, and the arcs that the constraints allow.

    `groups` lists the nodes of each span: first the one that the words spell, then those that it
    invokes, nearest first. `pruned` counts the arcs that the constraints removed.
    """

    nodes: list[CompactNode]
    groups: list[range]
    arcs: list[Arc]
    root: int | None
    pruned: int


def compress(
    graph: Amr,
    sentence: Sentence,
    alignment: Alignment,
    constraints: Constraints,
    *,
    phrases: bool = False,
    entities: bool = True,
) -> CompactGraph:
    """Compress entities, leave out `:wiki` and unaligned nodes, and prune the arcs.

    With `phrases`, a concept such as `at-last` may keep a span of several words.
    """
    spans = [None if graph.role(n) == "wiki" else span for n, span in enumerate(alignment.spans)]
    found = _find_entities(graph, sentence, spans) if entities else []
    by_span = _group(graph, sentence, spans, found, phrases)

    nodes: list[CompactNode] = []
    groups = []
    for span in sorted(by_span):
        members = _order(graph, sentence, by_span[span])[: MAX_GENERATED + 1]
        groups.append(range(len(nodes), len(nodes) + len(members)))
        nodes += members

    partial = PartialGraph(constraints, len(sentence))
    for label, entity, span, _ in nodes:
        fragment = expand(label, sentence, span) if entity else label_fragment(label)
        assert fragment
        partial.add_node(fragment, span)
    place = {node.origins[0]: position for position, node in enumerate(nodes)}
    pruned = 0
    for source, role, target, _ in sorted(graph.edges, key=lambda edge: edge.mention):
        if source in place and target in place:
            arc = Arc(place[source], role, place[target])
            if partial.allows(arc):
                partial.add_arc(arc)
            else:
                pruned += 1
    root = next((place[node] for node in sorted(place) if not graph.nodes[node].constant), None)
    return CompactGraph(nodes, groups, partial.arcs, root, pruned)


def _find_entities(graph: Amr, sentence: Sentence, spans: list[Span | None]) -> list[CompactNode]:
    """The subgraphs that `expand` gives back exactly. Their spans do not overlap."""
    mentioned = {edge.target for edge in graph.edges if edge.mention}
    entities = []
    taken: set[int] = set()
    inside: set[int] = set()
    for node in range(len(graph.nodes)):
        if node in inside:
            continue
        for label, span in _proposals(graph, sentence, spans, node):
            if span.end - span.start > MAX_SPAN or not taken.isdisjoint(range(*span)):
                continue
            fragment = expand(label, sentence, span)
            origins = match_fragment(graph, node, fragment, mentioned) if fragment else None
            if origins:
                entities.append(CompactNode(label, True, span, origins))
                taken.update(range(*span))
                inside.update(origins)
                break
    return entities


def _proposals(
    graph: Amr, sentence: Sentence, spans: list[Span | None], node: int
) -> list[tuple[str, Span]]:
    """The labels and spans that might compress the subgraph at this node, best first."""
    label, own = graph.nodes[node].label, spans[node]
    if graph.nodes[node].constant:
        return [(STRING if label[0] == '"' else NUMBER, own)] if own else []
    if (name := graph.child(node, "name")) is not None:
        parts = [edge.target for edge in graph.outgoing[name]]
        span = _cover([spans[part] for part in parts]) or spans[name]
        if not span or not parts:
            return []
        proposals = [(name_label(label), span)]
        if span.end - span.start <= len(parts) + 2 or len({spans[part] for part in parts}) == 1:
            remembered = tuple(graph.nodes[part].label for part in parts)
            proposals.append((name_label(label, remembered), span))
        return proposals
    if label.endswith(("-entity", "-quantity")):
        fields = [spans[edge.target] for edge in graph.outgoing[node] if not edge.mention]
        covers = {_cover([a, b]) for a in [own, *fields] for b in [own, *fields]}
        fitting = [s for s in covers if s and label in readings(sentence.forms[s.start : s.end])]
        return [(label, span) for span in sorted(fitting, key=lambda s: (s.start - s.end, s))]
    return []


def _cover(spans: list[Span | None]) -> Span | None:
    known = [span for span in spans if span]
    return Span(min(known).start, max(span.end for span in known)) if known else None


def match_fragment(
    graph: Amr, node: int, fragment: Fragment, mentioned: set[int]
) -> tuple[int, ...] | None:
    """The nodes at and under `node` that are this fragment, if no other edge enters its inside."""
    label = graph.nodes[node].label
    if (label, graph.nodes[node].constant) != fragment[:2]:
        return None
    origins = [node]
    for role, branch in fragment.branches:
        child = graph.child(node, role)
        if child is None or child in mentioned or len(graph.outgoing[child]) > len(branch.branches):
            return None
        inner = match_fragment(graph, child, branch, mentioned)
        if inner is None:
            return None
        origins += inner
    return tuple(origins)


def _group(
    graph: Amr,
    sentence: Sentence,
    spans: list[Span | None],
    entities: list[CompactNode],
    phrases: bool,
) -> dict[Span, list[CompactNode]]:
    """Put every other aligned node on an entity's span, on a phrase or on one token."""
    groups = {entity.span: [entity] for entity in entities}
    owner = {token: entity.span for entity in entities for token in range(*entity.span)}
    inside = {node for entity in entities for node in entity.origins}
    rest = [(node, span) for node, span in enumerate(spans) if span and node not in inside]
    if phrases:
        for node, span in rest:
            words = strip_sense(graph.nodes[node].label).count("-") + 1
            tokens = range(*span)
            fits = 1 < len(tokens) <= min(2 * words - 1, MAX_SPAN)
            if fits and owner.keys().isdisjoint(tokens):
                owner |= dict.fromkeys(tokens, span)
    for node, span in rest:
        token = span.start
        if span.end - token > 1:
            label = graph.nodes[node].label
            token = max(range(*span), key=lambda token: _likeness(label, sentence, token))
        span = owner.get(token) or token_span(token)
        member = CompactNode(node_label(graph.nodes[node]), False, span, (node,))
        groups.setdefault(span, []).append(member)
    return groups


def _likeness(label: str, sentence: Sentence, token: int) -> int:
    """How many first letters a label shares with a word or its lemma; under three count as none."""
    text = strip_sense(unquote(label)).lower()
    words = (sentence.forms[token], sentence.lemmas[token])
    shared = max(len(commonprefix([text, word])) for word in words)  # noqa: RUF071
    return shared + 3 if text in words else shared if shared >= 3 else 0


def _order(graph: Amr, sentence: Sentence, members: list[CompactNode]) -> list[CompactNode]:
    """The node that the words spell, then the others by their distance from it in the graph."""
    if len(members) == 1:
        return members

    def spelled(member: CompactNode) -> tuple[bool, int, bool, bool, int]:
        node = graph.nodes[member.origins[0]]
        likeness = _likeness(node.label, sentence, member.span.start)
        lexical = not is_non_lexical(node.label)
        return member.entity, likeness, not node.constant, lexical, -member.origins[0]

    ordered = [max(members, key=spelled)]
    rest = {member.origins[0]: member for member in members if member is not ordered[0]}
    for member in ordered:
        node = member.origins[0]
        above = graph.incoming[node]
        near = [edge.target for edge in graph.outgoing[node]] + ([above.source] if above else [])
        ordered += [rest.pop(other) for other in near if other in rest]
        if member is ordered[-1] and rest:
            ordered.append(rest.pop(min(rest)))
    return ordered


def is_non_lexical(concept: str) -> bool:
    """Whether a concept is usually invoked by its children rather than by a word of its own."""
    return concept.endswith(("-quantity", "-entity", "-91")) or concept in word_set("non_lexical")
