"""Makes a `Sentence` of text as users have it. Offsets always point into the text as given."""

import re
from collections.abc import Iterable
from dataclasses import replace

from amrlit.errors import AmrlitError
from amrlit.text.sentence import Sentence
from amrlit.text.tokenizer import split_tokens, tokenize

MAX_TOKENS, MAX_CHARACTERS = 2000, 50_000
"""A longer sentence is not parsed."""

Text = str | Iterable[str] | Sentence
"""One sentence: raw text, or its tokens."""

_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff]")
_COLOUR = re.compile("\x1b\\[[0-9;]*m")  # a terminal's codes, in text copied from a log
_STRAY_QUOTES = str.maketrans("\x91\x92\x93\x94", "‘’“”")  # Windows-1252's, read as Latin-1
_SURROGATE = re.compile("[\ud800-\udfff]")


def visible(text: str) -> str:
    """A text of the same length, with spaces for control characters and U+FFFD for surrogates.

    >>> visible("a\\0b\\u200bc")
    'a b c'
    """
    if text.isprintable():
        return text
    plain = _COLOUR.sub(lambda code: " " * len(code[0]), text).translate(_STRAY_QUOTES)
    return _SURROGATE.sub("\ufffd", _INVISIBLE.sub(" ", plain))


def from_text(text: str, *, split: bool = False) -> Sentence:
    """The tokens of raw text or, with `split`, of text that is already split at spaces."""
    if len(text) > MAX_CHARACTERS:
        return Sentence(text, (), ())
    plain = visible(text)
    sentence = split_tokens(plain) if split else tokenize(plain)
    return sentence if plain is text else replace(sentence, text=text)


def as_sentence(text: Text) -> Sentence:
    """A sentence in any of its forms. Given tokens keep their numbers.

    >>> as_sentence(["New York", "", "sleeps"]).words
    ('New_York', '_', 'sleeps')
    """
    if isinstance(text, str):
        return from_text(text)
    if isinstance(text, Sentence):
        return text
    if isinstance(text, Iterable) and not isinstance(text, dict):
        tokens = list(text)
        if all(isinstance(token, str) for token in tokens):
            words = ("_".join(visible(token).split()) or "_" for token in tokens)
            return from_text(" ".join(words), split=True)
    raise AmrlitError(f"{text!r:.60} is not a sentence. Give a string, or a list of strings.")


def excess(sentence: Sentence) -> str | None:
    """Why a sentence is too long to parse, if it is."""
    if len(sentence.text) > MAX_CHARACTERS:
        size, limit = f"{len(sentence.text):,} characters", MAX_CHARACTERS
    elif len(sentence.words) > MAX_TOKENS:
        size, limit = f"{len(sentence.words):,} tokens", MAX_TOKENS
    else:
        return None
    return f"the sentence has {size}, and the limit is {limit:,}. Split it, or parse it as prose"
