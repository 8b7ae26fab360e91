import pytest

from tests.corpus import loopback


@pytest.fixture(autouse=True)
def folder(monkeypatch, tmp_path):
    """The folder of corpora of a fresh, offline machine."""
    with loopback.offline(monkeypatch, tmp_path / "corpora") as folder:
        yield folder


@pytest.fixture
def mirror(folder, monkeypatch):
    with loopback.serving(monkeypatch) as server:
        yield server


@pytest.fixture
def public(folder, data, monkeypatch):
    """The public corpora, in place of the empty folder."""
    monkeypatch.setenv("AMRLIT_DATA", str(data))
    return data
