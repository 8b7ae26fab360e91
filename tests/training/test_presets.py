"""`model=fast` and `model=accurate`, on a tiny encoder and tiny lexicons that the test writes."""

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors

import amrlit
from amrlit.corpus import lexicons
from amrlit.model.context import BiLSTM
from amrlit.model.contextual import hub_encoder
from amrlit.text.tokenizer import tokenize
from amrlit.training.run import run
from tests.runs import configure, tiny_dataset


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    folder = tmp_path_factory.mktemp("encoder")
    letters = "abcdefghijklmnopqrstuvwxyz"
    pieces = ["[PAD]", "[UNK]", "[CLS]", *letters, *(f"##{letter}" for letter in letters)]
    tokenizer = Tokenizer(models.WordPiece({p: n for n, p in enumerate(pieces)}, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing(
        "[CLS] $A", special_tokens=[("[CLS]", 2)]
    )
    PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(pieces), intermediate_size=8, **sizes)).save_pretrained(
        folder
    )
    return folder


@pytest.mark.parametrize("preset", ["fast", "accurate"])
def test_a_preset_learns_and_its_folder_stands_alone(tmp_path, monkeypatch, encoder, preset):
    monkeypatch.setattr(lexicons, "frames", lambda: {"yawn-01": {"ARG0"}})
    monkeypatch.setattr(lexicons, "derivations", dict)
    files = [o for o in tiny_dataset(tmp_path) if o.startswith("dataset")]
    settings = [
        f"model={preset}",
        f"model.vectors.name={encoder}",
        "model.sizes.item=32",
        "cache=null",
    ]
    config, choices = configure(
        *files, *settings, "trainer.max_epochs=4", "trainer.accelerator=cpu"
    )
    metrics = run(config, tmp_path, choices)
    assert metrics["curve"][-1]["loss"] < metrics["curve"][0]["loss"]
    assert metrics["dev_smatch"] == pytest.approx(
        max(row["dev_smatch"] for row in metrics["curve"])
    )
    away = encoder.rename(encoder.with_name("away"))
    try:
        tables = amrlit.load(tmp_path).models[0].tables
    finally:
        away.rename(encoder)
    assert (tables.system.name, tables.vocabulary.tagger) == ("liu", None)


def test_an_encoders_vectors_depend_on_the_sentence_and_not_on_the_batch(encoder):
    vectors = hub_encoder(str(encoder))
    first, second, long = map(tokenize, ["a cat sat", "a dog sat", "extraordinarily long " * 400])
    together = vectors.rows([first, second, long])
    assert together.shape == (4 + 4 + 801, 8)
    np.testing.assert_allclose(together[:4], vectors.rows([first]), atol=2e-3)
    np.testing.assert_allclose(np.linalg.norm(together[8:], axis=1), [1] * 800 + [0], atol=2e-3)
    assert not np.array_equal(together[2], together[6])


def test_the_bilstm_equals_torchs():
    torch.manual_seed(0)
    ours, theirs = BiLSTM(6, 1, 0.0), torch.nn.LSTM(6, 3, bidirectional=True)

    def reordered(weight):
        output, write, keep, candidate = weight.chunk(4, -1)
        return torch.cat([write, keep, candidate / 2, output], -1).t()

    state = {}
    for lstm, side in zip(ours.lstms, ("l0", "l0_reverse"), strict=True):
        state |= {
            f"weight_ih_{side}": reordered(lstm.inputs[0]),
            f"weight_hh_{side}": reordered(lstm.recurrent[0]),
            f"bias_ih_{side}": reordered(lstm.biases[0]),
            f"bias_hh_{side}": torch.zeros(12),
        }
    theirs.load_state_dict(state)
    lengths, x = [3, 1, 5], torch.randn(9, 6)
    expected = torch.cat([part + theirs(part)[0] for part in x.split(lengths)])
    torch.testing.assert_close(ours(x, np.array(lengths)), expected)
