"""Liu et al.'s aligner: widened rules propose alignments, and an oracle chooses among them."""

import os
from collections.abc import Sequence

from amrlit.align.aligner import Example
from amrlit.align.hybrid import HybridAligner
from amrlit.align.linking import TOLERANCE, Choice, Options, choose, complete, localise
from amrlit.align.matching import RULES, Rule, Scene, find_matches
from amrlit.align.ranking import Judge
from amrlit.align.search import Rank, search
from amrlit.align.widening import DerivedWord, SimilarWord
from amrlit.corpus.lexicons import derivations
from amrlit.errors import AmrlitError
from amrlit.graph.alignment import Alignment
from amrlit.text.vectors import DEFAULT_HUB_MODEL, Vectors, file_vectors, hub_vectors
from amrlit.transition.systems import System


class TamrAligner:
    """Keeps every match, and ranks the candidates by the oracle's Smatch, then by fewest actions.

    `similarity` matches words whose cosine is above `threshold` in `vectors`: a hub model, a
    model's folder, or a GloVe or word2vec file. `morphology` matches derived words. `hybrid` adds
    the hybrid aligner's links. With `ranking`, the oracle of `system` runs at most
    `max_evaluations` times for a sentence. `fallback` is as in the hybrid aligner.
    """

    def __init__(
        self,
        system: System = System(),  # noqa: B008 (it is frozen)
        *,
        similarity: bool = True,
        vectors: str = DEFAULT_HUB_MODEL,
        threshold: float = 0.55,
        morphology: bool = True,
        hybrid: bool = True,
        ranking: bool = True,
        max_evaluations: int = 32,
        fallback: bool = True,
    ) -> None:
        switches = (similarity, morphology, hybrid, ranking, fallback)
        if wrong := [switch for switch in switches if not isinstance(switch, bool)]:
            raise AmrlitError(f"tamr's switches are true or false, not {wrong[0]!r}.")
        if not 0 <= threshold <= 1:
            raise AmrlitError(f"tamr's threshold is a cosine from 0 to 1, not {threshold}.")
        if max_evaluations < 1:
            raise AmrlitError(f"tamr's max_evaluations is at least 1, not {max_evaluations}.")
        self.system = system
        self.similarity, self.vectors, self.threshold = similarity, vectors, threshold
        self.morphology = morphology
        self.hybrid = hybrid
        self.ranking, self.max_evaluations = ranking, max_evaluations
        self.fallback = fallback

    def align(
        self, examples: Sequence[Example], background: Sequence[Example] = ()
    ) -> list[Alignment]:
        rules = self._rules()
        if self.hybrid:
            linked = HybridAligner().link(examples, background)
            return [self._align(scene, rules, links) for scene, links, _ in linked]
        return [self._align(Scene(x.graph, x.sentence), rules, {}) for x in examples]

    def _align(self, scene: Scene, rules: Sequence[Rule], links: Choice) -> Alignment:
        matches = find_matches(scene, rules)
        choice = choose(scene, _favouring(matches, links))
        localise(scene, choice, matches)

        def spread(choice: Choice) -> Alignment:
            return complete(scene, choice, matches, fallback=self.fallback)

        if self.ranking:
            judge = Judge(self.system, scene.graph, scene.sentence)

            def rank(choice: Choice) -> Rank:
                return judge(spread(choice)).rank

            choice = search(scene, choice, _adding(matches, links), rank, self.max_evaluations)
        return spread(choice)

    def _rules(self) -> list[Rule]:
        rules = list(RULES)
        if self.morphology:
            try:
                rules.append(DerivedWord(derivations()))
            except AmrlitError as error:
                raise _missing("the AMR project's word lists", "morphology", error) from None
        if self.similarity:
            try:
                rules.append(SimilarWord(_load_vectors(self.vectors), self.threshold))
            except AmrlitError as error:
                raise _missing("word vectors", "similarity", error) from None
        return rules


def _favouring(matches: Options, links: Choice) -> Options:
    """The matches and the hybrid aligner's links, which win among equally good ones."""
    return {
        **matches,
        **{
            node: [*matches[node], link._replace(strength=link.strength + 2 * TOLERANCE)]
            for node, link in links.items()
        },
    }


def _adding(matches: Options, links: Choice) -> Options:
    """The matches, and those of the hybrid aligner's links that no rule finds."""
    new = {n: link for n, link in links.items() if all(m.span != link.span for m in matches[n])}
    return {**matches, **{node: [*matches[node], link] for node, link in new.items()}}


def _load_vectors(source: str) -> Vectors:
    is_file = os.path.isfile(source) or source.endswith((".txt", ".vec", ".bin"))
    return file_vectors(source) if is_file else hub_vectors(source)


def _missing(resource: str, switch: str, cause: AmrlitError) -> AmrlitError:
    return AmrlitError(
        f"the tamr aligner needs {resource}. {cause} To align without them, train with "
        f"aligner.{switch}=false, call TamrAligner({switch}=False), or use the hybrid aligner."
    )
