import pytest
from hypothesis import given
from hypothesis import strategies as st

from amrlit.graph.reader import read_corpus
from amrlit.text.tokenizer import tokenize


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("The prince's rose--it wasn't his.", "The prince 's rose -- it was n't his ."),
        ("“I cannot,” Mr. O'Brien said...", "“ I can not , ” Mr. O'Brien said ..."),
        (
            "The U.S. paid $1,250.50 (3.5%) at 4:30 p.m.",
            "The U.S. paid $ 1,250.50 ( 3.5 % ) at 4:30 p.m.",
        ),
        (
            "See http://a.org/~me?x=1, or mail a.b@c.org.",
            "See http://a.org/~me?x=1 , or mail a.b@c.org .",
        ),
        ("ERK1/2, PI3K/AKT and HIF-1α-induced", "ERK1/2 , PI3K / AKT and HIF-1α - induced"),
        ("At -20C (-3.5kg), p<.05 in the '90s", "At -20 C ( -3.5 kg ) , p < .05 in the '90s"),
        ("J. Smith chose plan B.", "J. Smith chose plan B ."),
        ("From 1990-1995 until 2002-01-05", "From 1990 - 1995 until 2002-01-05"),
        ("nai\u0308ve हिन्दी 👩‍🚀 :)", "nai\u0308ve हिन्दी 👩‍🚀 :)"),
        ("<i>KRAS</i> fell to -5", "<i> KRAS </i> fell to -5"),
    ],
)
def test_raw_text_is_split_and_its_tokens_are_left_alone(text, tokens):
    assert tokenize(text).words == tuple(tokens.split())
    assert tokenize(tokens).words == tuple(tokens.split())


@given(st.text() | st.text("ab.-'s n't1,/ A@:<>"))
def test_offsets_cover_every_character_but_spaces_in_order(text):
    sentence = tokenize(text)
    assert [text[start:end] for start, end in sentence.offsets] == list(sentence.words)
    assert "".join(sentence.words) == "".join(text.split())
    assert all(sentence.words)


def test_little_prince_is_already_tokens(data):
    for entry in read_corpus(data / "little-prince" / "amr-bank-struct-v3.0.txt"):
        assert list(tokenize(entry.text).words) == entry.text.split()
