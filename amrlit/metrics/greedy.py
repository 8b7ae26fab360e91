"""A good mapping between two graphs' variables, in plain Python and about linear time."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator

from amrlit.metrics.triples import INSTANCE, Triples

Neighbours = list[dict[tuple[str, bool], list[int]]]
"""For each variable, the variables next to it, by role and direction."""


def greedy_mapping(predicted: Triples, gold: Triples, radius: int = 1) -> dict[int, int]:
    """Pairs variables that look alike up to `radius` edges away, and spreads along equal roles."""
    palette: dict[Hashable, int] = {}
    ours, theirs = _neighbours(predicted), _neighbours(gold)
    layers = list(
        zip(
            _colours(predicted, ours, radius, palette),
            _colours(gold, theirs, radius, palette),
            strict=True,
        )
    )[::-1]
    mapping: dict[int, int] = {}
    taken: set[int] = set()
    frontier: deque[tuple[int, int]] = deque()

    def pair(a: int, b: int) -> None:
        if a not in mapping and b not in taken:
            mapping[a] = b
            taken.add(b)
            frontier.append((a, b))

    def alike(left: Iterable[int], right: Iterable[int]) -> Iterator[tuple[list[int], list[int]]]:
        """Groups of free variables with one colour, the most telling colours first."""
        for our_colours, their_colours in layers:
            groups: dict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
            for a in left:
                if a not in mapping:
                    groups[our_colours[a]][0].append(a)
            if not groups:
                return
            for b in right:
                if b not in taken and their_colours[b] in groups:
                    groups[their_colours[b]][1].append(b)
            yield from groups.values()

    def pair_off(left: list[int], right: list[int]) -> Iterator[None]:
        free = (b for b in right if b not in taken)
        for a in left:
            if a not in mapping and (b := next(free, None)) is not None:
                pair(a, b)
                yield

    def spread() -> None:
        while frontier:
            a, b = frontier.popleft()
            for role, left in ours[a].items():
                right = theirs[b].get(role, [])
                if len(left) == len(right) == 1:
                    pair(left[0], right[0])
                elif right:
                    for group in alike(left, right):
                        list(pair_off(*group))
                    list(pair_off(left, right))

    everything = range(predicted.variables), range(gold.variables)
    for left, right in alike(*everything):
        if len(left) == len(right) == 1:
            pair(left[0], right[0])
    spread()
    for group in alike(*everything):
        for _ in pair_off(*group):
            spread()
    for _ in pair_off(*map(list, everything)):
        spread()
    return mapping


def _neighbours(triples: Triples) -> Neighbours:
    neighbours: Neighbours = [{} for _ in range(triples.variables)]
    for source, role, target in sorted(triples.relations):
        neighbours[source].setdefault((role, True), []).append(target)
        neighbours[target].setdefault((role, False), []).append(source)
    return neighbours


def _colours(
    triples: Triples, neighbours: Neighbours, radius: int, palette: dict[Hashable, int]
) -> Iterator[list[int]]:
    """Ever finer classes of variables: by concept, by attributes, then by neighbours' classes."""

    def paint(descriptions: Iterable[Hashable]) -> list[int]:
        return [palette.setdefault(description, len(palette)) for description in descriptions]

    concepts = [""] * triples.variables
    attributes: list[list[tuple[str, str]]] = [[] for _ in concepts]
    for variable, role, value in triples.attributes:
        attributes[variable].append((role, value))
        if role == INSTANCE:
            concepts[variable] = value
    yield paint(concepts)
    yield (colours := paint(map(frozenset, attributes)))
    for _ in range(radius):
        colours = paint(
            (colour, *sorted([(role, colours[n]) for role, near in roles.items() for n in near]))
            for colour, roles in zip(colours, neighbours, strict=True)
        )
        yield colours
