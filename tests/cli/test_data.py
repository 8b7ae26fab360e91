from unittest.mock import Mock

import pytest
from typer.testing import CliRunner

from amrlit.cli.main import app
from amrlit.corpus import bio, qald9
from amrlit.corpus.lexicons import LEXICONS
from amrlit.corpus.little_prince import LittlePrince
from amrlit.corpus.wiser import Wiser
from amrlit.errors import AmrlitError
from amrlit.text import tagger, vectors
from tests.corpus import loopback


@pytest.fixture(autouse=True)
def folder(monkeypatch, tmp_path):
    monkeypatch.setattr(tagger, "download_nltk_tagger", Mock())
    monkeypatch.setattr(vectors, "download_hub_vectors", Mock(return_value=tmp_path / "vectors"))
    with loopback.offline(monkeypatch, tmp_path / "corpora") as folder:
        yield folder


@pytest.fixture
def mirror(folder, data, monkeypatch):
    """Serves the public files, but for Bio's cut-off one, of which `data` has only a part."""
    files = [LittlePrince.file, Wiser.file, qald9.TRAIN, qald9.TEST, *bio.HELD_OUT.values()]
    with loopback.serving(monkeypatch) as server:
        for file in [*files, *LEXICONS]:
            server.files[file.address] = (data / file.folder / file.path.name).read_bytes()
        yield server


def run(*arguments):
    return CliRunner().invoke(app, ["data", *arguments], catch_exceptions=False)


def listed():
    return {line[:15].strip(): line[15:28].strip() for line in run().stdout.splitlines()}


def test_the_list_on_a_fresh_machine(folder):
    states = listed()
    assert [states[name] for name in ("starter", "bio", "2017")] == [
        "ready",
        "to download",
        "not here",
    ]
    assert str(folder) in run("list").stderr and not folder.exists()


def test_one_download_fetches_all_that_a_run_needs(mirror, folder):
    (folder / "bio").mkdir(parents=True)
    (folder / "bio" / "amr-release-training-bio.txt").write_text("(c / cell)")
    assert run("download").exit_code == 0
    assert sorted(mirror.asked) == sorted(mirror.files)
    assert listed()["free"] == "ready"
    tagger.download_nltk_tagger.assert_called_once_with()
    vectors.download_hub_vectors.assert_called_once_with(vectors.DEFAULT_HUB_MODEL)


def test_download_takes_names_and_choices(mirror, folder):
    result = run("download", "wiser", "--no-tagger", "--hub-model", "my/model")
    assert result.stdout.splitlines()[0] == str(folder / "wiser" / "amr_dialogue_corpus.penman")
    assert (listed()["wiser"], listed()["qald9"]) == ("ready", "to download")
    tagger.download_nltk_tagger.assert_not_called()
    vectors.download_hub_vectors.assert_called_once_with("my/model")


def test_a_licensed_release_cannot_be_downloaded():
    with pytest.raises(AmrlitError, match="The LDC licenses it"):
        run("download", "2017")


def test_check_passes_the_starter_corpus_offline():
    result = run("check", "starter")
    assert (result.exit_code, result.stdout) == (0, "")
    assert "Frames are not checked" in result.stderr and "no faults" in result.stderr


def test_check_prints_faults_and_fails(tmp_path, data, monkeypatch):
    monkeypatch.setenv("AMRLIT_DATA", str(data))
    path = tmp_path / "mine.amr"
    path.write_text("# ::snt It abates\n(a / abate-01\n  :ARG2 (i / it))")
    result = run("check", str(path))
    assert result.exit_code == 1
    assert result.stdout == f"{path}:3: abate-01 has no ARG2. Use ARG0, ARG1.\n"
    assert result.stderr == "1 graph(s) checked; unknown argument: 1.\n"


def test_check_does_not_pass_an_empty_file(tmp_path):
    (tmp_path / "empty.amr").touch()
    with pytest.raises(AmrlitError, match="holds no graph"):
        run("check", str(tmp_path / "empty.amr"))
