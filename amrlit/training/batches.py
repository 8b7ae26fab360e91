"""Batches of training sentences, replayed into a tape with fresh UNK noise each epoch."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from amrlit.model.encoder import Tokens
from amrlit.parser.decoder import decode
from amrlit.parser.model import Model
from amrlit.transition.actions import FORCED, Kind
from amrlit.transition.inventory import LABELLING, Derivation
from amrlit.transition.liu_recovery import corrections
from amrlit.transition.tape import Segment, Tape

_EXPLORED_TOGETHER = 80  # batches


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
        targets = derivation.targets or derivation.actions
        for step, (action, target) in enumerate(zip(derivation.actions, targets, strict=True)):
            if target and machine.gates & LABELLING:
                # Under Guo & Lu's system, the words' own label comes after their GEN actions.
                label = next(
                    (a for a in islice(targets, step, None) if not a or a.kind != Kind.GEN), None
                )
                own = label if label and label.kind in (Kind.PRED, Kind.ENTITY) else None
                offers, taught = inventory.rehearse(machine, own, unseen_keys)
                if taught and target is label:
                    action, target = taught if action == target else action, taught
                tape.read(machine, offers)
                number = inventory.numbers[target]
                is_open = number < inventory.open_count
                gold.append(
                    number if is_open else inventory.open_count + offers.actions.index(number)
                )
            elif target and machine.gates not in FORCED:
                tape.read(machine)
                gold.append(inventory.numbers[target])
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
        exploration: float = 0.0,
        shard: tuple[int, int] = (0, 1),
        epoch: Callable[[], int] = int,
    ) -> None:
        self.model, self.size, self.unk_rate, self.seed = model, size, unk_rate, seed
        self.derivations = [derivation for derivation in derivations if derivation.sentence]
        self.exploration = exploration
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
        # Every process takes the same number of steps.
        steps = range(self.rank, len(self) * self.processes, self.processes)
        for group in self._explore([groups[step % len(groups)] for step in steps], chance):
            hidden = [
                (form, lemma)
                for d in group
                for form, lemma in zip(d.sentence.forms, d.sentence.lemmas, strict=True)
                if self.forms[form] == 1 and chance.random() < self.unk_rate
            ]
            keys = frozenset(lemma for _, lemma in hidden if self.lemmas[lemma] == 1)
            yield replay(self.model, group, frozenset(form for form, _ in hidden), keys)

    def _explore(
        self, groups: list[list[Derivation]], chance: random.Random
    ) -> Iterator[list[Derivation]]:
        """The groups, in which a share of the sentences follow the parser's own actions.

        It parses with its dropout on, or it would make too few mistakes on what it has learned.
        """
        rate, system = self.exploration if self.epoch() else 0, self.model.tables.system
        known = self.model.tables.inventory.numbers
        for start in range(0, len(groups), _EXPLORED_TOGETHER):
            some = groups[start : start + _EXPLORED_TOGETHER]
            picked = [d for group in some for d in group if rate and chance.random() < rate]
            explored = {}
            parses = decode([self.model], [d.sentence for d in picked]) if picked else []
            for gold, parse in zip(picked, parses, strict=True):
                taken = parse.machine.actions()
                # A node in another place may want an arc in a direction that training never had.
                best = [a if a in known else None for a in corrections(system, gold, taken)]
                explored[id(gold)] = Derivation(gold.sentence, taken, best)
            yield from ([explored.get(id(d), d) for d in group] for group in some)
