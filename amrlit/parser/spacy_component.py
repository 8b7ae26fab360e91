"""The spaCy component: `nlp.add_pipe("amrlit")` gives each sentence its graph.

`sentence._.amr` is a `penman.Graph`, `sentence._.amr_nodes` pairs its nodes with spaCy spans, and
`token._.amr_nodes` has those of one token. A document stores them as plain data, so it can be
serialised and can cross between processes.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch

import amrlit
from amrlit.graph import alignment

if TYPE_CHECKING:
    import penman

    from amrlit.parser.parser import Parser
    from amrlit.parser.result import Parse


class SpacyNode(NamedTuple):
    """A concept, or a constant with no variable, and the words that it comes from."""

    variable: str | None
    label: str
    span: Span | None


class AmrComponent:
    """Parses the sentences that an earlier component marked, or else finds and marks them."""

    def __init__(self, parser: "Parser") -> None:
        self.parser = parser

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            sentences = [sentence for doc in batch for sentence in _sentences(doc)]
            parses = self.parser.parse([sentence.text for sentence in sentences])
            numbers = [n for doc in batch for n, _ in enumerate(doc.sents, 1)]
            for sentence, parse, number in zip(sentences, parses, numbers, strict=True):
                _store(sentence, replace(parse, id=str(number), start=sentence.start_char))
            yield from batch


@Language.factory("amrlit", default_config={"models": [], "device": "cpu", "beam": 1})
def make_component(
    nlp: Language, name: str, models: list[str], device: str, beam: int
) -> AmrComponent:
    """`models` are model folders; none means the shipped model."""
    return AmrComponent(amrlit.load(*models, device=device, beam=beam))


def _sentences(doc: Doc) -> list[Span]:
    if not doc.has_annotation("SENT_START"):
        from amrlit.text.document import split_document

        starts = [passage.start for passage in split_document(doc.text)[1:]]
        firsts = {0, *(_covering(doc, start, start + 1).start for start in starts)}
        for token in doc:
            token.is_sent_start = token.i in firsts
    return list(doc.sents)


def _covering(doc: Doc, start: int, end: int) -> Span:
    span = doc.char_span(start, end, alignment_mode="expand")
    assert span is not None
    return span


def _store(sentence: Span, parse: "Parse") -> None:
    """The model read its own tokens. `::tok` and `::alignments` are put in terms of spaCy's."""
    from amrlit.text.raw import as_sentence

    spans = [node.characters and _covering(sentence.doc, *node.characters) for node in parse.nodes]
    links = [
        alignment.Span(span.start - sentence.start, span.end - sentence.start) if span else None
        for span in spans
    ]
    words = replace(as_sentence([token.text for token in sentence]), text=parse.text)
    shown = replace(parse, sentence=words, alignment=alignment.Alignment(tuple(links)))
    nodes = [
        (variable, label, span and (span.start, span.end))
        for (label, variable), span in zip(parse.amr.nodes, spans, strict=True)
    ]
    sentence.doc.user_data[_key(sentence)] = (str(shown), nodes)


def _key(sentence: Span) -> str:
    return f"amrlit {sentence.start} {sentence.end}"


def _graph(sentence: Span) -> "penman.Graph | None":
    import penman
    from penman.models.amr import model

    from amrlit.graph.reader import parse_corpus
    from amrlit.graph.writer import to_tree

    if not (stored := sentence.doc.user_data.get(_key(sentence))):
        return None
    [entry] = parse_corpus(stored[0])
    return penman.interpret(penman.Tree(to_tree(entry.graph).node, dict(entry.metadata)), model)


def _nodes(sentence: Span) -> list[SpacyNode]:
    doc = sentence.doc
    _, nodes = doc.user_data.get(_key(sentence), (None, ()))
    return [SpacyNode(name, label, ends and doc[ends[0] : ends[1]]) for name, label, ends in nodes]


def _token_nodes(token: Token) -> list[SpacyNode]:
    nodes = _nodes(token.sent)
    return [node for node in nodes if node.span and node.span.start <= token.i < node.span.end]


Span.set_extension("amr", getter=_graph, force=True)
Span.set_extension("amr_nodes", getter=_nodes, force=True)
Token.set_extension("amr_nodes", getter=_token_nodes, force=True)
