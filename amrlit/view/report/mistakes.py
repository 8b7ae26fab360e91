"""What a parse gets wrong, found by comparing labels. It needs no mapping of variables."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from enum import StrEnum
from typing import TypeVar

from amrlit.graph.amr import Amr, invert, is_inverse, strip_sense

_T = TypeVar("_T", str, tuple[str, str, str])


class Mistake(StrEnum):
    MISSED_CONCEPT = "Missed concept"
    EXTRA_CONCEPT = "Extra concept"
    WRONG_SENSE = "Wrong sense"
    WRONG_ROLE = "Wrong role"
    MISSED_ARC = "Missed arc"
    EXTRA_ARC = "Extra arc"


def mistakes(predicted: Amr | None, gold: Amr) -> Counter[tuple[Mistake, str]]:
    """Each kind of mistake with its labels. An arc counts only if both graphs have its concepts.

    >>> from amrlit.graph.reader import parse_graph
    >>> gold = parse_graph("(r / run-02 :ARG0 (b / boy))")
    >>> [detail for _, detail in mistakes(parse_graph("(r / run-01 :ARG1 (b / boy))"), gold)]
    ['run-01 for run-02', ':ARG1 for :ARG0']
    """
    ours, theirs = _concepts(predicted), _concepts(gold)
    senses, extra, missed = _compare(ours, theirs, strip_sense)
    shared = set(map(strip_sense, ours)) & set(map(strip_sense, theirs))
    roles, extra_arcs, missed_arcs = _compare(
        Counter(_arcs(predicted, shared)), Counter(_arcs(gold, shared)), lambda arc: arc[::2]
    )
    return Counter(
        [
            *((Mistake.MISSED_CONCEPT, concept) for concept in missed),
            *((Mistake.EXTRA_CONCEPT, concept) for concept in extra),
            *((Mistake.WRONG_SENSE, f"{wrong} for {right}") for wrong, right in senses),
            *((Mistake.WRONG_ROLE, f":{wrong[1]} for :{right[1]}") for wrong, right in roles),
            *((Mistake.MISSED_ARC, f":{role}") for _, role, _ in missed_arcs),
            *((Mistake.EXTRA_ARC, f":{role}") for _, role, _ in extra_arcs),
        ]
    )


def _compare(
    ours: Counter[_T], theirs: Counter[_T], key: Callable[[_T], Hashable]
) -> tuple[list[tuple[_T, _T]], list[_T], list[_T]]:
    """The unmatched items: pairs that share a key, then the rest of ours and of theirs."""
    confused, extra, missed = [], [], sorted((theirs - ours).elements())
    for item in sorted((ours - theirs).elements()):
        partner = next((other for other in missed if key(other) == key(item)), None)
        if partner is None:
            extra.append(item)
        else:
            missed.remove(partner)
            confused.append((item, partner))
    return confused, extra, missed


def _concepts(graph: Amr | None) -> Counter[str]:
    return Counter(node.label for node in (graph.nodes if graph else ()) if not node.constant)


def _arcs(graph: Amr | None, among: set[str]) -> Iterator[tuple[str, str, str]]:
    """The arcs from these concepts to each other or to constants, facing forwards."""
    if graph is None:
        return
    for source, role, target, _ in graph.edges:
        head, end = strip_sense(graph.nodes[source].label), graph.nodes[target]
        if head in among and end.constant:
            yield head, role, end.label
        elif head in among and (tail := strip_sense(end.label)) in among:
            backwards = is_inverse(role) or role == "domain"
            yield (tail, invert(role), head) if backwards else (head, role, tail)
