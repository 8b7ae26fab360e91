import pytest

from amrlit.errors import AmrlitError
from amrlit.graph.blocks import cut_blocks, parse_comment, read_text


def test_header_and_closing_comments_stay_with_the_nearest_graph():
    first, last = cut_blocks("# Header\n\n# ::id a\n(a / b)\n\n(c / d)\n\n# End", "a.amr")
    assert (first.comments, first.line, first.closing) == (["# Header", "", "# ::id a"], 4, [])
    assert (last.comments, last.line, last.closing) == ([], 6, ["# End"])


def test_brackets_in_strings_and_comments_do_not_count():
    text = '# ::snt :)\n(s / smile\n  # an aside)\n\n  :value ":\\")")\n(a / b)'
    assert [(len(b.lines), b.fault) for b in cut_blocks(text, "a.amr")] == [(4, None), (1, None)]


@pytest.mark.parametrize(
    "damaged", ["(c / d :mod (e / f)", "(c / d))\n  :mod (e / f))", "", "stray text"]
)
def test_damage_leaves_the_neighbours_whole(damaged):
    text = f"# ::id 1\n(a / b)\n\n# ::id 2\n{damaged}\n\n# ::id 3\n(g / h)\n"
    blocks = cut_blocks(text, "a.amr")
    assert [block.metadata["id"] for block in blocks] == ["1", "2", "3"]
    assert [(b.lines, b.fault) for b in blocks[::2]] == [(["(a / b)"], None), (["(g / h)"], None)]


@pytest.mark.parametrize(
    ("line", "fields"),
    [
        ("# ::snt use std::vector", {"snt": "use std::vector"}),
        ("#::id\ta\t::date 1", {"id": "a", "date": "1"}),
        ("# see std::vector", {}),
    ],
)
def test_fields(line, fields):
    assert parse_comment(line) == fields


def test_another_encoding_names_its_line(tmp_path):
    (tmp_path / "a.amr").write_bytes("# ::id a\n# ::snt café\n(c / cafe)".encode("latin-1"))
    with pytest.raises(AmrlitError, match=r"a\.amr:2: this is not UTF-8"):
        read_text(tmp_path / "a.amr")


def test_a_missing_file(tmp_path):
    with pytest.raises(AmrlitError, match=r"a\.amr: cannot be read: No such file"):
        read_text(tmp_path / "a.amr")
