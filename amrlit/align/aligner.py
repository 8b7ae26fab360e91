"""What an aligner is, and what it is given."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, Self

from amrlit.graph.alignment import Alignment
from amrlit.graph.amr import Amr
from amrlit.graph.reader import Entry
from amrlit.text.raw import from_text
from amrlit.text.sentence import Sentence
from amrlit.text.tokenizer import split_tokens


@dataclass(frozen=True)
class Example:
    """A corpus entry and the tokens of its sentence."""

    entry: Entry
    sentence: Sentence

    @property
    def graph(self) -> Amr:
        return self.entry.graph

    @classmethod
    def of(cls, entry: Entry, *, keep_tokens: bool = True) -> Self:
        """Tokenize an entry's sentence or, with `keep_tokens`, take any `::tok` line."""
        if keep_tokens and "tok" in entry.metadata:
            return cls(entry, split_tokens(entry.metadata["tok"]))
        return cls(entry, from_text(entry.text))


class Aligner(Protocol):
    """Links nodes to tokens.

    An aligner that reads links from the files also has the attribute `reads_files = True`: it is
    then given the files' own tokens, and an LDC release's own alignment files.
    """

    def align(
        self, examples: Sequence[Example], background: Sequence[Example] = ()
    ) -> list[Alignment]:
        """An alignment for each example. It may learn from the examples and from `background`."""
        ...
