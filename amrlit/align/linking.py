"""Chooses among the matches: the surest first, and then equal words by their neighbours."""

from collections.abc import Mapping, Sequence

from amrlit.align.inheritance import (
    PRONOUNS,
    RULES,
    Spans,
    from_neighbour,
    inherit,
    negated_by_affix,
)
from amrlit.align.matching import STEM, WEAK, Match, Scene
from amrlit.graph.alignment import Alignment, Span

Options = Mapping[int, Sequence[Match]]
Choice = dict[int, Match]

TOLERANCE = 0.035
"""Matches whose strengths differ by less are equally good."""

_SWEEPS = 3


def choose(scene: Scene, options: Options) -> Choice:
    """A match for as many nodes as possible. No two nodes get the same token."""
    choice: Choice = {}
    done: set[int] = set()
    taken: set[int] = set()
    ranked = [
        (-match.strength, match.span, node, match) for node in options for match in options[node]
    ]
    for _, span, node, match in sorted(ranked):
        if node in done or not taken.isdisjoint(range(*span)) or _in_affix(scene, node, choice):
            continue
        choice[node] = match
        done.update((node, *match.inner))
        taken.update(range(*span))
    return {node: match for node, match in choice.items() if not _inside(scene, node, choice)}


def _in_affix(scene: Scene, node: int, choice: Choice) -> bool:
    """Whether a node is a negation that its parent's word already expresses."""
    above = scene.graph.incoming[node]
    if not above or scene.texts[node] != "-" or above.source not in choice:
        return False
    return negated_by_affix(scene, above.source, choice[above.source].span)


def _inside(scene: Scene, node: int, choice: Choice) -> bool:
    above = scene.graph.incoming[node]
    return bool(above and above.source in choice and node in choice[above.source].inner)


def is_lone_pronoun(scene: Scene, node: int) -> bool:
    """Whether a node is the graph's only one for its pronoun, so that every mention is its own."""
    return scene.texts[node] in PRONOUNS and scene.texts.count(scene.texts[node]) == 1


def localise(scene: Scene, choice: Choice, matches: Options) -> None:
    """Move and exchange nodes between equally good words so that arcs get shorter (Figure 3).

    A pronoun that is the only one of its kind goes to its first mention instead.
    """
    neighbours = chosen_neighbours(scene, choice)

    def length(node: int, span: Span) -> float:
        return sum(abs(span.start - choice[other].span.start) ** 0.5 for other in neighbours[node])

    owner = {token: node for node, match in choice.items() for token in range(*match.span)}
    strength = {node: {match.span: match.strength for match in matches[node]} for node in choice}

    def as_good(node: int, span: Span) -> bool:
        now = strength[node].get(choice[node].span, 9)
        floor = WEAK if scene.texts[node] in PRONOUNS else now - TOLERANCE
        return strength[node].get(span, 0) > floor

    for _ in range(_SWEEPS):
        moved = False
        for node in (node for node in choice if len(matches[node]) > 1):
            first = is_lone_pronoun(scene, node)
            for match in matches[node]:
                old, new = choice[node].span, match.span
                rivals = {owner[token] for token in range(*new) if token in owner}
                if node in rivals or len(rivals) > 1 or not as_good(node, new):
                    continue
                gain = old.start - new.start if first else length(node, old) - length(node, new)
                if rivals:
                    rival = rivals.pop()
                    if choice[rival].span != new or not as_good(rival, old):
                        continue
                    if node in neighbours[rival]:  # their own arc keeps its length
                        gain -= 2 * abs(old.start - new.start) ** 0.5
                    gain += length(rival, new) - length(rival, old)
                if gain <= 1e-9:
                    continue
                for token in range(*old):
                    del owner[token]
                if new.start in owner:
                    choice[rival] = choice[rival]._replace(span=old)
                    owner |= dict.fromkeys(range(*old), rival)
                choice[node], moved = match, True
                owner |= dict.fromkeys(range(*new), node)
        if not moved:
            break


def chosen_neighbours(scene: Scene, choice: Choice) -> dict[int, list[int]]:
    """For each chosen node, the chosen nodes next to it, looking through up to two others."""
    adjacent: list[list[int]] = [[] for _ in scene.graph.nodes]
    for source, _, target, _ in scene.graph.edges:
        adjacent[source].append(target)
        adjacent[target].append(source)
    neighbours = {}
    for node in choice:
        seen, edge = {node}, [node]
        for _ in range(3):
            edge = [n for near in edge for n in adjacent[near] if n not in seen]
            seen.update(edge)
            edge = [n for n in edge if n not in choice]
        neighbours[node] = sorted(seen.intersection(choice) - {node})
    return neighbours


def complete(scene: Scene, choice: Choice, matches: Options, *, fallback: bool) -> Alignment:
    """Spread the chosen spans to the nodes that they invoke.

    A node whose word is taken shares it. With `fallback`, any other node joins a neighbour.
    """
    spans: Spans = [None] * len(scene.graph.nodes)
    for node, match in choice.items():
        for member in (node, *match.inner):
            spans[member] = match.span
    inherit(scene, spans)
    if any(not spans[node] for node in matches):
        for node, options in matches.items():
            sure = [match for match in options if match.strength >= STEM or match.inner]
            if sure and not spans[node]:
                near = [spans[n] for n in from_neighbour(scene, node) if n is not None]
                at = next((span.start for span in near if span), 0)
                spans[node] = min(sure, key=lambda match: abs(match.span.start - at)).span
        inherit(scene, spans)
        if fallback:
            inherit(scene, spans, (*RULES, from_neighbour))
    return Alignment(tuple(spans))
