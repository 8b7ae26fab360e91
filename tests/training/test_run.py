import json

import pytest
import torch
from safetensors.torch import load_file

import amrlit
from amrlit.errors import AmrlitError
from amrlit.graph.reader import read_corpus
from amrlit.metrics.smatch import corpus_smatch
from amrlit.training.module import AmrModule
from tests.runs import tiny_dataset, train


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return [*tiny_dataset(tmp_path_factory.mktemp("data")), "trainer.max_epochs=1", "test=false"]


def learned(folder):
    """Every file of a run's model, by its hash."""
    return json.loads((folder / "model" / "config.json").read_text())["sha256"]


@pytest.fixture(scope="module")
def plain(tiny, tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    train(folder, *tiny)
    return folder


def test_a_run_learns_and_leaves_its_predictions_and_their_score(model_folder, parser):
    folder = model_folder.parent
    metrics = json.loads((folder / "metrics.json").read_text())
    predicted, gold = read_corpus(folder / "test.amr"), read_corpus(folder / "test.gold.amr")
    assert [entry.id for entry in predicted] == [entry.id for entry in gold]
    graphs = [entry.graph for entry in predicted]
    assert metrics["test_smatch"] == corpus_smatch(graphs, [e.graph for e in gold]).f1 > 0.4
    assert metrics["test_smatch_package"] == pytest.approx(metrics["test_smatch"], abs=0.02)
    assert metrics["train_sentences"] == 400
    assert metrics["oracle"]["f1"] > 0.98
    assert [parse.amr for parse in parser.parse([entry.text for entry in gold])] == graphs


def test_a_seed_reproduces_a_run_and_nothing_learned_depends_on_dev_or_test(tiny, plain, tmp_path):
    other = tiny_dataset(tmp_path, (32, 9, 2))
    train(tmp_path / "run", *tiny, *other)
    assert learned(tmp_path / "run") == learned(plain)


@pytest.mark.parametrize(
    "switch",
    [
        "seed=2", "aligner=jamr", "aligner=isi", "transition=liu", "unk=off", "pos=off",
        "compact=off", "compact.simple=off", "compact.non_terminal=off", "compact.reentrancy=no",
    ],
)  # fmt: skip
def test_every_switch_changes_the_weights(tiny, plain, tmp_path, switch):
    train(tmp_path, *(o for o in tiny if switch != "pos=off" or not o.startswith("pos")), switch)
    assert learned(tmp_path)["weights.safetensors"] != learned(plain)["weights.safetensors"]


def test_the_acyclic_switch_changes_the_weights(tiny, tmp_path):
    for value in ("on", "off"):
        train(
            tmp_path / value,
            *tiny,
            "compact=off",
            f"compact.acyclic={value}",
            *tiny_dataset(tmp_path, (32, 1, 1)),
        )
    assert learned(tmp_path / "on") != learned(tmp_path / "off")


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ("compact.simple=maybe", "compact.simple=maybe: input should be a valid boolean"),
        ("+compact.simpel=off", "simpel"),
        ("trainer.max_epoch=3", "max_epoch"),
        ("trainer.accelerator=abacus", "abacus"),
        ("pos.tagger=spacy", "use auto, nltk, textblob"),
        ("model.batch_size=many", "model.batch_size=many"),
        ("model.batch_size=0", "model.batch_size=0"),
        ("+sed=2", "sed"),
    ],
)
def test_a_mistyped_setting_is_an_error(tiny, tmp_path, mistake, message):
    with pytest.raises(AmrlitError, match=message):
        train(tmp_path, *tiny, mistake)


def test_a_killed_run_resumes_and_ends_as_it_would_have(tiny, tmp_path, monkeypatch):
    settings = [*tiny, "trainer.max_epochs=4"]
    whole = train(tmp_path / "whole", *settings)
    step, epochs = AmrModule.training_step, []

    def dying(module, batch, index):
        epochs.append(module.current_epoch)
        if len(epochs) == 6:
            raise MemoryError
        return step(module, batch, index)

    monkeypatch.setattr(AmrModule, "training_step", dying)
    with pytest.raises(MemoryError):
        train(tmp_path / "killed", *settings)
    resumed = train(tmp_path / "killed", *settings)
    assert epochs == [0, 0, 1, 1, 2, 2, 2, 2, 3, 3]
    assert learned(tmp_path / "killed") == learned(tmp_path / "whole")
    assert [row["loss"] for row in resumed["curve"]] == [row["loss"] for row in whole["curve"]]


def test_training_stops_early_and_keeps_the_best_model(tiny, tmp_path):
    settings = [*tiny, "trainer.max_epochs=40", "patience=1"]
    metrics = train(tmp_path, *settings)
    scores = [row["dev_smatch"] for row in metrics["curve"]]
    assert len(scores) == metrics["best_epoch"] + 1 < 40
    assert metrics["dev_smatch"] == pytest.approx(max(scores))
    (tmp_path / "metrics.json").unlink()  # as if killed just before the end
    assert len(train(tmp_path, *settings)["curve"]) == len(scores)


def test_another_runs_folder_is_refused(tiny, plain):
    before = learned(plain)
    with pytest.raises(AmrlitError, match="other settings for seed"):
        train(plain, *tiny, "seed=7")
    with pytest.raises(AmrlitError, match=r"trainer\.precision"):
        train(plain, *tiny, "trainer.precision=bf16-mixed")
    with pytest.raises(AmrlitError, match="may only rise"):
        train(plain, *tiny, "trainer.max_epochs=0")
    assert learned(plain) == before


def test_mixed_precision_trains(tiny, tmp_path):
    metrics = train(tmp_path, *tiny, "trainer.precision=bf16-mixed")
    assert 0 < metrics["curve"][0]["loss"] < 5


def test_adapting_adds_new_words_concepts_and_roles_and_keeps_the_old(model_folder, tmp_path):
    mine = tmp_path / "mine.txt"
    entry = "# ::snt The {} was zorbed.\n(z / zorb-07 :ARG9 (x / {}))\n\n"
    nouns = [
        "cat",
        "dog",
        "house",
        "river",
        "boy",
        "girl",
        "car",
        "book",
        "tree",
        "door",
        "city",
        "road",
    ]
    mine.write_text("".join(entry.format(noun, noun) for noun in nouns))
    settings = ["dataset=files", f"dataset.train={mine}", f"adapt={model_folder}"]
    metrics = train(tmp_path / "run", *settings, "trainer.max_epochs=12", "patience=12")
    assert metrics["train_sentences"] == 10
    assert metrics["test_smatch_before"] < metrics["test_smatch"] == 1
    assert amrlit.load(tmp_path / "run").models[0].tables.trained_on == ["starter", "files"]

    train(tmp_path / "idle", *settings, "trainer.max_epochs=0")
    old, new = (
        load_file(f / "weights.safetensors") for f in (model_folder, tmp_path / "idle" / "model")
    )
    assert torch.equal(old["state.weight"], new["state.weight"])
    text = ["She gave him the book."]
    assert (
        amrlit.load(tmp_path / "idle").parse(text)[0].amr
        == amrlit.load(model_folder).parse(text)[0].amr
    )
