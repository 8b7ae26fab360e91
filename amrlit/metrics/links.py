"""Precision, recall and F1 of alignments against gold links, counted over nodes.

A node is right when it shares a token with its gold span. The values of `:wiki` are left out on
both sides, as they are looked up and not read from the sentence; so are the links of roles.
"""

import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from difflib import SequenceMatcher
from typing import Any

from amrlit.errors import AmrlitError
from amrlit.graph.alignment import Alignment
from amrlit.graph.amr import Amr, unquote
from amrlit.graph.blocks import read_text
from amrlit.graph.file_links import Links, has_links, read_links, require_links
from amrlit.graph.reader import Entry, parse_corpus
from amrlit.text.sentence import fold

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class LinkScore:
    """Counts of nodes: those that are right, those that were aligned, and those with gold links.

    >>> print(LinkScore(sentences=1, right=3, predicted=4, gold=6))
    Precision  75.0  (3 of 4 aligned nodes)
    Recall     50.0  (3 of 6 gold nodes)
    F1         60.0  (1 sentence(s))
    """

    sentences: int
    right: int
    predicted: int
    gold: int

    @property
    def precision(self) -> float:
        return self.right / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return self.right / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(self.predicted + self.gold, 1)

    def as_dict(self) -> dict[str, float]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1, **asdict(self)}

    def __str__(self) -> str:
        return (
            f"Precision {100 * self.precision:5.1f}  "
            f"({self.right:,} of {self.predicted:,} aligned nodes)\n"
            f"Recall    {100 * self.recall:5.1f}  ({self.right:,} of {self.gold:,} gold nodes)\n"
            f"F1        {100 * self.f1:5.1f}  ({self.sentences:,} sentence(s))"
        )


def score_links(
    alignments: Sequence[Alignment], words: Sequence[Sequence[str]], gold: Mapping[int, Links]
) -> LinkScore:
    """Score the sentences that `gold` has, by position. Their `words` may be cut differently."""
    right = predicted = expected = 0
    for position, links in gold.items():
        graph = links.entry.graph
        overlaps = overlapping_tokens(words[position], links.words)
        for node, span in enumerate(alignments[position].spans):
            if graph.role(node) == "wiki":
                continue
            tokens = links.nodes.get(node, set())
            expected += bool(tokens)
            if span:
                predicted += 1
                right += any(overlaps[token] & tokens for token in range(*span))
    return LinkScore(len(gold), right, predicted, expected)


def overlapping_tokens(words: Sequence[str], others: Sequence[str]) -> list[set[int]]:
    """For each word, the tokens that share a character with it in another cut of the sentence.

    >>> overlapping_tokens(["B-Raf", "is", "n't"], ["B", "@-@", "Raf", "isn't"])
    [{0, 1, 2}, {3}, {3}]
    """
    if list(words) == list(others):
        return [{token} for token in range(len(words))]
    (text, owners), (other_text, other_owners) = _characters(words), _characters(others)
    blocks = [(0, 0, len(text))]
    if text != other_text:
        blocks = [*SequenceMatcher(None, text, other_text, autojunk=False).get_matching_blocks()]
    overlaps: list[set[int]] = [set() for _ in words]
    for start, other_start, size in blocks:
        for offset in range(size):
            overlaps[owners[start + offset]].add(other_owners[other_start + offset])
    return overlaps


def _characters(words: Sequence[str]) -> tuple[str, list[int]]:
    """A sentence without spaces, and the token of each character."""
    forms = [fold(word) for word in words]
    return "".join(forms), [token for token, form in enumerate(forms) for _ in form]


def read_gold(path: str, entries: Sequence[Entry]) -> dict[int, Links]:
    """Gold links by position in `entries`, from LEAMR's subgraph JSON or an aligned AMR file.

    Sentences are paired by id, or in order where ids are missing or repeated.
    """
    text = read_text(path)
    if text.lstrip()[:1] in ("{", "["):
        gold, size = _from_json(text, path, entries)
    else:
        gold, size = _from_corpus(text, path, entries)
    if not gold:
        raise AmrlitError(
            f"{path}: none of its ids is that of a graph being aligned. "
            "Align the file that these links were made for."
        )
    if len(gold) < size:
        absent = f"{size - len(gold):,} of its {size:,} sentences"
        log.warning(f"{path}: {absent} have no match in the input, and are not scored.")
    return gold


def _from_json(text: str, path: str, entries: Sequence[Entry]) -> tuple[dict[int, Links], int]:
    try:
        sentences = json.loads(text)
    except json.JSONDecodeError as error:
        raise AmrlitError(f"{path}:{error.lineno}: not JSON: {error.msg}.") from None
    if not isinstance(sentences, dict) or not all(map(_are_subgraphs, sentences.values())):
        raise AmrlitError(
            f"{path}: expected LEAMR's subgraph alignments: "
            '{"ID": [{"tokens": [4], "nodes": ["1.2"]}, ...], ...}.'
        )
    gold = {}
    for position, entry in enumerate(entries):
        if entry.id in sentences:
            gold[position] = Links(entry, f"{path}: {entry.id} ({entry.place})")
            gold[position].add_isi(
                (token, address)
                for subgraph in sentences[entry.id]
                for token in subgraph["tokens"]
                for address in subgraph["nodes"]
            )
    return gold, len(sentences)


def _are_subgraphs(subgraphs: Any) -> bool:
    def list_of(kind: type, value: Any) -> bool:
        return isinstance(value, list) and all(isinstance(item, kind) for item in value)

    return list_of(dict, subgraphs) and all(
        list_of(int, subgraph.get("tokens")) and list_of(str, subgraph.get("nodes"))
        for subgraph in subgraphs
    )


def _from_corpus(text: str, path: str, entries: Sequence[Entry]) -> tuple[dict[int, Links], int]:
    corpus = parse_corpus(text, path)
    if not corpus:
        raise AmrlitError(f"{path} holds no graph. Name an AMR file with alignments.")
    require_links(corpus, "Name an aligned file, or LEAMR's subgraph JSON.")
    by_id = {entry.id: entry for entry in corpus if entry.id}
    if len(by_id) == len(corpus) and any(entry.id for entry in entries):
        pairs = {n: by_id[entry.id] for n, entry in enumerate(entries) if entry.id in by_id}
    elif len(corpus) == len(entries):
        pairs = dict(enumerate(corpus))
    else:
        raise AmrlitError(
            f"{path} has {len(corpus):,} graph(s) and the input has {len(entries):,}. "
            "Give each graph its own '# ::id', or the same graphs in the same order."
        )
    if changed := [n for n in pairs if _shape(pairs[n].graph) != _shape(entries[n].graph)]:
        first = f"{pairs[changed[0]].place}: this is not the graph at {entries[changed[0]].place}"
        if len(changed) == len(pairs):
            raise AmrlitError(f"{first}, and no other pair is alike. Align the gold file itself.")
        log.warning(f"{first}. {len(changed):,} such pair(s) cannot be compared.")
    alike = sorted(pairs.keys() - changed)
    gold = {n: read_links(pairs[n]) for n in alike if has_links(pairs[n])}
    return gold, sum(map(has_links, corpus))


def _shape(graph: Amr) -> tuple[object, ...]:
    """A graph without its variables' names and its quotes, in which releases differ."""
    return [unquote(node.label) for node in graph.nodes], graph.edges
