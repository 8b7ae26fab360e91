"""Actions, and the gates that say which of them a state allows."""

from enum import IntEnum
from typing import NamedTuple

from amrlit.compact.labels import ROOT
from amrlit.graph.amr import is_inverse


class Kind(IntEnum):
    """Both papers' kinds of action. Liu et al. call PRED "CONFIRM" and GEN "NEW"."""

    SHIFT = 0
    REDUCE = 1
    SWAP = 2
    MERGE = 3
    PRED = 4
    ENTITY = 5
    GEN = 6
    LEFT = 7
    RIGHT = 8
    DROP = 9
    CACHE = 10


BUILDING = (Kind.PRED, Kind.ENTITY, Kind.GEN)
"""The kinds that make a node."""


class Action(NamedTuple):
    kind: Kind
    label: str = ""

    def __str__(self) -> str:
        label = self.label.strip("()").removeprefix(":").replace("\t", " ")
        return f"{self.kind.name}({label})" if self.label else self.kind.name


SHIFT, REDUCE, SWAP = Action(Kind.SHIFT), Action(Kind.REDUCE), Action(Kind.SWAP)
MERGE, DROP, CACHE = Action(Kind.MERGE), Action(Kind.DROP), Action(Kind.CACHE)
ROOT_NODE = Action(Kind.PRED, ROOT)
ROOT_ARC = Action(Kind.LEFT, ROOT)


class Gate:
    """Bits of the set that `Machine.valid` returns. Every action stands behind one gate.

    They are plain integers, because the machine combines them at every step.
    """

    SHIFT, REDUCE, SWAP, MERGE, PRED, ENTITY, GEN, LEFT, RIGHT, DROP, CACHE = (1 << k for k in Kind)
    LEFT_OF, RIGHT_OF, ROOT_NODE, ROOT_ARC = (1 << len(Kind) + n for n in range(4))
    ARCS = LEFT | RIGHT | LEFT_OF | RIGHT_OF


def gate_of(action: Action) -> int:
    """The gate that must be open for this action."""
    kind, label = action
    if label == ROOT:
        return Gate.ROOT_NODE if kind == Kind.PRED else Gate.ROOT_ARC
    if kind in (Kind.LEFT, Kind.RIGHT) and is_inverse(label):
        return Gate.LEFT_OF if kind == Kind.LEFT else Gate.RIGHT_OF
    return 1 << kind


FORCED = {gate_of(a): a for a in (SHIFT, REDUCE, DROP, ROOT_NODE)}
"""The sets of gates that leave no choice, so that the network is not asked."""
