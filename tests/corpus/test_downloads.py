import hashlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from amrlit.corpus import bio
from amrlit.corpus.datasets import named, read_source
from amrlit.corpus.downloads import Download, data_folder
from amrlit.corpus.little_prince import LittlePrince
from amrlit.errors import AmrlitError

BODY = b"(b / boy)\n" * 10_000
FILE = Download("toy", "owner/repository/commit/toy.txt", hashlib.sha256(BODY).hexdigest())


def test_without_amrlit_data_the_folder_is_in_the_users_cache(monkeypatch, tmp_path):
    monkeypatch.delenv("AMRLIT_DATA")
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    assert data_folder().is_relative_to(tmp_path) and data_folder().name == "amrlit"


def test_the_address_without_a_mirror(monkeypatch):
    monkeypatch.delenv("AMRLIT_MIRROR")
    assert FILE.url == "https://raw.githubusercontent.com/owner/repository/commit/toy.txt"


def test_a_file_is_downloaded_once_and_is_as_readable_as_its_folder(mirror, folder):
    mirror.files[FILE.address] = BODY
    (folder / "toy").mkdir(parents=True)
    (folder / "toy").chmod(0o750)
    assert FILE.fetch() == FILE.fetch() == folder / "toy" / "toy.txt"
    assert FILE.path.read_bytes() == BODY
    assert FILE.path.stat().st_mode & 0o777 == 0o640
    assert mirror.asked == [FILE.address]


def test_parallel_jobs_each_see_the_whole_file(mirror):
    mirror.files[FILE.address] = BODY
    with ThreadPoolExecutor(4) as jobs:
        assert set(jobs.map(lambda _: FILE.fetch().read_bytes(), range(4))) == {BODY}
    assert list(FILE.path.parent.iterdir()) == [FILE.path]


@pytest.mark.parametrize(
    ("files", "breaks_off_at", "message"),
    [
        ({FILE.address: b"<html>Sign in</html>"}, None, "did not give the published file"),
        ({FILE.address: BODY}, 5000, "cannot be downloaded"),
        ({}, None, "the server answered 404"),
    ],
)
def test_a_failed_download_leaves_nothing(mirror, files, breaks_off_at, message):
    mirror.files, mirror.breaks_off_at = files, breaks_off_at
    with pytest.raises(AmrlitError, match=message):
        FILE.fetch()
    assert list(FILE.path.parent.iterdir()) == []


def test_offline():
    with pytest.raises(AmrlitError, match=r"no connection\. Run `amrlit data download` on"):
        named("wiser").load()


def test_a_folder_that_cannot_be_made(folder):
    folder.write_text("a file is in the way")
    with pytest.raises(AmrlitError, match=r"cannot be written to. Set AMRLIT_DATA"):
        FILE.fetch()


def test_a_changed_file_is_kept_with_a_warning(caplog):
    FILE.path.parent.mkdir(parents=True)
    FILE.path.write_text("(g / girl)")
    assert FILE.fetch().read_text() == "(g / girl)"
    assert "toy.txt differs from the published file" in caplog.text


def test_reading_a_dataset_downloads_it(mirror, data):
    published = data / "little-prince" / "amr-bank-struct-v3.0.txt"
    mirror.files[LittlePrince.file.address] = published.read_bytes()
    assert read_source("little_prince:test")[0].id == "lpp_1943.146"


def bio_file(graphs):
    entries = (f"# ::id bio.{n}\n# ::snt Cells\n(c / cell)\n\n" for n in range(1, graphs + 1))
    return f"# AMR release; corpus: bio\n\n{''.join(entries)}".encode()


def test_bio_training_ends_before_the_graph_that_is_cut_off(mirror, monkeypatch, caplog):
    body = bio_file(838) + '# ::id bio.839\n# ::snt β\n(n / name :op1 "β'.encode()[:-1]
    monkeypatch.setattr(
        bio, "CUT_OFF", replace(bio.CUT_OFF, sha256=hashlib.sha256(body).hexdigest())
    )
    mirror.files[bio.CUT_OFF.address] = body
    train = read_source("bio:train")
    assert (len(train), train[-1].id) == (838, "bio.838")
    assert "holds 838 of its 5,452 graphs" in caplog.text


def test_a_users_whole_bio_file_wins(folder, caplog):
    (folder / "bio").mkdir(parents=True)
    (folder / "bio" / "amr-release-training-bio.first-838.txt").write_bytes(bio_file(838))
    (folder / "bio" / "amr-release-training-bio.txt").write_bytes(bio_file(5452))
    assert len(named("bio").blocks("train")) == 5452
    assert not caplog.text


def test_a_users_damaged_bio_file_is_not_shortened(folder):
    (folder / "bio").mkdir(parents=True)
    (folder / "bio" / "amr-release-training-bio.txt").write_bytes(bio_file(2) + b"(c / ce")
    with pytest.raises(AmrlitError, match=r"bio.txt:11: this graph lacks 1 closing bracket"):
        read_source("bio:train")
