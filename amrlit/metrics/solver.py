"""Solves Smatch's integer programme, within limits that count steps and never seconds.

With a price on each group in place of its constraint (Lagrangian relaxation), what is left is an
assignment problem. Any prices give a mapping and an upper bound, and subgradient steps bring the
two together. The bound also rules out cells and links, and branch and bound takes what remains.
"""

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, linear_sum_assignment, milp
from scipy.sparse import coo_array

from amrlit.metrics.programme import Floats, Integers, Mask, Programme, formulate
from amrlit.metrics.triples import Triples

MAX_ROUNDS = 12
MAX_WORK = 250_000
"""Rounds times the programme's cells or links: a large one gets fewer rounds."""
STEPS = 20
"""Subgradient steps in a round. Each round ends by shrinking the programme."""
MAX_DIFFICULTY = 4000
"""Cells and links, times the gap between match and bound: the most that branch and bound takes."""
MAX_NODES = 50
"""The most nodes that branch and bound visits."""

_SLACK = 1e-6
_MOMENTUM = 0.7


def solve(
    predicted: Triples, gold: Triples, found: int, bound: int
) -> tuple[int, bool, dict[int, int]]:
    """The most matches, known to lie from `found` to `bound`, and whether that is proven.

    Last comes their mapping from predicted to gold variables, empty unless it beats `found`.
    """
    programme = formulate(predicted, gold)
    size = max(programme.gains.size, programme.ends.shape[1])
    relaxation = _Relaxation(programme, found, bound)
    for _ in range(min(MAX_ROUNDS, MAX_WORK // size)):
        relaxation.descend()
        if not relaxation.proven:
            relaxation.shrink()
        if relaxation.proven:
            proven = True
            break
    else:
        proven = _branch_and_bound(relaxation)
    cells = relaxation.best.reshape(programme.gains.shape)
    pairs = np.argwhere(cells.T if predicted.variables > gold.variables else cells)
    return relaxation.found, proven, {int(a): int(b) for a, b in pairs}


class _Relaxation:
    """The best match `found`, a `bound` on any better one, and the prices of the lowest bound."""

    def __init__(self, programme: Programme, found: int, bound: float) -> None:
        self.programme = programme
        self.found = found
        self.best: Mask = np.zeros(programme.gains.size, dtype=bool)
        self.bound = bound
        self.pace = 1.5
        # Each end pays half of a link, through the graph that has fewer such relations there.
        sizes = np.bincount(programme.groups.ravel())[programme.groups]
        self.prices = np.zeros(len(programme.group_cells))
        self.prices[programme.groups] = 0.25 + 0.25 * np.sign(sizes - sizes[[2, 3, 0, 1]])

    @property
    def proven(self) -> bool:
        return self.bound + _SLACK < self.found + 1

    def evaluate(self, prices: Floats) -> tuple[float, Floats, Floats, Mask]:
        """The bound at these prices, the worth of each cell and each link, and the mapping."""
        gains, _, groups, cells = self.programme
        weights = gains.ravel() + np.bincount(cells, prices, gains.size)
        profits = 1 - prices[groups].sum(axis=0)
        mapped = self.assign(weights)
        value = weights[mapped].sum() + np.maximum(profits, 0).sum()
        self.bound = min(self.bound, value)
        return value, weights, profits, mapped

    def assign(self, weights: Floats) -> Mask:
        """The mapping of greatest weight, which also stands as a candidate for the best match."""
        shape = self.programme.gains.shape
        rows, columns = linear_sum_assignment(weights.reshape(shape), maximize=True)
        mapped = np.zeros(len(weights), dtype=bool)
        mapped[rows * shape[1] + columns] = True
        self.offer(mapped)
        return mapped

    def offer(self, mapped: Mask) -> None:
        """Keeps a mapping if it is the best so far."""
        if (matched := self.programme.matched(mapped)) > self.found:
            self.found, self.best = matched, mapped

    def descend(self) -> None:
        """One round of subgradient steps, of Polyak's length."""
        _, _, groups, cells = self.programme
        prices, lowest = self.prices, np.inf
        direction = np.zeros(len(cells))
        for step in range(STEPS):
            value, weights, profits, mapped = self.evaluate(prices)
            if step % 4 == 3:
                self.polish(mapped, weights)
            if self.proven:
                return
            if value < lowest:
                self.prices, lowest, best_step = prices, value, step
            demand = np.bincount(groups[:, profits > 0].ravel(), minlength=len(cells))
            direction = demand - mapped[cells] + _MOMENTUM * direction
            direction[(prices == 0) & (direction < 0)] = 0
            length = self.pace * (value - self.found) / max(np.square(direction).sum(), 1)
            prices = np.maximum(prices + length * direction, 0)
        if best_step < STEPS // 2:
            self.pace /= 2

    def polish(self, mapped: Mask, weights: Floats) -> None:
        """Tries to better a mapping: each cell also weighs the links that it would complete."""
        gains, ends, _, _ = self.programme
        for _ in range(2):
            completed = np.bincount(ends[mapped[ends[::-1]]], minlength=gains.size)
            mapped = self.assign(gains.ravel() + completed + weights + 0.1 * mapped)

    def shrink(self) -> None:
        """Drops the cells and links that no better match than the one found can use."""
        value, weights, profits, mapped = self.evaluate(self.prices)
        shape = self.programme.gains.shape
        losses = _losses(weights.reshape(shape), np.flatnonzero(mapped) % shape[1]).ravel()
        margin = value + _SLACK - (self.found + 1)
        links = losses[self.programme.ends].max(axis=0) - np.minimum(profits, 0) <= margin
        self.programme, kept = self.programme.restrict(losses <= margin, links)
        self.prices = self.prices[kept]


def _losses(weights: Floats, columns: Integers) -> Floats:
    """For each cell, how much the best assignment, `columns`, loses if it must use that cell.

    The row takes the column from its owner, who takes another's, and so on until the row's old
    column is taken: a shortest path. One more row, worth nothing, owns all the free columns.
    """
    height, width = weights.shape
    rows = np.arange(height)
    owners = np.full(width, height)
    owners[columns] = rows
    moves = weights[rows, columns][:, None] - weights  # [row, column]
    paths = np.zeros((height + 1, height + 1))  # [taker, owner]
    paths[:height, :height] = moves[:, columns]
    paths[:height, height] = moves[:, owners == height].min(axis=1, initial=np.inf)
    for via in range(height + 1):
        np.minimum(paths, paths[:, via, None] + paths[via], out=paths)
    return moves + paths[owners, :height].T


def _branch_and_bound(relaxation: _Relaxation) -> bool:
    """Offers the relaxation the best mapping of what is left. True if that is proven."""
    gains, _, groups, group_cells = relaxation.programme
    height, width = gains.shape
    cells = np.union1d(np.flatnonzero(gains), group_cells)
    links, count = groups.shape[1], len(group_cells)
    if (len(cells) + links) * (relaxation.bound - relaxation.found) > MAX_DIFFICULTY:
        return False
    # Unknowns: cells, then links. Constraints: groups, then each row and column mapped once.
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
        mapped = np.zeros(gains.size, dtype=bool)
        mapped[cells] = result.x[xs] > 0.5
        relaxation.offer(mapped)
    return bool(result.success)
