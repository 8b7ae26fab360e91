"""Aligning and scoring in one call each, for graphs in any of the forms that users hold."""

import os
from collections.abc import Iterable, Sequence
from typing import TypeAlias

import penman
from penman.models.amr import model as amr_model

from amrlit.align.aligner import Example
from amrlit.align.given import examples_for
from amrlit.align.registry import make_aligner
from amrlit.corpus.datasets import read_source
from amrlit.errors import AmrlitError
from amrlit.graph.reader import Entry, parse_corpus
from amrlit.metrics.smatch import Score, corpus_smatch
from amrlit.parser.result import Parse
from amrlit.text.raw import Text, as_sentence

Source: TypeAlias = Parse | penman.Graph | str | os.PathLike[str]
Graphs: TypeAlias = Source | Iterable[Source]
"""Parses, penman graphs, PENMAN text, files or splits such as `bio:test`: one, or several."""


def score(predicted: Graphs, gold: Graphs) -> Score:
    """The exact Smatch of graphs against gold graphs in the same order.

    >>> score("(g / go-02 :ARG0 (b / boy))", "(g / go-02 :ARG0 (x / girl))").f1
    0.75
    """
    ours, theirs = ([entry.graph for entry in _entries(graphs)] for graphs in (predicted, gold))
    return corpus_smatch(ours, theirs)


def align_graphs(
    graphs: Graphs,
    sentences: Sequence[Text] | None = None,
    *,
    aligner: str = "hybrid",
    learn_from: Graphs = (),
) -> list[Parse]:
    """Link the nodes of graphs to the words of `sentences`, or else of their `::snt` lines.

    A statistical aligner learns from these graphs and from those of `learn_from`.

    >>> [aligned] = align_graphs("(g / go-02 :ARG0 (b / boy))", ["The boy went."])
    >>> [(node.label, node.characters) for node in aligned.nodes]
    [('go-02', (8, 12)), ('boy', (4, 7))]
    """
    chosen, entries = make_aligner(aligner), _entries(graphs)
    if sentences is None:
        examples = examples_for(chosen, entries)
    else:
        texts = [sentences] if isinstance(sentences, str) else sentences
        if len(texts) != len(entries):
            raise AmrlitError(
                f"there are {len(texts)} sentence(s) for {len(entries)} graph(s). Give one each."
            )
        examples = [*map(Example, entries, map(as_sentence, texts))]
    alignments = chosen.align(examples, examples_for(chosen, _entries(learn_from)))
    return [
        Parse(example.entry.id or str(number), example.sentence, example.graph, alignment)
        for number, (example, alignment) in enumerate(zip(examples, alignments, strict=True), 1)
    ]


def _entries(graphs: Graphs) -> list[Entry]:
    if isinstance(graphs, Parse):
        return parse_corpus(str(graphs))
    if isinstance(graphs, penman.Graph):
        return parse_corpus(penman.encode(graphs, model=amr_model))
    if isinstance(graphs, str) and graphs.lstrip("\ufeff \t\r\n").startswith(("(", "#")):
        return parse_corpus(graphs)
    if isinstance(graphs, str | os.PathLike):
        return read_source(os.fspath(graphs))
    if not isinstance(graphs, Iterable):
        raise AmrlitError(
            f"{graphs!r:.60} is not a graph. Give a parse, a penman.Graph, PENMAN text or a file."
        )
    return [entry for item in graphs for entry in _entries(item)]
