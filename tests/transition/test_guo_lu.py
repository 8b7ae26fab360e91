from amrlit.compact.restore import restore
from amrlit.graph.reader import parse_graph
from amrlit.metrics.smatch import smatch
from amrlit.text.tokenizer import tokenize
from amrlit.transition.actions import MERGE, REDUCE, ROOT_ARC, ROOT_NODE, SHIFT, SWAP, Action, Kind
from amrlit.transition.machine import END, ROOT_ITEM, WORD
from amrlit.transition.systems import System

ROLE = "have-org-role-91"
TABLE_2 = [  # the action, then the stack and the buffer after it; concepts are in brackets
    (SHIFT, "Iftik", "Ahmed is Pakistani official $"),
    (MERGE, "", "Iftik+Ahmed is Pakistani official $"),
    (Action(Kind.ENTITY, "ENperson"), "", "[person] is Pakistani official $"),
    (SHIFT, "[person]", "is Pakistani official $"),
    (SHIFT, "[person] is", "Pakistani official $"),
    (Action(Kind.ENTITY, "ENcountry"), "[person] is", "[country] official $"),
    (REDUCE, "[person]", "[country] official $"),
    (SHIFT, "[person] [country]", "official $"),
    (Action(Kind.GEN, "person"), "[person] [country]", "official [person] $"),
    (Action(Kind.GEN, ROLE), "[person] [country]", f"official [{ROLE}] [person] $"),
    (Action(Kind.PRED, "official"), "[person] [country]", f"[official] [{ROLE}] [person] $"),
    (SHIFT, "[person] [country] [official]", f"[{ROLE}] [person] $"),
    (Action(Kind.LEFT, "ARG2"), "[person] [country] [official]", f"[{ROLE}] [person] $"),
    (REDUCE, "[person] [country]", f"[{ROLE}] [person] $"),
    (Action(Kind.LEFT, "ARG1"), "[person] [country]", f"[{ROLE}] [person] $"),
    (REDUCE, "[person]", f"[{ROLE}] [person] $"),
    (SHIFT, f"[person] [{ROLE}]", "[person] $"),
    (Action(Kind.LEFT, "ARG0-of"), f"[person] [{ROLE}]", "[person] $"),
    (SWAP, f"[{ROLE}] [person]", "[person] $"),
    (Action(Kind.LEFT, "domain"), f"[{ROLE}] [person]", "[person] $"),
    (REDUCE, f"[{ROLE}]", "[person] $"),
    (SHIFT, f"[{ROLE}] [person]", "$"),
    (ROOT_NODE, f"[{ROLE}] [person]", "ROOT"),
    (ROOT_ARC, f"[{ROLE}] [person]", "ROOT"),
    (REDUCE, f"[{ROLE}]", "ROOT"),
    (REDUCE, "", "ROOT"),
    (SHIFT, "ROOT", ""),
]


def show(machine, item):
    if item.node == WORD:
        return "+".join(machine.sentence.words[slice(*item.span)])
    return {END: "$", ROOT_ITEM: "ROOT"}.get(
        item.node
    ) or f"[{machine.graph.fragments[item.node].label}]"


def test_table_2_replays_step_by_step_to_figure_4():
    machine = System("guo_lu").start(tokenize("Iftik Ahmed is Pakistani official"))
    for action, stack, buffer in TABLE_2:
        assert machine.allows(action), action
        machine.apply(action)
        assert [show(machine, item) for item in machine.stack or ()][::-1] == stack.split()
        assert [show(machine, item) for item in machine.buffer or ()] == buffer.split()
    assert not machine.gates
    built = restore(machine.graph)
    figure_4 = parse_graph(
        """(p / person
              :ARG0-of (h / have-org-role-91
                  :ARG1 (c / country :name (n / name :op1 "Pakistan"))
                  :ARG2 (o / official))
              :domain (p2 / person :name (n2 / name :op1 "Iftik" :op2 "Ahmed")))"""
    )
    assert smatch(built.graph, figure_4).f1 == 1
    assert not built.guessed


def test_swap_cannot_repeat():
    machine = System("guo_lu").start(tokenize("a b c"))
    for word in "ab":
        machine.apply(Action(Kind.PRED, word))
        machine.apply(SHIFT)
    machine.apply(Action(Kind.PRED, "c"))
    assert machine.allows(SWAP)
    machine.apply(SWAP)
    assert not machine.allows(SWAP)
