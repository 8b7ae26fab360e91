"""The one reader of PENMAN notation."""

import logging
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import penman

from amrlit.errors import AmrlitError
from amrlit.graph.amr import Amr, Edge, Node
from amrlit.graph.blocks import Block, cut_blocks, read_text

logging.getLogger("penman").setLevel(logging.ERROR)  # what it warns of is raised here, with a line

_MARKER = re.compile(r"~(?:[a-z]\.?)?(\d+(?:,\d+)*)$")
_STRING_OR_COMMENT = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|^\s*#.*')


@dataclass(frozen=True)
class Entry:
    """A graph of a corpus, with the lines that it came from.

    `node_marks` and `role_marks` hold the tokens of inline markers (`~e.4`), by node and by edge.
    A node without a marker of its own has that of its first marked mention.
    """

    graph: Amr
    block: Block
    node_marks: Mapping[int, list[int]]
    role_marks: Mapping[int, list[int]]

    @property
    def metadata(self) -> Mapping[str, str]:
        return self.block.metadata

    @property
    def id(self) -> str | None:
        return self.metadata.get("id") or None

    @property
    def place(self) -> str:
        """`file:line`, for messages."""
        return f"{self.block.source}:{self.block.line}"

    @property
    def text(self) -> str:
        """The sentence."""
        for key in ("snt", "tok"):
            if key in self.metadata:
                return self.metadata[key]
        raise AmrlitError(f"{self.place}: this graph has no sentence. Add a '# ::snt' line.")


def read_corpus(path: str | Path) -> list[Entry]:
    """Every graph of a file. A damaged one raises, with file, line and cause."""
    return parse_corpus(read_text(path), str(path))


def parse_corpus(text: str, source: str = "<text>") -> list[Entry]:
    """Every graph of a text."""
    return [parse_block(block) for block in cut_blocks(text, source)]


def parse_graph(text: str) -> Amr:
    """The graph of one PENMAN text.

    >>> parse_graph("(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))").edges[-1]
    Edge(source=2, role='ARG0', target=1, mention=True)
    """
    entries = parse_corpus(text)
    if len(entries) != 1:
        raise AmrlitError(f"expected one graph, but the text holds {len(entries)}.")
    return entries[0].graph


def parse_block(block: Block) -> Entry:
    """The graph of one block."""
    if block.fault:
        stop = "" if block.fault.endswith((".", "?")) else "."
        raise AmrlitError(f"{block.source}:{block.line}: {block.fault}{stop}")
    text = "\n".join("" if line.lstrip()[:1] == "#" else line for line in block.lines)
    try:
        # A sentinel graph shows whether penman, which stops silently, consumed all the text.
        trees = list(penman.iterparse([*text.split("\n"), "(end)"]))
    except penman.DecodeError as error:
        line = block.line + min(error.lineno or 1, len(block.lines)) - 1
        raise AmrlitError(f"{block.source}:{line}: not PENMAN notation: {error.message}.") from None
    if not trees:
        raise AmrlitError(
            f"{block.source}:{block.line}: expected a graph or a '#' comment, "
            f"but found {text.strip()[:40]!r}."
        )
    if len(trees) != 2:
        raise AmrlitError(
            f"{block.source}:{block.line + len(block.lines) - 1}: text follows the end of the "
            "graph. Is there a closing bracket too many?"
        )
    return _Flattener(block).entry(trees[0].node)


class _Flattener:
    """Numbers the nodes of a penman tree. A variable that is defined twice gives two nodes."""

    def __init__(self, block: Block) -> None:
        self.block = block
        self.nodes: list[Node] = []
        self.edges: list[tuple[int, str, int | str]] = []
        self.defined: dict[str, int] = {}
        self.node_marks: dict[int, list[int]] = {}
        self.role_marks: dict[int, list[int]] = {}
        self.mention_marks: dict[int, list[int]] = {}
        self.variables: set[str] = set()

    def entry(self, top: Any) -> Entry:
        self.variables = {variable for variable, _ in penman.Tree(top).nodes()}
        self.add(top)
        edges = tuple(
            Edge(source, role, target)
            if isinstance(target, int)
            else Edge(source, role, self.defined[target], True)
            for source, role, target in self.edges
        )
        for edge, tokens in self.mention_marks.items():
            self.node_marks.setdefault(edges[edge].target, tokens)
        return Entry(Amr(tuple(self.nodes), edges), self.block, self.node_marks, self.role_marks)

    def add(self, tree: Any) -> None:
        variable, branches = tree
        if not branches or branches[0][0] != "/" or not branches[0][1]:
            opened = sum(not node.constant for node in self.nodes)
            raise self.error(f"the node '({variable or ''}' has no concept", "(", opened)
        node = len(self.nodes)
        if self.defined.setdefault(variable, node) != node:
            while variable in self.variables:
                variable += "_"
            self.variables.add(variable)
        self.nodes.append(Node(_unmark(branches[0][1], self.node_marks, node), variable))
        for role, target in branches[1:]:
            if target is None or role == ":":
                raise self.error(
                    f"the role '{role}' lacks a name or a target", ":", len(self.edges)
                )
            role = _unmark(role[1:], self.role_marks, len(self.edges))
            if isinstance(target, tuple):
                self.edges.append((node, role, len(self.nodes)))
                self.add(target)
            elif (name := target.partition("~")[0]) in self.variables:
                _unmark(target, self.mention_marks, len(self.edges))
                self.edges.append((node, role, name))
            else:
                self.edges.append((node, role, len(self.nodes)))
                self.nodes.append(Node(_unmark(target, self.node_marks, len(self.nodes))))

    def error(self, cause: str, sign: str, index: int) -> AmrlitError:
        """An error on the line of the graph's bracket or colon with this index."""
        numbers = [
            number
            for number, line in enumerate(self.block.lines, self.block.line)
            for _ in range(_STRING_OR_COMMENT.sub("", line).count(sign))
        ]
        line = numbers[index] if index < len(numbers) else self.block.line
        return AmrlitError(f"{self.block.source}:{line}: {cause}.")


def _unmark(label: str, marks: dict[int, list[int]], key: int) -> str:
    marker = _MARKER.search(label) if "~" in label else None
    if not marker:
        return label
    marks[key] = [int(token) for token in marker[1].split(",")]
    return label[: marker.start()]
