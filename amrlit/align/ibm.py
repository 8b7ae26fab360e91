"""IBM Model 1 and the HMM alignment model (Vogel et al., 1996), trained by EM in both directions.

The directions are tied: each counts a link by the product of the two posteriors.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

Pair = tuple[Sequence[str], Sequence[str]]
"""The words of a sentence and the symbols of its linearised graph."""

_NULL_PRIOR = 0.2
_MAX_JUMP = 7
_SEED_COUNT = 10.0
_SMOOTHING = 1e-3
_BATCH_CELLS = 40_000


@dataclass
class _Batch:
    """Pairs of similar size. Symbol 0 and link 0 are padding."""

    members: list[int]
    sides: tuple[np.ndarray, np.ndarray]  # (pairs, words), (pairs, symbols)
    links: np.ndarray  # (pairs, words, symbols)


class Direction:
    """p(target | source), with a NULL source and, for the HMM, the jumps between sources."""

    def __init__(self, sources: np.ndarray, target_count: int) -> None:
        self.sources = sources  # of each link
        self.translation = np.ones(len(sources))
        self.translation[0] = 0
        self.null = np.ones(target_count)
        self.jumps = np.ones(2 * _MAX_JUMP + 1)
        self._jump_counts = np.ones_like(self.jumps)

    def model1(self, links: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Posteriors (pairs, sources, targets). NULL counts as one more source."""
        scores = self.translation[links]
        return scores / (scores.sum(1) + self.null[targets])[:, None]

    def hmm(self, links: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Posteriors by forward-backward. A NULL link keeps the position of the last real one."""
        emit = (1 - _NULL_PRIOR) * self.translation[links].transpose(2, 0, 1)  # (targets, pairs, _)
        null = np.where(targets > 0, _NULL_PRIOR * self.null[targets], 1).T[:, :, None]
        real = (links[:, :, 0] > 0).astype(float)
        places = np.arange(links.shape[1])
        jump = np.clip(places - places[:, None], -_MAX_JUMP, _MAX_JUMP) + _MAX_JUMP
        far = np.abs(jump - _MAX_JUMP) == _MAX_JUMP  # these share one weight
        move = self.jumps[jump] / np.where(far, np.maximum(far.sum(1, keepdims=True), 1), 1)
        leave = real / (real @ move.T + 1e-30)

        at = real / real.sum(1, keepdims=True)
        leaving, linked, scale = np.empty_like(emit), np.empty_like(emit), np.empty_like(null)
        for step in range(len(emit)):
            leaving[step] = at * leave
            linked[step] = leaving[step] @ move * emit[step]
            at = linked[step] + at * null[step]
            scale[step] = at.sum(1, keepdims=True)
            at /= scale[step]
        ahead = np.ones_like(at)
        for step in reversed(range(len(emit))):
            ahead /= scale[step]
            linked[step] *= ahead
            emit[step] *= ahead
            ahead = emit[step] @ move.T * leave + ahead * null[step]
        moves = leaving.reshape(-1, len(places)).T @ emit.reshape(-1, len(places)) * move
        self._jump_counts += np.bincount(jump.ravel(), moves.ravel(), len(self.jumps))
        return linked.transpose(1, 2, 0)

    def update(self, counts: np.ndarray, null_counts: np.ndarray) -> None:
        totals = np.bincount(self.sources, counts) + _SMOOTHING * len(self.null)
        self.translation = (counts + _SMOOTHING) / totals[self.sources]
        self.translation[0] = 0
        self.null = (null_counts + _SMOOTHING) / (null_counts + _SMOOTHING).sum()
        self.jumps = self._jump_counts / self._jump_counts.sum()
        self._jump_counts = np.ones_like(self.jumps)


def posteriors(
    pairs: Sequence[Pair],
    seeds: Iterable[tuple[str, str]] = (),
    model1_iterations: int = 5,
    hmm_iterations: int = 5,
) -> list[np.ndarray]:
    """For each pair, the probability of each link as (words, symbols): both directions' mean.

    `seeds` are (word, symbol) links that count as seen ten times more than they are.
    """
    names: tuple[dict[str, int], dict[str, int]] = ({}, {})
    batches = list(_batches(pairs, names))
    width = len(names[1]) + 1
    codes = np.unique(np.concatenate([[0], *(np.unique(batch.links) for batch in batches)]))
    for batch in batches:
        batch.links = np.searchsorted(codes, batch.links).astype(np.int32)
    seeded = [
        names[0][a] * width + names[1][b] for a, b in seeds if a in names[0] and b in names[1]
    ]
    prior = np.isin(codes, seeded) * _SEED_COUNT
    forth, back = Direction(codes // width, width), Direction(codes % width, len(names[0]) + 1)

    def expect(batch: _Batch, use_hmm: bool) -> tuple[np.ndarray, np.ndarray]:
        model = Direction.hmm if use_hmm else Direction.model1
        turned = model(back, batch.links.transpose(0, 2, 1), batch.sides[0])
        return model(forth, batch.links, batch.sides[1]), turned.transpose(0, 2, 1)

    for iteration in range(model1_iterations + hmm_iterations):
        counts = prior.copy()
        nulls = [np.zeros(len(side) + 1) for side in names]
        for batch in batches:
            both = expect(batch, iteration >= model1_iterations)
            agreed = both[0] * both[1]
            np.add.at(counts, batch.links.ravel(), agreed.ravel())
            for side, axis in ((0, 2), (1, 1)):
                unlinked = np.maximum(1 - both[1 - side].sum(axis), 0) * (batch.sides[side] > 0)
                np.add.at(nulls[side], batch.sides[side].ravel(), unlinked.ravel())
        forth.update(counts, nulls[1])
        back.update(counts, nulls[0])

    result = [np.zeros((len(words), len(symbols)), np.float32) for words, symbols in pairs]
    for batch in batches:
        both = expect(batch, hmm_iterations > 0)
        for member, mean in zip(batch.members, (both[0] + both[1]) / 2, strict=True):
            result[member][:] = mean[: len(pairs[member][0]), : len(pairs[member][1])]
    return result


def _batches(
    pairs: Sequence[Pair], names: tuple[dict[str, int], dict[str, int]]
) -> Iterator[_Batch]:
    """Number the words and symbols into `names`, and pad. A link is first coded by its two ends."""
    numbered = [
        [
            [names[side].setdefault(name, len(names[side]) + 1) for name in pair[side]]
            for side in (0, 1)
        ]
        for pair in pairs
    ]
    order = sorted(
        (n for n, pair in enumerate(pairs) if pair[0] and pair[1]),
        key=lambda n: max(map(len, pairs[n])),
    )
    while order:
        count = max(1, _BATCH_CELLS // max(map(len, pairs[order[-1]])) ** 2)
        members = order[-count:]
        del order[-count:]
        words, symbols = (_pad([numbered[n][side] for n in members]) for side in (0, 1))
        links = words[:, :, None] * (len(names[1]) + 1) + symbols[:, None]
        yield _Batch(members, (words, symbols), links * (words[:, :, None] * symbols[:, None] > 0))


def _pad(rows: list[list[int]]) -> np.ndarray:
    width = max(map(len, rows))
    return np.array([row + [0] * (width - len(row)) for row in rows])
