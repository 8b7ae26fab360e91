"""Orders a tape's new rows by depth, so that the rows of one depth share one matrix product."""

import numpy as np
import torch
from torch import Tensor


class Levels:
    """Where each row of a growing table is stored. Rows below `first` keep their numbers."""

    def __init__(self, first: int) -> None:
        self.places = np.arange(first)

    def __len__(self) -> int:
        return len(self.places)

    def extend(self, rows: np.ndarray) -> tuple[np.ndarray, list[int]]:
        """Sort new rows by their last column, the depth. Also gives the size of each level."""
        order = np.argsort(rows[:, -1], kind="stable")
        places = np.empty_like(order)
        places[order] = np.arange(len(self), len(self) + len(rows))
        self.places = np.concatenate([self.places, places])
        return rows[order], np.bincount(rows[:, -1])[1:].tolist()


def indices(array: np.ndarray, like: Tensor) -> Tensor:
    """An integer array on the device of `like`."""
    return torch.from_numpy(np.ascontiguousarray(array)).to(like.device)


def with_room(table: Tensor, rows: int) -> Tensor:
    """The table, or a longer copy if it has fewer than `rows` rows."""
    if rows <= len(table):
        return table
    longer = table.new_empty(max(rows, 2 * len(table)), *table.shape[1:])
    longer[: len(table)] = table
    return longer
