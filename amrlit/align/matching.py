"""Matching rules: every span that a node might stand for, judged by its spelling."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from os.path import commonprefix
from typing import NamedTuple

from amrlit.compact.compress import is_non_lexical, match_fragment
from amrlit.compact.entities import MAX_SPAN, NUMBER, Fragment, readings
from amrlit.graph.alignment import Span, token_span
from amrlit.graph.amr import Amr, strip_sense, unquote
from amrlit.text.morphology import without_negation
from amrlit.text.sentence import Sentence, fold
from amrlit.text.wordlists import word_groups, word_map, word_set

EXACT, STEM, TRIGGER, WEAK = 1.0, 0.7, 0.5, 0.3
"""How sure a match is."""

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_TIME = re.compile(r'"?([0-9]{1,2})(?::([0-9]{2}))?(?::00)?"?')


class Match(NamedTuple):
    """A span for a node. `inner` nodes, such as a name's parts, go with it."""

    span: Span
    strength: float
    inner: tuple[int, ...] = ()


class Scene:
    """A graph and its sentence, indexed for the rules."""

    def __init__(self, graph: Amr, sentence: Sentence) -> None:
        self.graph, self.sentence = graph, sentence
        self.texts = [bare_label(node.label) for node in graph.nodes]
        self.tokens: dict[str, list[int]] = {}
        self.stems: dict[str, list[tuple[int, str]]] = {}
        for token, spellings in enumerate(zip(sentence.forms, sentence.lemmas, strict=True)):
            for word in dict.fromkeys(spellings):
                self.tokens.setdefault(word, []).append(token)
                for stem in filter(None, (word, without_negation(word))):
                    self.stems.setdefault(stem[:3], []).append((token, stem))

    def parts(self, node: int) -> tuple[int, ...]:
        """The constants of a `name` node; none for any other node."""
        graph = self.graph
        if self.texts[node] != "name":
            return ()
        ops = [edge for edge in graph.outgoing[node] if edge.role.startswith("op")]
        ops.sort(key=lambda edge: (len(edge.role), edge.role))
        return tuple(edge.target for edge in ops if graph.nodes[edge.target].constant)

    @cached_property
    def open_nodes(self) -> list[int]:
        """The nodes to match: not `:wiki`, nor a name's parts or type, which go with the name."""
        graph = self.graph
        closed = {part for node in range(len(graph.nodes)) for part in self.parts(node)}
        for source, role, target, _ in graph.edges:
            if role == "wiki":
                closed.add(target)
            elif role == "name" and self.parts(target):
                closed.add(source)
        return [node for node in range(len(graph.nodes)) if node not in closed]

    @cached_property
    def entities(self) -> list[tuple[Span, dict[str, Fragment]]]:
        """The spans that read as a number, date or ordinal."""
        forms, found = self.sentence.forms, []
        for start in range(len(forms)):
            if _is_numeric(forms[start]):
                for end in range(start + 1, min(start + MAX_SPAN, len(forms)) + 1):
                    if read := readings(forms[start:end]):
                        found.append((Span(start, end), read))
                    elif not any(map(_is_numeric, forms[max(start, end - 2) : end])):
                        break
        return found

    def phrase(self, words: Sequence[str], gap: int = 0) -> Iterator[Span]:
        """Where these words follow one another, across hyphens and up to `gap` other tokens."""
        forms, lemmas = self.sentence.forms, self.sentence.lemmas
        for start in self.tokens.get(words[0], ()):
            found, skipped, end = 1, 0, start + 1
            while found < len(words) and end < len(forms) and skipped <= gap:
                if words[found] in (forms[end], lemmas[end]):
                    found += 1
                elif forms[end] != "-":
                    skipped += 1
                end += 1
            if found == len(words) and skipped <= gap:
                yield Span(start, start + 1 if skipped else end)

    def spelling(self, text: str) -> Iterator[Span]:
        """The spans that have just these letters and digits, however they are split."""
        letters = self._letters
        for start, first in enumerate(letters):
            if first and text.startswith(first):
                joined, end = first, start + 1
                while joined != text and text.startswith(joined) and end < len(letters):
                    joined, end = joined + letters[end], end + 1
                if joined in (text, text + "s"):
                    yield Span(start, end)
            elif first == text + "s":
                yield Span(start, start + 1)

    @cached_property
    def _letters(self) -> list[str]:
        return [letters(form) for form in self.sentence.forms]


Rule = Callable[[Scene, int], Iterator[Match]]


@lru_cache(maxsize=1 << 16)
def bare_label(label: str) -> str:
    """A label as a word would spell it."""
    return fold(unquote(label) if label[0] == '"' else strip_sense(label))


@lru_cache(maxsize=1 << 16)
def letters(text: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", text)


@lru_cache(maxsize=1 << 16)
def _is_numeric(form: str) -> bool:
    lists = ("numbers", "scales", "ordinals", "dates")
    return any(map(str.isdigit, form)) or any(form in word_map(name) for name in lists)


def same_word(scene: Scene, node: int) -> Iterator[Match]:
    """The label is a word or its lemma."""
    if scene.texts[node] not in ("-", "+", "") and not scene.parts(node):
        for token in scene.tokens.get(scene.texts[node], ()):
            yield Match(token_span(token), EXACT)


def same_phrase(scene: Scene, node: int) -> Iterator[Match]:
    """`at-last` is "at last", `put-out` is "put it out", and a string is its tokens."""
    text = scene.texts[node]
    if scene.graph.nodes[node].constant:
        if scene.graph.nodes[node].label[0] == '"' and letters(text):
            yield from (Match(span, EXACT) for span in scene.spelling(letters(text)))
    elif "-" in text.strip("-") and not scene.graph.nodes[node].label.endswith("-91"):
        words = text.split("-")
        spans = {*scene.phrase(words, gap=3), *scene.spelling(letters(text))}
        yield from (Match(span, EXACT + 0.2) for span in sorted(spans))
        if not text.endswith(("-quantity", "-entity")):
            yield from (Match(span, WEAK) for span in scene.phrase([max(words, key=len)]))


def same_stem(scene: Scene, node: int) -> Iterator[Match]:
    """The label and a word share four first letters, or all but the last of a short one."""
    text = scene.texts[node]
    if not text.replace("-", "").isalpha() or scene.parts(node) or is_abstract(scene, node):
        return
    # These have no stem to vary: `they` is not "then", nor is `thing` "think".
    whole = text in word_set("function_words") or is_non_lexical(text)
    for token, stem in scene.stems.get(text[:3], ()):
        shared = len(commonprefix([text, stem]))  # noqa: RUF071
        if whole and shared < len(text):
            continue
        if shared >= 4:
            yield Match(token_span(token), STEM * shared / len(text) + 0.1)
        elif shared == 3 and len(text) <= 4 and len(stem) > 3:
            yield Match(token_span(token), WEAK)


def is_abstract(scene: Scene, node: int) -> bool:
    """Whether a label is AMR's own coinage, whose first letters say nothing about its word."""
    return scene.graph.nodes[node].label.endswith(("-91", "-quantity", "-entity", "amr-unknown"))


def same_value(scene: Scene, node: int) -> Iterator[Match]:
    """A number, a date or an ordinal that a span reads as. A longer span is surer."""
    graph, text = scene.graph, scene.texts[node]
    if text in ("date-entity", "ordinal-entity") or text[-1:].isdigit():
        shared = {edge.target for edge in graph.edges if edge.mention}
        time = graph.child(node, "time") if text == "date-entity" else None
        for span, read in scene.entities:
            fragment = read.get(text if text.endswith("y") else NUMBER)
            origins = match_fragment(graph, node, fragment, shared) if fragment else None
            # "Afternoon" alone does not tell two dates apart: their times do.
            if origins and (time is None or time in origins):
                size = span.end - span.start + len(origins)
                yield Match(span, EXACT + 0.3 * size - 0.6, origins[1:])


def same_field(scene: Scene, node: int) -> Iterator[Match]:
    """One field of a date whose words lie apart: `:month 5` is "May"."""
    if role := _date_role(scene, node):
        label = scene.graph.nodes[node].label
        for span, read in scene.entities:
            date = read.get("date-entity")
            if date and [(r, value.label) for r, value in date.branches] == [(role, label)]:
                yield Match(span, EXACT)


def same_time(scene: Scene, node: int) -> Iterator[Match]:
    """A time on the twelve-hour clock: `"16:00"` is "four o'clock" or, less surely, "four"."""
    if _date_role(scene, node) == "time" and (time := _on_the_dial(scene.texts[node])):
        for span, read in scene.entities:
            fields = dict(read["date-entity"].branches) if "date-entity" in read else {}
            if fields.keys() == {"time"} and _on_the_dial(fields["time"].label) == time:
                yield Match(span, EXACT + 0.1)
            elif NUMBER in read and _on_the_dial(read[NUMBER].label) == time:
                yield Match(span, TRIGGER)


def _date_role(scene: Scene, node: int) -> str | None:
    above = scene.graph.incoming[node]
    return above.role if above and scene.texts[above.source] == "date-entity" else None


def _on_the_dial(text: str) -> tuple[int, int] | None:
    time = _TIME.fullmatch(text)
    return (int(time[1]) % 12, int(time[2] or 0)) if time and int(time[1]) <= 24 else None


def same_unit(scene: Scene, node: int) -> Iterator[Match]:
    """A unit's symbol or other spelling."""
    above = scene.graph.incoming[node]
    if above and above.role == "unit":
        for word in word_groups("units").get(
            f"{scene.texts[above.source]} {scene.texts[node]}", ()
        ):
            yield from (Match(span, EXACT) for span in scene.phrase([word]))


def trigger_word(scene: Scene, node: int) -> Iterator[Match]:
    """A listed word for the concept: "but" for `contrast-01`. Earlier ones are likelier."""
    label = scene.graph.nodes[node].label
    words = word_groups("triggers").get(label if label[0] == '"' else scene.texts[node], ())
    if label == "amr-unknown" and scene.graph.role(node) == "polarity":
        words = ("?",)
    for rank, word in enumerate(words):
        for span in scene.phrase(word.split()):
            yield Match(span, TRIGGER - 0.01 * rank + 0.1 * (span.end - span.start - 1))


def same_name(scene: Scene, node: int) -> Iterator[Match]:
    """A name by its spelling; failing that by a demonym, by initials, or by some of its parts."""
    parts = scene.parts(node)
    words = [scene.texts[part] for part in parts]
    whole = letters("".join(words))
    if not whole:
        return
    spans = list(scene.spelling(whole))
    for span in spans:
        yield Match(span, EXACT + 0.2 * (span.end - span.start), parts)
    demonyms = word_groups("demonyms").get(unquote(scene.graph.nodes[parts[-1]].label), ())
    initials = "".join(word[:1] for word in words if word not in ("of", "and", "the", "for"))
    others = [letters("".join([*words[:-1], word])) for word in demonyms]
    for text in others + [initials] * (len(initials) > 1):
        for span in scene.spelling(text):
            if text != initials or scene.sentence.words[span.start].isupper():
                spans.append(span)
                yield Match(span, EXACT, parts)
    alike = [
        token
        for token, form in enumerate(scene.sentence.forms)
        if not any(start <= token < end for start, end in spans)
        and any(_resembles(letters(word), letters(form)) for word in words)
    ]
    for start in alike:
        if start - 1 not in alike:
            end = start + 1
            while end in alike and end - start < len(words):
                end += 1
            yield Match(Span(start, end), WEAK + 0.4 * (end - start) / len(words), parts)


def _resembles(part: str, word: str) -> bool:
    if len(part) < 3 or len(word) < 3 or word in ("the", "and", "for"):
        return False
    return part in word or part[:4] == word[:4] or part.startswith(word)


RULES: tuple[Rule, ...] = (
    same_name,
    same_value,
    same_field,
    same_time,
    same_word,
    same_phrase,
    same_unit,
    same_stem,
    trigger_word,
)


def find_matches(scene: Scene, rules: Sequence[Rule] = RULES) -> dict[int, list[Match]]:
    """For each open node, the strongest match on each span that any rule finds."""
    found = {}
    for node in scene.open_nodes:
        best: dict[Span, Match] = {}
        for rule in rules:
            for match in rule(scene, node):
                if match.span not in best or match.strength > best[match.span].strength:
                    best[match.span] = match
        found[node] = list(best.values())
    return found
