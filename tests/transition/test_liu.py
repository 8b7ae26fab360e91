from amrlit.text.tokenizer import tokenize
from amrlit.transition.actions import (
    CACHE,
    DROP,
    MERGE,
    REDUCE,
    ROOT_ARC,
    ROOT_NODE,
    SHIFT,
    Action,
    Kind,
)
from amrlit.transition.inventory import Derivation
from amrlit.transition.liu_recovery import corrections
from amrlit.transition.systems import System
from tests.examples import derivations

LIU = System("liu")
BOY, WANT, GO = (Action(Kind.PRED, concept) for concept in ("boy", "want-01", "go-02"))
AGENT = Action(Kind.LEFT, "ARG0")
GOLD = Derivation(
    tokenize("boy wants to go"),
    [
        *(BOY, SHIFT, WANT, AGENT, SHIFT, DROP, GO, Action(Kind.RIGHT, "ARG1"), CACHE, AGENT),
        *(REDUCE, SHIFT, ROOT_NODE, REDUCE, ROOT_ARC, REDUCE, SHIFT),
    ],
)


def labels(machine, cell):
    return [machine.graph.fragments[item.node].label for item in cell or () if item.node >= 0]


def test_cache_sets_the_top_aside_and_shift_brings_it_back():
    machine = LIU.start(GOLD.sentence)
    for action in GOLD.actions[:9]:
        assert machine.allows(action)
        machine.apply(action)
    assert (labels(machine, machine.stack), labels(machine, machine.deque)) == (
        ["boy"],
        ["want-01"],
    )
    machine.apply(SHIFT)
    assert labels(machine, machine.stack) == ["go-02", "want-01", "boy"]
    assert machine.deque is None


def test_merge_joins_the_buffers_first_two_and_new_goes_before_the_front():
    machine = LIU.start(tokenize("North Koreans left"))
    for action in (MERGE, Action(Kind.ENTITY, "ENcountry"), Action(Kind.GEN, "person")):
        assert machine.allows(action)
        machine.apply(action)
    assert labels(machine, machine.buffer) == ["person", "country"]
    assert machine.graph.spans == [(0, 2), (0, 2)]


def test_on_the_gold_path_the_dynamic_oracle_is_the_static_one():
    for gold in derivations(LIU):
        best = corrections(LIU, gold, gold.actions)
        end = gold.actions.index(ROOT_NODE)
        assert best[:end] == gold.actions[:end]
        assert best[gold.actions.index(ROOT_ARC)] == ROOT_ARC


def test_after_a_wrong_sense_the_arcs_are_still_wanted():
    taken = [BOY, SHIFT, Action(Kind.PRED, "want-02"), SHIFT]
    assert corrections(LIU, GOLD, taken) == [BOY, SHIFT, WANT, AGENT]


def test_after_a_dropped_word_its_arcs_are_forgotten():
    taken = [BOY, SHIFT, DROP, DROP, GO, AGENT, REDUCE]
    assert corrections(LIU, GOLD, taken) == [BOY, SHIFT, WANT, DROP, GO, AGENT, REDUCE]


def test_a_concept_too_many_is_reduced():
    taken = [*GOLD.actions[:5], Action(Kind.PRED, "to"), SHIFT, GO, SHIFT]
    assert corrections(LIU, GOLD, taken)[5:] == [DROP, SHIFT, GO, REDUCE]
