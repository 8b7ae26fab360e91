"""The token encoder (4.2): pretrained, learned, POS and character vectors, projected together."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence

from amrlit.model.dropout import Dropout
from amrlit.model.levels import indices
from amrlit.model.sizes import Counts, Sizes


@dataclass
class Tokens:
    """A batch's tokens in tape order: each sentence, then its end symbol."""

    words: np.ndarray  # (tokens,)
    tags: np.ndarray  # (tokens,)
    types: np.ndarray  # (tokens,): rows of the next two
    pretrained: np.ndarray  # (types, width)
    characters: np.ndarray  # (types, longest), padded with 0


class TokenEncoder(nn.Module):
    def __init__(self, sizes: Sizes, counts: Counts) -> None:
        super().__init__()
        self.words = embedding(counts.words, sizes.word) if sizes.word else None
        self.tags = embedding(counts.tags, sizes.tag) if sizes.tag and counts.tags else None
        self.speller = _Speller(counts.characters, sizes.character) if sizes.character else None
        width = counts.pretrained + sizes.word + sizes.tag * bool(self.tags) + 2 * sizes.character
        self.dropout = Dropout(sizes.token_dropout)
        self.project = nn.Linear(width, sizes.item)

    def forward(self, tokens: Tokens) -> Tensor:
        """(tokens, item)"""
        like = self.project.weight
        types = indices(tokens.types, like)
        pretrained = torch.from_numpy(tokens.pretrained).to(like)
        parts = [pretrained[types] * pretrained.shape[1] ** 0.5]
        if self.words:
            parts.append(self.words(indices(tokens.words, like)))
        if self.tags:
            parts.append(self.tags(indices(tokens.tags, like)))
        if self.speller:
            parts.append(self.speller(tokens.characters).index_select(0, types))
        return self.project(self.dropout(torch.cat(parts, 1))).relu()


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


def embedding(rows: int, width: int, deviation: float = 0.3) -> nn.Embedding:
    return nn.Embedding.from_pretrained(torch.randn(rows, width) * deviation, freeze=False)
