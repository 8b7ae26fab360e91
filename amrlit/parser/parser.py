"""`Parser`: text in, graphs out."""

import gc
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from amrlit.compact.restore import restore
from amrlit.errors import AmrlitError
from amrlit.parser.decoder import decode
from amrlit.parser.model import Model
from amrlit.parser.result import Parse
from amrlit.parser.vocabulary import tagged
from amrlit.text.raw import Text, as_sentence, excess
from amrlit.text.sentence import Sentence


@contextmanager
def without_collection() -> Iterator[None]:
    """Pause the cycle collector. A batch makes a million objects and no cycles, and each full
    collection that they set off walks all of torch."""
    if collecting := gc.isenabled():  # only the thread that will resume it may pause it
        gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


class Parser:
    """One model, or an ensemble of models that were trained on the same actions.

    It keeps no state between calls, so threads can share it, and it can be pickled.
    """

    def __init__(self, models: Sequence[Model], batch_tokens: int = 20_000, beam: int = 1) -> None:
        if beam < 1:
            raise AmrlitError(
                f"a beam of {beam} holds nothing. Give 1, for greedy search, or more."
            )
        for number, model in enumerate(models[1:], 2):
            if difference := _difference(models[0], model):
                raise AmrlitError(
                    f"models 1 and {number} do not fit together: they differ in {difference}. An "
                    "ensemble's members share the dataset, aligner, transition, compact, unk and "
                    "pos settings; train them with different seeds."
                )
        self.models = list(models)
        self.batch_tokens = batch_tokens
        self.beam = beam

    @without_collection()
    def parse(self, sentences: Iterable[Text], ids: Sequence[str] | None = None) -> list[Parse]:
        """A parse for each sentence, in order. Without `ids` they are numbered from 1.

        A sentence is a string or a list of tokens. One string, not in a list, is a document: it is
        cut into sentences, and their character spans point into it.
        """
        if isinstance(sentences, str):
            return self._parse_document(sentences, ids)
        prepared = [as_sentence(text) for text in sentences]
        names = [*map(str, range(1, len(prepared) + 1) if ids is None else ids)]
        if len(names) != len(prepared):
            raise AmrlitError(f"there are {len(names)} ids for {len(prepared)} sentences.")
        tables = self.models[0].tables
        parses = {}
        for batch in self._batches(prepared):
            inputs = [tagged(prepared[n], tables.vocabulary.tagger) for n in batch]
            for n, decoded in zip(batch, decode(self.models, inputs, self.beam), strict=True):
                machine = decoded.machine
                built = restore(machine.graph, decoded.suggestions(), tables.roles, tables.wiki)
                actions = tuple(machine.actions())
                parses[n] = Parse(
                    names[n],
                    machine.sentence,
                    built.graph,
                    built.alignment,
                    built.guessed,
                    actions,
                    decoded.confidence,
                )
        return [
            parses.get(n) or Parse.placeholder(names[n], sentence, excess(sentence))
            for n, sentence in enumerate(prepared)
        ]

    def stream(self, sentences: Iterable[Text]) -> Iterator[Parse]:
        """As `parse`, but lazily: it holds one batch of an iterable that may have no end."""
        if isinstance(sentences, str):
            yield from self.parse(sentences)
            return
        held: dict[str, Sentence] = {}
        tokens = 0
        for number, sentence in enumerate(map(as_sentence, sentences), 1):
            held[str(number)] = sentence
            tokens += len(sentence) + 1
            if tokens >= self.batch_tokens:
                yield from self.parse(held.values(), list(held))
                held, tokens = {}, 0
        yield from self.parse(held.values(), list(held))

    def _parse_document(self, text: str, ids: Sequence[str] | None) -> list[Parse]:
        from amrlit.text.document import split_document

        passages = split_document(text)
        parses = self.parse([passage.text for passage in passages], ids)
        return [
            replace(p, start=passage.start) for p, passage in zip(parses, passages, strict=True)
        ]

    def _batches(self, sentences: Sequence[Sentence]) -> Iterator[list[int]]:
        """Sentences of similar length, so that they finish together."""
        batch: list[int] = []
        tokens = 0
        for n in sorted(range(len(sentences)), key=lambda n: -len(sentences[n])):
            if sentences[n].words and not excess(sentences[n]):
                batch.append(n)
                tokens += (len(sentences[n]) + 1) * self.beam
            if tokens >= self.batch_tokens:
                yield batch
                batch, tokens = [], 0
        if batch:
            yield batch


def _difference(first: Model, second: Model) -> str | None:
    a, b = first.tables, second.tables
    taggers = [tables.vocabulary.tagger and tables.vocabulary.tagger.name for tables in (a, b)]
    checks = {
        f"their transition systems ({a.system.name}, {b.system.name})": a.system.name
        == b.system.name,
        "their constraints": a.system == b.system,
        "their taggers": taggers[0] == taggers[1],
        "the actions that they learned": a.inventory.to_json() == b.inventory.to_json(),
    }
    return next((what for what, same in checks.items() if not same), None)
