"""Guo & Lu's hybrid aligner (3.2): unsupervised word alignment between rules."""

from collections.abc import Iterator, Sequence

import numpy as np

from amrlit.align.aligner import Example
from amrlit.align.ibm import Pair, posteriors
from amrlit.align.linking import Choice, Options, choose, complete, localise
from amrlit.align.matching import STEM, Match, Scene, find_matches
from amrlit.compact.compress import is_non_lexical
from amrlit.graph.alignment import Alignment, token_span
from amrlit.text.sentence import Sentence
from amrlit.text.wordlists import word_set


class HybridAligner:
    """Rules seed and filter; Model 1 and an HMM link the lexical concepts; rules place the rest.

    A link that no rule supports needs a posterior above `threshold`. With `fallback`, a concept
    that is still unaligned joins a neighbour, so that the parser learns to generate it.
    """

    def __init__(
        self,
        model1_iterations: int = 5,
        hmm_iterations: int = 5,
        threshold: float = 0.3,
        fallback: bool = True,
    ) -> None:
        self.iterations = (model1_iterations, hmm_iterations)
        self.threshold = threshold
        self.fallback = fallback

    def align(
        self, examples: Sequence[Example], background: Sequence[Example] = ()
    ) -> list[Alignment]:
        return [
            complete(scene, choice, matches, fallback=self.fallback)
            for scene, choice, matches in self.link(examples, background)
        ]

    def link(
        self, examples: Sequence[Example], background: Sequence[Example] = ()
    ) -> Iterator[tuple[Scene, Choice, Options]]:
        """For each example, the spans of the nodes with words of their own, and all matches."""
        views = [_View(example) for example in (*examples, *background)]
        seeds = {seed for view in views for seed in view.seeds()}
        learned = posteriors([view.pair for view in views], seeds, *self.iterations)
        for view, posterior in zip(views[: len(examples)], learned, strict=False):
            choice = choose(view.scene, view.options(posterior, self.threshold))
            localise(view.scene, choice, view.matches)
            yield view.scene, choice, view.matches


def content_tokens(sentence: Sentence) -> list[int]:
    """The tokens that are neither punctuation nor stop words."""
    stop = word_set("stop_words")
    lemmas = enumerate(sentence.lemmas)
    return [token for token, word in lemmas if word not in stop and any(map(str.isalnum, word))]


class _View:
    """An example as the word aligner sees it: content words, and lexical concepts depth-first."""

    def __init__(self, example: Example) -> None:
        self.scene = scene = Scene(example.graph, example.sentence)
        self.matches = find_matches(scene)
        self.tokens = content_tokens(example.sentence)
        self.symbols = {
            node: " ".join(scene.texts[part] for part in scene.parts(node) or [node])
            for node in scene.open_nodes
            if scene.parts(node)
            or not (
                is_non_lexical(example.graph.nodes[node].label)
                or example.graph.role(node) == "mode"
            )
        }
        self.pair: Pair = (
            [example.sentence.lemmas[token] for token in self.tokens],
            list(self.symbols.values()),
        )

    def seeds(self) -> Iterator[tuple[str, str]]:
        for node, symbol in self.symbols.items():
            for match in self.matches[node]:
                if match.strength >= STEM:
                    yield self.scene.sentence.lemmas[match.span.start], symbol

    def options(self, posterior: np.ndarray, threshold: float) -> Options:
        """The matches, each strengthened by its posterior, and the links that EM alone found."""
        options = dict(self.matches)
        function_words, lemmas = word_set("function_words"), self.scene.sentence.lemmas
        for node, column in zip(self.symbols, posterior.T.tolist(), strict=True):
            belief = dict(zip(self.tokens, column, strict=True))
            options[node] = [
                Match(span, strength + 0.5 * belief.get(span.start, 0.2), inner)
                for span, strength, inner in self.matches[node]
            ]
            options[node] += [
                Match(token_span(token), 0.5 * probability, self.scene.parts(node))
                for token, probability in belief.items()
                if probability > threshold and lemmas[token] not in function_words
            ]
        return options
