"""The numbered actions of a model, and the look-up table M that offers labels for a word (3.3)."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from amrlit.compact.entities import STRING, plain_name, readings
from amrlit.compact.labels import ROOT, UNK
from amrlit.graph.alignment import Span
from amrlit.text.sentence import Sentence
from amrlit.transition.actions import ROOT_ARC, ROOT_NODE, Action, Gate, Kind, gate_of
from amrlit.transition.machine import Machine
from amrlit.transition.systems import System

PRED_UNK = Action(Kind.PRED, UNK)
LABELLING = Gate.PRED | Gate.ENTITY

_CACHED_WORDS = 100_000


@dataclass(frozen=True)
class Derivation:
    """A training sentence and its oracle's actions.

    Where the actions are the parser's own, `targets` has the best one at each step, if any.
    """

    sentence: Sentence
    actions: Sequence[Action]
    targets: Sequence[Action | None] | None = None


class Offers(NamedTuple):
    """The actions that a span of words offers, each with a number for the evidence behind it."""

    actions: tuple[int, ...] = ()
    evidence: tuple[int, ...] = ()


NO_OFFERS = Offers()


class Inventory:
    """Actions below `open_count` are scored wherever their gate is open.

    The others are offered only by the words at the front: their entries in `table`, the entities
    that they spell, and PRED(UNK) if they have no entry. So the cost of a step does not grow with
    the number of concepts. An entry is a list of (action, count).
    """

    name = "table"

    def __init__(self, actions: Sequence[Action], table: dict[str, list[list[int]]]) -> None:
        self.actions = list(actions)
        self.table = table
        self.numbers = {action: number for number, action in enumerate(actions)}
        self.gates = [gate_of(action) for action in actions]
        self.open_count = sum(map(is_open, actions))
        self._entities = {
            action.label: number
            for action, number in self.numbers.items()
            if action.kind == Kind.ENTITY and not plain_name(action.label)
        }
        self._known: dict[tuple[Any, ...], Offers] = {}

    @classmethod
    def blank(cls, unk: bool = True) -> Self:
        """An inventory that has seen no training data."""
        return cls([PRED_UNK] if unk else [], {})

    def adopt(self, derivation: Derivation, system: System) -> Derivation:
        """An oracle's actions in the form in which this inventory teaches them."""
        return derivation

    def extended(self, derivations: Sequence[Derivation], system: System) -> "Inventory":
        """This inventory, with the actions and table entries of some adopted derivations."""
        found = {*self.actions[: self.embedded], *system.machine.plain_actions, ROOT_NODE, ROOT_ARC}
        entries: dict[str, Counter[Action]] = defaultdict(Counter)
        for key, entry in self.table.items():
            entries[key].update({self.actions[number]: count for number, count in entry})
        for derivation in derivations:
            found.update(derivation.actions)
            machine = system.start(derivation.sentence)
            for action in derivation.actions:
                if is_remembered(action):
                    entries[front_key(machine)][action] += 1
                    found.add(as_unseen(action) if action.kind == Kind.ENTITY else action)
                machine.apply(action)
        actions = sorted(found, key=lambda action: (not is_open(action), action))
        numbers = {action: number for number, action in enumerate(actions)}
        table = {
            key: [[numbers[action], count] for action, count in entry.items()]
            for key, entry in entries.items()
        }
        return Inventory(actions, table)

    @property
    def embedded(self) -> int:
        """Actions below this number have vectors of their own; the others share their class's."""
        return len(self.actions)

    def classes(self) -> list[int]:
        """For each action, the class whose vector it shares. The first classes are the kinds."""
        return [action.kind for action in self.actions]

    def offered(self, machine: Machine) -> Offers:
        """What the words at the front offer."""
        if not machine.gates & LABELLING:
            return NO_OFFERS
        span = machine.buffer.item.span
        key = (machine.gates & Gate.PRED, *self._context(machine.sentence, span))
        offers = self._known.get(key)
        if offers is None:
            if len(self._known) > _CACHED_WORDS:
                self._known.clear()
            offers = self._known[key] = self._offers(machine)
        return offers

    def rehearse(
        self, machine: Machine, label: Action | None, unseen: Collection[str]
    ) -> tuple[Offers, Action | None]:
        """The offers at a training step, and the action among them that stands for `label`.

        `label` is the oracle's PRED or ENTITY for these words, if it has one. Keys in `unseen`
        count as absent from the table (4.2), unless UNK could not stand in: a sign, a constant.
        """
        key = front_key(machine)
        hidden = key in unseen and is_wordlike(key) and PRED_UNK in self.numbers
        if not hidden or (label and label.label[0] == ":"):
            return self.offered(machine), label
        return self._offers(machine, seen=False), label and as_unseen(label)

    def barred(self, machine: Machine) -> list[int]:
        return [self.numbers[action] for action in machine.barred() if action in self.numbers]

    def valid(self, machine: Machine) -> list[int]:
        """Every action that the network may choose now."""
        barred = self.barred(machine)
        gated = [n for n in range(self.open_count) if self.gates[n] & machine.gates]
        return [number for number in gated if number not in barred] + [
            *self.offered(machine).actions
        ]

    def to_json(self) -> dict[str, Any]:
        return {"actions": [[a.kind.name, a.label] for a in self.actions], "table": self.table}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        actions = [Action(Kind[kind], label) for kind, label in data["actions"]]
        return cls(**{**data, "actions": actions})

    def _context(self, sentence: Sentence, span: Span) -> tuple[Any, ...]:
        """All of the sentence that the offers depend on."""
        return sentence.forms[span.start : span.end]

    def _offers(self, machine: Machine, seen: bool = True) -> Offers:
        key = front_key(machine)
        entry = self.table.get(key, ()) if seen else ()
        offers = [number for number, _ in entry if self.gates[number] & machine.gates]
        unknown = not any(self.gates[number] == Gate.PRED for number in offers)
        if unknown and machine.gates & Gate.PRED and PRED_UNK in self.numbers and is_wordlike(key):
            offers.append(self.numbers[PRED_UNK])
        offers += self._spelled(machine)
        return Offers(tuple(offers), (0,) * len(offers))

    def _spelled(self, machine: Machine) -> list[int]:
        """The entities other than names that the front's words can be."""
        start, end = machine.buffer.item.span
        labels = (*readings(machine.sentence.forms[start:end]), STRING)
        return [self._entities[label] for label in labels if label in self._entities]


def front_key(machine: Machine) -> str:
    """The table's key for the words at the front: their lemmas."""
    start, end = machine.buffer.item.span
    return " ".join(machine.sentence.lemmas[start:end])


def is_wordlike(key: str) -> bool:
    return any(map(str.isalnum, key))


def as_unseen(action: Action) -> Action:
    """The action that stands for this one when its words are not in the table."""
    if not is_remembered(action):
        return action
    name = plain_name(action.label) if action.kind == Kind.ENTITY else None
    return Action(Kind.ENTITY, name) if name else PRED_UNK


def is_remembered(action: Action) -> bool:
    """Whether only the table can offer this action."""
    kind, label = action
    return (kind == Kind.PRED and label != ROOT) or (kind == Kind.ENTITY and "\t" in label)


def is_open(action: Action) -> bool:
    kind, label = action
    return kind != Kind.PRED and (kind != Kind.ENTITY or plain_name(label) == label)
