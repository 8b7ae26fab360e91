"""The AMR graph as amrlit holds it: numbered nodes, and edges in the order they are written."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

_NOT_INVERSE = frozenset({"consist-of", "prep-out-of", "prep-on-behalf-of"})
_SENSE = re.compile(r"(?<=.)-\d{2,3}$")
_UNWRITABLE = re.compile(r'[\s"()/:~\\#\x00-\x1f\x7f-\x9f]+')


class Node(NamedTuple):
    """A concept with its variable, or a constant. A string's label keeps its quotes."""

    label: str
    variable: str | None = None

    @property
    def constant(self) -> bool:
        return self.variable is None


class Edge(NamedTuple):
    """A role, without its colon, in the direction in which it is written (so perhaps `ARG0-of`).

    `mention` marks a re-entrancy: the target is written here as a bare variable.
    """

    source: int
    role: str
    target: int
    mention: bool = False


@dataclass(frozen=True)
class Amr:
    """A rooted graph. Node 0 is the top; nodes and edges are in written (depth-first) order."""

    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]

    @cached_property
    def outgoing(self) -> list[list[Edge]]:
        """The edges written under each node."""
        edges: list[list[Edge]] = [[] for _ in self.nodes]
        for edge in self.edges:
            edges[edge.source].append(edge)
        return edges

    @cached_property
    def incoming(self) -> list[Edge | None]:
        """The edge under which each node is defined; the top has none."""
        edges: list[Edge | None] = [None] * len(self.nodes)
        for edge in self.edges:
            if not edge.mention:
                edges[edge.target] = edge
        return edges

    def child(self, node: int, role: str) -> int | None:
        """The first node written under `node` with this role."""
        return next((edge.target for edge in self.outgoing[node] if edge.role == role), None)

    def role(self, node: int) -> str:
        """The role under which a node is defined; empty for the top."""
        edge = self.incoming[node]
        return edge.role if edge else ""


def is_inverse(role: str) -> bool:
    """Whether a role is written backwards.

    >>> is_inverse("ARG0-of"), is_inverse("consist-of")
    (True, False)
    """
    return role.endswith("-of") and role not in _NOT_INVERSE


def invert(role: str) -> str:
    """The role that says the same from the other end.

    >>> invert("ARG0"), invert("ARG0-of"), invert("mod"), invert("consist-of")
    ('ARG0-of', 'ARG0', 'domain', 'consist-of-of')
    """
    if is_inverse(role):
        return role[:-3]
    return {"mod": "domain", "domain": "mod"}.get(role, role + "-of")


def strip_sense(concept: str) -> str:
    """A concept without its PropBank sense.

    >>> strip_sense("sit-down-02")
    'sit-down'
    """
    return _SENSE.sub("", concept)


def quote(text: str) -> str:
    """Any text as a string constant."""
    return json.dumps(text, ensure_ascii=False)


def unquote(label: str) -> str:
    """The text of a constant, whether or not it is a string.

    >>> unquote(quote('6" nails')), unquote("5")
    ('6" nails', '5')
    """
    if not label.startswith('"'):
        return label
    return re.sub(r'\\(["\\])', r"\1", label[1:-1])


def as_concept(text: str) -> str:
    """Any text as a concept that PENMAN can hold.

    >>> as_concept("and/or"), as_concept(":)")
    ('and-or', 'thing')
    """
    return _UNWRITABLE.sub("-", text).strip("-") or "thing"
