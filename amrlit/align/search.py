"""A bounded search for the best choice among equally good matches.

An ambiguity is a set of nodes that compete for the same words. Each is searched apart, best first,
by local moves: a small one is thus searched whole, and a large one from its best choices outwards.
"""

import heapq
from collections.abc import Callable, Iterator, Sequence

from amrlit.align.linking import TOLERANCE, Choice, Options, chosen_neighbours, is_lone_pronoun
from amrlit.align.matching import Match, Scene
from amrlit.graph.alignment import Span

_NEAR = 1  # words that may stand between two that are beside each other

Rank = tuple[float, int]
_Key = frozenset[tuple[int, Span]]


def search(
    scene: Scene, start: Choice, options: Options, rank: Callable[[Choice], Rank], evaluations: int
) -> Choice:
    """The choice of lowest rank among those tried. `start` wins ties.

    `rank` is called `evaluations` times at most, and never where there is nothing to choose.
    """
    groups = ambiguities(_alternatives(scene, start, options))
    ranks: dict[_Key, Rank] = {}

    def ranked(choice: Choice) -> Rank:
        if (key := _key(choice)) not in ranks:
            ranks[key] = rank(choice)
        return ranks[key]

    best, previous = start, None
    while best is not previous:  # one ambiguity's outcome can change another's
        previous = best
        for done, group in enumerate(groups):
            left = evaluations - max(len(ranks), 1)
            best = _best_first(best, group, ranked, -(-left // (len(groups) - done)))
    return best


def _alternatives(scene: Scene, start: Choice, options: Options) -> Options:
    """The matches that each node may have, so that no rank is bought with a worse link.

    A node keeps a word of its own, and one that matches as surely as its first. It stays
    beside as many of its neighbours' words. A lone pronoun stays on its first mention.
    """
    neighbours = chosen_neighbours(scene, start)

    def company(node: int, span: Span) -> int:
        others = (start[other].span for other in neighbours[node])
        return sum(0 <= max(span.start - end, first - span.end) <= _NEAR for first, end in others)

    allowed = {}
    for node, first in start.items():
        if len(options[node]) > 1 and not is_lone_pronoun(scene, node):
            sure = next(m.strength for m in options[node] if m.span == first.span) - TOLERANCE
            allowed[node] = [
                match
                for match in options[node]
                if match.strength > sure
                and match.inner == first.inner
                and company(node, match.span) >= company(node, first.span)
            ]
    return allowed


def ambiguities(options: Options) -> list[Options]:
    """The groups of nodes whose matches overlap and that leave a choice, the smallest first."""
    groups: list[tuple[set[int], dict[int, Sequence[Match]]]] = []
    for node, matches in options.items():
        tokens = {token for match in matches for token in range(*match.span)}
        members = {node: matches}
        for other in [group for group in groups if not tokens.isdisjoint(group[0])]:
            groups.remove(other)
            tokens, members = tokens | other[0], other[1] | members
        groups.append((tokens, members))
    return sorted((members for _, members in groups if _size(members) > 1), key=_size)


def _size(group: Options) -> int:
    return sum(map(len, group.values()))


def _best_first(
    start: Choice, group: Options, rank: Callable[[Choice], Rank], tries: int
) -> Choice:
    """The best of `start` and up to `tries` other choices for this group."""
    seen = {_key(start)}
    best, choice = start, start
    waiting: list[tuple[Rank, int, Choice]] = []
    while True:
        for moved in _moves(choice, group):
            if len(seen) > tries:
                return best
            if (key := _key(moved)) not in seen:
                seen.add(key)
                heapq.heappush(waiting, (rank(moved), len(seen), moved))
                best = min(best, moved, key=rank)
        if not waiting:
            return best
        choice = heapq.heappop(waiting)[2]


def _moves(choice: Choice, group: Options) -> Iterator[Choice]:
    """A node moves to a free word, or exchanges words with another."""
    owner = {token: node for node, match in choice.items() for token in range(*match.span)}
    for node, matches in group.items():
        for match in matches:
            rivals = {owner[token] for token in range(*match.span) if token in owner} - {node}
            if not rivals:
                yield choice | {node: match}
            elif (rival := rivals.pop()) in group and choice[rival].span == match.span:
                swaps = (m for m in group[rival] if m.span == choice[node].span)
                yield from (choice | {node: match, rival: swap} for swap in swaps)


def _key(choice: Choice) -> _Key:
    return frozenset((node, match.span) for node, match in choice.items())
