"""What Guo & Lu (2018) published, and how a run's set-up departs from theirs."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files

_PAPER = tomllib.loads(files(__package__).joinpath("paper.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Ablation:
    """A row of Table 4: all four switches, and the paper's percentages by dataset."""

    title: str
    switches: dict[str, str]
    smatch: dict[str, float]
    deviation: dict[str, float] = field(default_factory=dict)


TABLE4 = {
    name: Ablation(**row | {"switches": _PAPER["table4"]["full"]["switches"] | row["switches"]})
    for name, row in _PAPER["table4"].items()
}
FULL = TABLE4["full"]
TABLE3: dict[str, dict[str, list[float]]] = _PAPER["table3"]
TABLE5: dict[str, dict[str, int]] = _PAPER["table5"]


def differences(choices: Sequence[Mapping[str, str]]) -> list[list[str]]:
    """Topic, ours and the paper's, for each difference that holds under any of these choices."""
    return [
        [entry["topic"], entry["ours"], entry["paper"]]
        for entry in _PAPER["differences"]
        if any(
            all(made.get(group) in names for group, names in entry.get("when", {}).items())
            for made in choices
        )
    ]
