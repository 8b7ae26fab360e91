import json
import sys
from pathlib import Path

import pytest

from amrlit.align import registry
from amrlit.align.given import GivenAligner, read_examples
from amrlit.align.jamr import JamrAligner
from amrlit.cli.main import main
from amrlit.transition.systems import System

CORPUS = """\
# A header

# ::id a ::preferred
# ::snt The boy wants to go.
(w / want-01
  :ARG0 (b   / boy)
\t:ARG1 (g / go-02 :ARG0 b))

# The end
"""
ALIGNED = CORPUS.replace(
    "(w /", "# ::tok The boy wants to go .\n# ::alignments 1-1.1 2-1 4-1.2\n(w /"
)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs `amrlit align` in a folder that has in.amr, and gives its standard output."""
    monkeypatch.chdir(tmp_path)
    Path("in.amr").write_text(CORPUS)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["amrlit", "align", *map(str, arguments)])
        try:
            main()
        except SystemExit as stop:
            if stop.code:
                raise
        return capsys.readouterr().out

    return run


def test_by_default_only_two_lines_are_added(run):
    assert run("in.amr").rstrip() == ALIGNED.rstrip()


def test_through_jamr_notation_and_back(run):
    assert run("in.amr", "--aligner", "jamr", "--notation", "jamr", "-o", "out.amr") == ""
    assert "# ::alignments 1-2|0.0 2-3|0 4-5|0.1\n# ::node\t0\t" in Path("out.amr").read_text()
    assert run("out.amr", "--aligner", "given").rstrip() == ALIGNED.rstrip()


@pytest.mark.parametrize("notation", ["isi", "jamr"])
def test_a_split_reads_back_the_same(run, notation):
    run("starter:dev", "--aligner", "jamr", "--notation", notation, "-o", "out.amr")
    jamr, given = JamrAligner(), GivenAligner()
    expected = jamr.align(read_examples(jamr, "starter:dev"))
    assert given.align(read_examples(given, "out.amr")) == expected


def test_the_system_and_the_background_reach_the_aligner(run, monkeypatch):
    seen = []

    class Recorder(JamrAligner):
        def __init__(self, name, system):
            seen.append((name, system))

        def align(self, examples, background=()):
            seen.append([example.entry.id for example in background])
            return super().align(examples)

    monkeypatch.setattr(registry, "make_aligner", Recorder)
    Path("b.amr").write_text("# ::id b\n# ::snt Go\n(g / go-02)")
    more = ["--learn-from", "b.amr", "--learn-from", "in.amr"]
    output = run("in.amr", "--aligner", "tamr", "--transition", "liu", *more)
    assert seen == [("tamr", System("liu")), ["b", "a"]]
    assert output.rstrip() == ALIGNED.rstrip()


def test_gold_prints_the_score_and_writes_graphs_only_to_a_file(run):
    Path("gold.amr").write_text(ALIGNED.replace("1-1.1 2-1 4-1.2", "0-1.1 2-1"))
    arguments = ["in.amr", "--aligner", "jamr", "--gold", "gold.amr"]
    assert run(*arguments).splitlines() == [
        "Precision  33.3  (1 of 3 aligned nodes)",
        "Recall     50.0  (1 of 2 gold nodes)",
        "F1         40.0  (1 sentence(s))",
    ]
    assert json.loads(run(*arguments, "--json", "-o", "out.amr"))["f1"] == 0.4
    assert Path("out.amr").read_text().rstrip() == ALIGNED.rstrip()


def test_jamr_against_leamr(run, data):
    graphs, links = (
        data / "alignments" / f"leamr-dev.{end}" for end in ("amr.txt", "subgraph.json")
    )
    score = json.loads(run(graphs, "--aligner", "jamr", "--gold", links, "--json"))
    assert (score["sentences"], score["gold"]) == (44, 279)
    assert score["f1"] == pytest.approx(0.88, abs=0.02)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("absent.amr", "absent.amr: no such file"),
        ("empty.amr", "empty.amr holds no graph"),
        ("bare.amr", "bare.amr:1: this graph has no sentence"),
        ("in.amr --aligner jam", "no aligner is called 'jam'"),
        ("in.amr --aligner given", "in.amr:5: this file has no alignments"),
        ("in.amr --transition lu", "no transition system is called 'lu'"),
        ("in.amr --json", "name the gold links with --gold"),
        ("in.amr -o ./in.amr", "in.amr: this would replace the input"),
        ("in.amr --gold out.amr", "out.amr: this would replace the input"),
        ("in.amr --learn-from out.amr", "out.amr: this would replace the input"),
        ("in.amr -o absent/out.amr", "absent/out.amr: cannot be written: No such file"),
        ("in.amr -o .", "cannot be written: Is a directory"),
    ],
)
def test_a_mistake_gives_a_message_and_changes_no_file(run, arguments, message):
    files = {"in.amr": CORPUS, "out.amr": ALIGNED, "empty.amr": "", "bare.amr": "(g / go-02)"}
    for name, text in files.items():
        Path(name).write_text(text)
    with pytest.raises(SystemExit, match=message):
        run("--aligner", "jamr", "-o", "out.amr", *arguments.split())
    assert {path.name: path.read_text() for path in Path().iterdir()} == files


def test_an_output_keeps_its_link_and_its_permissions(run):
    Path("real.amr").touch(0o600)
    Path("link.amr").symlink_to("real.amr")
    run("in.amr", "--aligner", "jamr", "-o", "link.amr")
    assert Path("real.amr").read_text().rstrip() == ALIGNED.rstrip()
    assert Path("real.amr").stat().st_mode & 0o777 == 0o600
