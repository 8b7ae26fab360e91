"""`Parser`: text in, graphs out."""

import gc
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from amrlit.compact.restore import restore
from amrlit.errors import AmrlitError
from amrlit.graph.alignment import Alignment
from amrlit.graph.amr import Amr, Node
from amrlit.parser.decoder import decode
from amrlit.parser.model import Model
from amrlit.parser.result import Parse
from amrlit.parser.vocabulary import tagged
from amrlit.text.sentence import Sentence
from amrlit.text.tokenizer import split_tokens, tokenize

MAX_TOKENS = 2000
"""A longer sentence gets a placeholder graph and an `error`."""

Text = str | Sequence[str] | Sentence
"""One sentence: raw text, or its tokens."""

_EMPTY = Amr((Node("amr-empty", "a"),), ())


@contextmanager
def _without_collection() -> Iterator[None]:
    """Pause the cycle collector. A batch makes a million objects and no cycles, and each full
    collection that they set off walks all of torch."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


class Parser:
    """One model, or an ensemble of models that were trained on the same actions."""

    def __init__(self, models: Sequence[Model], batch_tokens: int = 10_000) -> None:
        for number, model in enumerate(models[1:], 2):
            if difference := _difference(models[0], model):
                raise AmrlitError(
                    f"models 1 and {number} do not fit together: they differ in {difference}. An "
                    "ensemble's members share the dataset, aligner, transition, compact, unk and "
                    "pos settings; train them with different seeds."
                )
        self.models = list(models)
        self.batch_tokens = batch_tokens

    @_without_collection()
    def parse(self, sentences: Iterable[Text], ids: Sequence[str] | None = None) -> list[Parse]:
        """A parse for each sentence, in order. Without `ids` they are numbered from 1."""
        if isinstance(sentences, str):
            sentences = [sentences]
        prepared = [_as_sentence(text) for text in sentences]
        names = [str(n + 1) for n in range(len(prepared))] if ids is None else ids
        if len(names) != len(prepared):
            raise AmrlitError(f"there are {len(names)} ids for {len(prepared)} sentences.")
        tables = self.models[0].tables
        parses = {}
        for batch in self._batches(prepared):
            inputs = [tagged(prepared[n], tables.vocabulary.tagger) for n in batch]
            for n, decoded in zip(batch, decode(self.models, inputs), strict=True):
                machine = decoded.machine
                built = restore(machine.graph, decoded.suggestions(), tables.roles, tables.wiki)
                actions = tuple(machine.actions())
                parses[n] = Parse(
                    names[n], machine.sentence, built.graph, built.alignment, built.guessed, actions
                )
        return [parses.get(n) or _too_long(names[n], text) for n, text in enumerate(prepared)]

    def _batches(self, sentences: Sequence[Sentence]) -> Iterator[list[int]]:
        """Sentences of similar length, so that they finish together."""
        batch: list[int] = []
        tokens = 0
        for n in sorted(range(len(sentences)), key=lambda n: -len(sentences[n])):
            if len(sentences[n]) <= MAX_TOKENS:
                batch.append(n)
                tokens += len(sentences[n]) + 1
            if tokens >= self.batch_tokens:
                yield batch
                batch, tokens = [], 0
        if batch:
            yield batch


def _as_sentence(text: Text) -> Sentence:
    if isinstance(text, Sentence):
        return text
    return tokenize(text) if isinstance(text, str) else split_tokens(" ".join(text))


def _too_long(name: str, sentence: Sentence) -> Parse:
    error = f"the sentence has {len(sentence)} tokens, and the limit is {MAX_TOKENS}"
    return Parse(name, sentence, _EMPTY, Alignment((None,)), error=error)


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
