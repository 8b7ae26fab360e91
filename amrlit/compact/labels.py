"""The labels of PRED and GEN actions: a concept, a constant after a colon, or a way to copy."""

import re
from functools import lru_cache

from amrlit.compact.entities import Fragment
from amrlit.graph.alignment import Span
from amrlit.graph.amr import Node, as_concept
from amrlit.text.sentence import Sentence

ROOT, UNK, LEMMA, BASE = "(ROOT)", "(UNK)", "(LEMMA)", "(BASE)"
"""No concept holds a bracket or a colon, so none can be mistaken for these or for a constant."""

_ADVERB_ENDINGS = (("ically", "ic"), ("ily", "y"), ("bly", "ble"), ("ly", ""))


def node_label(node: Node) -> str:
    return f":{node.label}" if node.constant else node.label


@lru_cache(maxsize=1 << 16)
def label_fragment(label: str) -> Fragment:
    """The inverse of `node_label`."""
    return Fragment(label[1:], True) if label[0] == ":" else Fragment(label)


def copy_concept(label: str, sentence: Sentence, span: Span) -> str:
    """The concept that a copying label makes of these words.

    LEMMA is their lemma, and BASE is that without an adverb's ending. UNK goes by the POS tag
    (4.2): it is a verb's first sense, an adverb's base, or any other word's lemma.

    >>> from amrlit.text.tokenizer import tokenize
    >>> [copy_concept(UNK, tokenize(word), Span(0, 1)) for word in ("yawned", "cats", "happily")]
    ['yawn-01', 'cat', 'happy']
    """
    start, end = span
    lemma = "-".join([word for word in sentence.lemmas[start:end] if word != "-"])
    tag = "RB" if label == BASE else ""
    if label == UNK:
        tag = sentence.tags[start] if sentence.tags else _tag_by_ending(sentence.forms[start])
    return _concept(lemma, tag[:2])


@lru_cache(maxsize=1 << 16)
def _concept(lemma: str, tag: str) -> str:
    if tag == "VB":
        return f"{as_concept(lemma)}-01"
    for ending, replacement in _ADVERB_ENDINGS if tag == "RB" else ():
        if lemma.endswith(ending) and len(lemma) > len(ending) + 2:
            return as_concept(lemma.removesuffix(ending) + replacement)
    return as_concept(lemma)


def _tag_by_ending(form: str) -> str:
    return "VB" if re.search("...(?:ed|ing)$", form) else "RB" if form.endswith("ly") else "NN"
