"""The labels of PRED and GEN actions: a concept, a constant after a colon, or UNK."""

import re
from functools import lru_cache

from amrlit.compact.entities import Fragment
from amrlit.graph.alignment import Span
from amrlit.graph.amr import Node, as_concept
from amrlit.text.sentence import Sentence

UNK = "(UNK)"
ROOT = "(ROOT)"
"""No concept holds a bracket or a colon, so none can be mistaken for these or for a constant."""

_ADVERB_ENDINGS = (("ically", "ic"), ("ily", "y"), ("bly", "ble"), ("ly", ""))


def node_label(node: Node) -> str:
    return f":{node.label}" if node.constant else node.label


@lru_cache(maxsize=1 << 16)
def label_fragment(label: str) -> Fragment:
    """The inverse of `node_label`."""
    return Fragment(label[1:], True) if label[0] == ":" else Fragment(label)


def guess_concept(sentence: Sentence, span: Span) -> str:
    """What PRED(UNK) stands for (4.2): a verb's first sense, or any other word's lemma.

    >>> from amrlit.text.tokenizer import tokenize
    >>> [guess_concept(tokenize(word), Span(0, 1)) for word in ("yawned", "baobabs", "happily")]
    ['yawn-01', 'baobab', 'happy']
    """
    form = sentence.forms[span.start]
    lemma = "-".join(word for word in sentence.lemmas[span.start : span.end] if word != "-")
    tag = sentence.tags[span.start] if sentence.tags else _tag_by_ending(form)
    if tag.startswith("VB"):
        return f"{as_concept(lemma)}-01"
    if tag == "RB":
        for ending, replacement in _ADVERB_ENDINGS:
            if lemma.endswith(ending) and len(lemma) > len(ending) + 2:
                return as_concept(lemma.removesuffix(ending) + replacement)
    return as_concept(lemma)


def _tag_by_ending(form: str) -> str:
    return "VB" if re.search("...(?:ed|ing)$", form) else "RB" if form.endswith("ly") else "NN"
