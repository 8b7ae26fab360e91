"""Smatch (Cai and Knight, 2013) at its exact optimum, the same on every run."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from amrlit.errors import AmrlitError
from amrlit.graph.amr import Amr
from amrlit.metrics.greedy import greedy_mapping
from amrlit.metrics.triples import Root, Triples, to_triples

MAX_PAIRINGS = 250_000
"""Beyond this many pairs of variables, or of relations with one role, the match is only greedy."""

_COSTLY = 10_000  # from this size on, a farther-sighted greedy match costs less than it saves

_T = TypeVar("_T")
_U = TypeVar("_U")


@dataclass(frozen=True)
class Score:
    """Counts of triples. `unproven` counts the pairs whose match may fall short of the best one.

    >>> total = Score(3, 4, 6) + Score(1, 1, 2)
    >>> total.precision, total.recall, round(total.f1, 3)
    (0.8, 0.5, 0.615)
    """

    matched: int
    predicted: int
    gold: int
    unproven: int = 0

    @property
    def precision(self) -> float:
        return self.matched / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        return self.matched / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.matched / (self.predicted + self.gold) if self.matched else 0.0

    def __add__(self, other: "Score") -> "Score":
        return Score(
            self.matched + other.matched,
            self.predicted + other.predicted,
            self.gold + other.gold,
            self.unproven + other.unproven,
        )


ZERO = Score(0, 0, 0)
"""The start for `sum`."""


def smatch(predicted: Amr, gold: Amr, root: Root = Root.NODE) -> Score:
    """The Smatch of one pair.

    >>> from amrlit.graph.reader import parse_graph
    >>> gold = parse_graph("(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))")
    >>> smatch(parse_graph("(x / want-01 :ARG0 (y / girl))"), gold)
    Score(matched=3, predicted=4, gold=7, unproven=0)
    """
    return match_triples(to_triples(predicted, root), to_triples(gold, root))


def corpus_smatch(predicted: Sequence[Amr], gold: Sequence[Amr], root: Root = Root.NODE) -> Score:
    """The Smatch of a corpus: counts are summed before they are divided."""
    return sum((smatch(*pair, root) for pair in paired(predicted, gold)), ZERO)


def paired(predicted: Sequence[_T], gold: Sequence[_U]) -> list[tuple[_T, _U]]:
    """Each prediction with its gold graph."""
    if len(predicted) != len(gold):
        raise AmrlitError(
            f"there are {len(predicted)} predictions for {len(gold)} gold graphs. "
            "Give one for each, in the same order."
        )
    return list(zip(predicted, gold, strict=True))


def match_triples(predicted: Triples, gold: Triples) -> Score:
    """The most triples that any one-to-one mapping of variables makes equal."""
    return best_match(predicted, gold)[0]


def best_match(predicted: Triples, gold: Triples) -> tuple[Score, dict[int, int]]:
    """That score, and a mapping from predicted to gold variables that earns it."""
    if predicted == gold:
        return Score(gold.total, gold.total, gold.total), {n: n for n in range(gold.variables)}
    ours, theirs = _kinds(predicted), _kinds(gold)
    bound = (ours & theirs).total()
    links = sum(count * theirs[kind] for kind, count in ours.items() if isinstance(kind, str))
    pairings = max(links, predicted.variables * gold.variables)
    mapping = greedy_mapping(predicted, gold, radius=20 if pairings > _COSTLY else 1)
    matched = _count(predicted, gold, mapping)
    proven = matched == bound
    if not proven and pairings <= MAX_PAIRINGS:
        from amrlit.metrics.solver import solve  # SciPy takes longer to load than most pairs take

        matched, proven, better = solve(predicted, gold, matched, bound)
        mapping = better or mapping
    return Score(matched, predicted.total, gold.total, int(not proven)), mapping


def _kinds(triples: Triples) -> Counter[str | tuple[str, str]]:
    """The triples without their variables. No mapping matches more than two such bags share."""
    kinds: Counter[str | tuple[str, str]] = Counter([triple[1:] for triple in triples.attributes])
    kinds.update([role for _, role, _ in triples.relations])
    return kinds


def _count(predicted: Triples, gold: Triples, mapping: dict[int, int]) -> int:
    image = mapping.get
    attributes = {(image(a), role, value) for a, role, value in predicted.attributes}
    relations = {(image(a), role, image(b)) for a, role, b in predicted.relations}
    return len(attributes & gold.attributes) + len(relations & gold.relations)
