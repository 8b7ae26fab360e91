import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from amrlit.text.document import split_document

SENTENCES = [
    "Dr. Lee met Mary Smith in New York on May 5, and they talked about E. coli for hours.",
    'She said "Come back. Bring John." before she left.',
    "See Fig. 2 and http://a.org/?Q=1 for the U.S. figures, which rose by 3.5 percent.",
    "Nobody knows why!",
]


def sentences(text):
    return [" ".join(passage.text.split()) for passage in split_document(text)]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_paragraph_gives_the_same_sentences_at_any_width(ending):
    for width in [*range(40, 100), 1000]:
        assert sentences(ending.join(textwrap.wrap(" ".join(SENTENCES), width))) == SENTENCES


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Results\nThe boy left.", ["Results", "The boy left."]),
        ("## Results\nboys left.", ["Results", "boys left."]),
        ("Results\n=======\nThe boy left\n\n* * *\n\nso", ["Results", "The boy left", "so"]),
        ("Buy:\n- red apples\n  and pears\n- milk", ["Buy:", "red apples and pears", "milk"]),
        ("1. Open it\n2) close it\n(c) go\n• stop", ["Open it", "close it", "go", "stop"]),
        ("Home\nAbout us\nContact", ["Home", "About us", "Contact"]),
        ("He went to\nParis,\nRome and\nOslo.", ["He went to Paris, Rome and Oslo."]),
        ("THE BOY LEFT. WE STAYED.", ["THE BOY LEFT.", "WE STAYED."]),
        ("the boy left. we stayed.", ["the boy left.", "we stayed."]),
        ("the boy left we stayed\n" * 1000, ["the boy left we stayed"] * 1000),
        (" \n\t\n", []),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_headings_lists_and_scraped_text(text, expected):
    assert sentences(text) == expected


def test_a_sentence_knows_its_offset_and_line():
    found = split_document("😀 Title\r\n\r\n  It rains. We\r\nstay. Go!")
    assert found == [
        ("😀 Title", 0, 1),
        ("It rains.", 13, 3),
        ("We\r\nstay.", 23, 3),
        ("Go!", 33, 4),
    ]


@given(st.lists(st.sampled_from([*'WQé😀.!?"(“)-*# \n\r\0\x85\u2028\ufeff\ud800。', "Go. "])))
def test_no_letter_is_lost_and_every_offset_holds(pieces):
    text = "".join(pieces)
    found = split_document(text)
    assert all(text[start : start + len(piece)] == piece for piece, start, _ in found)
    kept = "".join(passage.text for passage in found)
    assert [*filter(str.isalpha, kept)] == [*filter(str.isalpha, text)]
