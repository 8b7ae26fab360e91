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
from amrlit.transition.systems import System
from amrlit.view.steps import replay


def table(system, sentence, actions):
    """A row for each step: its action, its piles from the top or front on, and what it made."""
    return [
        (step.action, *(" ".join(i.text for i in p.items) for p in step.piles.values()), step.made)
        for step in replay(System(system), tokenize(sentence), actions)
    ]


def test_steps_read_like_table_2():
    person, sleep = Action(Kind.ENTITY, "ENperson"), Action(Kind.PRED, "sleep-01")
    actions = [SHIFT, MERGE, person, SHIFT, sleep, Action(Kind.LEFT, "ARG0"), REDUCE, SHIFT]
    name = 'person :name (name :op1 "Iftik" :op2 "Ahmed")'
    assert table(
        "guo_lu", "Iftik Ahmed sleeps", [*actions, ROOT_NODE, ROOT_ARC, REDUCE, SHIFT]
    ) == [
        ("", "", "Iftik Ahmed sleeps $", ""),
        ("SHIFT", "Iftik", "Ahmed sleeps $", ""),
        ("MERGE", "", "(Iftik, Ahmed) sleeps $", ""),
        ("ENTITY(ENperson)", "", "person sleeps $", name),
        ("SHIFT", "person", "sleeps $", ""),
        ("PRED(sleep-01)", "person", "sleep-01 $", "sleep-01"),
        ("LEFT(ARG0)", "person", "sleep-01 $", "sleep-01 :ARG0 person"),
        ("REDUCE", "", "sleep-01 $", ""),
        ("SHIFT", "sleep-01", "$", ""),
        ("PRED(ROOT)", "sleep-01", "ROOT", "ROOT"),
        ("LEFT(ROOT)", "sleep-01", "ROOT", "ROOT :root sleep-01"),
        ("REDUCE", "", "ROOT", ""),
        ("SHIFT", "ROOT", "", ""),
    ]


def test_liu_et_al_have_a_deque():
    boy, want, go = (Action(Kind.PRED, concept) for concept in ("boy", "want-01", "go-02"))
    actions = [boy, SHIFT, want, SHIFT, DROP, go, CACHE, Action(Kind.LEFT, "ARG0"), SHIFT]
    assert table("liu", "Boys want to go", actions)[-3:] == [
        ("CACHE", "boy", "go-02 $", "want-01", ""),
        ("LEFT(ARG0)", "boy", "go-02 $", "want-01", "go-02 :ARG0 boy"),
        ("SHIFT", "go-02 want-01 boy", "$", "", ""),
    ]


def test_a_long_buffer_shows_its_front():
    before, after = replay(System(), tokenize("a b c d e f g h i j k l"), [SHIFT])
    assert (before.piles["buffer"].items[-1].text, before.piles["buffer"].more) == ("l", True)
    assert (after.piles["buffer"].items[-1].text, after.piles["buffer"].more) == ("$", False)
