"""Finds the faults of a corpus, each with its file and line."""

import re
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from enum import Enum

from penman.models.amr import model as amr_model

from amrlit.errors import AmrlitError
from amrlit.graph.amr import Amr, Edge, invert, is_inverse
from amrlit.graph.blocks import Block
from amrlit.graph.reader import Entry, parse_block

Frames = Mapping[str, Set[str]]

_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'
_ROLE = re.compile(rf"{_STRING}|(:)[^\s()\":]*")
_DEFINITION = re.compile(rf"{_STRING}|\(\s*([^\s()/\"]+)")
_OTHER_ROLES = re.compile(r"(prep|conj)-[a-z-]+|compared-to(-of)?")
"""Beyond penman's list of AMR 3.0's roles: two open classes, and a role of earlier releases."""
_ARGUMENT = re.compile(r"ARG\d")
_FRAME = re.compile(r".+-\d{2,3}")
_PROPBANK_FRAME = re.compile(r".+-(?!00)\d\d")
"""Frames that PropBank lacks have sense 00 or, in the Bio corpus, a sense of three digits."""
_VARIABLE = re.compile(r"[a-z]{1,2}\d*")


class Fault(Enum):
    """Training stops at the first two; it reads graphs that have any of the others."""

    UNREADABLE = "unreadable graph"
    NO_SENTENCE = "missing sentence"
    REPEATED_ID = "repeated id"
    DOUBLED_VARIABLE = "doubled variable"
    UNDEFINED_VARIABLE = "undefined variable"
    DUPLICATE_TRIPLE = "duplicate triple"
    UNKNOWN_ROLE = "unknown role"
    UNKNOWN_FRAME = "unknown frame"
    UNKNOWN_ARGUMENT = "unknown argument"


@dataclass(frozen=True)
class Finding:
    """A fault. `message` starts with `file:line` and ends with the remedy."""

    fault: Fault
    message: str


def check(blocks: Iterable[Block], frames: Frames | None = None) -> list[Finding]:
    """Every fault of every block. Without `frames`, nothing is held against PropBank.

    >>> from amrlit.graph.blocks import cut_blocks
    >>> blocks = cut_blocks("# ::snt Go home\\n(g / go-02\\n  :goal (h / home))", "a.txt")
    >>> check(blocks)[0].message
    'a.txt:3: :goal is not an AMR role. Correct its spelling.'
    """
    findings = []
    places: dict[str, str] = {}
    for block in blocks:
        try:
            entry = parse_block(block)
        except AmrlitError as error:
            findings.append(Finding(Fault.UNREADABLE, str(error)))
            continue
        if entry.id in places:
            cause = f"the id {entry.id} is also at {places[entry.id]}. Rename one"
            findings.append(_finding(Fault.REPEATED_ID, entry, cause))
        elif entry.id:
            places[entry.id] = entry.place
        for rule in _RULES:
            findings += rule(entry)
        if frames is not None:
            findings += [*_unknown_frames(entry, frames), *_unknown_arguments(entry, frames)]
    return findings


def _missing_sentence(entry: Entry) -> Iterator[Finding]:
    text = entry.metadata.get("snt", entry.metadata.get("tok"))
    if text is None or (not text and entry.graph.nodes[0].label != "amr-empty"):
        cause = "this graph has no sentence. Put it on a '# ::snt' line"
        yield _finding(Fault.NO_SENTENCE, entry, cause)


def _doubled_variables(entry: Entry) -> Iterator[Finding]:
    defined = set()
    for line, variable in _written(_DEFINITION, entry.block):
        if variable in defined:
            cause = f"the variable {variable} is defined twice. Rename one"
            yield Finding(Fault.DOUBLED_VARIABLE, f"{entry.block.source}:{line}: {cause}.")
        defined.add(variable)


def _undefined_variables(entry: Entry) -> Iterator[Finding]:
    for number, edge in enumerate(entry.graph.edges):
        target = entry.graph.nodes[edge.target]
        if target.constant and _VARIABLE.fullmatch(target.label):
            cause = f"no node has the variable {target.label}. Define it, or quote it if it is text"
            yield _finding(Fault.UNDEFINED_VARIABLE, entry, cause, number)


def _duplicate_triples(entry: Entry) -> Iterator[Finding]:
    seen = set()
    for number, edge in enumerate(entry.graph.edges):
        triple = _triple(entry.graph, edge)
        if triple in seen:
            source, target = entry.graph.nodes[edge.source], entry.graph.nodes[edge.target]
            written = f"{source.variable} :{edge.role} {target.variable or target.label}"
            cause = f"'{written}' repeats a triple. Delete one"
            yield _finding(Fault.DUPLICATE_TRIPLE, entry, cause, number)
        seen.add(triple)


def _unknown_roles(entry: Entry) -> Iterator[Finding]:
    for number, edge in enumerate(entry.graph.edges):
        if not (amr_model.has_role(f":{edge.role}") or _OTHER_ROLES.fullmatch(edge.role)):
            cause = f":{edge.role} is not an AMR role. Correct its spelling"
            yield _finding(Fault.UNKNOWN_ROLE, entry, cause, number)


_RULES = (
    _missing_sentence,
    _doubled_variables,
    _undefined_variables,
    _duplicate_triples,
    _unknown_roles,
)


def _unknown_frames(entry: Entry, frames: Frames) -> Iterator[Finding]:
    graph = entry.graph
    for node, incoming in zip(graph.nodes, graph.incoming, strict=True):
        label = node.label
        if node.constant or label in frames or not _PROPBANK_FRAME.fullmatch(label):
            continue
        cause = f"{label} is not a PropBank frame. Take one of its senses, or 00"
        edge = graph.edges.index(incoming) if incoming else None
        yield _finding(Fault.UNKNOWN_FRAME, entry, cause, edge)


def _unknown_arguments(entry: Entry, frames: Frames) -> Iterator[Finding]:
    for number, edge in enumerate(entry.graph.edges):
        role, head = edge.role, edge.source
        if is_inverse(role):
            role, head = invert(role), edge.target
        if not _ARGUMENT.fullmatch(role):
            continue
        label = entry.graph.nodes[head].label
        if label in frames and role not in frames[label]:
            known = ", ".join(sorted(frames[label])) or "a role without a number"
            cause = f"{label} has no {role}. Use {known}"
            yield _finding(Fault.UNKNOWN_ARGUMENT, entry, cause, number)
        elif not _FRAME.fullmatch(label):
            cause = f"{label} has an {role} but is no frame. Give it a sense"
            yield _finding(Fault.UNKNOWN_ARGUMENT, entry, cause, number)


def _triple(graph: Amr, edge: Edge) -> tuple[int | str, str, int | str]:
    """The same value whichever way the edge is written. Constants count by their text."""
    node = graph.nodes[edge.target]
    target = node.label if node.constant else edge.target
    if is_inverse(edge.role) or edge.role == "mod":
        return target, invert(edge.role), edge.source
    return edge.source, edge.role, target


def _written(pattern: re.Pattern[str], block: Block) -> list[tuple[int, str]]:
    """What a pattern captures outside strings and comments, with line numbers."""
    return [
        (number, found)
        for number, line in enumerate(block.lines, block.line)
        if not line.lstrip().startswith("#")
        for found in pattern.findall(line)
        if found
    ]


def _finding(fault: Fault, entry: Entry, cause: str, edge: int | None = None) -> Finding:
    """A finding at an edge's line, or at the graph's first. Edges are numbered as written."""
    line = entry.block.line if edge is None else _written(_ROLE, entry.block)[edge][0]
    return Finding(fault, f"{entry.block.source}:{line}: {cause}.")
