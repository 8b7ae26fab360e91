"""Greedy decoding of a batch in lock-step: the machines ask, and the networks answer in one call."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor

from amrlit.compact.partial import Arc
from amrlit.model.levels import indices
from amrlit.parser.model import Model
from amrlit.text.sentence import Sentence
from amrlit.transition.actions import Action, Gate, Kind
from amrlit.transition.inventory import Inventory
from amrlit.transition.machine import Machine
from amrlit.transition.tape import Segment, Tape


@dataclass
class Decoded:
    """A finished machine, and the best arc of each step that could have made one."""

    machine: Machine
    weighed: list[tuple[float, Action, int, int]] = field(default_factory=list)

    def suggestions(self) -> Iterator[Arc]:
        """Those arcs, the likeliest first."""
        for _, (kind, role), top, front in sorted(self.weighed, reverse=True):
            yield Arc(front, role, top) if kind == Kind.LEFT else Arc(top, role, front)


@torch.inference_mode()
def decode(models: Sequence[Model], sentences: Sequence[Sentence]) -> list[Decoded]:
    """Parse tagged sentences. An ensemble's members share the machines, and average their logits."""
    tables = models[0].tables
    actions, open_count = tables.inventory.actions, tables.inventory.open_count
    tape = Tape(sentences, tables.system, tables.inventory)
    memories = [model.network.begin(model.tokens(sentences), stepwise=True) for model in models]
    chooser = _Chooser(tables.inventory, memories[0].items)
    results = [Decoded(machine) for machine in tape.machines]
    for machine in tape.machines:
        machine.settle()
    running = results
    while running := [result for result in running if result.machine.gates]:
        offers = [tape.read(result.machine) for result in running]
        segment = tape.cut()
        logits = [
            model.network(memory, segment) for model, memory in zip(models, memories, strict=True)
        ]
        choices = chooser.choose(torch.stack(logits).mean(0) if logits[1:] else logits[0], segment)
        for result, offered, column, arc, chance in zip(running, offers, *choices, strict=True):
            machine = result.machine
            if machine.gates & Gate.ARCS and chance:
                result.weighed.append((chance, actions[arc], *machine.pair()))
            machine.apply(actions[column if column < open_count else offered[column - open_count]])
            machine.settle()
    return results


class _Chooser:
    """Takes the likeliest kind of action, summed over its labels, and then its likeliest label.

    The single likeliest action would favour SHIFT and REDUCE, whose probability no labels divide.
    """

    def __init__(self, inventory: Inventory, like: Tensor) -> None:
        self.kinds = torch.tensor([action.kind for action in inventory.actions], device=like.device)
        self.open_kinds = self.kinds[: inventory.open_count]
        self.members = torch.nn.functional.one_hot(self.open_kinds, len(Kind)).to(like)
        arcs = [bool(gate & Gate.ARCS) for gate in inventory.gates[: inventory.open_count]]
        self.arcs = torch.tensor(arcs).to(like)

    def choose(self, logits: Tensor, segment: Segment) -> tuple[list[int], list[int], list[float]]:
        """For each step: the chosen column, the best arc, and that arc's probability."""
        chances = logits.softmax(1)
        opened, offers = chances.tensor_split([len(self.open_kinds)], 1)
        steps, actions, places = indices(segment.offered.T, logits)
        offer_kinds = torch.zeros_like(offers, dtype=torch.long)
        offer_kinds[steps, places] = self.kinds[actions]
        kind = (opened @ self.members).scatter_add_(1, offer_kinds, offers).argmax(1)
        arc_chance, arc = (opened * self.arcs).max(1)
        opened *= self.members.T[kind]
        offers *= offer_kinds == kind[:, None]
        return chances.argmax(1).tolist(), arc.tolist(), arc_chance.tolist()
