"""Batches of training sentences, replayed into a tape with fresh UNK noise each epoch."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from amrlit.model.encoder import Tokens
from amrlit.parser.model import Model
from amrlit.transition.actions import FORCED, Kind
from amrlit.transition.inventory import LABELLING, Derivation
from amrlit.transition.tape import Segment, Tape


@dataclass
class Batch:
    tokens: Tokens
    segment: Segment
    gold: np.ndarray
    """(steps,): the column of each step's oracle action."""
    words: int


def replay(
    model: Model,
    derivations: Sequence[Derivation],
    unseen_forms: frozenset[str] = frozenset(),
    unseen_keys: frozenset[str] = frozenset(),
) -> Batch:
    """The tape of the oracle's actions, with some words and table keys treated as unknown (4.2)."""
    inventory = model.tables.inventory
    sentences = [derivation.sentence for derivation in derivations]
    tape = Tape(sentences, model.tables.system, inventory)
    gold = []
    for machine, derivation in zip(tape.machines, derivations, strict=True):
        for step, action in enumerate(derivation.actions):
            if machine.gates & LABELLING:
                # Under Guo & Lu's system, the words' own label comes after their GEN actions.
                label = next(
                    a for a in islice(derivation.actions, step, None) if a.kind != Kind.GEN
                )
                own = label if label.kind in (Kind.PRED, Kind.ENTITY) else None
                offers, taught = inventory.rehearse(machine, own, unseen_keys)
                action = taught if taught and action is label else action
                tape.read(machine, offers)
                number = inventory.numbers[action]
                is_open = number < inventory.open_count
                gold.append(
                    number if is_open else inventory.open_count + offers.actions.index(number)
                )
            elif machine.gates not in FORCED:
                tape.read(machine)
                gold.append(inventory.numbers[action])
            machine.apply(action)
    tokens = model.tokens(sentences, unseen_forms)
    return Batch(tokens, tape.cut(), np.array(gold), sum(map(len, sentences)))


class Batches:
    """One process's batches. An epoch depends on the seed and its number alone, so runs resume."""

    def __init__(
        self,
        model: Model,
        derivations: Sequence[Derivation],
        size: int,
        unk_rate: float,
        seed: int,
        shard: tuple[int, int] = (0, 1),
        epoch: Callable[[], int] = int,
    ) -> None:
        self.model, self.size, self.unk_rate, self.seed = model, size, unk_rate, seed
        self.derivations = [derivation for derivation in derivations if derivation.sentence]
        self.rank, self.processes = shard
        self.forms = Counter(form for d in derivations for form in d.sentence.forms)
        self.lemmas = Counter(lemma for d in derivations for lemma in d.sentence.lemmas)
        self.epoch = epoch

    def __len__(self) -> int:
        return -(-len(self.derivations) // (self.size * self.processes))

    def __iter__(self) -> Iterator[Batch]:
        chance = random.Random(f"{self.seed} {self.epoch()}")
        # Sentences of similar length fill the deep levels of the tape; the noise varies the mix.
        order = sorted(self.derivations, key=lambda d: len(d.actions) * chance.uniform(0.7, 1.3))
        groups = [order[start : start + self.size] for start in range(0, len(order), self.size)]
        chance.shuffle(groups)
        chance.seed(f"{self.seed} {self.epoch()} {self.rank}")
        for step in range(len(self)):  # every process takes the same number of steps
            group = groups[(step * self.processes + self.rank) % len(groups)]
            hidden = [
                (form, lemma)
                for d in group
                for form, lemma in zip(d.sentence.forms, d.sentence.lemmas, strict=True)
                if self.forms[form] == 1 and chance.random() < self.unk_rate
            ]
            keys = frozenset(lemma for _, lemma in hidden if self.lemmas[lemma] == 1)
            yield replay(self.model, group, frozenset(form for form, _ in hidden), keys)
