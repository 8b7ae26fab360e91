import pickle
from pathlib import Path

import pytest
from hydra.utils import instantiate
from omegaconf import OmegaConf

from amrlit.corpus.datasets import DATASETS, named, read_source
from amrlit.corpus.packaged import Starter
from amrlit.corpus.splits import SPLITS
from amrlit.errors import AmrlitError

CONF = Path(__file__).parents[2] / "conf" / "dataset"


def test_the_configs_build_the_named_datasets_and_they_pickle():
    built = {path.stem: instantiate(OmegaConf.load(path)) for path in CONF.glob("*.yaml")}
    assert pickle.loads(pickle.dumps(built)) == DATASETS | {"starter": Starter(part=400)}


def test_only_ldc_releases_and_own_files_are_licensed():
    licensed = [name for name, dataset in DATASETS.items() if dataset.licensed]
    assert licensed == ["2014N", "2014", "2015", "2017", "2020", "files"]


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("little_prince", [1274, 145, 143]),
        ("wiser", [800, 100, 100]),
        ("qald9", [358, 50, 150]),
        ("free", [1274 + 838 + 800 + 358, 145 + 500 + 100 + 50, 143 + 500 + 100 + 150]),
    ],
)
def test_sizes_of_the_free_datasets(public, caplog, name, sizes):
    assert [len(named(name).blocks(split)) for split in SPLITS] == sizes
    assert "differs" not in caplog.text


def test_little_prince_keeps_its_order_and_ids(public):
    splits = named("little_prince").load()
    ids = [entry.id for entry in splits.dev + splits.test + splits.train]
    assert ids == [f"lpp_1943.{number}" for number in range(1, 1563)]
    assert splits.dev[0].text == "Chapter 1 ."


def test_wiser_is_split_by_batch(public):
    assert {entry.id[:7] for entry in read_source("wiser:dev")} == {"batch17", "batch18"}


def test_a_graph_outside_every_split_is_refused(folder):
    path = folder / "little-prince" / "amr-bank-struct-v3.0.txt"
    path.parent.mkdir(parents=True)
    path.write_text("# ::id lpp_1943.1\n(a / a)\n\n# ::id mine.1\n(b / b)\n")
    with pytest.raises(AmrlitError, match=r"txt:5: the id 'mine.1' belongs to no split"):
        named("little_prince").load()


def test_a_file_that_lost_a_split_is_refused(folder):
    path = folder / "little-prince" / "amr-bank-struct-v3.0.txt"
    path.parent.mkdir(parents=True)
    path.write_text("# ::id lpp_1943.1\n(a / a)\n")
    with pytest.raises(AmrlitError, match="the test split of dataset=little_prince holds no graph"):
        named("little_prince").load()


def test_an_existing_file_wins_over_a_split(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert read_source("starter:test")[0].id.startswith("starter.")
    Path("starter:test").write_text("# ::id mine\n(b / boy)")
    assert [entry.id for entry in read_source("starter:test")] == ["mine"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("nowhere.amr", "nowhere.amr: no such file"),
        ("bio", "name a split: bio:train, bio:dev, bio:test"),
        ("bio:valid", "name a split"),
        ("2017:test", "needs LDC2017T10"),
    ],
)
def test_a_wrong_source_gives_the_remedy(source, message):
    with pytest.raises(AmrlitError, match=message):
        read_source(source)


def test_a_wrong_name_gives_the_choices():
    with pytest.raises(AmrlitError, match=r"no dataset 'prince'. Choose from starter, little_"):
        named("prince")
