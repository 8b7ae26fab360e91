"""The shape of a network, as a model folder stores it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sizes:
    """Widths, by default Guo & Lu's. A width of 0 leaves that input out."""

    word: int = 32
    tag: int = 12
    character: int = 0
    """Of each direction of a BiLSTM over a word's characters."""
    item: int = 100
    label: int = 100
    action: int = 100
    hidden: int = 200
    layers: int = 2
    state: int = 200
    attention: bool = True
    concept_classifier: bool = False
    """Whether PRED is one action, whose label a second softmax chooses (Liu et al.'s CONFIRM)."""
    dropout: float = 0.3
    token_dropout: float = 0.3


@dataclass(frozen=True)
class Counts:
    """How many words, tags and characters a model knows, and the width of its pretrained vectors."""

    words: int
    tags: int
    characters: int
    pretrained: int
