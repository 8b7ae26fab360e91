import os
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from amrlit.cli.main import main

pytest.importorskip("pygraphviz")

GOLD = """\
# ::id cats
# ::snt Cats sleep
# ::alignments 0-1.1 1-1
(s / sleep-01 :ARG0 (c / cat))

# ::id ../dogs 1
# ::snt Dogs bark
(b / bark-01 :ARG0 (d / dog))
"""


@pytest.fixture
def draw(tmp_path, monkeypatch):
    """Runs `amrlit draw` in a folder that holds gold.amr, and gives its exit status or message."""
    monkeypatch.chdir(tmp_path)
    Path("gold.amr").write_text(GOLD)

    def run(arguments):
        monkeypatch.setattr(sys, "argv", ["amrlit", "draw", *arguments.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code

    return run


def texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).findall(".//{*}text")]


def test_one_graph_goes_to_standard_output_with_its_words(draw, capsys):
    assert draw("gold.amr --id cats") == 0
    shown = texts(capsys.readouterr().out)
    assert shown == ["Cats sleep", "sleep-01", "sleep", "cat", "Cats", ":ARG0"]


def test_a_graph_needs_no_sentence(draw, capsys):
    Path("bare.amr").write_text("(r / rain-01)")
    assert draw("bare.amr") == 0
    assert texts(capsys.readouterr().out) == ["rain-01"]


@pytest.mark.parametrize(
    ("name", "start"), [("a.svg", b"<svg "), ("a.PNG", b"\x89PNG\r\n"), ("a.pdf", b"%PDF-")]
)
def test_the_suffix_chooses_the_format(draw, name, start):
    assert draw(f"gold.amr -n 2 -o {name}") == 0
    assert Path(name).read_bytes().startswith(start)


def test_a_folder_gets_a_file_for_each_graph(draw):
    assert draw("gold.amr -o pictures") == 0
    assert sorted(os.listdir("pictures")) == ["0001-cats.svg", "0002-.._dogs_1.svg"]
    second = Path("pictures/0002-.._dogs_1.svg").read_text()
    assert texts(second) == ["Dogs bark", "bark-01", "dog", ":ARG0"]


def test_graphs_of_a_split_can_be_chosen(draw):
    assert draw("starter:train --id starter.1 -n 3 -o out --format pdf") == 0
    assert [name[:4] + name[-4:] for name in sorted(os.listdir("out"))] == ["0001.pdf", "0003.pdf"]


def test_a_prediction_is_drawn_beside_its_gold_graph(draw, capsys):
    Path("guess.amr").write_text("(s / sleep-01)\n\n(b / bark-01 :ARG0 (s / seal))\n")
    assert draw("guess.amr --gold gold.amr -n 2") == 0
    assert {"Dogs bark", "Smatch 75.0", "seal", "dog"} <= set(texts(capsys.readouterr().out))


@pytest.mark.parametrize("against", ["", "--gold gold.amr"])
def test_a_damaged_graph_does_not_stop_the_others(draw, caplog, against):
    Path("guess.amr").write_text("(s / sleep-01 :ARG0)\n\n(b / bark-01)\n")
    assert "1 graph(s) could not be drawn" in draw(f"guess.amr {against} -o out")
    assert "graph 1: guess.amr:1: the role ':ARG0' lacks" in caplog.text
    assert [name[:4] for name in os.listdir("out")] == ["0002"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("gold.amr", "2 graphs do not go into one picture. Choose one with --id or --number"),
        ("gold.amr -o all.png", "2 graphs do not go into one picture"),
        ("gold.amr --id cows", "no graph with the id 'cows'. The first id is 'cats'."),
        ("gold.amr -n 0", "numbered 1 to 2"),
        ("gold.amr -n 1 -o a.jpg", "must end in .svg, .png or .pdf"),
        ("gold.amr -n 1 -o a.svg --format png", "not a name for --format png"),
        ("gold.amr -n 1 -o nowhere/a.svg", "cannot be written"),
        ("gold.amr -o gold.amr/out", "cannot be made a folder"),
        ("gold.amr --gold starter:dev", "holds 2 graph(s), but"),
        ("absent.amr", "no such file"),
    ],
)
def test_mistakes_are_explained_and_leave_no_file(draw, arguments, message):
    assert message in draw(arguments)
    assert os.listdir() == ["gold.amr"]


def test_a_picture_never_replaces_its_input(draw):
    Path("graphs.svg").write_text(GOLD)
    assert "would replace the input" in draw("graphs.svg -n 1 -o graphs.svg")
    assert Path("graphs.svg").read_text() == GOLD


def test_a_terminal_gets_no_binary_data(draw, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "a terminal cannot show PNG" in draw("gold.amr -n 1 --format png")
