import re

import pytest

from amrlit.align.aligner import Example
from amrlit.align.given import GivenAligner, examples_for, read_examples
from amrlit.errors import AmrlitError
from amrlit.graph.alignment import Alignment, Span
from amrlit.graph.reader import parse_corpus

TOKENS = "# ::tok I want to go in May\n"
GRAPH = "(w / want-01 :ARG0 (i / i) :ARG1 (g / go-02 :ARG0 i :time (m / may)))"
SPANS = (Span(1, 2), Span(0, 1), Span(3, 4), Span(5, 6))


def given(text):
    aligner = GivenAligner()
    return aligner.align(examples_for(aligner, parse_corpus(text, "a.amr")))


def linked(links):
    return given(f"{TOKENS}# ::alignments {links}\n{GRAPH}")[0]


def test_jamr_addresses_skip_mentions():
    links = "1-2|0 0-1|0.0 3-4|0.1 5-6|0.1.0 *2-3|0.0 ::annotator Aligner v.02"
    assert linked(links) == Alignment(SPANS)


def test_isi_addresses_count_mentions_and_roles():
    assert linked("0-1.1 1-1 3-1.2 4-1.2.2.r 5-1.2.2") == Alignment(SPANS, {3: Span(4, 5)})


def test_inline_markers():
    graph = "(w / want-01~e.1 :ARG0 (i / i~e.0) :ARG1 (g / go-02~3 :ARG0 i :time~e.4 (m / may~e5)))"
    assert given(TOKENS + graph) == [Alignment(SPANS, {3: Span(4, 5)})]


def test_the_line_wins_over_markers():
    assert given(f"{TOKENS}# ::alignments 3-1\n(g / go-02~e.0)")[0].spans == (Span(3, 4),)


def test_a_mention_counts_only_for_a_node_without_a_link():
    assert linked("2-1.2.1").spans[1] == Span(2, 3)
    assert linked("2-1.2.1 0-1.1").spans[1] == Span(0, 1)
    assert given(TOKENS + GRAPH.replace("ARG0 i", "ARG0 i~e.2"))[0].spans[1] == Span(2, 3)


def test_a_short_gap_is_covered_and_a_long_one_is_not():
    assert linked("2-1 0-1").spans[0] == Span(0, 3)
    assert linked("0-1 1-1 4-1").spans[0] == Span(0, 2)


def test_without_a_tok_line_tokens_count_at_spaces():
    text = "# ::snt Don't, please, go\n# ::alignments 2-1\n(g / go-02)"
    assert given(text)[0].spans == (Span(2, 3),)
    with pytest.raises(ValueError, match="tokenized anew"):
        GivenAligner().align([Example.of(parse_corpus(text)[0])])


def test_a_graph_without_links_in_an_aligned_file_is_reported(caplog):
    alignments = given(f"{TOKENS}(g / go-02~e.3)\n\n{TOKENS}(g / go-02)")
    assert [alignment.spans for alignment in alignments] == [(Span(3, 4),), (None,)]
    assert "1 graph(s) have no alignments, the first at a.amr:5" in caplog.text


@pytest.mark.parametrize(
    ("links", "cause"),
    [
        ("1-1.3", "nothing at the address 1.3."),
        ("1-1.r", "nothing at the address 1.r."),
        ("1-2|0.1.1", "nothing at the address 0.1.1."),
        ("6-1", "token 6, but the ::tok line has 6 token(s)"),
        ("5-7|0", "token 6, but the ::tok line has 6 token(s)"),
        ("2-2|0", "the span of 2-2|0 is empty"),
        ("1-1 want", "'want' is not a link"),
        ("1-2|0 0-1.1", "'0-1.1' is not a link"),
    ],
)
def test_a_bad_link_names_its_line(links, cause):
    with pytest.raises(AmrlitError, match=rf"^a\.amr:2: .*{re.escape(cause)}"):
        linked(links)


def test_a_marker_past_the_sentence():
    with pytest.raises(AmrlitError, match=r"^a\.amr:2: a link names token 9"):
        given(f"{TOKENS}(g / go-02~e.9)")


def test_a_file_without_alignments():
    with pytest.raises(AmrlitError, match=r"^a\.amr:2: this file has no alignments.*hybrid"):
        given(TOKENS + GRAPH)


def test_the_lines_and_the_markers_of_the_isi_release_agree(data):
    text = (data / "alignments" / "alignment-release-dev-bio.txt").read_text(encoding="utf-8")
    from_lines = given(text)
    assert Span(5, 8) in from_lines[1].spans  # B @-@ Raf
    assert from_lines == given(re.sub("# ::alignments.*\n", "", text))


def test_an_ldc_split_is_read_from_its_aligned_copy(tmp_path, monkeypatch):
    monkeypatch.setenv("AMRLIT_DATA", str(tmp_path))
    for copy, marker in (("amrs", ""), ("alignments", "~e.3")):
        folder = tmp_path / "release" / "data" / copy / "split" / "dev"
        folder.mkdir(parents=True)
        (folder / f"amr-release-2.0-{copy}-dev-bolt.txt").write_text(f"{TOKENS}(g / go-02{marker})")
    aligner = GivenAligner()
    assert aligner.align(read_examples(aligner, "2017:dev")) == [Alignment((Span(3, 4),))]
