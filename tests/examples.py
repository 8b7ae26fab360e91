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
def aligned(source="starter:dev", count=50):
    examples = [Example.of(entry) for entry in read_source(source)[:count]]
    return list(zip(examples, HybridAligner().align(examples), strict=True))


@cache
def derivations(system):
    result = []
    for example, alignment in aligned():
        compact = system.compress(example.graph, example.sentence, alignment)
        actions = system.derive(compact, example.sentence).actions()
        result.append(Derivation(tagged(example.sentence, TextBlobTagger()), actions))
    return result


def tables(system, vectors=None, inventory=None):
    blank = Tables(
        system, inventory or Inventory.blank(), Vocabulary(tagger=TextBlobTagger(), vectors=vectors)
    )
    adopted = [blank.inventory.adopt(derivation, system) for derivation in derivations(system)]
    return blank.extended(adopted, [], "starter")
