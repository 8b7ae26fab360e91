"""Reads the links that a corpus holds: JAMR's or ISI's `::alignments`, or `~e.4` markers."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from amrlit.errors import AmrlitError
from amrlit.graph.alignment import Alignment, Span, isi_addresses
from amrlit.graph.blocks import parse_comment
from amrlit.graph.jamr_notation import jamr_addresses
from amrlit.graph.reader import Entry

_ISI = re.compile(r"([0-9]{1,9})-([0-9.]*[0-9])(\.r)?")
_JAMR = re.compile(r"(\*?)([0-9]{1,9})-([0-9]{1,9})\|([0-9.+]+)")
_LONGEST_GAP = 1


def file_tokens(entry: Entry) -> str:
    """The text whose tokens, split at spaces, a file's links count: `::tok`, or else `::snt`."""
    return entry.metadata.get("tok", entry.text)


@dataclass
class Links:
    """The tokens of an entry's nodes and, by edge number, roles. They need not be contiguous.

    `place` is where the links are written, for messages.
    """

    entry: Entry
    place: str
    nodes: dict[int, set[int]] = field(default_factory=dict)
    roles: dict[int, set[int]] = field(default_factory=dict)

    @cached_property
    def words(self) -> list[str]:
        return file_tokens(self.entry).split()

    def alignment(self) -> Alignment:
        """One span for each linked node and role: see `covering_span`."""
        nodes = map(self.nodes.get, range(len(self.entry.graph.nodes)))
        return Alignment(
            tuple(covering_span(tokens) if tokens else None for tokens in nodes),
            {edge: covering_span(tokens) for edge, tokens in self.roles.items()},
        )

    def add_isi(self, links: Iterable[tuple[int, str]]) -> None:
        """Add pairs of a token and an ISI address.

        The link of a re-entrant mention counts only for a node that has none of its own.
        """
        graph = self.entry.graph
        edges = {address: edge for edge, address in enumerate(isi_addresses(graph)[1])}
        mentions: dict[int, set[int]] = {}
        for token, address in links:
            self.check_token(token)
            edge = edges.get(address.removesuffix(".r"))
            if address == "1":
                self.nodes.setdefault(0, set()).add(token)
            elif edge is None:
                raise self.no_such_address(address)
            elif address.endswith(".r"):
                self.roles.setdefault(edge, set()).add(token)
            elif graph.edges[edge].mention:
                mentions.setdefault(edge, set()).add(token)
            else:
                self.nodes.setdefault(graph.edges[edge].target, set()).add(token)
        for edge in sorted(mentions):
            self.nodes.setdefault(graph.edges[edge].target, mentions[edge])

    def check_token(self, token: int) -> None:
        if not 0 <= token < len(self.words):
            line = "::tok" if "tok" in self.entry.metadata else "::snt"
            raise AmrlitError(
                f"{self.place}: a link names token {token}, but the {line} line has "
                f"{len(self.words)} token(s), counted from 0 at spaces. Give the tokens that "
                "were aligned in a '# ::tok' line, or align again."
            )

    def no_such_address(self, address: str) -> AmrlitError:
        return AmrlitError(
            f"{self.place}: the graph has nothing at the address {address}. "
            "If it was changed after it was aligned, align it again."
        )


def covering_span(tokens: Collection[int]) -> Span:
    """The first run of these tokens. A run carries on over a gap of one, as in `B @-@ Raf`.

    >>> covering_span({5, 7}), covering_span({2, 3, 9})
    (Span(start=5, end=8), Span(start=2, end=4))
    """
    start = end = min(tokens)
    for token in sorted(tokens):
        if token - end > _LONGEST_GAP:
            break
        end = token + 1
    return Span(start, end)


def read_links(entry: Entry) -> Links:
    """The links of an entry's `::alignments` line or, if that has none, of its inline markers.

    >>> from amrlit.graph.reader import parse_corpus
    >>> text = "# ::tok boys go\\n# ::alignments 1-2|0 0-1|0.0\\n(g / go-02 :ARG0 (b / boy))"
    >>> read_links(parse_corpus(text)[0]).nodes
    {0: {1}, 1: {0}}
    """
    items = entry.metadata.get("alignments", "").split()
    if not items:
        return _read_markers(entry)
    links = Links(entry, _place_of_line(entry))
    if "|" in items[0]:
        _add_jamr(links, _matches(_JAMR, items, links.place))
    else:
        found = _matches(_ISI, items, links.place)
        links.add_isi((int(match[1]), match[2] + (match[3] or "")) for match in found)
    return links


def has_links(entry: Entry) -> bool:
    """Whether an entry was aligned, even if to nothing."""
    return bool("alignments" in entry.metadata or entry.node_marks or entry.role_marks)


def require_links(entries: Sequence[Entry], remedy: str) -> None:
    """Raise for a file in which no graph was aligned."""
    aligned = {entry.block.source for entry in entries if has_links(entry)}
    for entry in entries:
        if entry.block.source not in aligned:
            raise AmrlitError(
                f"{entry.place}: this file has no alignments: neither '# ::alignments' lines "
                f"nor markers such as ~e.4. {remedy}"
            )


def _read_markers(entry: Entry) -> Links:
    links = Links(entry, entry.place)
    for marks, linked in ((entry.node_marks, links.nodes), (entry.role_marks, links.roles)):
        for key, tokens in marks.items():
            links.check_token(max(tokens))
            linked[key] = set(tokens)
    return links


def _add_jamr(links: Links, items: list[re.Match[str]]) -> None:
    nodes = {address: node for node, address in enumerate(jamr_addresses(links.entry.graph))}
    for item in items:
        coreferent, start, end = item[1], int(item[2]), int(item[3])
        if start >= end:
            raise AmrlitError(
                f"{links.place}: the span of {item[0]} is empty. Its end is excluded: "
                f"token {start} alone is {start}-{start + 1}."
            )
        links.check_token(end - 1)
        for address in item[4].split("+"):
            if address not in nodes:
                raise links.no_such_address(address)
            if not coreferent:
                links.nodes.setdefault(nodes[address], set()).update(range(start, end))


def _matches(notation: re.Pattern[str], items: list[str], place: str) -> list[re.Match[str]]:
    matches = []
    for item in items:
        if not (match := notation.fullmatch(item)):
            raise AmrlitError(
                f"{place}: {item[:40]!r} is not a link. Write the whole line in ISI notation "
                "(4-1.2) or in JAMR notation (4-5|0.1)."
            )
        matches.append(match)
    return matches


def _place_of_line(entry: Entry) -> str:
    block = entry.block
    lines = enumerate(block.comments, block.line - len(block.comments))
    numbers = [number for number, line in lines if "alignments" in parse_comment(line)]
    return f"{block.source}:{max(numbers, default=block.line)}"
