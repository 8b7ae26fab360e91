"""The examples of the README and of the pages on training and extending."""

import re
import shlex
from pathlib import Path

import pytest

from amrlit.align.aligner import Example
from amrlit.graph.reader import parse_corpus
from amrlit.metrics.smatch import smatch
from tests.runs import configure

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def test_the_readmes_python_prints_the_graph_that_it_shows(capsys):
    [code], [shown] = blocks(PAGES[0], "python"), blocks(PAGES[0], "penman")
    exec(code, {})
    [printed], [expected] = parse_corpus(capsys.readouterr().out), parse_corpus(shown)
    assert smatch(printed.graph, expected.graph).f1 == 1
    assert printed.metadata == expected.metadata


def test_the_example_aligner_aligns():
    names = {}
    exec(blocks(ROOT / "docs" / "extending.md", "python")[0], names)
    example = Example.of(parse_corpus("# ::snt Boys see boys\n(s / see-01 :ARG1 (b / boy))")[0])
    assert names["LemmaAligner"](last=True).align([example])[0].spans == ((1, 2), (2, 3))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_single_runs_compose(page):
    text = page.read_text(encoding="utf-8")
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", text):
        assert (page.parent / target).exists(), target
    for line in re.findall(r"^ *python train\.py (.*)$", text.replace("\\\n", " "), re.MULTILINE):
        overrides = shlex.split(line, comments=True)
        if not any(o[0] == "-" or o.startswith(("experiment=", "hydra")) for o in overrides):
            assert configure(*overrides)[0]["dataset"]["name"]
