"""Updating rules: a node that no word spells takes the span of the node that invokes it."""

from collections.abc import Callable, Sequence

from amrlit.align.matching import Scene
from amrlit.compact.compress import is_non_lexical
from amrlit.graph.alignment import Span
from amrlit.graph.amr import is_inverse
from amrlit.text.morphology import without_negation

PRONOUNS = frozenset(["i", "you", "he", "she", "it", "we", "they"])

Spans = list[Span | None]
Rule = Callable[[Scene, int], Sequence[int | None]]
"""The nodes whose span a node may take, best first."""

_HEADS = {
    "have-org-role-91": ("ARG2", "ARG3", "ARG1"),
    "have-rel-role-91": ("ARG2", "ARG3"),
    "have-degree-91": ("ARG3", "ARG2"),
    "have-quant-91": ("ARG3", "ARG2"),
    "rate-entity-91": ("ARG2", "ARG3", "ARG1"),
    "include-91": ("ARG3", "ARG2"),
    "relative-position": ("direction", "quant"),
    "date-entity": ("month", "day", "year", "weekday", "time", "dayperiod", "season"),
}


def _parent(scene: Scene, node: int) -> int | None:
    above = scene.graph.incoming[node]
    return above.source if above else None


def _children(scene: Scene, node: int) -> list[int]:
    return [edge.target for edge in scene.graph.outgoing[node] if not edge.mention]


def from_name(scene: Scene, node: int) -> Sequence[int | None]:
    """An entity's type goes with its name, and a name's parts with one another."""
    parent = _parent(scene, node)
    if parent is not None and node in scene.parts(parent):
        return [parent]
    return [scene.graph.child(node, "name")]


def from_value(scene: Scene, node: int) -> Sequence[int | None]:
    """A quantity goes with its unit, and another entity with its value."""
    if scene.texts[node].endswith(("-quantity", "-entity")):
        return [scene.graph.child(node, role) for role in ("unit", "scale", "value", "quant")]
    return []


def from_head(scene: Scene, node: int) -> Sequence[int | None]:
    """An abstract frame goes with the argument that invokes it: a role, a degree, a field."""
    graph = scene.graph
    return [
        _parent(scene, node) if graph.role(node) == f"{role}-of" else graph.child(node, role)
        for role in _HEADS.get(graph.nodes[node].label, ())
    ]


def from_verb(scene: Scene, node: int) -> Sequence[int | None]:
    """A teacher is a `person` who teaches: both go with the one word."""
    graph = scene.graph
    if not is_non_lexical(graph.nodes[node].label) or graph.nodes[node].label.endswith("-91"):
        return []
    verbs = [edge.target for edge in graph.outgoing[node] if is_inverse(edge.role)]
    verbs.sort(key=lambda verb: "-role-" not in graph.nodes[verb].label)
    parent = _parent(scene, node)
    if parent is not None and graph.role(node) == "ARG0" and "-role-" in graph.nodes[parent].label:
        return [parent, *verbs]
    return verbs


def from_inflection(scene: Scene, node: int) -> Sequence[int | None]:
    """A degree is in its adjective's ending, and a mood, with its `you`, in the verb."""
    graph, parent = scene.graph, _parent(scene, node)
    if parent is None:
        return []
    if graph.role(node) == "ARG3" and scene.texts[parent] in ("have-degree", "have-quant"):
        adjective = graph.child(parent, "ARG2")
        return [adjective, _parent(scene, parent)] if adjective is None else [adjective]
    if scene.texts[node] == "ever":
        return [graph.child(parent, "polarity")]
    if scene.texts[node] in ("you", "we"):
        heads = [edge.source for edge in graph.edges if edge.target == node]
        return [head for head in heads if graph.child(head, "mode") is not None]
    return [parent] if graph.role(node) in ("mode", "degree", "polarity", "polite") else []


RULES: tuple[Rule, ...] = (from_name, from_value, from_head, from_verb, from_inflection)


def from_neighbour(scene: Scene, node: int) -> Sequence[int | None]:
    """The last resort: a child, or else the parent.

    A pronoun says little about what governs it, so it comes last. An abstract frame such as
    `be-located-at-91` is invoked by its `:ARG2`, the place. Otherwise leaves come first.
    """
    graph = scene.graph
    invoker = graph.child(node, "ARG2") if graph.nodes[node].label.endswith("-91") else None
    children = sorted(
        _children(scene, node),
        key=lambda n: (scene.texts[n] in PRONOUNS, n != invoker, bool(graph.outgoing[n])),
    )
    return [*children, _parent(scene, node)]


def inherit(scene: Scene, spans: Spans, rules: Sequence[Rule] = RULES) -> None:
    """Apply the rules, from the leaves up, until they align no more nodes."""
    graph = scene.graph
    waiting = [
        (node, [source for rule in rules for source in rule(scene, node) if source is not None])
        for node in reversed(range(len(spans)))
        if not spans[node] and graph.role(node) != "wiki"
    ]
    for choices in (1, len(spans)):  # first choices everywhere, before any node settles for less
        changed = True
        while changed:
            changed = False
            for node, sources in waiting:
                if not spans[node]:
                    spans[node] = next(filter(None, (spans[n] for n in sources[:choices])), None)
                    changed |= bool(spans[node])


def negated_by_affix(scene: Scene, node: int, span: Span) -> bool:
    """Whether a node's word is its label with a negative affix: "unhappy" for `happy`."""
    form, text = scene.sentence.forms[span.start], scene.texts[node]
    return bool(without_negation(form)) and (form[:3] != text[:3] or "less" in form)
