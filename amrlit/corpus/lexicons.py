"""The AMR project's word lists: PropBank frames, and the links between verbs and nouns."""

import re
from collections import defaultdict

from amrlit.corpus.downloads import AMR_WORLD, Download
from amrlit.graph.amr import strip_sense
from amrlit.graph.blocks import read_text

FRAMES = Download(
    "lexicons",
    f"{AMR_WORLD}/dictionaries/propbank-amr-frames-arg-descr.txt",
    "7f447486e868d03a5b030ad0f1b8c6a4346a0c84013693602471f2d708f005dc",
)
MORPHOLOGY = Download(
    "lexicons",
    f"{AMR_WORLD}/dictionaries/morph-verbalization-v1.01.txt",
    "5c6c0489a11ee2bf4e002e97a223e6c8669151ebda2b5e6a937a8d91382bab29",
)
VERBALIZATIONS = Download(
    "lexicons",
    f"{AMR_WORLD}/dictionaries/verbalization-list-v1.06.txt",
    "32d01441d57cac2a0d79617a47fc11cc60d534f016a08ce67bdf4d67eef9e274",
)
LEXICONS = (FRAMES, MORPHOLOGY, VERBALIZATIONS)


def frames() -> dict[str, set[str]]:
    """Each PropBank frame with its numbered roles: `abate-01` has `ARG0` and `ARG1`."""
    return {
        line.split()[0]: set(re.findall(r"\s(ARG\d):", line))
        for line in _lines(FRAMES)
        if line.strip()
    }


def derivations() -> dict[str, set[str]]:
    """Each word with the other words and the concepts, less their senses, that it is linked to.

    A verb and its nouns are linked both ways. A verbalisation links one way, from the word to
    every concept of its subgraph: `beekeeper` gives `person`, `keep` and `bee`.
    """
    links: defaultdict[str, set[str]] = defaultdict(set)
    for line in _lines(MORPHOLOGY):
        family = re.findall(r'::DERIV-\S+ "([^"]+)"', line)
        for word in family:
            links[word].update(family)
    for line in _lines(VERBALIZATIONS):
        match line.split():
            case ["VERBALIZE" | "MAYBE-VERBALIZE", word, "TO", *subgraph]:
                links[word].update(strip_sense(part) for part in subgraph if part[0].isalpha())
    return {word: others for word, linked in links.items() if (others := linked - {word})}


def _lines(lexicon: Download) -> list[str]:
    return [line for line in read_text(lexicon.fetch()).split("\n") if not line.startswith("#")]
