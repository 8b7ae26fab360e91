from pathlib import Path

import pytest
from hydra import compose, initialize_config_dir
from hydra.utils import instantiate

from amrlit.corpus.files import Files
from amrlit.errors import AmrlitError


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("train/b", "train/a", "train/.hidden", "train/old/c", "dev", "test1", "test2"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(f"{name}.amr").write_text(f"# ::id {name}\n# ::snt Boys\n(b / boy)\n")


def ids(entries):
    return [entry.id for entry in entries]


def test_a_folder_a_file_and_a_glob():
    splits = Files(train="train", dev="dev.amr", test="test*.amr").load()
    assert ids(splits.train) == ["train/a", "train/b"]
    assert ids(splits.dev) == ["dev"]
    assert ids(splits.test) == ["test1", "test2"]
    assert splits.licensed


def test_overrides_take_lists_and_a_file_counts_once():
    overrides = ["train=[train/b.amr,train/**/*.amr]", "dev=dev.amr", "test=test*.amr"]
    with initialize_config_dir(str(Path(__file__).parents[2] / "conf"), version_base="1.3"):
        config = compose("dataset/files", [f"dataset.{override}" for override in overrides])
    assert ids(instantiate(config.dataset).load().train) == ["train/b", "train/a", "train/old/c"]


def test_a_folder_may_have_brackets_in_its_name():
    Path("train").rename("train[1]")
    assert len(Files(train="train[1]", dev="dev.amr", test="test1.amr").load().train) == 2


@pytest.mark.parametrize(
    ("dev", "message"),
    [
        (None, "dataset=files needs dataset.dev="),
        ("valid*", r"dataset.dev=valid\* matches no file"),
        ("empty.amr", "dataset.dev holds no graph: empty.amr"),
        ("train/a.amr", "train/a.amr is in both dataset.train and dataset.dev"),
        ("link.amr", "test1.amr is in both dataset.dev and dataset.test"),
        ("damaged.amr", "damaged.amr:2: this graph lacks 1 closing bracket"),
    ],
)
def test_mistakes(dev, message):
    Path("empty.amr").write_text("# nothing yet\n")
    Path("damaged.amr").write_text("(a / a)\n(b / boy")
    Path("link.amr").symlink_to("test1.amr")
    with pytest.raises(AmrlitError, match=message):
        Files(train="train", dev=dev, test="test1.amr").load()
