"""The shape of a network, as a model folder stores it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sizes:
    """Widths, by default Guo & Lu's. A width of 0 leaves that part out."""

    word: int = 32
    tag: int = 12
    character: int = 0
    """Of each direction of a BiLSTM over a word's characters."""
    affix: int = 0
    """Of the vectors for a word's first and last letters and its capitals."""
    item: int = 100
    context_layers: int = 0
    """Of a BiLSTM over the sentence, whose outputs are the first items."""
    label: int = 100
    action: int = 100
    window: int = 0
    """How many items of each stack are read directly. With 0, stack LSTMs read them all."""
    hidden: int = 200
    layers: int = 2
    state: int = 200
    attention: bool = True
    concept_classifier: bool = False
    """Whether PRED is one action, whose label a second softmax chooses (Liu et al.'s CONFIRM)."""
    dropout: float = 0.3
    token_dropout: float = 0.3
    word_dropout: float = 0.0
    """How often a token loses its learned vector whole."""


@dataclass(frozen=True)
class Counts:
    """How many words, tags and characters a model knows, and its pretrained vectors' width."""

    words: int
    tags: int
    characters: int
    pretrained: int
