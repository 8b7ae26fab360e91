import logging
import shutil
from dataclasses import replace

import pytest

from amrlit.corpus.datasets import named
from amrlit.corpus.ldc import RELEASES, Ldc
from amrlit.errors import AmrlitError
from scripts.synthetic_corpus import write_corpus


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    top = tmp_path_factory.mktemp("release")
    write_corpus(top, size=60)
    return top


@pytest.fixture
def release(original, folder):
    return shutil.copytree(original, folder / "licensed" / "any [name]")


def sizes(splits):
    return [len(splits.train), len(splits.dev), len(splits.test)]


def test_a_release_is_found_by_its_files_and_no_graph_comes_twice(release, caplog):
    caplog.set_level(logging.INFO, "amrlit")
    splits = named("2020").load()
    assert sizes(splits) == [52, 4, 4] and splits.licensed
    assert len({entry.id for entry in splits.train + splits.dev + splits.test}) == 60
    assert f"train: 52 graphs in 5 file(s) under {release}/data/amrs/split/training" in caplog.text
    assert "holds 52 graphs, but the train split of LDC2020T02, AMR 3.0 has 55,635" in caplog.text


def test_the_right_counts_give_no_warning(release, caplog, monkeypatch):
    monkeypatch.setitem(RELEASES, "2020", replace(RELEASES["2020"], sizes=(52, 4, 4)))
    named("2020").load()
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING]


def test_aligned_takes_the_releases_own_alignments(release):
    plain, aligned = named("2020").load(), named("2020").load(aligned=True)
    assert [entry.graph for entry in aligned.train] == [entry.graph for entry in plain.train]
    assert "alignments/split/training" in aligned.train[0].place
    assert aligned.train[0].node_marks and not plain.train[0].node_marks


@pytest.mark.parametrize("inside", [".", "data", "data/amrs/split"])
def test_root_names_a_release_elsewhere(original, inside):
    assert sizes(Ldc("2020", root=str(original / inside)).load(aligned=True)) == [52, 4, 4]


def test_links_are_followed_and_a_loop_ends(original, folder):
    folder.mkdir()
    for name, target in {"amr": original, "again": original, "loop": folder}.items():
        (folder / name).symlink_to(target)
    assert sizes(named("2020").load()) == [52, 4, 4]


@pytest.mark.parametrize(
    ("name", "files", "sections"),
    [
        ("2014", "data/split/{0}/amr-release-1.0-{0}-{1}.txt", ["bolt", "proxy"]),
        ("2014N", "data/split/{0}/amr-release-1.0-{0}-{1}.txt", ["proxy"]),
        ("2015", "data/amrs/split/{0}/deft-p2-amr-r1-amrs-{0}-{1}.txt", ["bolt", "proxy"]),
        ("2017", "data/amrs/split/{0}/amr-release-2.0-amrs-{0}-{1}.txt", ["bolt", "proxy"]),
    ],
)
def test_the_earlier_releases_beside_the_latest(release, folder, name, files, sections):
    for split in ("training", "dev", "test"):
        for section in ("proxy", "bolt"):
            path = folder / "older" / files.format(split, section)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"# AMR release\n\n# ::id {split}.{section}\n# ::snt A\n(a / a)\n")
    splits = named(name).load()
    assert [entry.id for entry in splits.train] == [f"training.{part}" for part in sections]
    assert [entry.id for entry in splits.test] == [f"test.{part}" for part in sections]


def test_the_2014_release_has_no_alignments(folder):
    path = folder / "data/split/dev/amr-release-1.0-dev-proxy.txt"
    path.parent.mkdir(parents=True)
    path.write_text("(a / a)")
    with pytest.raises(AmrlitError, match=r"LDC2014T12 comes without alignments. Use aligner="):
        named("2014").load(aligned=True)


def test_an_absent_release_says_where_we_looked_where_to_get_it_and_what_works(release, folder):
    with pytest.raises(AmrlitError) as error:
        named("2017").load()
    for part in (f"under {folder}", "catalog.ldc.upenn.edu/LDC2017T10", "little_prince"):
        assert part in str(error.value)


def test_two_copies_are_not_mixed(release, folder):
    shutil.copytree(release, folder / "backup")
    with pytest.raises(AmrlitError, match=r"more than one place.*Choose one with dataset.root="):
        named("2020").load()


def test_a_missing_split_is_not_taken_from_elsewhere(release):
    shutil.rmtree(release / "data/amrs/split/test")
    with pytest.raises(
        AmrlitError, match=r"split/test has no file named amr-release-3.0-amrs-test"
    ):
        named("2020").load()
