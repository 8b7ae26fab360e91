"""The starter corpus, aligned and derived, for tests of the machines and the network."""

from functools import cache

from amrlit.align.aligner import Example
from amrlit.align.hybrid import HybridAligner
from amrlit.corpus.datasets import read_source
from amrlit.parser.model import Tables
from amrlit.parser.vocabulary import Vocabulary, tagged
from amrlit.text.tagger import TextBlobTagger
from amrlit.transition.inventory import Derivation, Inventory


@cache
def aligned(source="starter:dev"):
    examples = [Example.of(entry) for entry in read_source(source)]
    return list(zip(examples, HybridAligner().align(examples), strict=True))


@cache
def derivations(system):
    result = []
    for example, alignment in aligned():
        compact = system.compress(example.graph, example.sentence, alignment)
        actions = system.derive(compact, example.sentence).actions()
        result.append(Derivation(tagged(example.sentence, TextBlobTagger()), actions))
    return result


def tables(system, vectors=None):
    sentences = [derivation.sentence for derivation in derivations(system)]
    inventory = Inventory.learn(derivations(system), system, unk=True)
    vocabulary = Vocabulary.learn(sentences, TextBlobTagger(), vectors)
    return Tables(system, inventory, vocabulary, {}, {}, ["starter"])
