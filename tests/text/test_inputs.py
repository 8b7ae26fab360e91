import io
import os

import pytest

from amrlit.errors import AmrlitError
from amrlit.text.inputs import Input, read_portions

CORPUS = """\
# ::id a
# ::snt The boy left.
(l / leave-11
    :ARG0 (b / boy))

# ::id b
# ::snt Use std::vector.
(u / use-01 :ARG1 (v / vector))
"""


def read(data, kind=Input.LINES, batch_tokens=1000):
    stream = io.BytesIO(data.encode() if isinstance(data, str) else data)
    return [r for portion in read_portions(stream, "in", kind, batch_tokens) for r in portion]


@pytest.mark.parametrize("batch_tokens", [1, 1000])
@pytest.mark.parametrize(
    "data",
    [
        "Zoë left.\n\n東京 sleeps.\n",
        "Zoë left.\n\n東京 sleeps.",
        "\ufeffZoë left.\r\n\r\n東京 sleeps.\r\n",
        "Zoë left.\r\r東京 sleeps.\r",
        "\ufeffZoë left.\n\n\ufeff東京 sleeps.\n",
    ],
)
def test_lines_read_alike_however_they_are_saved(data, batch_tokens):
    records = read(data, batch_tokens=batch_tokens)
    assert [(r.id, r.text) for r in records] == [
        ("1", "Zoë left."),
        ("2", ""),
        ("3", "東京 sleeps."),
    ]


def test_only_a_line_feed_or_a_return_ends_a_line():
    assert [record.text for record in read("a\x85b\u2028c\fd\0e\n")] == ["a\x85b\u2028c\fd\0e"]


@pytest.mark.parametrize("kind", list(Input))
@pytest.mark.parametrize("data", ["", "\ufeff"])
def test_an_empty_file_has_no_sentences(data, kind):
    assert read(data, kind) == []


@pytest.mark.parametrize("kind", [Input.LINES, Input.TEXT])
def test_a_line_in_another_encoding_spoils_only_itself(kind):
    records = read("Go.\nZoë left.\nStop.\n".encode("latin-1"), kind)
    assert [(r.line, r.error) for r in records] == [
        (1, None),
        (2, "this is not UTF-8 text. Save it as UTF-8"),
        (3, None),
    ]


@pytest.mark.parametrize("kind", list(Input))
def test_utf16_is_refused(kind):
    with pytest.raises(AmrlitError, match="in:1: this is not UTF-8 text"):
        read(CORPUS.encode("utf-16"), kind)


@pytest.mark.parametrize(
    ("kind", "line"),
    [(Input.LINES, b"Go.\n"), (Input.TEXT, b"Go.\n"), (Input.JSONL, b'{"text": "Go."}\n\n')],
)
def test_a_pipe_gives_what_has_arrived_in_one_portion(kind, line):
    reader, writer = os.pipe()
    os.set_blocking(reader, False)  # a read too many then ends the input, and cannot hang
    with open(reader, "rb", 0) as stream, open(writer, "wb", 0) as pipe:
        portions = read_portions(stream, "pipe", kind, 1000)
        for count in (1, 1, 50):
            pipe.write(line * count)
            assert [record.text for record in next(portions)] == ["Go."] * count


@pytest.mark.parametrize(
    ("kind", "piece"),
    [
        (Input.LINES, "\n"),
        (Input.TEXT, "a line with no full stop\n"),
        (Input.TEXT, 'He said " once. And then\n'),
        (Input.AMR, CORPUS),
    ],
)
def test_the_first_sentences_come_long_before_the_end(kind, piece):
    stream = io.BytesIO(piece.encode() * 20_000)
    assert 0 < len(next(read_portions(stream, "in", kind, 1000))) <= 251
    assert stream.tell() <= 24_000


def test_json_lines_keep_their_ids_and_other_fields():
    lines = [
        '{"id": 7, "text": "Go.", "tags": [1]}',
        "",
        '{"text": "Stop."}',
        "{",
        "[]",
        '{"id": "x"}',
    ]
    records = read("\n".join(lines), Input.JSONL)
    assert [(r.id, r.text, r.fields) for r in records[:2]] == [
        (7, "Go.", {"tags": [1]}),
        ("3", "Stop.", {}),
    ]
    assert [(r.id, r.line, r.error[:21]) for r in records[2:]] == [
        ("4", 4, "this is not JSON (Exp"),
        ("5", 5, "this is not a JSON ob"),
        ("x", 6, "there is no string un"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        CORPUS,
        "\ufeff" + CORPUS.replace("\n", "\r\n"),
        CORPUS.replace("    ", "\t").replace("::snt ", "::snt\t"),
        f"# A release\n\n{CORPUS}\n# The end",
        CORPUS.replace("\n\n", "\n"),
        CORPUS.replace("\n    ", " "),
        CORPUS.replace("boy)", "boy~e.1)").replace(":ARG1", ":ARG1~e.0"),
        "".join(line for line in CORPUS.splitlines(keepends=True) if line[0] in "#\n"),
    ],
)
def test_a_corpus_reads_alike_however_it_is_laid_out(text):
    records = read(text, Input.AMR)
    assert [(r.id, r.text) for r in records] == [("a", "The boy left."), ("b", "Use std::vector.")]


def test_a_corpus_with_only_tokens_is_not_tokenized_again():
    [record] = read("# ::tok don't go\n(g / go-02)", Input.AMR)
    assert (record.id, record.text, record.split) == ("1", "don't go", True)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (CORPUS.replace("boy))", "boy)"), "in:3: this graph lacks 1 closing bracket"),
        (CORPUS.replace("leave-11", "leave-11)"), "in:3: line 4 follows the end of this graph"),
        (CORPUS.replace("boy))", "boy)))"), "in:4: text follows the end of the graph"),
        ("# ::snt x\n" + "(a / b :c " * 300 + ")" * 300, "in:2: this graph nests deeper than 200"),
        (CORPUS.replace("Use", "Usé").encode("latin-1"), "in:7: this is not UTF-8 text"),
        ("(g / go-02)", "in:1: there is no sentence here"),
    ],
)
def test_a_damaged_corpus_gives_file_line_and_cause(data, message):
    with pytest.raises(AmrlitError, match=message):
        read(data, Input.AMR)
