"""The dialogue corpus that Emory NLP annotated for WISeR, in its AMR form."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from amrlit.corpus.downloads import Download
from amrlit.corpus.numbered import NumberedCorpus


@dataclass(frozen=True)
class Wiser(NumberedCorpus):
    """It is published without a split; amrlit splits it by batch."""

    name: str = "wiser"

    about = "everyday dialogue"
    file = Download(
        "wiser",
        "emorynlp/wiser/bea0996b2379a7208891dd67762258a516a7cea0"
        "/wiser-dialogue/amr_dialogue_corpus.penman",
        "82ad7c6c98bee0ffc584e8adfd500b20a6585923c0a231acf1c003374d4fcfa9",
    )
    ids = re.compile(r"batch(\d+)\..+")
    ranges: ClassVar[Mapping[str, range]] = {
        "train": range(1, 17),
        "dev": range(17, 19),
        "test": range(19, 21),
    }
