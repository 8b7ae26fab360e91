"""Decoding a batch in lock-step: the machines ask, and the networks answer in one call."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch

from amrlit.compact.partial import Arc
from amrlit.parser.chooser import Chooser, Weights
from amrlit.parser.model import Model
from amrlit.text.sentence import Sentence
from amrlit.transition.actions import Action, Gate, Kind
from amrlit.transition.machine import Machine
from amrlit.transition.tape import Tape

_MARGIN = 4.0  # a hypothesis this far behind the best, in log probability, is given up


@dataclass(slots=True)
class Decoded:
    """A machine, and what the network thought on its way."""

    machine: Machine
    weighed: Any = None
    """The best arc of each step that could have made one, as a linked list."""
    chances: float = 0.0
    steps: int = 0
    score: float = 0.0

    @property
    def confidence(self) -> float:
        """The mean probability of the chosen actions."""
        return self.chances / self.steps if self.steps else 0.0

    def suggestions(self) -> Iterator[Arc]:
        """The arcs that were weighed, the likeliest first."""
        arcs, link = [], self.weighed
        while link:
            *arc, link = link
            arcs.append(arc)
        for _, (kind, role), (top, front) in sorted(arcs, reverse=True):
            yield Arc(front, role, top) if kind == Kind.LEFT else Arc(top, role, front)

    def take(self, action: Action, chance: float, arc: Action, arc_chance: float) -> None:
        machine = self.machine
        if machine.gates & Gate.ARCS and arc_chance:
            self.weighed = (arc_chance, arc, machine.pair(), self.weighed)
        self.chances += chance
        self.steps += 1
        machine.apply(action)
        machine.settle()


@torch.inference_mode()
def decode(models: Sequence[Model], sentences: Sequence[Sentence], beam: int = 1) -> list[Decoded]:
    """Parse tagged sentences. An ensemble's members share the machines; their logits average."""
    session = _Session(models, sentences)
    starts = [Decoded(machine) for machine in session.tape.machines]
    for start in starts:
        start.machine.settle()
    return _greedy(session, starts) if beam == 1 else _beam(session, starts, beam)


class _Session:
    """One tape, and each network's memory of it."""

    def __init__(self, models: Sequence[Model], sentences: Sequence[Sentence]) -> None:
        tables = models[0].tables
        self.actions = tables.inventory.actions
        self.tape = Tape(sentences, tables.system, tables.inventory)
        self.members = [
            (m.network, m.network.begin(m.tokens(sentences), stepwise=True)) for m in models
        ]
        self.chooser = Chooser(models[0].network.scorer)

    def ask(self, states: Sequence[Decoded]) -> Weights:
        for state in states:
            self.tape.read(state.machine)
        segment = self.tape.cut()
        logits = [network(memory, segment) for network, memory in self.members]
        return self.chooser.weigh(torch.stack(logits).mean(0) if logits[1:] else logits[0], segment)


def _greedy(session: _Session, results: list[Decoded]) -> list[Decoded]:
    running, actions = results, session.actions
    while running := [result for result in running if result.machine.gates]:
        weights = session.ask(running)
        chosen = weights.best_of(weights.kinds.argmax(1))
        for result, action, chance, arc, arc_chance in zip(
            running, *chosen, *weights.best_arcs(), strict=True
        ):
            result.take(actions[action], chance, actions[arc], arc_chance)
    return results


def _beam(session: _Session, starts: list[Decoded], width: int) -> list[Decoded]:
    """Hypotheses differ in their kinds of action; each kind takes its best label."""
    beams, actions = [[start] for start in starts], session.actions
    running = beams
    while running := [beam for beam in running if beam[0].machine.gates]:
        weights = session.ask([state for beam in running for state in beam if state.machine.gates])
        chances, kinds = weights.kinds.topk(2)
        arcs = [(actions[arc], chance) for arc, chance in zip(*weights.best_arcs(), strict=True)]
        ranks = [
            zip(*weights.best_of(kinds[:, n]), chances[:, n].tolist(), strict=True) for n in (0, 1)
        ]
        moves = (
            [
                (math.log(of_kind), (actions[a], chance, *arc))
                for a, chance, of_kind in best
                if chance
            ]
            for arc, *best in zip(arcs, *ranks, strict=True)
        )
        for beam in running:
            beam[:] = _advance(beam, moves, width)
    return [beam[0] for beam in beams]


def _advance(
    beam: list[Decoded], moves: Iterator[list[tuple[float, Any]]], width: int
) -> list[Decoded]:
    """The best successors. `moves` has a list of (log probability, move) for each open state."""
    options = [
        (state.score + gain, state, move)
        for state in beam
        for gain, move in (next(moves) if state.machine.gates else [(0.0, None)])
    ]
    options.sort(key=lambda option: -option[0])
    kept = [option for option in options[:width] if option[0] > options[0][0] - _MARGIN]
    successors: list[Decoded] = []
    for _, state, _ in kept:  # copies are made before any machine moves
        taken = any(state is other for other in successors)
        successors.append(replace(state, machine=state.machine.copy()) if taken else state)
    for state, (score, _, move) in zip(successors, kept, strict=True):
        state.score = score
        if move:
            state.take(*move)
    return successors
