"""A parse replayed action by action, as in Guo & Lu's Table 2."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from amrlit.compact.entities import Fragment
from amrlit.graph.alignment import Span
from amrlit.text.sentence import Sentence
from amrlit.transition.actions import ROOT_ARC, ROOT_NODE, Action
from amrlit.transition.machine import END, ROOT_ITEM, WORD, Item, Machine
from amrlit.transition.systems import System

SHOWN = 12
"""How many items of each stack a step lists. With all, a table would grow as the length squared."""


@dataclass(frozen=True)
class Shown:
    """An item: a word, merged words in brackets, `$` for the end of the sentence, or a concept."""

    text: str
    concept: bool
    tokens: tuple[int, int]


@dataclass(frozen=True)
class Pile:
    """A stack, buffer or deque from its top or front on. `more` says that it goes on further."""

    items: list[Shown]
    more: bool


@dataclass(frozen=True)
class Step:
    """An action, the state after it, and the concept or relation that it made, if any."""

    action: str
    piles: dict[str, Pile]
    made: str


def replay(system: System, sentence: Sentence, actions: Iterable[Action]) -> list[Step]:
    """The first state, which has no action, and then a step for each action."""
    machine = system.start(sentence)
    graph = machine.graph
    steps = [Step("", _piles(machine), "")]
    for action in actions:
        nodes, arcs = len(graph.fragments), len(graph.arcs)
        machine.apply(action)
        made = ""
        if action == ROOT_NODE:
            made = "ROOT"
        elif action == ROOT_ARC and graph.root is not None:
            made = f"ROOT :root {graph.fragments[graph.root].label}"
        elif len(graph.fragments) > nodes:
            made = _spell(graph.fragments[-1])
        elif len(graph.arcs) > arcs:
            parent, role, child = graph.arcs[-1]
            made = f"{graph.fragments[parent].label} :{role} {graph.fragments[child].label}"
        steps.append(Step(str(action), _piles(machine), made))
    return steps


def _piles(machine: Machine) -> dict[str, Pile]:
    piles = {}
    for name, cell in zip(machine.stack_names[:-1], machine.stacks(), strict=False):
        items = list(islice(cell or (), SHOWN + 1))
        piles[name] = Pile([_show(machine, item) for item in items[:SHOWN]], len(items) > SHOWN)
    return piles


def _show(machine: Machine, item: Item) -> Shown:
    if item.node == WORD:
        text = _words(machine.sentence, item.span)
    elif item.node in (END, ROOT_ITEM):
        text = "$" if item.node == END else "ROOT"
    else:
        text = machine.graph.fragments[item.node].label
    return Shown(
        text if len(text) <= 60 else text[:59] + "…", item.node not in (WORD, END), item.span
    )


def _words(sentence: Sentence, span: Span) -> str:
    words = sentence.words[span.start : span.end]
    return words[0] if len(words) == 1 else f"({', '.join(words)})"


def _spell(fragment: Fragment) -> str:
    """A concept with all that is compressed into it: `city :name (name :op1 "Rome")`."""
    parts = [fragment.label]
    for role, inner in fragment.branches:
        parts.append(f":{role} ({_spell(inner)})" if inner.branches else f":{role} {inner.label}")
    return " ".join(parts)
