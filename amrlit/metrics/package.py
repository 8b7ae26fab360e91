"""The figure of the smatch package, the field's yardstick. Its search is random, so it varies."""

import random
import re
from collections.abc import Sequence

import smatch as package

from amrlit.graph.amr import Amr, is_inverse
from amrlit.metrics.smatch import ZERO, Score, paired
from amrlit.metrics.triples import INSTANCE, TOP, Root, Triples, normalise, to_triples

_FROM_FIRST_SPACE = re.compile(r"\s.*", re.DOTALL)


def package_smatch(predicted: Sequence[Amr], gold: Sequence[Amr], root: Root = Root.NODE) -> Score:
    """The Smatch of a corpus, from the package's triples and its hill-climbing.

    >>> from amrlit.graph.reader import parse_graph
    >>> york, jersey = (parse_graph(f'(n / name :op1 "New {x}")') for x in ("York", "Jersey"))
    >>> package_smatch([york], [jersey]).f1
    1.0
    """
    return sum(
        (
            climb(package_triples(ours, root), package_triples(theirs, root))
            for ours, theirs in paired(predicted, gold)
        ),
        ZERO,
    )


def package_triples(graph: Amr, root: Root = Root.NODE) -> Triples:
    """The triples that the package reads: strings cut at a space, no constant under `:mod`.

    They are built here because its own reader fails on escaped quotes and other valid graphs.
    """
    edges = tuple(
        edge
        for edge in graph.edges
        if not (graph.nodes[edge.target].constant and (edge.role == "mod" or is_inverse(edge.role)))
    )
    triples = to_triples(Amr(graph.nodes, edges), root)
    attributes = frozenset(
        (variable, role, normalise(_FROM_FIRST_SPACE.sub("", value.lstrip())))
        for variable, role, value in triples.attributes
    )
    return triples._replace(attributes=attributes)


def climb(predicted: Triples, gold: Triples) -> Score:
    """The package's match of one pair. It proves nothing, and `unproven` stays 0."""
    if predicted == gold or not (predicted.total and gold.total):
        # Its search can miss even on a graph against itself, and nothing matches an empty graph.
        return Score(min(predicted.total, gold.total), predicted.total, gold.total)
    state = random.getstate()  # the package reseeds the global generator
    try:
        _, matched = package.get_best_match(*_lists(predicted, "a"), *_lists(gold, "b"), "a", "b")
    finally:
        package.match_triple_dict.clear()  # its cache would answer for the next pair
        random.setstate(state)
    return Score(matched, predicted.total, gold.total)


def _lists(triples: Triples, prefix: str) -> list[list[tuple[str, str, str]]]:
    """Instances, attributes and relations in the package's form."""
    instances, attributes = [], []
    for variable, role, value in sorted(triples.attributes):
        if role == INSTANCE:
            instances.append(("instance", f"{prefix}{variable}", value))
        else:
            # The package folds case, which would confuse TOP with a role `:top`.
            attributes.append((":top" if role == TOP else role, f"{prefix}{variable}", value))
    relations = [(role, f"{prefix}{a}", f"{prefix}{b}") for a, role, b in sorted(triples.relations)]
    return [instances, attributes, relations]
