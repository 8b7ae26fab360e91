"""Smatch as an integer programme.

A *cell* is a predicted and a gold variable. If they are mapped together, it earns the attributes
that they share. A *link* is a predicted and a gold relation with one role; it earns 1 if the cells
at both its ends are mapped. Links that share a relation and the cell at one end exclude each other,
so each such *group* earns at most 1, and only if its cell is mapped.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from amrlit.metrics.triples import Triples

Integers = NDArray[np.intp]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


class Programme(NamedTuple):
    gains: Floats  # [row, column]: the cells. A cell's number is its place in the flat array
    ends: Integers  # [2, link]: the cell of its sources, and of its targets
    groups: Integers  # [4, link]: by the row's relation at each end, then by the column's
    group_cells: Integers  # [group]

    def matched(self, mapped: Mask) -> int:
        """What a mapping earns."""
        links = np.count_nonzero(mapped[self.ends[0]] & mapped[self.ends[1]])
        return int(self.gains.ravel() @ mapped) + int(links)

    def restrict(self, cells: Mask, links: Mask) -> tuple["Programme", Integers]:
        """The programme in which only these cells and links earn, and its groups' old numbers."""
        kept, groups = np.unique(self.groups[:, links], return_inverse=True)
        gains = self.gains * cells.reshape(self.gains.shape)
        smaller = Programme(
            gains, self.ends[:, links], groups.reshape(4, -1), self.group_cells[kept]
        )
        return smaller, kept


def formulate(predicted: Triples, gold: Triples) -> Programme:
    """The programme of a pair. The graph with fewer variables gives the rows."""
    small, large = sorted((predicted, gold), key=lambda triples: triples.variables)
    gains = np.zeros((small.variables, large.variables))
    owners = defaultdict(list)
    for column, label in _labels(large):
        owners[label].append(column)
    for row, label in _labels(small):
        for column in owners.get(label, ()):
            gains[row, column] += 1

    roles: dict[str, int] = {}
    left, right = _relations(small, roles), _relations(large, roles)
    e, f = np.nonzero(left[2][:, None] == right[2])
    ends = left[:2, e] * large.variables + right[:2, f]
    relation_ends = np.array([2 * e, 2 * e + 1, -2 * f - 1, -2 * f - 2])
    keys, groups = np.unique(relation_ends * gains.size + ends[[0, 1, 0, 1]], return_inverse=True)
    return Programme(gains, ends, groups.reshape(4, -1), keys % gains.size)


def _labels(triples: Triples) -> Iterator[tuple[int, tuple[str, str | None]]]:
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
