"""The alignments that the files already hold, and the tokens that those count."""

import logging
import os
from collections.abc import Sequence

from amrlit.align.aligner import Aligner, Example
from amrlit.corpus.datasets import DATASETS, read_source
from amrlit.corpus.splits import SPLITS
from amrlit.errors import AmrlitError
from amrlit.graph.alignment import Alignment
from amrlit.graph.file_links import file_tokens, has_links, read_links, require_links
from amrlit.graph.reader import Entry
from amrlit.text.tokenizer import split_tokens

log = logging.getLogger(__name__)


class GivenAligner:
    """Reads JAMR or ISI `::alignments`, or inline markers. Its input comes from `examples_for`."""

    reads_files = True

    def align(
        self, examples: Sequence[Example], background: Sequence[Example] = ()
    ) -> list[Alignment]:
        entries = [example.entry for example in examples]
        require_links(entries, "Choose another aligner, such as hybrid.")
        if bare := [entry for entry in entries if not has_links(entry)]:
            log.warning(f"{len(bare):,} graph(s) have no alignments, the first at {bare[0].place}.")
        alignments = []
        for example in examples:
            links = read_links(example.entry)
            if links.words != list(example.sentence.words):
                raise ValueError(
                    f"{example.entry.place}: the links count the file's own tokens, but the "
                    "sentence was tokenized anew. Make the examples with examples_for()."
                )
            alignments.append(links.alignment())
        return alignments


def examples_for(
    aligner: Aligner, entries: Sequence[Entry], *, keep_tokens: bool = True
) -> list[Example]:
    """Examples for any aligner: with the files' own tokens if it reads them, else `Example.of`.

    >>> from amrlit.graph.reader import parse_corpus
    >>> entries = parse_corpus("# ::snt Go on!\\n(g / go-on-15)")
    >>> examples_for(GivenAligner(), entries)[0].sentence.words
    ('Go', 'on!')
    """
    if _reads_files(aligner):
        return [Example(entry, split_tokens(file_tokens(entry))) for entry in entries]
    return [Example.of(entry, keep_tokens=keep_tokens) for entry in entries]


def read_examples(aligner: Aligner, source: str) -> list[Example]:
    """The examples of a file or `name:split`. An aligner that reads files gets the aligned copy."""
    name, _, split = source.partition(":")
    if (
        _reads_files(aligner)
        and name in DATASETS
        and split in SPLITS
        and not os.path.exists(source)
    ):
        entries = DATASETS[name].read(split, aligned=True)
    elif not (entries := read_source(source)):
        raise AmrlitError(f"{source} holds no graph. Name a file in PENMAN notation.")
    return examples_for(aligner, entries)


def _reads_files(aligner: Aligner) -> bool:
    return getattr(aligner, "reads_files", False)
