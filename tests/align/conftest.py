import pytest

from amrlit.align.aligner import Example
from amrlit.graph.reader import parse_corpus


@pytest.fixture
def example():
    """Makes an example of a sentence and its graph."""
    return lambda text, graph: Example.of(parse_corpus(f"# ::snt {text}\n{graph}")[0])


@pytest.fixture
def links():
    """Spells an alignment as `label=words@first token` in the graph's order; `label=` has none."""

    def links(example, alignment):
        words = example.sentence.words
        return " ".join(
            f"{node.label}={'_'.join(words[slice(*span)])}@{span.start}"
            if span
            else f"{node.label}="
            for node, span in zip(example.graph.nodes, alignment.spans, strict=True)
        )

    return links
