"""What the two transition systems share: items, stacks, and the actions that build the graph."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from typing import Any, ClassVar, Self

from amrlit.compact.compress import CompactGraph
from amrlit.compact.entities import Fragment, expand
from amrlit.compact.labels import ROOT, copy_concept, label_fragment
from amrlit.compact.partial import Arc, Constraints, PartialGraph
from amrlit.graph.alignment import Span, token_span
from amrlit.text.sentence import Sentence
from amrlit.transition.actions import FORCED, Action, Gate, Kind, gate_of

WORD, END, ROOT_ITEM = -1, -2, -3
"""`Item.node` for words, for the end-of-sentence symbol, and for the ROOT that it becomes."""

_LEFT_GATES = (0, Gate.LEFT, Gate.LEFT_OF, Gate.LEFT | Gate.LEFT_OF)
_RIGHT_GATES = (0, Gate.RIGHT, Gate.RIGHT_OF, Gate.RIGHT | Gate.RIGHT_OF)


class Function(IntEnum):
    """The composition functions: equations 3 to 5, and Liu et al.'s update of an arc's child."""

    RELATION = 0
    MERGE = 1
    LABEL = 2
    DEPENDENT = 3


RELATION, MERGED, LABEL, DEPENDENT = Function  # looking up a member costs a tenth of an action

Recipe = tuple[Function, "Item | None", "Item | None", Action | None]


class Item:
    """A word, merged span or concept, and how its vector is composed. A token has no recipe."""

    __slots__ = ("node", "recipe", "row", "span")

    def __init__(self, span: Span, node: int, recipe: Recipe | None = None, row: int = 0) -> None:
        self.span = span
        self.node = node
        self.recipe = recipe
        self.row = row  # on the tape; 0 until the network first needs it


class Cell:
    """A stack, as its top and the stack below. Cells never change, so a pop moves a pointer."""

    __slots__ = ("below", "item", "row")

    def __init__(self, item: Any, below: "Cell | None") -> None:
        self.item = item
        self.below = below
        self.row = 0

    def __iter__(self) -> Iterator[Any]:
        cell: Cell | None = self
        while cell:
            yield cell.item
            cell = cell.below


class Machine(ABC):
    """The state of one sentence. A subclass is a transition system: its actions and its oracle."""

    name: ClassVar[str]
    stack_names: ClassVar[tuple[str, ...]]
    """The stacks that the network reads: the stack, the buffer, any others, then the history."""
    plain_actions: ClassVar[tuple[Action, ...]]
    functions: ClassVar[int]
    """How many of the composition functions it uses."""
    phrases: ClassVar[bool]
    """Whether PRED can make one concept of several words."""
    moves: ClassVar[dict[Kind, Callable[[Any, Action], None]]]

    __slots__ = ("budget", "buffer", "gates", "generated", "graph", "history", "sentence", "stack")

    def __init__(self, sentence: Sentence, constraints: Constraints, first_row: int = 1) -> None:
        self.sentence = sentence
        self.graph = PartialGraph(constraints, len(sentence))
        self.stack: Cell | None = None
        self.history: Cell | None = None
        end = len(sentence)
        buffer = Cell(Item(Span(end, end), END, None, first_row + end), None)
        for token in reversed(range(end)):
            buffer = Cell(Item(token_span(token), WORD, None, first_row + token), buffer)
        self.buffer: Any = buffer
        self.generated = 0  # nodes that the front's words have invoked
        self.budget = 30 * end + 50
        self.gates = self.valid()
        """The gates that are open now; 0 once the parse is over."""

    @abstractmethod
    def valid(self) -> int:
        """The open gates. Once the budget is spent, only those that finish the parse."""

    @abstractmethod
    def stacks(self) -> tuple[Cell | None, ...]:
        """The stacks of `stack_names`."""

    @staticmethod
    @abstractmethod
    def oracle(graph: CompactGraph, length: int) -> list[Action]:
        """The actions that build as much of the graph as this system can, for `length` tokens."""

    def apply(self, action: Action) -> None:
        """Take a valid action."""
        self.moves[action[0]](self, action)
        self.history = Cell(action, self.history)
        self.budget -= 1
        self.gates = self.valid() if self.buffer else 0

    def copy(self) -> Self:
        """A state that can go its own way. It shares the stacks, which never change."""
        other = copy.copy(self)
        other.graph = self.graph.copy()
        return other

    def settle(self) -> None:
        """Take actions for as long as there is no choice."""
        while self.gates in FORCED:
            self.apply(FORCED[self.gates])

    def follow(self, actions: Iterable[Action]) -> Self:
        """Take an oracle's actions, as far as the budget goes, and finish."""
        for action in actions:
            if self.budget <= 0:
                break
            self.apply(action)
        self.settle()
        return self

    def allows(self, action: Action) -> bool:
        """Whether an action is valid now."""
        if not self.gates & gate_of(action) or action in self.barred():
            return False
        span = self.buffer.item.span
        return action.kind != Kind.ENTITY or bool(expand(action.label, self.sentence, span))

    def barred(self) -> list[Action]:
        """The arcs behind open gates that would repeat a triple."""
        if not (self.gates & Gate.ARCS and self.stack):
            return []
        top, front, graph = self.stack.item.node, self.buffer.item.node, self.graph
        if not (graph.linked[top] >> front & 1 or graph.terminal[top] or graph.terminal[front]):
            return []
        return [Action(Kind.LEFT, role) for role in graph.repeated_roles(front, top)] + [
            Action(Kind.RIGHT, role) for role in graph.repeated_roles(top, front)
        ]

    def pair(self) -> tuple[int, int]:
        """The nodes at the top of the stack and the front of the buffer."""
        assert self.stack
        return self.stack.item.node, self.buffer.item.node

    def actions(self) -> list[Action]:
        """The actions taken so far."""
        return list(self.history or ())[::-1]

    def _arc_gates(self, top: int, front: int) -> int:
        open_roles = self.graph.open_roles
        return _LEFT_GATES[open_roles(front, top)] | _RIGHT_GATES[open_roles(top, front)]

    def _root_gates(self) -> int:
        """With ROOT at the front: choose the root on the way down the stack, then SHIFT."""
        if not self.stack:
            return Gate.SHIFT
        top = self.stack.item.node
        if self.budget > 0 and self.graph.root is None and not self.graph.fragments[top].constant:
            return Gate.ROOT_ARC | Gate.REDUCE
        return Gate.REDUCE

    def _reduce(self, action: Action) -> None:
        assert self.stack
        self.stack = self.stack.below

    def _pred(self, action: Action) -> None:
        span, label = self.buffer.item.span, action.label
        if label == ROOT:
            node = ROOT_ITEM
        elif label[0] == "(":
            guess = Fragment(copy_concept(label, self.sentence, span))
            node = self.graph.add_node(guess, span, guessed=True)
        else:
            node = self.graph.add_node(label_fragment(label), span)
        self._label_front(node, action)

    def _entity(self, action: Action) -> None:
        span = self.buffer.item.span
        fragment = expand(action.label, self.sentence, span)
        assert fragment, f"{action} does not fit its words"
        self._label_front(self.graph.add_node(fragment, span), action)

    def _label_front(self, node: int, action: Action) -> None:
        front = self.buffer.item
        item = Item(front.span, node, (LABEL, front, None, action))
        self.buffer = Cell(item, self.buffer.below)
        self.generated = 0

    def _invoke(self, action: Action) -> Item:
        """A new concept on the front's span."""
        span = self.buffer.item.span
        self.generated += 1
        node = self.graph.add_node(label_fragment(action.label), span)
        return Item(span, node, (LABEL, None, self.buffer.item, action))

    def _link(self, parent: Item, child: Item, action: Action) -> Item:
        """Add an arc, and return the parent as equation 3 updates it."""
        if action.label == ROOT:
            self.graph.root = child.node
        else:
            self.graph.add_arc(Arc(parent.node, action.label, child.node))
        return Item(parent.span, parent.node, (RELATION, parent, child, action))


def merged(first: Item, second: Item) -> Item:
    """Two neighbouring spans as one (equation 4)."""
    span = Span(first.span.start, second.span.end)
    return Item(span, WORD, (MERGED, first, second, None))
