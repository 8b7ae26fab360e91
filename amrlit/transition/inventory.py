"""The numbered actions of a model, and the look-up table M that offers labels for a word (3.3)."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

from amrlit.compact.entities import STRING, plain_name, readings
from amrlit.compact.labels import ROOT, UNK
from amrlit.text.sentence import Sentence
from amrlit.transition.actions import ROOT_ARC, ROOT_NODE, Action, Gate, Kind, gate_of
from amrlit.transition.machine import Machine
from amrlit.transition.systems import System

PRED_UNK = Action(Kind.PRED, UNK)
_LABELLING = Gate.PRED | Gate.ENTITY


@dataclass(frozen=True)
class Derivation:
    """A training sentence and its oracle's actions."""

    sentence: Sentence
    actions: Sequence[Action]


class Inventory:
    """Actions below `open_count` are scored wherever their gate is open.

    The others are offered only by the words at the front: their entries in `table`, the entities
    that they spell, and PRED(UNK) if they have no entry. So the cost of a step does not grow with
    the number of concepts.
    """

    def __init__(self, actions: Sequence[Action], table: dict[str, list[int]]) -> None:
        self.actions = list(actions)
        self.table = table
        self.numbers = {action: number for number, action in enumerate(actions)}
        self.gates = [gate_of(action) for action in actions]
        self.open_count = sum(map(_is_open, actions))
        self._entities = {
            action.label: number
            for action, number in self.numbers.items()
            if action.kind == Kind.ENTITY and not plain_name(action.label)
        }
        self._unk = self.numbers.get(PRED_UNK)

    @classmethod
    def learn(cls, derivations: Iterable[Derivation], system: System, unk: bool) -> Self:
        """The actions and the table of a training set."""
        found = {*system.machine.plain_actions, ROOT_NODE, ROOT_ARC, *([PRED_UNK] if unk else [])}
        entries: dict[str, Counter[Action]] = defaultdict(Counter)
        for derivation in derivations:
            found.update(derivation.actions)
            machine = system.start(derivation.sentence)
            for action in derivation.actions:
                if _is_remembered(action):
                    entries[front_key(machine)][action] += 1
                    found.add(as_unseen(action) if action.kind == Kind.ENTITY else action)
                machine.apply(action)
        actions = sorted(found, key=lambda action: (not _is_open(action), action))
        numbers = {action: number for number, action in enumerate(actions)}
        return cls(actions, {key: [numbers[a] for a in entry] for key, entry in entries.items()})

    def offered(self, machine: Machine, unseen: Collection[str] = ()) -> list[int]:
        """The actions that the front's words offer. Keys in `unseen` count as absent from the table."""
        gates = machine.gates
        if not gates & _LABELLING:
            return []
        start, end = machine.buffer.item.span
        forms = machine.sentence.forms[start:end]
        key = front_key(machine)
        entry = () if key in unseen else self.table.get(key, ())
        offers = [number for number in entry if self.gates[number] & gates]
        unknown = not any(self.gates[number] == Gate.PRED for number in offers)
        if unknown and gates & Gate.PRED and self._unk is not None and any(map(str.isalnum, key)):
            offers.append(self._unk)
        entities = self._entities
        return offers + [entities[e] for e in (*readings(forms), STRING) if e in entities]

    def barred(self, machine: Machine) -> list[int]:
        return [self.numbers[action] for action in machine.barred() if action in self.numbers]

    def valid(self, machine: Machine) -> list[int]:
        """Every action that the network may choose now."""
        barred = self.barred(machine)
        gated = [n for n in range(self.open_count) if self.gates[n] & machine.gates]
        return [number for number in gated if number not in barred] + self.offered(machine)

    def to_json(self) -> dict[str, Any]:
        return {"actions": [[a.kind.name, a.label] for a in self.actions], "table": self.table}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls([Action(Kind[kind], label) for kind, label in data["actions"]], data["table"])


def front_key(machine: Machine) -> str:
    """The table's key for the words at the front: their lemmas."""
    start, end = machine.buffer.item.span
    return " ".join(machine.sentence.lemmas[start:end])


def as_unseen(action: Action) -> Action:
    """The action that stands for this one when its words are not in the table."""
    if not _is_remembered(action):
        return action
    return (
        PRED_UNK
        if action.kind == Kind.PRED
        else Action(Kind.ENTITY, plain_name(action.label) or "")
    )


def _is_remembered(action: Action) -> bool:
    kind, label = action
    return (kind == Kind.PRED and label != ROOT) or (kind == Kind.ENTITY and "\t" in label)


def _is_open(action: Action) -> bool:
    kind, label = action
    return kind != Kind.PRED and (kind != Kind.ENTITY or plain_name(label) == label)
