"""The one tokenizer, for training and parsing alike."""

import re
from functools import lru_cache

import regex

from amrlit.text.sentence import Sentence
from amrlit.text.wordlists import word_set

_CHUNK = re.compile(r"\S+")
_LETTER = r"[\p{L}\p{M}\p{N}_\xad]"
_CLITIC = rf"(?i:n['’]t|['’](?:s|re|ve|ll|d|m))(?!{_LETTER})"
_JOINER = "|".join(
    [
        r"(?<=\d)[.,:/](?=\d)",  # 7,500.5  3:30  ERK1/2
        r"\.(?=\p{Ll}{2})",  # amazon.com
        r"&(?=\p{Lu})",  # AT&T
        rf"(?!{_CLITIC})['’](?=\p{{L}})",  # o'clock
        r"(?<=\b(?i:\p{L}|re|co|de|up|down))-",  # e-mail, up-regulation
        r"-(?!\p{Ll}{2}|(?<=\b\d{4}-)\d{4}\b)",  # B-Raf, but not serum-induced or 1990-1995
    ]
)
_ABBREVIATION = "|".join(sorted(word_set("abbreviations")))
_TOKEN = regex.compile(
    "|".join(
        [
            r"""(?i:https?://|ftp://|www\.)[^<>"“”]*[^<>"“”’'.,;:!?)\]]""",  # a URL
            r"\w[\w.+-]{0,63}@\w[\w-]{0,62}(?:\.\w[\w-]{0,62})+",  # an e-mail address
            r"""</?\p{L}\w*/?>|^<\p{L}\w*$|^[\w-]+="[^"]*\"""",  # markup
            r"^@\W@$|^[:;]-?[()DP]$",  # the ISI tokenizer's @-@; an emoticon
            rf"(?:\p{{L}}\.){{2,8}}(?!{_LETTER})|(?i:{_ABBREVIATION})\.(?![.\p{{Ll}}])",
            r"^(?!I)\p{Lu}\.$",  # an initial
            r"(?<=^|[(\[=$<>~])(?:[-−]\.?|\.)\d+(?:[.,]\d+)*",  # -5  .05
            r"^['’]\d0s\b",  # '90s
            _CLITIC,
            r"(?i:can(?=not\b))",
            rf"{_LETTER}(?:(?!{_CLITIC}){_LETTER}|(?:{_JOINER}){_LETTER})*",
            r"-{2,}|\.{2,}|``|''|\X",
        ]
    )
)


def tokenize(text: str) -> Sentence:
    """Split raw text into tokens. Text that is already tokens stays as it is.

    >>> tokenize("Dr. Lee's serum-induced B-Raf isn't $7,500.").words
    ('Dr.', 'Lee', "'s", 'serum', '-', 'induced', 'B-Raf', 'is', "n't", '$', '7,500', '.')
    """
    offsets = []
    for chunk in _CHUNK.finditer(text):
        base = chunk.start()
        offsets += [(base + start, base + end) for start, end in _pieces(chunk[0])]
    if offsets and re.fullmatch(r"[A-Z]\.", text[slice(*offsets[-1])]):  # "plan B." has no initial
        start, end = offsets.pop()
        offsets += [(start, end - 1), (end - 1, end)]
    return _sentence(text, offsets)


def split_tokens(text: str) -> Sentence:
    """The tokens of a text that is already split at spaces."""
    return _sentence(text, [chunk.span() for chunk in _CHUNK.finditer(text)])


def _sentence(text: str, offsets: list[tuple[int, int]]) -> Sentence:
    return Sentence(text, tuple([text[start:end] for start, end in offsets]), tuple(offsets))


@lru_cache(maxsize=1 << 16)
def _pieces(chunk: str) -> tuple[tuple[int, int], ...]:
    return tuple(token.span() for token in _TOKEN.finditer(chunk))
