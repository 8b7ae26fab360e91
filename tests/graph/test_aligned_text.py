import pytest

from amrlit.graph.aligned_text import format_aligned
from amrlit.graph.alignment import Alignment, Notation, Span
from amrlit.graph.file_links import read_links
from amrlit.graph.reader import parse_corpus, read_corpus


def realigned(text, alignment, notation=Notation.ISI):
    [entry] = parse_corpus(text)
    return format_aligned(entry, entry.metadata["tok"].split(), alignment, notation)


def test_jamr_notation():
    graph = "(p / person :ARG0-of (t / teach-01 :ARG1 p :polarity -) :mod (o / old))"
    alignment = Alignment((Span(1, 2), Span(1, 2), None, Span(0, 1)))
    assert realigned(f"# ::tok old teacher\n{graph}", alignment, Notation.JAMR).splitlines() == [
        "# ::tok old teacher",
        "# ::alignments 0-1|0.1 1-2|0+0.0",
        "# ::node\t0\tperson\t1-2",
        "# ::node\t0.0\tteach-01\t1-2",
        "# ::node\t0.0.0\t-\t",
        "# ::node\t0.1\told\t0-1",
        "# ::root\t0\tperson",
        "# ::edge\tperson\tARG0-of\tteach-01\t0\t0.0\t",
        "# ::edge\tperson\tmod\told\t0\t0.1\t",
        "# ::edge\tteach-01\tARG1\tperson\t0.0\t0\t",
        "# ::edge\tteach-01\tpolarity\t-\t0.0\t0.0.0\t",
        graph,
        "",
    ]


def test_a_jamr_item_is_a_connected_fragment():
    text = "# ::tok never go\n(g / go-02 :polarity - :time (e / ever))"
    alignment = Alignment((Span(1, 2), Span(0, 1), Span(0, 1)))
    assert "# ::alignments 0-1|0.0 0-1|0.1 1-2|0\n" in realigned(text, alignment, Notation.JAMR)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# ::alignments 9-10|0 ::annotator Aligner v.02 ::date 2016\n# ::node\t0\tgo\t9-10\n", ""),
        ("# ::id a ::alignments 9-1 ::annotator Ann\n", "# ::id a ::annotator Ann\n"),
        ("# ::alignments 9-1 ::id a\n", "# ::id a\n"),
        ("# ::snt Go ::alignments\n", "# ::snt Go ::alignments\n"),
    ],
)
def test_only_earlier_links_are_removed(before, after):
    text = realigned(f"{before}# ::tok Go\n(g / go-02)", Alignment((Span(0, 1),)))
    assert text.startswith(f"{after}# ::tok Go\n# ::alignments 0-1\n(g / go-02)\n")


def test_markers_go_but_strings_and_comments_stay():
    graph = '(u / url~e.0\n  # was ~e.3\n  :value~e.0 "a.org/~1"~e.0,1 :mod u~e.1) # or ~2'
    text = realigned(f"# ::tok a b\n{graph}", Alignment((None, None)))
    assert text.endswith('(u / url\n  # was ~e.3\n  :value "a.org/~1" :mod u) # or ~2\n\n')
    assert read_links(parse_corpus(text)[0]).alignment() == Alignment((None, None))


def test_links_must_count_the_tok_line():
    [entry] = parse_corpus("# ::tok Go!\n(g / go-02)")
    with pytest.raises(ValueError, match="must count the tokens of the ::tok line"):
        format_aligned(entry, ["Go", "!"], Alignment((None,)))


def test_the_isi_release_reads_back_with_its_roles(data):
    entries = read_corpus(data / "alignments" / "alignment-release-dev-bio.txt")[:100]
    assert read_links(entries[0]).roles[2] == {2}
    for entry in entries:
        links = read_links(entry)
        [again] = parse_corpus(format_aligned(entry, links.words, links.alignment()))
        assert (again.graph, again.node_marks) == (entry.graph, {})
        assert read_links(again).alignment() == links.alignment()


def test_the_edge_lines_are_the_real_jamrs(data):
    def edges(lines):
        return [line for line in lines if line.startswith("# ::edge")]

    for entry in read_corpus(data / "alignments" / "little-prince-2014-dev.jamr.txt"):
        links = read_links(entry)
        text = format_aligned(entry, links.words, links.alignment(), Notation.JAMR)
        assert edges(text.split("\n")) == edges(entry.block.comments)
