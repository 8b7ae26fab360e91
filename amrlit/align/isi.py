"""The ISI aligner (Pourdamghani et al., 2014): word alignment against the graph as a string."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from amrlit.align.aligner import Example
from amrlit.align.hybrid import content_tokens
from amrlit.align.ibm import Pair, posteriors
from amrlit.align.matching import bare_label
from amrlit.errors import AmrlitError
from amrlit.graph.alignment import Alignment, Span, token_span
from amrlit.graph.amr import Amr
from amrlit.text.wordlists import word_groups, word_map

_NUMBERED = re.compile(r"(?<=^op)[0-9]+$|(?<=^snt)[0-9]+$")
_ARGUMENT_OF = re.compile(r"ARG[0-9]-of")


class Symbol(NamedTuple):
    """A role with its edge's number, or a label with its node's."""

    text: str
    number: int
    role: bool = False


class IsiAligner:
    """Model 1 and an HMM, on words and labels cut to `stem` letters. Roles are aligned too.

    Each label and role takes its likeliest word, if the posterior is above `threshold`.
    """

    def __init__(
        self,
        model1_iterations: int = 5,
        hmm_iterations: int = 5,
        stem: int = 4,
        threshold: float = 0.3,
    ) -> None:
        if stem < 1:
            raise AmrlitError(f"isi's stem is at least 1 letter long, not {stem}.")
        self.iterations = (model1_iterations, hmm_iterations)
        self.stem = stem
        self.threshold = threshold

    def align(
        self, examples: Sequence[Example], background: Sequence[Example] = ()
    ) -> list[Alignment]:
        corpus = [
            (x, content_tokens(x.sentence), linearise(x.graph)) for x in (*examples, *background)
        ]
        pairs: list[Pair] = [
            (
                [example.sentence.forms[token][: self.stem] for token in tokens],
                [text if role else text[: self.stem] for text, _, role in symbols],
            )
            for example, tokens, symbols in corpus
        ]
        learned = posteriors(pairs, set(self._seeds(pairs)), *self.iterations)
        return [
            self._decode(example.graph, tokens, symbols, posterior)
            for (example, tokens, symbols), posterior in zip(
                corpus[: len(examples)], learned, strict=False
            )
        ]

    def _seeds(self, pairs: Sequence[Pair]) -> Iterator[tuple[str, str]]:
        """Stems on both sides of a pair, prepositions with their `:prep-` roles, and months."""
        for words, symbols in pairs:
            yield from ((stem, stem) for stem in set(words).intersection(symbols))
            yield from ((s[6:][: self.stem], s) for s in symbols if s.startswith(":prep-"))
        for word, field in word_map("dates").items():
            if field.startswith("month "):
                yield word[: self.stem], field.split()[1]

    def _decode(
        self, graph: Amr, tokens: list[int], symbols: list[Symbol], posterior: np.ndarray
    ) -> Alignment:
        spans: list[Span | None] = [None] * len(graph.nodes)
        roles: dict[int, Span] = {}
        for symbol, column in zip(symbols, posterior.T, strict=True):
            if tokens and column.max() > self.threshold:
                (roles if symbol.role else spans)[symbol.number] = token_span(
                    tokens[column.argmax()]
                )
        _inherit(graph, spans, roles)
        return Alignment(tuple(spans), roles)


def linearise(graph: Amr) -> list[Symbol]:
    """The graph depth-first, without variables, senses, `:wiki`, or what no word usually spells.

    >>> from amrlit.graph.reader import parse_graph
    >>> graph = parse_graph('(g / go-02 :ARG0 (i / i) :ARG4 (c / city :name (n / name :op1 "X")))')
    >>> [symbol.text for symbol in linearise(graph)]
    ['go', 'i', ':ARG4', 'x']
    """
    silent = word_groups("isi")["silent roles"]
    symbols = [] if _is_silent(graph, 0) else [Symbol(bare_label(graph.nodes[0].label), 0)]
    for number, (_, role, target, mention) in enumerate(graph.edges):
        if _NUMBERED.sub("", role) not in silent:
            symbols.append(Symbol(f":{role}", number, role=True))
        if not (mention or _is_silent(graph, target)):
            symbols.append(Symbol(bare_label(graph.nodes[target].label), target))
    return symbols


def _is_silent(graph: Amr, node: int) -> bool:
    """A wiki link, a name and its type, a quantity or an entity."""
    return (
        graph.role(node) in ("wiki", "name")
        or graph.child(node, "name") is not None
        or graph.nodes[node].label.endswith(("-quantity", "-entity"))
    )


def _inherit(graph: Amr, spans: list[Span | None], roles: dict[int, Span]) -> None:
    """An unaligned `person` and its `:ARG0-of` take the word of the verb: "teacher"."""
    heirs = word_groups("isi")["heirs"]
    for number, (source, role, target, _) in enumerate(graph.edges):
        span = spans[target]
        heir = graph.nodes[source].label in heirs and not spans[source]
        if span and heir and _ARGUMENT_OF.fullmatch(role):
            spans[source] = roles[number] = span
