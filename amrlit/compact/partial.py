"""A compact graph under construction, and the constraints on its arcs (Guo & Lu, 3.1).

The same code prunes the training graphs and masks the parser's actions.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple

from amrlit.compact.entities import Fragment
from amrlit.graph.alignment import Span
from amrlit.graph.amr import invert, is_inverse

FORWARD, INVERSE = 1, 2
"""Bits for the two classes of roles: `ARG0` and `ARG0-of`."""

MAX_PARENTS = 7
_ONE_PARENT = ("more", "most")
_OTHER_SPELLING = {"mod": "domain-of", "domain-of": "mod", "domain": "mod-of", "mod-of": "domain"}
_TERMINAL = re.compile(r'[-+]|-?[0-9.]+|".*')


@dataclass(frozen=True)
class Constraints:
    """The four properties of a compact graph."""

    acyclic: bool = True
    """No cycle, once `-of` roles are turned round."""
    simple: bool = True
    """One arc at most between two nodes."""
    non_terminal: bool = True
    """Constants, and concepts that are spelled like one, have no children."""
    reentrancy: bool = True
    """Constants, `more` and `most` have one parent at most; other nodes `MAX_PARENTS`."""


class Arc(NamedTuple):
    parent: int
    role: str
    child: int


class PartialGraph:
    """Nodes and arcs so far. Sets of nodes are integer bit sets."""

    __slots__ = (
        "ancestors",
        "arcs",
        "below",
        "constraints",
        "fragments",
        "length",
        "linked",
        "room",
        "root",
        "spans",
        "terminal",
        "touching",
    )  # fmt: skip

    def __init__(self, constraints: Constraints, length: int) -> None:
        self.constraints = constraints
        self.length = length  # of the sentence
        self.fragments: list[Fragment] = []
        self.spans: list[Span] = []
        self.arcs: list[Arc] = []
        self.root: int | None = None
        self.touching: list[tuple[Arc, ...]] = []
        self.linked: list[int] = []
        self.ancestors: list[int] = []
        self.below: list[tuple[int, ...]] = []
        self.room: list[int] = []  # how many more parents each node may take
        self.terminal: list[bool] = []

    def copy(self) -> "PartialGraph":
        other = PartialGraph.__new__(PartialGraph)
        for name in self.__slots__:
            value = getattr(self, name)
            setattr(other, name, value[:] if isinstance(value, list) else value)
        return other

    def add_node(self, fragment: Fragment, span: Span, *, guessed: bool = False) -> int:
        """Add a node. A concept that is `guessed` from its word is under no restriction."""
        label = "" if guessed else fragment.label
        self.fragments.append(fragment)
        self.spans.append(span)
        self.touching.append(())
        self.linked.append(0)
        self.ancestors.append(0)
        self.below.append(())
        self.room.append(1 if fragment.constant or label in _ONE_PARENT else MAX_PARENTS)
        self.terminal.append(
            fragment.constant or (label[:1] < "A" and bool(_TERMINAL.fullmatch(label)))
        )
        return len(self.spans) - 1

    def open_roles(self, parent: int, child: int) -> int:
        """The classes of roles that an arc from `parent` to `child` may have."""
        rules = self.constraints
        if (
            (rules.simple and self.linked[parent] >> child & 1)
            or (rules.non_terminal and self.terminal[parent])
            or (rules.reentrancy and self.room[child] <= 0)
        ):
            return 0
        classes = FORWARD if self.fragments[child].constant else FORWARD | INVERSE
        if rules.acyclic:
            if self.ancestors[parent] >> child & 1:
                classes &= INVERSE
            if self.ancestors[child] >> parent & 1:
                classes &= FORWARD
        return classes

    def repeated_roles(self, parent: int, child: int) -> list[str]:
        """The roles with which an arc from `parent` to `child` would repeat a triple."""
        roles = []
        if self.linked[parent] >> child & 1:
            for source, role, target in self.touching[child]:
                if parent in (source, target):
                    same = role if source == parent else invert(role)
                    roles += [same, _OTHER_SPELLING.get(same, same)]
        value = self.fragments[child]
        if value.constant:
            roles += [role for role, inner in self.fragments[parent].branches if inner == value]
            roles += [
                role
                for source, role, target in self.touching[parent]
                if source == parent and self.fragments[target] == value
            ]
        return roles

    def allows(self, arc: Arc) -> bool:
        parent, role, child = arc
        return (
            parent != child
            and bool(self.open_roles(parent, child) & (INVERSE if is_inverse(role) else FORWARD))
            and role not in self.repeated_roles(parent, child)
        )

    def add_arc(self, arc: Arc) -> None:
        parent, role, child = arc
        self.arcs.append(arc)
        self.touching[parent] += (arc,)
        self.touching[child] += (arc,)
        self.linked[parent] |= 1 << child
        self.linked[child] |= 1 << parent
        self.room[child] -= 1
        upper, lower = (child, parent) if is_inverse(role) else (parent, child)
        self.below[upper] += (lower,)
        gained = self.ancestors[upper] | 1 << upper
        pending = [lower]
        while pending:
            node = pending.pop()
            if gained & ~self.ancestors[node]:
                self.ancestors[node] |= gained
                pending += self.below[node]
