"""The token encoder (4.2): pretrained, learned, POS and character vectors, projected together."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence

from amrlit.model.context import BiLSTM
from amrlit.model.dropout import Dropout
from amrlit.model.levels import indices
from amrlit.model.sizes import Counts, Sizes

UNKNOWN = 1
"""The row of an unknown word, tag or character. Row 0 pads."""

AFFIXES = 4096


@dataclass
class Tokens:
    """A batch's tokens in tape order: each sentence, then its end symbol."""

    lengths: np.ndarray  # (sentences,)
    words: np.ndarray  # (tokens,)
    tags: np.ndarray  # (tokens,)
    pretrained: np.ndarray  # (tokens, width)
    types: np.ndarray  # (tokens,): rows of the next two
    characters: np.ndarray  # (types, longest), padded with 0
    affixes: np.ndarray  # (types, affixes), hashed below AFFIXES


class TokenEncoder(nn.Module):
    def __init__(self, sizes: Sizes, counts: Counts) -> None:
        super().__init__()
        self.words = embedding(counts.words, sizes.word) if sizes.word else None
        self.tags = embedding(counts.tags, sizes.tag) if sizes.tag and counts.tags else None
        self.speller = _Speller(counts.characters, sizes.character) if sizes.character else None
        self.affixes = embedding(AFFIXES, sizes.affix, 0.1) if sizes.affix else None
        width = counts.pretrained + sizes.word + sizes.tag * bool(self.tags)
        self.word_dropout = sizes.word_dropout
        self.dropout = Dropout(sizes.token_dropout)
        self.project = nn.Linear(width + 2 * sizes.character + sizes.affix, sizes.item)
        layers = sizes.context_layers
        self.context = BiLSTM(sizes.item, layers, sizes.dropout) if layers else None

    def forward(self, tokens: Tokens) -> Tensor:
        """(tokens, item)"""
        like = self.project.weight
        types = indices(tokens.types, like)
        pretrained = torch.from_numpy(tokens.pretrained).to(like)
        parts = [pretrained * pretrained.shape[1] ** 0.5]
        if self.words:
            words = indices(tokens.words, like)
            if self.training and self.word_dropout:
                words = words.where(
                    torch.rand(len(words), device=like.device) > self.word_dropout, UNKNOWN
                )
            parts.append(self.words(words))
        if self.tags:
            parts.append(self.tags(indices(tokens.tags, like)))
        if self.speller:
            parts.append(self.speller(tokens.characters).index_select(0, types))
        if self.affixes:
            parts.append(self.affixes(indices(tokens.affixes, like)).sum(1).index_select(0, types))
        items = self.project(self.dropout(torch.cat(parts, 1)))
        return self.context(items, tokens.lengths) if self.context else items.relu()


class _Speller(nn.Module):
    """The two final states of a BiLSTM over a word's characters."""

    def __init__(self, characters: int, width: int) -> None:
        super().__init__()
        self.characters = embedding(characters, width)
        self.lstm = nn.LSTM(width, width, bidirectional=True, batch_first=True)

    def forward(self, characters: np.ndarray) -> Tensor:
        lengths = torch.from_numpy((characters > 0).sum(1))
        vectors = self.characters(indices(characters, self.characters.weight))
        packed = pack_padded_sequence(vectors, lengths, batch_first=True, enforce_sorted=False)
        return torch.cat(list(self.lstm(packed)[1][0]), 1)


def embedding(
    rows: int, width: int, deviation: float = 0.3, padding: int | None = None
) -> nn.Embedding:
    """Random vectors. The row `padding` is zero and stays so."""
    weight = torch.randn(rows, width) * deviation
    if padding is not None:
        weight[padding] = 0
    return nn.Embedding.from_pretrained(weight, freeze=False, padding_idx=padding)
