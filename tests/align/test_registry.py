import pytest

from amrlit.align.given import GivenAligner
from amrlit.align.jamr import JamrAligner
from amrlit.align.registry import make_aligner
from amrlit.errors import AmrlitError
from amrlit.transition.systems import System


@pytest.fixture
def other_package(tmp_path, monkeypatch):
    """An installed package that adds three aligners."""
    (tmp_path / "ranked_aligner.py").write_text(
        "class Ranked:\n    def __init__(self, system):\n        self.system = system\n"
    )
    info = tmp_path / "ranked_aligner-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: ranked-aligner\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(
        "[amrlit.aligners]\n"
        "ranked = ranked_aligner:Ranked\n"
        "jamr = ranked_aligner:Ranked\n"
        "broken = ranked_aligner:Absent\n"
    )
    monkeypatch.syspath_prepend(tmp_path)


def test_a_constructor_without_a_system_gets_none():
    assert isinstance(make_aligner("given", System("liu")), GivenAligner)


def test_another_package_adds_an_aligner(other_package):
    assert make_aligner("ranked", System("liu")).system == System("liu")


def test_another_package_cannot_replace_a_built_in_name(other_package):
    assert isinstance(make_aligner("jamr"), JamrAligner)


def test_an_entry_that_cannot_be_loaded(other_package):
    with pytest.raises(AmrlitError, match=r"'broken' \(ranked_aligner:Absent\) cannot be loaded"):
        make_aligner("broken")


def test_an_unknown_name_lists_the_known_ones(other_package):
    with pytest.raises(AmrlitError, match=r"'jam': use hybrid, jamr, isi, tamr, given, .*ranked"):
        make_aligner("jam")
