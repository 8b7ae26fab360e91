"""What holds for both systems, with and without the constraints."""

import random

import penman
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from penman.models.amr import model as amr_model

from amrlit.compact.partial import Constraints
from amrlit.compact.restore import restore
from amrlit.graph.alignment import Alignment, Span
from amrlit.graph.reader import parse_graph
from amrlit.graph.writer import format_graph
from amrlit.metrics.smatch import corpus_smatch, smatch
from amrlit.metrics.triples import to_triples, without_wiki
from amrlit.text.tokenizer import tokenize
from amrlit.transition.actions import REDUCE, SHIFT, SWAP, Action, Gate, Kind
from amrlit.transition.systems import System
from tests.examples import aligned, tables

LIFTED = Constraints(False, False, False, False)
SYSTEMS = [System(name, rules) for name in ("guo_lu", "liu") for rules in (Constraints(), LIFTED)]
WORDS = 'not not the boy wants 5 million dollars May 2020 Paris " :) ( x2 a/b ~e.1 - # www.a.org'


@pytest.fixture(scope="module", params=SYSTEMS, ids=["guo_lu", "guo_lu-off", "liu", "liu-off"])
def learned(request):
    return tables(request.param)


def random_parse(learned, sentence, chance):
    """Kinds get random weights, so that some runs hoard nodes and others arcs."""
    inventory, machine = learned.inventory, learned.system.start(sentence)
    weights = {kind: chance.random() ** 3 + 1e-6 for kind in Kind}
    machine.settle()
    while machine.gates:
        valid = [inventory.actions[number] for number in inventory.valid(machine)]
        kinds = sorted({action.kind for action in valid})
        [kind] = chance.choices(kinds, [weights[kind] for kind in kinds])
        actions = [action for action in valid if action.kind == kind]
        favourites = [a for a in actions if a.label in (":-", "mod", "domain", "ARG0", "ARG0-of")]
        action = chance.choice(favourites if favourites and chance.random() < 0.7 else actions)
        assert machine.allows(action)
        machine.apply(action)
        machine.settle()
    return machine


@settings(max_examples=60)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=9), st.integers())
def test_random_valid_actions_end_in_one_well_formed_graph(learned, words, seed):
    sentence = tokenize(" ".join(words))
    machine = random_parse(learned, sentence, random.Random(seed))
    built = restore(machine.graph)
    text = format_graph(built.graph)
    assert parse_graph(text) == built.graph
    graph = penman.decode(text, model=amr_model)
    assert len(graph.instances()) == len(graph.variables())
    assert to_triples(built.graph).total == len(graph.triples) + 1  # none repeats; TOP is the one
    spans = built.alignment.spans if words else ()
    assert all(0 <= start < end <= len(sentence) for start, end in spans)
    concepts = [f.label for f in machine.graph.fragments if not f.constant]
    assert set(concepts) <= {node.label for node in built.graph.nodes}


def replays_validly(system, sentence, actions):
    machine = system.start(sentence)
    for action in actions:
        if not machine.allows(action):
            return False
        machine.apply(action)
    return not machine.gates


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_oracle_takes_only_valid_actions_under_any_alignment(system):
    chance = random.Random(0)
    for example, alignment in aligned():
        length = len(example.sentence)
        starts = [chance.randrange(length) for _ in alignment.spans]
        spans = [Span(start, min(length, start + chance.choice([1, 1, 1, 3]))) for start in starts]
        scrambled = Alignment(tuple(span if chance.random() < 0.9 else None for span in spans))
        for links in (alignment, scrambled):
            compact = system.compress(example.graph, example.sentence, links)
            assert replays_validly(system, example.sentence, system.machine.oracle(compact, length))


@pytest.mark.parametrize(("name", "least"), [("guo_lu", 0.96), ("liu", 0.98)])
def test_the_oracle_rebuilds_little_prince(data, monkeypatch, name, least):
    monkeypatch.setenv("AMRLIT_DATA", str(data))
    system, rebuilt, gold = System(name), [], []
    for example, alignment in aligned("little_prince:train", None):
        compact = system.compress(example.graph, example.sentence, alignment)
        machine = system.derive(compact, example.sentence)
        assert replays_validly(system, example.sentence, machine.actions())
        rebuilt.append(restore(machine.graph).graph)
        gold.append(without_wiki(example.graph))
    assert corpus_smatch(rebuilt, gold).f1 >= least


def rebuild(name, text, graph):
    """Each node is aligned to the word that is its label."""
    sentence, gold, system = tokenize(text), parse_graph(graph), System(name)
    tokens = [sentence.words.index(node.label) for node in gold.nodes]
    alignment = Alignment(tuple(Span(token, token + 1) for token in tokens))
    machine = system.derive(system.compress(gold, sentence, alignment), sentence)
    return machine, smatch(restore(machine.graph).graph, gold)


def test_swap_builds_a_crossing_arc():
    machine, score = rebuild(
        "guo_lu", "p q r s", "(a / p :ARG0 (c / r :ARG0 (d / s :ARG1 (b / q))))"
    )
    assert SWAP in machine.actions()
    assert score.f1 == 1


def test_the_deque_builds_what_swap_cannot():
    text = "p q r s t u"
    graph = """(s / s :ARG0 (p / p) :ARG1 (q / q) :ARG2 (r / r)
        :op1 (t / t :ARG0 p :ARG1 q :ARG2 r :op1 (u / u :ARG0 p :ARG1 q :ARG2 r)))"""
    assert rebuild("guo_lu", text, graph)[1].f1 < 1
    assert rebuild("liu", text, graph)[1].f1 == 1


def two_concepts(system, first="p", second="q"):
    machine = system.start(tokenize("p q r"))
    for action in (Action(Kind.PRED, first), SHIFT, Action(Kind.PRED, second)):
        machine.apply(action)
    return machine


@pytest.mark.parametrize("name", ["guo_lu", "liu"])
def test_a_repeated_triple_is_never_valid(name):
    machine = two_concepts(System(name, LIFTED))
    machine.apply(Action(Kind.LEFT, "ARG0"))
    machine.apply(Action(Kind.LEFT, "mod"))
    for kind, role in [(Kind.LEFT, "ARG0"), (Kind.RIGHT, "ARG0-of"), (Kind.RIGHT, "domain")]:
        assert not machine.allows(Action(kind, role))
    assert machine.allows(Action(Kind.LEFT, "ARG1"))


@pytest.mark.parametrize("name", ["guo_lu", "liu"])
@pytest.mark.parametrize(
    ("constraint", "first", "before", "masked"),
    [
        ("simple", "p", [Action(Kind.LEFT, "ARG0")], Action(Kind.LEFT, "ARG1")),
        ("acyclic", "p", [Action(Kind.LEFT, "ARG0")], Action(Kind.RIGHT, "ARG1")),
        ("non_terminal", ":-", [], Action(Kind.RIGHT, "mod")),
        (
            "reentrancy",
            ":-",
            [Action(Kind.LEFT, "polarity"), SHIFT, Action(Kind.PRED, "r"), REDUCE],
            Action(Kind.LEFT, "polarity"),
        ),
    ],
)
def test_each_constraint_masks_its_arc(name, constraint, first, before, masked):
    for switched_on in (True, False):
        rules = Constraints(**{**vars(LIFTED), constraint: switched_on})
        machine = two_concepts(System(name, rules), first)
        for action in before:
            machine.apply(action)
        assert machine.allows(masked) != switched_on


def test_past_the_budget_only_finishing_actions_are_valid():
    machine = two_concepts(System("guo_lu", LIFTED))
    for number in range(1000):
        if not machine.gates & Gate.LEFT:
            break
        machine.apply(Action(Kind.LEFT, f"op{number}"))
    machine.settle()
    assert not machine.gates
    assert 100 < len(machine.actions()) < 200
