"""The JAMR aligner (Flanigan et al., 2014): ordered greedy rules, each one sweep of the graph.

The first seven rules give a node the leftmost words that match and are still free. The others let
a node join the span of a neighbour. This is the papers' baseline, so its mistakes are kept.
The rules are older than `:wiki`, whose values stay unaligned.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from amrlit.align.aligner import Example
from amrlit.graph.alignment import Alignment, Span, token_span
from amrlit.graph.amr import Amr, is_inverse, strip_sense, unquote
from amrlit.text.dates import parse_date
from amrlit.text.sentence import Sentence, fold, lemma
from amrlit.text.wordlists import word_groups, word_map, word_set

PREFIX = 4
"""The fewest characters that a fuzzy match shares."""

_DATE_FIELDS = ("day", "month", "year")
_LONGEST_DATE = 5  # tokens, as in "5th of May , 2002"


class Sweep:
    """One sentence and its graph, with the spans that the rules have given so far."""

    def __init__(self, graph: Amr, sentence: Sentence) -> None:
        self.graph = graph
        self.forms = sentence.forms
        self.labels = [fold(strip_sense(unquote(node.label))) for node in graph.nodes]
        self.spans: list[Span | None] = [None] * len(graph.nodes)
        self.free = [True] * len(sentence)
        self.by_reading: dict[str, list[int]] = {}
        self.by_prefix: dict[str, list[int]] = {}
        for token, form in enumerate(self.forms):
            for reading in _readings(form):
                self.by_reading.setdefault(reading, []).append(token)
            self.by_prefix.setdefault(form[:PREFIX], []).append(token)

    def take(self, nodes: Sequence[int], spans: Iterable[Span]) -> bool:
        """Give the nodes the first of these spans whose words are all free."""
        for start, end in spans:
            if end <= len(self.free) and all(self.free[start:end]):
                self.free[start:end] = [False] * (end - start)
                for node in nodes:
                    self.spans[node] = Span(start, end)
                return True
        return False

    def take_word(self, node: int, tokens: Iterable[int]) -> None:
        self.take([node], (token_span(token) for token in tokens))

    def join(self, node: int, neighbours: Iterable[int | None]) -> None:
        """Give a node the span of the first of these neighbours that has one."""
        spans = (self.spans[neighbour] for neighbour in neighbours if neighbour is not None)
        self.spans[node] = next(filter(None, spans), None)

    def parts(self, node: int) -> list[int]:
        """The `:op` children of a `name`. Other nodes have none."""
        if self.labels[node] != "name":
            return []
        return [edge.target for edge in self.graph.outgoing[node] if edge.role.startswith("op")]

    def parent(self, node: int) -> int | None:
        edge = self.graph.incoming[node]
        return edge.source if edge else None

    def parent_word(self, node: int) -> str:
        """The first word of the parent's span, or nothing."""
        parent = self.parent(node)
        span = None if parent is None else self.spans[parent]
        return self.forms[span.start] if span else ""


@lru_cache(maxsize=1 << 16)
def _readings(form: str) -> frozenset[str]:
    """The sense-less concepts that a word stands for."""
    readings = {form, word_map("jamr_exceptions").get(form), word_map("numbers").get(form)}
    if form not in word_set("jamr_no_lemma"):
        readings.add(lemma(form))
    field, _, value = word_map("dates").get(form, "").partition(" ")
    if field == "month":
        readings.add(value)
    return frozenset(filter(None, readings))


def _shared_prefix(label: str, form: str) -> int:
    size = min(len(label), len(form))
    return next((index for index in range(size) if label[index] != form[index]), size)


def _match_name(sweep: Sweep, node: int, matches: Callable[[str, str], bool]) -> None:
    parts = sweep.parts(node)
    words = [word for part in parts for word in sweep.labels[part].split()]
    if words:
        starts = sweep.by_prefix.get(words[0][:PREFIX], [])
        spans = (Span(start, start + len(words)) for start in starts)
        found = (span for span in spans if all(map(matches, words, sweep.forms[slice(*span)])))
        sweep.take([node, *parts], found)


def named_entity(sweep: Sweep, node: int) -> None:
    """1. A `name` and its parts take the same words, ignoring case."""
    _match_name(sweep, node, str.__eq__)


def fuzzy_named_entity(sweep: Sweep, node: int) -> None:
    """2. A `name` and its parts take words that start as they do."""
    _match_name(sweep, node, lambda part, form: part[:PREFIX] == form[:PREFIX])


def date_entity(sweep: Sweep, node: int) -> None:
    """3. A `date-entity` and its day, month and year take the words that spell them."""
    if sweep.labels[node] != "date-entity":
        return
    children = {e.role: e.target for e in sweep.graph.outgoing[node] if e.role in _DATE_FIELDS}
    fields = {role: sweep.labels[child] for role, child in children.items()}
    forms = sweep.forms
    spans = (
        Span(start, end)
        for start in range(len(forms))
        for end in range(start + 1, min(start + _LONGEST_DATE, len(forms)) + 1)
        if parse_date(forms[start:end]) == fields
    )
    if fields:
        sweep.take([node, *children.values()], spans)


def minus_polarity(sweep: Sweep, node: int) -> None:
    """4. `-` takes a negation word."""
    if sweep.labels[node] == "-":
        words = word_set("jamr_negations")
        sweep.take_word(node, (token for token, form in enumerate(sweep.forms) if form in words))


def single_concept(sweep: Sweep, node: int) -> None:
    """5. A concept takes its own word: as it stands, by lemma, as a number or by exception."""
    if sweep.labels[node] != "-":  # a hyphen is no negation
        sweep.take_word(node, sweep.by_reading.get(sweep.labels[node], []))


def fuzzy_single_concept(sweep: Sweep, node: int) -> None:
    """6. A concept takes the word that shares its longest prefix."""
    label = sweep.labels[node]
    if len(label) >= PREFIX:
        tokens = sweep.by_prefix.get(label[:PREFIX], [])
        shared = {token: _shared_prefix(label, sweep.forms[token]) for token in tokens}
        sweep.take_word(node, sorted(tokens, key=lambda token: -shared[token]))


def united_states(sweep: Sweep, node: int) -> None:
    """7. A name takes a listed alias, of one word or two (`U. S.`)."""
    parts = sweep.parts(node)
    name = " ".join(sweep.labels[part] for part in parts)
    if aliases := word_groups("jamr_aliases").get(name):
        spans = (Span(start, start + size) for start in range(len(sweep.forms)) for size in (1, 2))
        found = (span for span in spans if "".join(sweep.forms[slice(*span)]) in aliases)
        sweep.take([node, *parts], found)


def name_of_parts(sweep: Sweep, node: int) -> None:
    """A `name` whose parts were all aligned singly joins the first."""
    parts = sweep.parts(node)
    if all(sweep.spans[part] for part in parts):
        sweep.join(node, parts)


def entity_type(sweep: Sweep, node: int) -> None:
    """8. An entity's type joins its `:name`."""
    sweep.join(node, [sweep.graph.child(node, "name")])


def quantity(sweep: Sweep, node: int) -> None:
    """9. A `*-quantity` joins its `:unit`."""
    if sweep.labels[node].endswith("-quantity"):
        sweep.join(node, [sweep.graph.child(node, "unit")])


def person_of_thing_of(sweep: Sweep, node: int) -> None:
    """10. `person` or `thing` joins a child under an inverse role."""
    if sweep.labels[node] in ("person", "thing"):
        edges = sweep.graph.outgoing[node]
        sweep.join(node, (e.target for e in edges if is_inverse(e.role) and not e.mention))


def person(sweep: Sweep, node: int) -> None:
    """11. `person` joins its only child."""
    if sweep.labels[node] == "person":
        children = [edge.target for edge in sweep.graph.outgoing[node] if not edge.mention]
        if len(children) == 1:
            sweep.join(node, children)


def government_organization(sweep: Sweep, node: int) -> None:
    """12. The `:ARG*-of` child of `government-organization` joins it."""
    role, parent = sweep.graph.role(node), sweep.parent(node)
    governed = parent is not None and sweep.labels[parent] == "government-organization"
    if governed and role.startswith("ARG") and is_inverse(role):
        sweep.join(node, [parent])


def negative_prefix(sweep: Sweep, node: int) -> None:
    """13. A `:polarity` joins a parent whose word has a negative prefix."""
    if sweep.graph.role(node) == "polarity":
        prefixes = tuple(word_set("jamr_negative_prefixes"))
        if sweep.parent_word(node).startswith(prefixes):
            sweep.join(node, [sweep.parent(node)])


def superlative(sweep: Sweep, node: int) -> None:
    """14. A `:degree` joins a parent whose word ends in -est."""
    if sweep.graph.role(node) == "degree" and sweep.parent_word(node).endswith("est"):
        sweep.join(node, [sweep.parent(node)])


RULES: list[Callable[[Sweep, int], None]] = [
    named_entity,
    fuzzy_named_entity,
    date_entity,
    minus_polarity,
    single_concept,
    fuzzy_single_concept,
    united_states,
    name_of_parts,
    entity_type,
    quantity,
    person_of_thing_of,
    person,
    government_organization,
    negative_prefix,
    superlative,
]


def align_graph(graph: Amr, sentence: Sentence) -> Alignment:
    """Each rule in turn visits the nodes that are still unaligned, in written order.

    >>> from amrlit.graph.reader import parse_graph
    >>> from amrlit.text.tokenizer import tokenize
    >>> align_graph(parse_graph("(s / sleep-01 :ARG0 (b / boy))"), tokenize("Boys slept")).spans
    (Span(start=1, end=2), Span(start=0, end=1))
    """
    sweep = Sweep(graph, sentence)
    nodes = [node for node in range(len(graph.nodes)) if graph.role(node) != "wiki"]
    for rule in RULES:
        for node in nodes:
            if sweep.spans[node] is None:
                rule(sweep, node)
    return Alignment(tuple(sweep.spans))


class JamrAligner:
    """Aligns each sentence by itself; it learns nothing."""

    def align(
        self, examples: Sequence[Example], background: Sequence[Example] = ()
    ) -> list[Alignment]:
        return [align_graph(example.graph, example.sentence) for example in examples]
