import numpy as np

from amrlit.compact.labels import LEMMA, UNK
from amrlit.text.tokenizer import tokenize
from amrlit.transition.actions import Action, Kind
from amrlit.transition.copying import EVIDENCE_SHAPE, CopyingInventory, Source
from amrlit.transition.inventory import Derivation, Inventory
from amrlit.transition.systems import System

LIU = System("liu")
FRAMES = {"yawn-01": ["ARG0"], "give-01": [], "give-up-07": [], "amaze-01": [], "die-01": []}


def taught(blank, *pairs):
    derivations = []
    for word, concept in pairs:
        machine = LIU.start(tokenize(word)).follow([Action(Kind.PRED, concept)])
        derivations.append(blank.adopt(Derivation(machine.sentence, machine.actions()), LIU))
    return blank.extended(derivations, LIU)


def offered(inventory, text):
    return [
        inventory.actions[n].label for n in inventory.offered(LIU.start(tokenize(text))).actions
    ]


def test_the_table_offers_a_lemmas_concepts_and_unk_for_any_other_word():
    inventory = taught(Inventory.blank(), ("meets", "meet-01"), ("meet", "meet-02"))
    assert offered(inventory, "Meet") == ["meet-01", "meet-02"]
    assert offered(inventory, "baobab") == [UNK]
    assert offered(inventory, "(") == []


def test_without_the_unk_strategy_an_unseen_word_offers_nothing():
    assert offered(taught(Inventory.blank(unk=False), ("meet", "meet-01")), "baobab") == []


def test_a_hidden_singleton_is_taught_as_unk_unless_unk_cannot_stand_for_it():
    pairs = [("yawn", "yawn-01"), ("&", "and"), ("not", ":-")]
    inventory = taught(Inventory.blank(), *pairs)
    for (word, concept), expected in zip(pairs, [UNK, "and", ":-"], strict=True):
        offers, action = inventory.rehearse(
            LIU.start(tokenize(word)), Action(Kind.PRED, concept), {word}
        )
        assert action.label == expected
        assert inventory.numbers[action] in offers.actions


def test_an_unseen_word_offers_its_lemma_and_its_frames():
    inventory = taught(CopyingInventory.of_lexicon(FRAMES, {"death": ["die"]}), ("cat", "cat"))
    assert offered(inventory, "cats") == [LEMMA]
    assert offered(inventory, "yawned") == [LEMMA, "yawn-01"]
    assert offered(inventory, "amazement") == [LEMMA, "amaze-01"]
    assert offered(inventory, "death") == [LEMMA, "die-01"]
    assert offered(inventory, "gave it") == [LEMMA, "give-01"]
    assert offered(inventory, "gave it up") == [LEMMA, "give-01", "give-up-07"]


def test_a_word_seen_once_looks_in_training_as_an_unseen_one_does_in_parsing():
    blank = CopyingInventory.of_lexicon(FRAMES, {})
    seen, unseen = taught(blank, ("yawn", "yawn-01")), taught(blank, ("cat", "cat"))
    machine = LIU.start(tokenize("yawn"))
    evidence = seen.rehearse(machine, Action(Kind.PRED, "yawn-01"), ())[0].evidence
    assert evidence == unseen.offered(machine).evidence != seen.offered(machine).evidence
    assert np.unravel_index(evidence[1], EVIDENCE_SHAPE) == (Source.ONLY_FRAME, 0)
