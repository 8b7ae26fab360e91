"""Writes a made-up corpus in the layout of LDC2020T02, to rehearse a run at real size.

    python scripts/synthetic_corpus.py FOLDER [--size 55000] [--seed 0]
    python train.py dataset=2020 dataset.root=FOLDER

A small grammar writes each sentence and its graph together. Function words are English, and most
content words are invented. It measures time and memory; a score on it means nothing.
"""

import math
import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from pathlib import Path
from typing import Annotated

import typer

from amrlit.corpus.ldc import RELEASES, SPLIT_FOLDERS
from amrlit.graph.alignment import Alignment, Span, format_isi
from amrlit.graph.amr import Amr, Edge, Node, quote
from amrlit.graph.writer import format_graph

RELEASE = RELEASES["2020"]
SECTIONS = {
    "training": ("bolt", "cctv", "dfa", "proxy", "xinhua"),
    "dev": ("bolt", "dfa", "proxy", "xinhua"),
    "test": ("bolt", "dfa", "proxy", "xinhua"),
}
ONSETS = re.findall(r"\w+", "b bl br c ch cl d dr f fl g gr h j k l m n p pl pr r s sh st t tr v w")
CODAS = re.findall(r"\w+", "ck ct ft lk lm lp lt mp nd nk nt pt rb rd rk rm rn rt sk st")
PRONOUNS = {"I": "i", "you": "you", "he": "he", "she": "she", "we": "we", "they": "they"}
POSSESSIVES = {"my": "i", "your": "you", "his": "he", "her": "she", "our": "we", "their": "they"}
PREPOSITIONS = {
    "in": ("location", "location", "time", "manner"),
    "to": ("ARG2", "ARG2", "destination"),
    "for": ("ARG2", "purpose", "beneficiary"),
    "with": ("ARG2", "instrument", "accompanier"),
    "from": ("ARG3", "source"),
    "about": ("topic",),
}
COUNTRIES = {"Chinese": "China", "U.S.": "United States", "French": "France", "Iraqi": "Iraq"}
UNITS = {"dollar": "monetary", "year": "temporal", "day": "temporal", "mile": "distance"}


class Vocabulary:
    """Invented words without end. Ranks follow Zipf and Mandelbrot's law with exponent 2, so the
    number of different words grows as the root of the text's length, as Heaps's law has it."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.words: dict[tuple[str, int], str] = {}
        self.taken: set[str] = set()

    def draw(self, kind: str, breadth: float) -> str:
        """A word of this kind. Half of all draws fall on the `breadth` commonest."""
        rank = int(breadth * (1 / (1 - self.rng.random()) - 1))
        if (kind, rank) not in self.words:
            self.words[kind, rank] = self._invent(1 + (rank > 20) + (rank > 1000))
        return self.words[kind, rank]

    def _invent(self, syllables: int) -> str:
        while True:
            word = "".join(
                self.rng.choice(ONSETS) + self.rng.choice("aeiou") for _ in range(syllables)
            ) + self.rng.choice(CODAS)
            if word not in self.taken:
                self.taken.add(word)
                return word


@dataclass(eq=False)
class Concept:
    """A node under construction. One that is a child twice becomes a re-entrancy."""

    label: str
    token: int | None = None
    constant: bool = False
    children: list[tuple[str, "Concept"]] = field(default_factory=list)

    def add(self, role: str, child: "Concept") -> "Concept":
        if child is not self and all(child is not other for _, other in self.children):
            self.children.append((role, child))
        return self

    def has(self, role: str) -> bool:
        return any(role == other for other, _ in self.children)


class Sentence:
    """Writes tokens from left to right. Each phrase runs until about token `end`."""

    def __init__(self, vocabulary: Vocabulary, length: int) -> None:
        self.vocabulary = vocabulary
        self.rng = vocabulary.rng
        self.tokens: list[str] = []
        self.pronouns: dict[str, Concept] = {}
        self.doubled_variable = False
        self.top = self.clause(length - 1) if length > 3 else self.noun_phrase(length - 1)
        self.say(".")
        self.tokens[0] = self.tokens[0][0].upper() + self.tokens[0][1:]

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def say(self, *tokens: str) -> None:
        self.tokens += tokens

    def word(self, token: str, label: str, constant: bool = False) -> Concept:
        self.say(token)
        return Concept(label, len(self.tokens) - 1, constant)

    def room(self, end: int) -> int:
        return end - len(self.tokens)

    def within(self, most: int) -> int:
        return len(self.tokens) + self.rng.randint(1, max(1, most))

    def clause(self, end: int, subject: Concept | None = None, role: str = "ARG0") -> Concept:
        if subject is None and self.room(end) > self.rng.randint(12, 45):
            return self.coordination(end)
        subject = subject or self.noun_phrase(self.within(min(7, self.room(end) // 2)))
        verb = self.verb()
        if role:
            verb.add(role, subject)
        while self.room(end) > 0:
            self.complement(verb, subject, end)
        return verb

    def coordination(self, end: int) -> Concept:
        clauses: list[Concept] = []
        while self.room(end) > 30 or not clauses:
            clauses.append(self.clause(self.within(min(26, self.room(end) - 9)) + 3))
            self.say(",")
        if len(clauses) == 1 and self.chance(0.3):
            top, role = self.word("but", "contrast-01"), "ARG"
        else:
            top, role = self.word("and", "and"), "op"
        for number, clause in enumerate([*clauses, self.clause(end)], 1):
            top.add(f"{role}{number}", clause)
        return top

    def verb(self) -> Concept:
        negation = None
        if self.chance(0.08):
            self.say("did")
            negation = self.word(self.rng.choice(("not", "n't")), "-", constant=True)
        elif self.tokens[-1] != "to" and self.chance(0.35):
            self.say(self.rng.choice(("is", "was", "has", "will", "had", "would")))
        stem = self.vocabulary.draw("verb", 26)
        bare = negation or self.tokens[-1] in ("to", "will", "would")
        ending = "" if bare else self.rng.choice(("ed", "ed", "ed", "s", "ing"))
        verb = self.word(stem + ending, f"{stem}-{'02' if self.chance(0.04) else '01'}")
        return verb.add("polarity", negation) if negation else verb

    def complement(self, verb: Concept, subject: Concept, end: int) -> None:
        room = self.room(end)
        if not verb.has("ARG1"):
            if room > 2 and self.chance(0.25):
                self.say("to")
                verb.add("ARG1", self.clause(end, subject))
            elif room > 5 and self.chance(0.25):
                self.say("that")
                verb.add("ARG1", self.clause(end))
            else:
                verb.add("ARG1", self.noun_phrase(self.within(min(room, 10))))
        elif room == 1:
            stem = self.vocabulary.draw("adjective", 14)
            verb.add("manner", self.word(f"{stem}ly", stem))
        elif room > 5 and self.chance(0.3):
            cause = self.word("because", "cause-01")
            verb.add("ARG1-of", cause.add("ARG0", self.clause(end)))
        elif room > 2 and not verb.has("time") and self.chance(0.15):
            self.say("on")
            verb.add("time", self.date())
        else:
            preposition = self.rng.choice(list(PREPOSITIONS))
            role = self.rng.choice(PREPOSITIONS[preposition])
            self.say(preposition)
            phrase = self.noun_phrase(self.within(min(room - 1, 8)))
            verb.add("mod" if verb.has(role) else role, phrase)

    def noun_phrase(self, end: int) -> Concept:
        room = self.room(end)
        if room <= 2 and self.chance(0.4):
            return self.pronoun(PRONOUNS)
        if room <= 3 and self.chance(0.3):
            return self.name() if self.chance(0.85) else self.quantity()
        modifiers = []
        if room > 1 and self.chance(0.12):
            modifiers.append(("poss", self.pronoun(POSSESSIVES)))
        elif room > 1:
            self.say(self.rng.choice(("the", "the", "a")))
        while self.room(end) > 1 and self.chance(0.4):
            modifiers.append(("mod", self.country() if self.chance(0.1) else self.adjective()))
        noun = self.noun()
        for role, modifier in modifiers:
            noun.add(role, modifier)
        if self.room(end) > 3 and self.chance(0.4):
            self.say("which")
            noun.add("ARG0-of", self.clause(end, noun, role=""))
        elif self.room(end) > 1:
            self.say("of")
            noun.add(self.rng.choice(("poss", "part-of", "mod")), self.noun_phrase(end))
        return noun

    def noun(self) -> Concept:
        if self.chance(0.12):
            stem = self.vocabulary.draw("verb", 26)
            if self.chance(0.7):
                return self.word(f"{stem}ment", f"{stem}-01")
            agent = self.word(f"{stem}er", "person")
            return agent.add("ARG0-of", Concept(f"{stem}-01", agent.token))
        stem = self.vocabulary.draw("noun", 63)
        return self.word(f"{stem}s" if self.chance(0.25) else stem, stem)

    def adjective(self) -> Concept:
        stem = self.vocabulary.draw("adjective", 14)
        return self.word(stem, stem)

    def pronoun(self, forms: dict[str, str]) -> Concept:
        used = [token for token, label in forms.items() if label in self.pronouns]
        token = self.rng.choice(used if used and self.chance(0.6) else list(forms))
        return self.pronouns.setdefault(forms[token], self.word(token, forms[token]))

    def name(self) -> Concept:
        words = [self.vocabulary.draw("name", 680).title() for _ in range(1 + self.chance(0.4))]
        kinds = ("person", "person", "city", "organization", "company")
        kind = kinds[sum(map(ord, words[0])) % len(kinds)]
        parts = [self.word(word, quote(word), constant=True) for word in words]
        return _entity(kind, parts, "-" if len(words) > 1 else quote(words[0]))

    def country(self) -> Concept:
        """A name that is not the words of the text."""
        token, name = self.rng.choice(list(COUNTRIES.items()))
        self.say(token)
        parts = [Concept(quote(word), len(self.tokens) - 1, True) for word in name.split()]
        return _entity("country", parts, quote(name.replace(" ", "_")))

    def quantity(self) -> Concept:
        number = str(int(self.rng.paretovariate(0.5)) + 1)
        unit, kind = self.rng.choice(list(UNITS.items()))
        quantity = Concept(f"{kind}-quantity").add("quant", self.word(number, number, True))
        return quantity.add("unit", self.word(f"{unit}s", unit))

    def date(self, layout: str = "%B %d , %Y") -> Concept:
        day = date(2000, 1, 1) + timedelta(self.rng.randrange(4000))
        start = len(self.tokens)
        self.say(*day.strftime(layout).replace(" 0", " ").split())
        last = len(self.tokens) - 1
        entity = Concept("date-entity")
        for role, token in ("month", start), ("day", min(start + 1, last)), ("year", last):
            entity.add(role, Concept(str(getattr(day, role)), token, constant=True))
        return entity

    @property
    def text(self) -> str:
        """Raw text, with punctuation and clitics attached."""
        return re.sub(r" (?=[.,](?: |$)|n't\b)", "", " ".join(self.tokens))

    def graph(self) -> tuple[Amr, list[int | None]]:
        """The graph, and the token of each of its nodes."""
        numbers: dict[Concept, int] = {}
        nodes: list[Node] = []
        edges: list[Edge] = []
        initials: dict[str, int] = {}

        def visit(concept: Concept) -> None:
            numbers[concept] = len(nodes)
            variable = None
            if not concept.constant:
                initial = concept.label[0]
                count = initials[initial] = initials.get(initial, 0) + 1
                variable = f"{initial}{count if count > 1 else ''}"
            nodes.append(Node(concept.label, variable))
            for role, child in concept.children:
                mention = child in numbers
                edges.append(Edge(numbers[concept], role, numbers.get(child, len(nodes)), mention))
                if not mention:
                    visit(child)

        visit(self.top)
        if self.doubled_variable:
            nodes[-1] = Node(nodes[-1].label, nodes[0].variable)
        return Amr(tuple(nodes), tuple(edges)), [concept.token for concept in numbers]


def _entity(kind: str, parts: list[Concept], wiki: str) -> Concept:
    name = Concept("name", children=[(f"op{n}", part) for n, part in enumerate(parts, 1)])
    return Concept(kind).add("wiki", Concept(wiki, constant=True)).add("name", name)


def doubled_variable(sentence: Sentence) -> None:
    sentence.top.add("mod", sentence.word("Indeed", "indeed"))
    sentence.doubled_variable = True


def duplicate_triple(sentence: Sentence) -> None:
    again = sentence.word("Again", "again")
    sentence.top.children += [("mod", again), ("mod", again)]


def empty_graph(sentence: Sentence) -> None:
    sentence.tokens, sentence.top = ["..."], Concept("amr-empty")


def control_characters(sentence: Sentence) -> None:
    sentence.say("Well\x85", "that\x92s", "it", ".")


def emoticon(sentence: Sentence) -> None:
    face = sentence.rng.choice((":)", ":-(", ";-))"))
    value = sentence.word(face, quote(face), constant=True)
    sentence.top.add("mod", Concept("emoticon").add("value", value))


def markup(sentence: Sentence) -> None:
    address = f"http://example.org/{sentence.vocabulary.draw('noun', 54)}?page=1"
    sentence.say("<a")
    value = sentence.word(f'href="{address}">', quote(address), constant=True)
    sentence.say("link", "</a>")
    sentence.top.add("source", Concept("url-entity").add("value", value))


def very_long(sentence: Sentence) -> None:
    sentence.tokens, sentence.pronouns = [], {}
    sentence.top = sentence.coordination(sentence.rng.randint(205, 260))


def bare_date(layout: str) -> Callable[[Sentence], None]:
    def rewrite(sentence: Sentence) -> None:
        sentence.tokens = []
        sentence.top = sentence.date(layout)

    return rewrite


ODDITIES = (
    doubled_variable,
    duplicate_triple,
    empty_graph,
    control_characters,
    emoticon,
    markup,
    very_long,
    bare_date("%Y-%m-%d"),
    bare_date("%y%m%d"),
)


def sentences(size: int, seed: int) -> Iterator[Sentence]:
    """Sentences of log-normal length. However few they are, each oddity is among them."""
    vocabulary = Vocabulary(random.Random(seed))
    gap = max(1, min(250, size // len(ODDITIES)))
    for number in range(size):
        length = math.ceil(vocabulary.rng.lognormvariate(2.76, 0.64))
        sentence = Sentence(vocabulary, max(2, length))
        if number % gap == 0:
            ODDITIES[number // gap % len(ODDITIES)](sentence)
        yield sentence


def entries(sentence: Sentence, name: str) -> tuple[str, str]:
    """A sentence as the release's two copies have it: plain, and with ISI alignments."""
    graph, tokens = sentence.graph()
    spans = tuple(None if token is None else Span(token, token + 1) for token in tokens)
    marked = tuple(
        node if token is None else Node(f"{node.label}~e.{token}", node.variable)
        for node, token in zip(graph.nodes, tokens, strict=True)
    )
    head = f"# ::id {name} ::date 2020-01-15T00:00:00 ::annotator synthetic ::preferred\n"
    return (
        f"{head}# ::snt {sentence.text}\n# ::save-date Wed Jan 15, 2020 ::file {name}.txt\n"
        f"{format_graph(graph)}\n\n",
        f"{head}# ::tok {' '.join(sentence.tokens)}\n"
        f"# ::alignments {format_isi(graph, Alignment(spans))}\n"
        f"{format_graph(Amr(marked, graph.edges))}\n\n",
    )


def write_corpus(folder: Path, size: int = 55_000, seed: int = 0) -> dict[str, float]:
    """Write `size` graphs, split in the release's proportions, and return their statistics."""
    dev, test = (max(4, round(size * part / sum(RELEASE.sizes))) for part in RELEASE.sizes[1:])
    sizes = dict(zip(SPLIT_FOLDERS.values(), (size - dev - test, dev, test), strict=True))
    stream = sentences(size, seed)
    statistics = Statistics()
    files: dict[str, list[str]] = {}
    aligned_prefix = RELEASE.prefix.replace("amrs", "alignments")
    for split, count in sizes.items():
        for number in range(count):
            section = SECTIONS[split][number * len(SECTIONS[split]) // count]
            sentence = next(stream)
            statistics.add(sentence)
            plain, aligned = entries(sentence, f"{section}_{split}.{number + 1}")
            for name, text in {
                f"amrs/split/{split}/{RELEASE.prefix}-{split}-{section}": plain,
                f"amrs/unsplit/{RELEASE.prefix}-{section}": plain,
                f"alignments/split/{split}/{aligned_prefix}-{split}-{section}": aligned,
                f"alignments/unsplit/{aligned_prefix}-{section}": aligned,
            }.items():
                files.setdefault(name, []).append(text)
    for name, texts in files.items():
        path = folder / "data" / f"{name}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        header = f"# Synthetic corpus, not the LDC's; number of AMRs: {len(texts)}\n\n"
        path.write_text(header + "".join(texts), encoding="utf-8", newline="\n")
    return statistics.summary()


@dataclass
class Statistics:
    """What makes a corpus hard to align and train on."""

    lengths: list[int] = field(default_factory=list)
    words: set[str] = field(default_factory=set)
    concepts: set[str] = field(default_factory=set)
    nodes: int = 0
    reentrancies: int = 0
    arcs: list[int] = field(default_factory=list)

    def add(self, sentence: Sentence) -> None:
        graph, tokens = sentence.graph()
        self.lengths.append(len(sentence.tokens))
        self.words.update(token.lower() for token in sentence.tokens)
        self.concepts.update(node.label for node in graph.nodes if not node.constant)
        self.nodes += len(graph.nodes)
        self.reentrancies += sum(edge.mention for edge in graph.edges)
        ends = ((tokens[edge.source], tokens[edge.target]) for edge in graph.edges)
        self.arcs += [abs(a - b) for a, b in ends if a is not None and b is not None]

    def summary(self) -> dict[str, float]:
        return {
            "graphs": len(self.lengths),
            "tokens a sentence": sum(self.lengths) / len(self.lengths),
            "longest sentence": max(self.lengths),
            "sentences over 200 tokens": sum(length > 200 for length in self.lengths),
            "words": len(self.words),
            "concepts": len(self.concepts),
            "nodes a token": self.nodes / sum(self.lengths),
            "re-entrancies a graph": self.reentrancies / len(self.lengths),
            "share of arcs within 5 tokens": sum(arc <= 5 for arc in self.arcs) / len(self.arcs),
        }


def main(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.", file_okay=False)],
    size: Annotated[int, typer.Option(min=20, help="Graphs in all splits together.")] = 55_000,
    seed: int = 0,
) -> None:
    """Write a made-up corpus in the layout of LDC2020T02, and print its statistics."""
    if folder.exists() and any(folder.iterdir()):
        raise typer.BadParameter(f"{folder} is not empty, and might hold the real release.")
    for name, value in write_corpus(folder, size, seed).items():
        print(f"{name:30}{round(value, 2):>10,}")


if __name__ == "__main__":
    typer.run(main)
