"""Model folders, batches, ensembles and the beam."""

import json
import shutil
from pathlib import Path

import pytest
import torch

import amrlit
from amrlit.corpus.datasets import read_source
from amrlit.errors import AmrlitError
from amrlit.graph.reader import parse_graph
from amrlit.graph.writer import format_graph
from amrlit.metrics.smatch import corpus_smatch
from amrlit.model.sizes import Sizes
from amrlit.parser.folder import load_model, save_model
from amrlit.parser.model import Model
from amrlit.parser.parser import Parser
from amrlit.transition.copying import CopyingInventory
from amrlit.transition.systems import System
from tests.examples import tables

TEXTS = [entry.text for entry in read_source("starter:dev")[:30]]
SMALL = {"item": 8, "label": 4, "action": 4, "hidden": 8, "state": 8}


def untrained(name, seed=0, copying=False, **sizes):
    torch.manual_seed(seed)
    frames = {"yawn-01": ["ARG0"]}
    learned = tables(
        System(name), inventory=CopyingInventory.of_lexicon(frames, {}) if copying else None
    )
    return Model(learned, learned.network(Sizes(**SMALL, **sizes)).eval())


def texts(parses):
    return [str(parse) for parse in parses]


def test_a_parse_does_not_depend_on_its_batch(parser):
    together = [parse.amr for parse in parser.parse(TEXTS)]
    assert together == [parser.parse([text])[0].amr for text in TEXTS]
    assert len(set(together)) == len(TEXTS)


@pytest.mark.parametrize("name", ["guo_lu", "liu"])
@pytest.mark.parametrize(
    "fast", [{}, {"copying": True, "window": 2, "context_layers": 1, "affix": 4}]
)
def test_random_weights_give_graphs_and_a_moved_folder_gives_the_same(tmp_path, name, fast):
    model = untrained(name, **fast)
    parses = Parser([model]).parse(TEXTS[:4])
    assert all(parse_graph(format_graph(parse.amr)) == parse.amr for parse in parses)
    save_model(model, tmp_path / "here")
    moved = (tmp_path / "here").rename(tmp_path / "there")
    assert texts(amrlit.load(moved).parse(TEXTS[:4])) == texts(parses)
    assert {path.suffix for path in moved.iterdir()} == {".json", ".safetensors"}


@pytest.mark.parametrize("name", ["guo_lu", "liu"])
def test_an_ensemble_averages_its_members(name):
    first, second = untrained(name, 1), untrained(name, 2)
    alone, other = (texts(Parser([model]).parse(TEXTS[:3])) for model in (first, second))
    assert texts(Parser([first, first]).parse(TEXTS[:3])) == alone
    assert texts(Parser([first, second]).parse(TEXTS[:3])) not in (alone, other)


def test_models_that_do_not_fit_together_are_refused(model_folder):
    with pytest.raises(AmrlitError, match=r"transition systems \(guo_lu, liu\)"):
        Parser([untrained("guo_lu"), untrained("liu")])
    with pytest.raises(AmrlitError, match="the actions that they learned"):
        Parser([untrained("guo_lu"), load_model(model_folder)])


def test_every_hypothesis_of_a_beam_keeps_its_own_graph(parser):
    from amrlit.parser.decoder import decode
    from amrlit.parser.vocabulary import tagged
    from amrlit.text.tokenizer import tokenize

    learned = parser.models[0].tables
    sentences = [tagged(tokenize(text), learned.vocabulary.tagger) for text in TEXTS]
    greedy, wide = (decode(parser.models, sentences, beam) for beam in (1, 4))
    assert [d.machine.actions() for d in greedy] != [d.machine.actions() for d in wide]
    for sentence, decoded in zip(sentences, wide, strict=True):
        replayed = learned.system.start(sentence).follow(decoded.machine.actions())
        assert replayed.graph.arcs == decoded.machine.graph.arcs
        assert replayed.graph.fragments == decoded.machine.graph.fragments


@pytest.mark.parametrize("failing", ["write_text", "rename"])
def test_a_kill_during_a_save_leaves_the_earlier_model_whole(tmp_path, monkeypatch, failing):
    earlier, folder = untrained("liu"), tmp_path / "model"
    save_model(earlier, folder)
    real = getattr(Path, failing)

    def dying(path, *args, **kwargs):
        if "model.partial" in path.parts:
            raise KeyboardInterrupt
        return real(path, *args, **kwargs)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, failing, dying)
        save_model(untrained("liu", seed=5), folder)
    assert torch.equal(load_model(folder).network.state.weight, earlier.network.state.weight)


def test_a_config_cannot_name_code(model_folder, tmp_path):
    folder = shutil.copytree(model_folder, tmp_path / "model")
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps({**config, "tagger": "os.system"}))
    with pytest.raises(AmrlitError, match="damaged"):
        load_model(folder)


def test_a_folder_of_format_1_opens_and_parses_what_it_learned():
    entries = read_source("starter:train")[:4]
    parses = amrlit.load(Path(__file__).parent / "format-1").parse([e.text for e in entries])
    assert corpus_smatch([p.amr for p in parses], [e.graph for e in entries]).f1 == 1
