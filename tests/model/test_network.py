import numpy as np
import pytest
import torch

from amrlit.compact.partial import Constraints
from amrlit.model.dropout import Dropout
from amrlit.model.sizes import Sizes
from amrlit.parser.model import Model
from amrlit.text.vectors import Vectors
from amrlit.training.batches import replay
from amrlit.transition.actions import CACHE, FORCED
from amrlit.transition.systems import System
from amrlit.transition.tape import Tape
from tests.examples import derivations, tables
from tests.model.reference import StepByStep

SMALL = {"word": 5, "tag": 3, "item": 7, "label": 4, "action": 6, "hidden": 9, "state": 8}
CASES = {
    "guo_lu": (System("guo_lu"), Sizes(**SMALL)),
    "unconstrained": (System("guo_lu", Constraints(False, False, False, False)), Sizes(**SMALL)),
    "liu": (System("liu"), Sizes(**SMALL, character=4, attention=False, concept_classifier=True)),
}


@pytest.fixture(params=CASES)
def case(request):
    system, sizes = CASES[request.param]
    torch.manual_seed(0)
    vectors = Vectors(np.random.default_rng(0).normal(size=(3, 4)), ["the", "to", "in"])
    learned = tables(system, vectors)
    network = learned.network(sizes).double().eval()
    for parameter in network.scorer.parameters():
        torch.nn.init.normal_(parameter)
    longest = max(derivations(system), key=lambda derivation: len(derivation.sentence))
    deepest = max(derivations(system), key=lambda derivation: derivation.actions.count(CACHE))
    return Model(learned, network), [*derivations(system)[:3], longest, deepest]


def batched(model, examples):
    batch = replay(model, examples)
    logits = model.network(model.network.begin(batch.tokens), batch.segment)
    return logits.log_softmax(1)[np.arange(len(batch.gold)), batch.gold]


def test_batched_scores_and_gradients_equal_the_step_by_step_ones(case):
    model, examples = case
    fast = batched(model, examples)
    slow = torch.cat([StepByStep(model, d.sentence).follow(d.actions) for d in examples])
    torch.testing.assert_close(fast, slow)
    names, parameters = zip(*model.network.named_parameters(), strict=True)
    gradients = [torch.autograd.grad(scores.sum(), parameters) for scores in (fast, slow)]
    for name, ours, expected in zip(names, *gradients, strict=True):
        assert expected.abs().max() > 0 or name == "reader.attention.bias", name
        torch.testing.assert_close(ours, expected, msg=name)


def test_lock_step_scores_equal_the_step_by_step_ones(case):
    model, examples = case
    sentences, inventory = [d.sentence for d in examples], model.tables.inventory
    tape = Tape(sentences, model.tables.system, inventory)
    slow = [StepByStep(model, sentence) for sentence in sentences]
    compared = 0
    with torch.no_grad():
        memory = model.network.begin(model.tokens(sentences), stepwise=True)
        for step in range(max(len(d.actions) for d in examples)):
            asking = [n for n, m in enumerate(tape.machines) if m.gates and m.gates not in FORCED]
            offers = [inventory.offered(tape.machines[n]).actions for n in asking]
            for n in asking:
                tape.read(tape.machines[n])
            rows = model.network(memory, tape.cut()).log_softmax(1) if asking else []
            for n, offered, row in zip(asking, offers, rows, strict=True):
                numbers = [*range(inventory.open_count), *offered]
                ours = {
                    inventory.actions[a]: p for a, p in zip(numbers, row, strict=False) if p > -1e6
                }
                torch.testing.assert_close(ours, slow[n].log_probabilities())
                compared += 1
            for machine, other, d in zip(tape.machines, slow, examples, strict=True):
                if step < len(d.actions):
                    machine.apply(d.actions[step])
                    other.machine.apply(d.actions[step])
    assert compared > 100


def test_training_runs_under_mixed_precision(case):
    model, examples = case
    expected = batched(model, examples).sum().item()
    model.network.float()
    with torch.autocast("cpu", torch.bfloat16):
        loss = batched(model, examples).sum()
    loss.backward()
    assert loss.item() == pytest.approx(expected, rel=0.03)
    assert all(parameter.grad.isfinite().all() for parameter in model.network.parameters())


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropout, ones = Dropout(0.25), torch.ones(301, 333)
    assert (dropout(ones) == 0).float().mean() == pytest.approx(0.25, abs=0.01)
    assert dropout(ones).mean() == pytest.approx(1, abs=0.01)
    assert dropout.eval()(ones) is ones
