"""The Little Prince, release 3.0, annotated by the AMR project."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from amrlit.corpus.downloads import AMR_WORLD, Download
from amrlit.corpus.numbered import NumberedCorpus


@dataclass(frozen=True)
class LittlePrince(NumberedCorpus):
    """Split by sentence number: dev, then test, then train."""

    name: str = "little_prince"

    about = "The Little Prince"
    file = Download(
        "little-prince",
        f"{AMR_WORLD}/reference_amrs/amr-bank-struct-v3.0.txt",
        "e01d58ff8b5bf086056d14bcac47bca83de8f2cd3b8f47532864e6a64138fdc9",
    )
    ids = re.compile(r"lpp_1943\.(\d+)")
    ranges: ClassVar[Mapping[str, range]] = {
        "dev": range(1, 146),
        "test": range(146, 289),
        "train": range(289, 1563),
    }
