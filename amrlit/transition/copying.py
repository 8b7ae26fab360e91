"""An inventory in which a word also offers its own lemma and the frames that it may evoke.

The network judges an offer by its evidence: how the label relates to the word, and how often
training had the word. A training step leaves its own occurrence out of that count, so that rare
words look in training as unseen ones do in parsing.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from enum import IntEnum
from typing import Any, Self

from amrlit.compact.labels import BASE, LEMMA, copy_concept
from amrlit.graph.alignment import Span
from amrlit.graph.amr import strip_sense
from amrlit.text.morphology import stems, without_negation
from amrlit.text.sentence import Sentence
from amrlit.text.wordlists import word_set
from amrlit.transition.actions import Action, Gate, Kind
from amrlit.transition.inventory import (
    Derivation,
    Inventory,
    Offers,
    as_unseen,
    front_key,
    is_remembered,
    is_wordlike,
)
from amrlit.transition.machine import Machine
from amrlit.transition.systems import System

_COPIES = {label: Action(Kind.PRED, label) for label in (LEMMA, BASE)}
_COUNTS = (0, 1, 2, 4, 10)  # the upper ends of buckets
_PARTICLE_REACH = 4
_ROLES = [f"ARG{n}" for n in range(4)]


class Source(IntEnum):
    """How a label relates to the word that offers it."""

    REMEMBERED = 0
    ENTITY = 1
    COPY = 2
    COPY_BESIDE_FRAME = 3
    FRAME = 4
    ONLY_FRAME = 5
    STEM = 6
    DERIVED = 7
    NEGATED = 8
    PHRASAL = 9


EVIDENCE_SHAPE = (len(Source), len(_COUNTS) + 1)
"""Evidence is an index into this shape: the source, and the bucket of the word's count."""


class CopyingInventory(Inventory):
    """The first `trained` actions occur in training; the rest are frames from the lexicon alone.

    `frames` has the roles of each frame, `derived` the words that a word is linked to, and
    `occurrences` how often training had each lemma.
    """

    name = "copying"

    def __init__(
        self,
        actions: Sequence[Action],
        table: dict[str, list[list[int]]],
        trained: int,
        frames: dict[str, list[str]],
        derived: dict[str, list[str]],
        occurrences: dict[str, int],
    ) -> None:
        super().__init__(actions, table)
        self.trained, self.frames, self.derived, self.occurrences = (
            trained,
            frames,
            derived,
            occurrences,
        )
        self._by_stem: dict[str, list[int]] = {}
        for number, (kind, label) in enumerate(self.actions):
            if kind == Kind.PRED and label[0] not in ":(":
                self._by_stem.setdefault(strip_sense(label), []).append(number)
        self._particles = word_set("particles")

    @classmethod
    def of_lexicon(
        cls, frames: Mapping[str, Collection[str]], derived: Mapping[str, Collection[str]]
    ) -> Self:
        """An inventory that has seen no training data."""
        lists = ({key: sorted(table[key]) for key in sorted(table)} for table in (frames, derived))
        return cls(list(_COPIES.values()), {}, len(_COPIES), next(lists), next(lists), {})

    def adopt(self, derivation: Derivation, system: System) -> Derivation:
        """PRED(LEMMA) or PRED(BASE) takes the place of any PRED that makes the same concept."""
        machine = system.start(derivation.sentence)
        for action in derivation.actions:
            if (
                action.kind == Kind.PRED
                and is_remembered(action)
                and is_wordlike(front_key(machine))
            ):
                span = machine.buffer.item.span
                for label, copy in _COPIES.items():
                    if copy_concept(label, machine.sentence, span) == action.label:
                        action = copy
                        break
            machine.apply(action)
        return replace(derivation, actions=machine.actions())

    def extended(self, derivations: Sequence[Derivation], system: System) -> "CopyingInventory":
        seen = super().extended(derivations, system)
        unseen = sorted(
            {Action(Kind.PRED, frame) for frame in self.frames}.difference(seen.actions)
        )
        occurrences = Counter(self.occurrences)
        occurrences.update(lemma for d in derivations for lemma in d.sentence.lemmas)
        return CopyingInventory(
            seen.actions + unseen,
            seen.table,
            len(seen.actions),
            self.frames,
            self.derived,
            dict(occurrences),
        )

    @property
    def embedded(self) -> int:
        return self.trained

    def classes(self) -> list[int]:
        """A frame's class says which of the first roles it has, and whether it is a first sense."""

        def of(kind: Kind, label: str) -> int:
            if kind != Kind.PRED or strip_sense(label) == label:
                return kind
            roles = self.frames.get(label, _ROLES[:2])
            bits = [role in roles for role in _ROLES] + [label.endswith("-01")]
            return len(Kind) + sum(bit << place for place, bit in enumerate(bits))

        return [of(*action) for action in self.actions]

    def rehearse(
        self, machine: Machine, label: Action | None, unseen: Collection[str]
    ) -> tuple[Offers, Action | None]:
        own = self.numbers[label] if label and is_remembered(label) else -1
        key = (
            machine.gates & Gate.PRED,
            own,
            *self._context(machine.sentence, machine.buffer.item.span),
        )
        if key not in self._known:
            self._known[key] = self._weigh(machine, own)
        offers = self._known[key]
        return offers, as_unseen(
            label
        ) if label and own >= 0 and own not in offers.actions else label

    def to_json(self) -> dict[str, Any]:
        names = ("trained", "frames", "derived", "occurrences")
        return super().to_json() | {name: getattr(self, name) for name in names}

    def _context(self, sentence: Sentence, span: Span) -> tuple[Any, ...]:
        following = sentence.forms[span.end : span.end + _PARTICLE_REACH]
        return sentence.forms[span.start : span.end], *filter(
            self._particles.__contains__, following
        )

    def _offers(self, machine: Machine, seen: bool = True) -> Offers:
        return self._weigh(machine, None)

    def _weigh(self, machine: Machine, own: int | None) -> Offers:
        """The offers. In training, `own` is this occurrence's label, or -1 if it has none."""
        key = front_key(machine)
        seen = bisect_left(_COUNTS, self.occurrences.get(key, 0) - (own is not None))
        sources = dict.fromkeys(self._spelled(machine), Source.ENTITY)
        if machine.gates & Gate.PRED and is_wordlike(key):
            for number, source in self._evoked(machine.sentence, machine.buffer.item.span):
                sources.setdefault(number, source)
        for number, count in self.table.get(key, ()):
            # A name that only this occurrence has is taught as a plain one.
            hidden = number == own and count == 1 and self.gates[number] == Gate.ENTITY
            if self.gates[number] & machine.gates and not hidden:
                sources.setdefault(number, Source.REMEMBERED)
        evidence = (source * EVIDENCE_SHAPE[1] + seen for source in sources.values())
        return Offers(tuple(sources), tuple(evidence))

    def _evoked(self, sentence: Sentence, span: Span) -> Iterator[tuple[int, Source]]:
        """The labels that the words' spelling suggests, the most direct first."""
        forms, *particles = self._context(sentence, span)
        lemma, base = (copy_concept(label, sentence, span) for label in _COPIES)
        form = "-".join(word for word in forms if word != "-")

        def labels(*words: str) -> list[int]:
            numbers = (n for word in dict.fromkeys(words) for n in self._by_stem.get(word, ()))
            return [n for n in numbers if self.actions[n].label not in (lemma, base)]

        own = labels(lemma, form)
        yield self.numbers[_COPIES[LEMMA]], Source.COPY_BESIDE_FRAME if own else Source.COPY
        if base != lemma:
            yield self.numbers[_COPIES[BASE]], Source.COPY
        roots = [lemma, *stems(form)]
        positive = without_negation(form)
        for source, numbers in (
            (Source.ONLY_FRAME if len(own) == 1 else Source.FRAME, own),
            (Source.PHRASAL, labels(*(f"{root}-{word}" for root in roots for word in particles))),
            (Source.STEM, labels(*roots)),
            (Source.DERIVED, labels(*self.derived.get(lemma, ()), *self.derived.get(base, ()))),
            (Source.NEGATED, labels(positive, *stems(positive)) if positive else ()),
        ):
            yield from ((number, source) for number in numbers)
