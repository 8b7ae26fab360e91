"""The best mapping between two graphs' variables, as an integer programme.

x[a, b] is 1 if predicted variable a maps to gold variable b, and earns their common attributes.
A *link* is a predicted and a gold relation with one role; it earns 1 if both its ends are mapped.
Links that share a relation and the x at one end exclude each other, so each such *group* sums to
at most that x.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import Bounds, LinearConstraint, linear_sum_assignment, milp
from scipy.sparse import coo_array

from amrlit.metrics.triples import Triples

MAX_STEPS = 150
"""Steps of the relaxation."""
MAX_UNKNOWNS = 3000
"""The largest programme that goes to branch and bound."""
MAX_NODES = 50
"""Nodes of branch and bound."""

_SLACK = 1e-6

Integers = NDArray[np.intp]
Floats = NDArray[np.float64]


class Programme(NamedTuple):
    gains: Floats  # [predicted variable, gold variable]; a cell is an index into it, flattened
    ends: Integers  # [2, link]: the cells of its sources and of its targets
    groups: Integers  # [4, link]: its group for each relation and end
    group_cells: Integers  # [group]

    def matched(self, x: NDArray[np.bool_]) -> int:
        return int(self.gains.ravel() @ x) + int(
            np.count_nonzero(x[self.ends[0]] & x[self.ends[1]])
        )


def solve(predicted: Triples, gold: Triples, found: int, bound: int) -> tuple[int, bool]:
    """The most matches, known to lie from `found` to `bound`, and whether that is proven."""
    programme = _formulate(predicted, gold)
    found, proven = _relax(programme, found, bound)
    return (found, True) if proven else _branch(programme, found)


def _formulate(predicted: Triples, gold: Triples) -> Programme:
    width = gold.variables
    gains = np.zeros((predicted.variables, width))
    owners = defaultdict(list)
    for b, label in _labels(gold):
        owners[label].append(b)
    for a, label in _labels(predicted):
        for b in owners.get(label, ()):
            gains[a, b] += 1

    roles: dict[str, int] = {}
    ours, theirs = _relations(predicted, roles), _relations(gold, roles)
    e, f = np.nonzero(ours[2][:, None] == theirs[2])
    ends = ours[:2, e] * width + theirs[:2, f]
    relations = np.stack([2 * e, 2 * e + 1, -2 * f - 1, -2 * f - 2])
    keys, groups = np.unique(relations * gains.size + ends[[0, 1, 0, 1]], return_inverse=True)
    return Programme(gains, ends, groups.reshape(4, -1), keys % gains.size)


def _labels(triples: Triples) -> Iterable[tuple[int, tuple[str, str | None]]]:
    """The triples that hang on one variable: attributes and loops."""
    yield from ((variable, (role, value)) for variable, role, value in triples.attributes)
    yield from ((a, (role, None)) for a, role, b in triples.relations if a == b)


def _relations(triples: Triples, roles: dict[str, int]) -> Integers:
    """[3, relation]: source, target and role."""
    rows = [
        (a, b, roles.setdefault(role, len(roles)))
        for a, role, b in sorted(triples.relations)
        if a != b
    ]
    return np.array(rows, dtype=np.intp).reshape(-1, 3).T


def _relax(programme: Programme, found: int, bound: int) -> tuple[int, bool]:
    """Lagrangian relaxation: with a price on each group, what is left is an assignment problem.

    Any prices give an upper bound and a mapping. Subgradient steps bring the two together.
    """
    gains, _, groups, cells = programme
    prices = np.full(len(cells), 0.25)
    direction = np.zeros(len(cells))
    for _ in range(MAX_STEPS):
        weights = gains.ravel() + np.bincount(cells, prices, gains.size)
        rows, columns = linear_sum_assignment(weights.reshape(gains.shape), maximize=True)
        x = np.zeros(gains.size, dtype=bool)
        x[rows * gains.shape[1] + columns] = True
        profits = 1 - prices[groups].sum(axis=0)
        y = profits > 0
        value = weights[x].sum() + profits[y].sum()
        found = max(found, programme.matched(x))
        if min(value + _SLACK, bound) < found + 1:
            return found, True
        gradient = np.bincount(groups[:, y].ravel(), minlength=len(cells)) - x[cells]
        direction = gradient + 0.7 * direction
        direction[(prices <= 0) & (direction < 0)] = 0
        step = (value - found) / max(np.square(direction).sum(), 1)
        prices = np.maximum(prices + step * direction, 0)
    return found, False


def _branch(programme: Programme, found: int) -> tuple[int, bool]:
    gains, _, groups, group_cells = programme
    height, width = gains.shape
    cells = np.union1d(np.flatnonzero(gains), group_cells)
    links, count = groups.shape[1], len(group_cells)
    if len(cells) + links > MAX_UNKNOWNS:
        return found, False
    xs, ys = np.arange(len(cells)), len(cells) + np.arange(links)
    rows = [np.arange(count), *groups, count + cells // width, count + height + cells % width]
    columns = [np.searchsorted(cells, group_cells), ys, ys, ys, ys, xs, xs]
    values = np.repeat([-1.0, 1.0], [count, 4 * links + 2 * len(cells)])
    matrix = coo_array(
        (values, (np.concatenate(rows).astype(np.int32), np.concatenate(columns).astype(np.int32))),
        shape=(count + height + width, len(cells) + links),
    )
    result = milp(
        -np.concatenate([gains.ravel()[cells], np.ones(links)]),
        integrality=1,
        bounds=Bounds(0, 1),
        constraints=LinearConstraint(matrix, ub=np.repeat([0, 1], [count, height + width])),
        options={"node_limit": MAX_NODES, "mip_rel_gap": 0},
    )
    if result.x is not None:
        x = np.zeros(gains.size, dtype=bool)
        x[cells] = result.x[xs] > 0.5
        found = max(found, programme.matched(x))
    return found, bool(result.success)
