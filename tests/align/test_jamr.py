import pytest

from amrlit.align.given import GivenAligner, read_examples
from amrlit.align.jamr import JamrAligner, align_graph
from amrlit.graph.alignment import Span
from amrlit.graph.reader import parse_graph
from amrlit.text.tokenizer import split_tokens

# A sentence, its graph, and the words of each node in written order; `_` is unaligned.
EXAMPLES = {
    "a name, ignoring case, with its type": (
        "I love new york",
        '(l / love-01 :ARG1 (c / city :name (n / name :op1 "New" :op2 "York")))',
        "love | new york | new york | new york | new york",
    ),
    "a name by prefixes": (
        "South Korean ships",
        '(s / ship :mod (c / country :name (n / name :op1 "South" :op2 "Korea")))',
        "ships | South Korean | South Korean | South Korean | South Korean",
    ),
    "a name whose parts lie apart": (
        "Smith , John",
        '(n / name :op1 "John" :op2 "Smith")',
        "John | John | Smith",
    ),
    "a date in words": (
        "on June 5 , 2002",
        "(d / date-entity :year 2002 :month 6 :day 5)",
        " | ".join(["June 5 , 2002"] * 4),
    ),
    "a date in six digits": (
        "dated 020605",
        "(d / date-entity :year 2002 :month 6 :day 5)",
        "020605 | 020605 | 020605 | 020605",
    ),
    "a negation, which neither a hyphen nor a wiki value takes": (
        "- not Rex",
        '(d / dog :wiki - :name (n / name :op1 "Rex") :polarity -)',
        "Rex | _ | Rex | Rex | not",
    ),
    "lemmas and exceptions": (
        "but mice can run",
        "(c / contrast-01 :ARG2 (p / possible-01 :ARG1 (r / run-02 :ARG0 (m / mouse))))",
        "but | can | run | mice",
    ),
    "no lemma for a pronoun": ("see him", "(s / see-01 :ARG1 (h / he))", "see | _"),
    "the longest prefix": ("destiny of destruction", "(d / destroy-01)", "destruction"),
    "no prefix under four characters": ("his arrow", "(a / arrive-01)", "_"),
    "the United States": (
        "the U.S. army",
        '(c / country :name (n / name :op1 "United" :op2 "States"))',
        "U.S. | U.S. | U.S. | U.S.",
    ),
    "a quantity": (
        "six years",
        "(t / temporal-quantity :quant 6 :unit (y / year))",
        "years | six | years",
    ),
    "thing-of": (
        "a big drawing",
        "(t / thing :mod (b / big) :ARG1-of (d / draw-01))",
        "drawing | big | drawing",
    ),
    "a person with one child": ("the poor", "(p / person :mod (p2 / poor))", "poor | poor"),
    "a person with two": (
        "the old poor",
        "(p / person :mod (p2 / poor) :mod (o / old))",
        "_ | poor | old",
    ),
    "a government": (
        "the government",
        "(g / government-organization :ARG0-of (g2 / govern-01))",
        "government | government",
    ),
    "a negative prefix, even a false one": (
        "never understood",
        "(u / understand-01 :polarity -)",
        "understood | understood",
    ),
    "a superlative": ("the tallest", "(t / tall :degree (m / most))", "tallest | tallest"),
    "no words": ("", "(d / date-entity :year 2002)", "_ | _"),
}


@pytest.mark.parametrize(("text", "graph", "expected"), EXAMPLES.values(), ids=EXAMPLES)
def test_rule(text, graph, expected):
    sentence = split_tokens(text)
    spans = align_graph(parse_graph(graph), sentence).spans
    words = [" ".join(sentence.words[slice(*span)]) if span else "_" for span in spans]
    assert " | ".join(words) == expected


def test_each_node_takes_the_leftmost_free_word():
    graph = parse_graph("(s / see-01 :ARG1 (d / dog) :ARG0 (d2 / dog) :ARG2 (d3 / dog))")
    spans = align_graph(graph, split_tokens("dogs see dogs")).spans
    assert spans == (Span(1, 2), Span(0, 1), Span(2, 3), None)


def test_agrees_with_the_real_jamr(data):
    path = data / "alignments" / "little-prince-2014-dev.jamr.txt"
    examples = read_examples(GivenAligner(), str(path))
    real, ours = (
        [span for alignment in aligner.align(examples) for span in alignment.spans]
        for aligner in (GivenAligner(), JamrAligner())
    )
    assert len(real) == 1233
    assert sum(a == b for a, b in zip(real, ours, strict=True)) / len(real) >= 0.93
